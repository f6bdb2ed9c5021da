#include "perdure/geometry/spanning_tree.hpp"

#include "geometry/naive_geometry.hpp"
#include "perdure/geometry/with_metric.hpp"

namespace {

template <class Real>
void check_spanning_trees(std::uint64_t trials) {
  using namespace perdure::detail;
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    perdure::random_stream random(sizeof(Real), trial);
    const std::size_t count = 2 + random.below(trial % 7 == 0 ? 600 : 150);
    const auto kind = static_cast<perdure::metric>(random.below(5));
    const auto space = with_metric(testing::awkward_cloud<Real>(trial, count, 1 + random.below(5), random), kind);
    const Real threshold = trial % 3 == 0 ? space.distance(0, 1) / 2 : infinity<Real>;

    auto expected = testing::all_edges(space, threshold);
    const auto sorted = expected;
    random.shuffle(expected);
    const auto listed = perdure::sparse_edges(count, expected);
    sort_edges(expected);
    REQUIRE((expected == sorted));
    keep_spanning_forest(count, expected);

    const job work;
    const kd_tree<Real> tree(*space.source().points());
    REQUIRE((boruvka<Real>(tree, threshold, work).forest() == expected));
    REQUIRE((tree_by_prim(space.source(), threshold) == expected));
    REQUIRE((tree_by_strips(space.source(), threshold, work) == expected));
    REQUIRE((perdure::spanning_tree(listed).edges == expected));
  }
}

}  // namespace

TEST_CASE("every spanning tree method finds Kruskal's edges") {
  check_spanning_trees<double>(150);
  check_spanning_trees<float>(150);
}

TEST_CASE("the spanning tree does not depend on the number of threads") {
  perdure::random_stream random(5);
  for (const std::size_t dimension : {2U, 24U}) {
    const auto cloud = testing::lattice_cloud(dimension == 2 ? 6000 : 1500, dimension, 90, random);
    CHECK((perdure::spanning_tree(cloud, {.threads = 1}).edges == perdure::spanning_tree(cloud, {.threads = 3}).edges));
  }
}

TEST_CASE("the tree is cut into clusters at a height or for a count") {
  const double line[][1] = {{10}, {0}, {1}, {12}, {30}};
  const auto tree = perdure::spanning_tree(line);
  using labels = std::vector<perdure::vertex>;
  CHECK(tree.clusters_at(0.5) == labels{0, 1, 2, 3, 4});
  CHECK(tree.clusters_at(2) == labels{0, 1, 1, 0, 2});
  CHECK(tree.clusters(2) == labels{0, 0, 0, 0, 1});
  CHECK(testing::fails_with([&] { tree.clusters(6); }, {"6 clusters", "between 1 and 5"}));
  CHECK(testing::fails_with([&] { perdure::spanning_tree(line, {.threshold = 2}).clusters(2); }, {"between 3 and 5"}));
  CHECK(perdure::spanning_tree(Eigen::MatrixXd(0, 3)).clusters(0).empty());
}
