#include "perdure/geometry/consensus.hpp"

#include <numbers>
#include <string>

#include "geometry/naive_geometry.hpp"
#include "perdure/geometry/kinds.hpp"
#include "perdure/geometry/precomputed.hpp"
#include "perdure/geometry/with_metric.hpp"

namespace {

using namespace perdure;
using row_list = std::vector<vertex>;

template <class Real>
void check_eccentricity(std::uint64_t seed) {
  random_stream random(seed);
  const std::size_t count = random.below(seed % 3 == 0 ? 700 : 70);
  const auto cloud = testing::awkward_cloud<Real>(seed, count, 1 + random.below(5), random);
  const auto space = with_metric(cloud, static_cast<metric>(random.below(6)));
  const std::vector<Real> found = eccentricity(space);
  REQUIRE(found.size() == count);
  std::size_t wrong = 0;
  for (std::size_t point = 0; point < count; point += 1 + count / 100) {
    double sum = 0;
    for (std::size_t other = 0; other < count; ++other) sum += space.distance(point, other);
    if (!testing::near(found[point], sum, 100 * std::numeric_limits<Real>::epsilon())) ++wrong;
  }
  CAPTURE(seed);
  CHECK(wrong == 0);
}

row_matrix<double> consensus_ring(Eigen::Index count, double noise, random_stream& random) {
  row_matrix<double> ring(count, 2);
  for (Eigen::Index i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(count);
    ring(i, 0) = std::cos(angle) + noise * random.normal();
    ring(i, 1) = std::sin(angle) + noise * random.normal();
  }
  return ring;
}

/// Row i is a standard normal point around (gap * (i mod 3), 0, ...).
row_matrix<double> three_kinds(std::size_t count, std::size_t dimension, double gap, random_stream& random) {
  row_matrix<double> cloud = testing::normal_cloud(count, dimension, random);
  for (Eigen::Index i = 0; i < cloud.rows(); ++i) cloud(i, 0) += gap * static_cast<double>(i % 3);
  return cloud;
}

}  // namespace

TEST_CASE("eccentricity is the sum of a point's distances") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    check_eccentricity<double>(seed);
    check_eccentricity<float>(seed);
  }
}

TEST_CASE("eccentricity does not depend on the number of threads") {
  random_stream random(1);
  const auto cloud = testing::normal_cloud(1100, 100, random);
  CHECK(eccentricity(cloud, {.threads = 1}) == eccentricity(cloud, {.threads = 3}));
}

TEST_CASE("on a line the typical point is the median, and an outlier does not move the consensus") {
  const double line[7][1] = {{1000}, {0}, {1}, {2}, {4}, {5}, {9}};
  const auto found = consensus(line, {.fraction = 0.4});
  CHECK(found.eccentricity == std::vector<double>{5979, 1021, 1016, 1013, 1011, 1012, 1024});
  CHECK(found.typical == 4);
  CHECK(found.core == row_list{4, 5, 3});
  CHECK(testing::near(found.consensus.value().coordinates.at(0), 11.0 / 3));
  CHECK(testing::near(found.consensus.value().gap, 1.0 / 3));
  CHECK_FALSE(found.consensus.value().in_hole());
  CHECK(testing::near(found.plain_mean.value().coordinates.at(0), 1021.0 / 7));
  CHECK(found.plain_mean.value().in_hole());
}

TEST_CASE("the core is the fraction rounded up, and equal rows are their own consensus") {
  const row_matrix<double> same = row_matrix<double>::Constant(100, 2, 0.1);
  CHECK(consensus(same, {.fraction = 0.07}).core.size() == 7);
  CHECK(consensus(same, {.fraction = 1e-9}).core == row_list{0});
  CHECK(consensus(same, {.fraction = 1}).core.size() == 100);
  const auto mean = consensus(same).consensus.value();
  CHECK(mean.coordinates == std::vector{0.1, 0.1});
  CHECK_FALSE(mean.in_hole());
  CHECK(consensus(row_matrix<double>{{3, 4}}).consensus.value().coordinates == std::vector{3.0, 4.0});
}

TEST_CASE("the mean is in the caller's coordinates under every metric") {
  random_stream random(2);
  const row_matrix<double> cloud = testing::normal_cloud(50, 2, random).array() * 3 + 20;
  for (int kind = 0; kind < 6; ++kind) {
    const auto found =
        consensus(with_metric(cloud, static_cast<metric>(kind)).subset({9, 8, 7, 6, 5}), {.fraction = 0.4});
    const double expected = (cloud(9 - found.core.at(0), 1) + cloud(9 - found.core.at(1), 1)) / 2;
    CHECK(testing::near(found.consensus.value().coordinates.at(1), expected));
  }
}

