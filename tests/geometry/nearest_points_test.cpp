#include "perdure/geometry/detail/nearest_points.hpp"

#include "geometry/naive_geometry.hpp"
#include "perdure/geometry/box.hpp"
#include "perdure/geometry/with_metric.hpp"

namespace {

using namespace perdure;

template <class Real>
void check_nearest_points(std::uint64_t seed) {
  random_stream random(seed);
  const std::size_t count = 2 + random.below(seed % 4 == 0 ? 6 : 400),
                    dimension = 1 + random.below(seed % 3 == 0 ? 20 : 3);
  const std::size_t probes = 1 + random.below(70);
  const auto kind = static_cast<metric>(random.below(5));
  CAPTURE(seed, count, dimension, kind);
  const auto all = testing::awkward_cloud<Real>(seed, count + probes, dimension, random);
  const auto space = with_metric(all, kind);
  const strided_points<Real> cloud(all.data(), count, dimension),
      others(all.data() + count * dimension, probes, dimension);
  std::vector<vertex> queries = random.sample(count, std::min<std::size_t>(count, 80));
  const detail::nearest_points<Real> search(detail::view_of<Real>(cloud), kind, queries, detail::view_of<Real>(others));
  for (std::size_t probe = 0; probe < probes; ++probe) queries.push_back(static_cast<vertex>(count + probe));

  std::vector<Real> expected(queries.size(), detail::infinity<Real>);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    for (vertex other = 0; other < count; ++other) {
      if (other != queries[i]) expected[i] = std::min(expected[i], space.distance(queries[i], other));
    }
  }
  for (const auto& found : {search.by_tree({}), search.by_scan({})}) {
    REQUIRE(found.size() == queries.size());
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const auto [point, length] = found[i];
      if (point >= count || point == queries[i] || length != expected[i] || space.distance(queries[i], point) != length)
        ++wrong;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace

TEST_CASE("the tree and the scan find the nearest other point, to the last bit") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    check_nearest_points<double>(seed);
    check_nearest_points<float>(seed);
  }
}

TEST_CASE("the bounding box has each column's least and greatest value") {
  random_stream random(3);
  for (std::size_t dimension = 1; dimension < 10; ++dimension) {
    const row_matrix<float> cloud = testing::normal_cloud<float>(1 + random.below(3000), dimension, random).array() + 9;
    const box found = detail::bounding_box(detail::view_of<float>(cloud));
    REQUIRE(found.low.size() == dimension);
    for (std::size_t axis = 0; axis < dimension; ++axis) {
      CHECK(found.low[axis] == cloud.col(static_cast<Eigen::Index>(axis)).minCoeff());
      CHECK(found.high[axis] == cloud.col(static_cast<Eigen::Index>(axis)).maxCoeff());
    }
  }
}