TEST_CASE("a mean in a ring is in a hole, and one in a blob is not") {
  random_stream random(3);
  for (const Eigen::Index count : {20, 100, 1000}) {
    const auto found = consensus(consensus_ring(count, 0, random));
    CHECK(found.typical == 0);
    CHECK(found.consensus.value().in_hole());
    CHECK(consensus(consensus_ring(count, 0.05, random)).plain_mean.value().in_hole());
  }
  CHECK(consensus(consensus_ring(500, 0.05, random)).consensus.value().in_hole());
  const row_matrix<double> cross{{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  CHECK(consensus(with_metric(cross, metric::cosine)).plain_mean.value().in_hole());
  int alarms = 0;
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const std::size_t dimension = 1 + trial % 8;
    const auto cloud = trial % 3 == 0 ? testing::lattice_cloud(200, dimension, 5, random)
                                      : testing::normal_cloud(200, dimension, random);
    alarms += consensus(cloud).consensus.value().in_hole() ? 1 : 0;
  }
  CHECK(alarms <= 3);
}

TEST_CASE("without coordinates the caller merges the core, or takes the typical point") {
  const std::vector<std::string> words{"card", "cart", "curt", "part"};
  const double differing_letters[4][4] = {{0, 1, 2, 2}, {1, 0, 1, 1}, {2, 1, 0, 2}, {2, 1, 2, 0}};
  const auto join = [&](const row_list& core) { return words[core.at(0)] + "/" + words[core.at(1)]; };
  const auto found = consensus(precomputed(differing_letters), join, {.fraction = 0.5});
  CHECK(found.consensus == "cart/card");
  CHECK(found.points.typical == 1);
  CHECK_FALSE(found.points.consensus);
}

TEST_CASE("where some pairs are never joined, the typical point reaches the most others") {
  constexpr double never = detail::infinity<double>;
  const double matrix[4][4] = {
      {0, 1, never, never}, {1, 0, 50, never}, {never, 50, 0, never}, {never, never, never, 0}};
  for (const auto& space : {precomputed(matrix), sparse_edges<double>(4, {{0, 1, 1}, {1, 2, 50}})}) {
    const auto found = consensus(space, {.fraction = 1});
    CHECK(found.core == row_list{1, 0, 2, 3});
    CHECK(found.eccentricity == std::vector(4, never));
    CHECK(kinds(space, {.least_size = 1}).kinds.back().rows == row_list{3});
  }
}

TEST_CASE("several kinds each get their consensus, in spite of outliers") {
  random_stream random(4);
  for (const std::size_t dimension : {1U, 2U, 8U, 64U}) {
    row_matrix<double> cloud = three_kinds(300, dimension, 24, random);
    cloud(0, 0) = 1000;
    cloud(1, 0) = 1001;
    cloud(2, 0) = -5000;
    cloud(3, 0) = 12;
    const auto found = kinds(cloud);
    CAPTURE(dimension);
    REQUIRE(found.kinds.size() == 3);
    CHECK(found.strays.size() <= 4);
    CHECK(row_list(found.strays.begin(), found.strays.begin() + 3) == row_list{0, 1, 2});
    for (const auto& kind : found.kinds) {
      CHECK(testing::near(kind.consensus.value().coordinates[0] - 24 * (kind.typical % 3), 0, 0.6));
      CHECK(std::all_of(kind.rows.begin(), kind.rows.end(),
                        [&](vertex row) { return row == 3 || row % 3 == kind.typical % 3; }));
    }
    CHECK(kinds(cloud, {.least_size = 150}).kinds.size() == 1);
    CHECK(kinds(cloud, {.separation = 1e4}).kinds.size() == 1);
  }
}

TEST_CASE("kinds within kinds are told apart") {
  random_stream random(5);
  row_matrix<double> cloud = three_kinds(300, 2, 20, random);
  cloud.col(1).head(150).array() += 1e4;
  CHECK(kinds(cloud).kinds.size() == 6);
  const double tiny[6][1] = {{0}, {1}, {2}, {100}, {101}, {103}};
  CHECK(kinds(tiny).kinds.back().typical == 4);
}

TEST_CASE("a set of one kind is seldom split") {
  random_stream random(6);
  int splits = 0;
  for (std::size_t trial = 0; trial < 150; ++trial) {
    row_matrix<double> cloud = testing::normal_cloud(30 + 2 * trial, 1 + trial % 4, random);
    if (trial % 3 == 0) cloud = (2 * cloud.array()).round();
    cloud(0, 0) = 100;
    splits += kinds(cloud).kinds.size() > 1 ? 1 : 0;
  }
  CHECK(splits <= 3);
  CHECK(kinds(consensus_ring(100, 0, random)).kinds.size() == 1);
  CHECK(kinds(row_matrix<double>(row_matrix<double>::Ones(20, 2))).kinds.size() == 1);
}

TEST_CASE("categories are kinds, though rounded values are not") {
  row_matrix<double> one_hot = row_matrix<double>::Zero(60, 6), rounded(60, 1);
  for (Eigen::Index i = 0; i < 60; ++i) {
    one_hot(i, i % 6) = 1;
    rounded(i, 0) = 0.1 * static_cast<double>(i % 6);
  }
  CHECK(kinds(one_hot).kinds.size() == 6);
  CHECK(kinds(rounded).kinds.size() == 1);
}

TEST_CASE("typical points refuse bad input") {
  const row_matrix<double> none(0, 2), two{{0.0}, {1.0}};
  CHECK(testing::fails_with([&] { consensus(none); }, {"no points"}));
  CHECK(testing::fails_with([&] { kinds(none); }, {"no points"}));
  CHECK(testing::fails_with([&] { consensus(two, {.fraction = 0}); }, {"fraction is 0"}));
  CHECK(testing::fails_with([&] { kinds(two, {.fraction = 20}); }, {"fraction is 20"}));
  CHECK(testing::fails_with([&] { kinds(two, {.separation = 0.5}); }, {"separation is 0.5"}));
  row_matrix<float> huge = row_matrix<float>::Zero(40, 1);
  huge(0, 0) = 4e37F;
  CHECK(testing::fails_with([&] { eccentricity(huge); }, {"row 0", "scale"}));
  CHECK_THROWS_AS(consensus(two, {.memory_budget = 10}), over_budget);
  CHECK_THROWS_AS(consensus(two, {.progress = [](const progress&) { return false; }}), cancelled);
}
