#include "perdure/learning/hopkins_loss.hpp"

#include "perdure/stats/hopkins.hpp"
#include "testing.hpp"

namespace {

using namespace perdure;
using feature_batch = row_matrix<double>;

/// The largest gap between the gradient and central differences, as a share of the largest derivative.
double hopkins_gradient_error(feature_batch points, const hopkins_loss_options& options) {
  constexpr double step = 1e-7;
  feature_batch gradient = points, unused = points;
  hopkins_loss(points, gradient, options);
  double worst = 0;
  for (Eigen::Index i = 0; i < points.size(); ++i) {
    const double kept = points.data()[i];
    points.data()[i] = kept + step;
    const double above = hopkins_loss(points, unused, options).loss;
    points.data()[i] = kept - step;
    const double below = hopkins_loss(points, unused, options).loss;
    points.data()[i] = kept;
    worst = std::max(worst, std::abs((above - below) / (2 * step) - gradient.data()[i]));
  }
  return worst / gradient.cwiseAbs().maxCoeff();
}

}  // namespace

TEST_CASE("the Hopkins gradient matches finite differences for every coordinate, under every metric") {
  for (const metric kind : {metric::euclidean, metric::manhattan, metric::chebyshev, metric::cosine, metric::angular,
                            metric::mahalanobis}) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      random_stream random(seed);
      const std::size_t dimension = seed == 5 ? 9 : 2 + seed;
      hopkins_loss_options options{.target = seed % 2 == 0 ? 0.01 : 0.99,
                                   .metric = kind,
                                   .exponent = seed < 4 ? 1 : 2.5,
                                   .sample_size = 7,
                                   .seed = seed};
      if (seed == 2) options.box = {std::vector<double>(dimension, -6), std::vector<double>(dimension, 6)};
      if (seed == 3) options.probes = testing::normal_cloud(7, dimension, random);
      CAPTURE(kind, seed);
      CHECK(hopkins_gradient_error(testing::normal_cloud(24, dimension, random), options) < 1e-5);
    }
  }
}

TEST_CASE("the Hopkins loss is the statistic's distance from the target, in any buffer") {
  random_stream random(1);
  const feature_batch points = testing::normal_cloud(100, 3, random);
  std::vector<double> flat(300, 9.0);
  const auto result = hopkins_loss(points, flat, {.target = 0.99, .seed = 2});
  CHECK(result.statistic == hopkins(points, {.seed = 2}).statistic);
  CHECK(result.loss == 0.99 - result.statistic);
  const Eigen::Map<feature_batch> expected(flat.data(), 100, 3);

  Eigen::MatrixXd by_columns = Eigen::MatrixXd::Ones(120, 4);
  hopkins_loss(points, by_columns.topLeftCorner(100, 3), {.target = 0.99, .seed = 2});
  CHECK((by_columns.topLeftCorner(100, 3) == expected));
  CHECK(by_columns(100, 0) == 1);

  row_matrix<float> single = points.cast<float>();  // overwritten with its own gradient
  hopkins_loss(single, single, {.target = 0.99, .seed = 2});
  CHECK((single.cast<double>() - expected).cwiseAbs().maxCoeff() < 1e-6);

  hopkins_loss(points, flat, {.target = result.statistic, .seed = 2});
  CHECK(expected.cwiseAbs().maxCoeff() == 0);
}

TEST_CASE("descending the Hopkins gradient moves the statistic to either side") {
  for (const double target : {0.01, 0.99}) {
    random_stream random(2);
    feature_batch points = testing::drawn_cloud(100, 2, [&] { return random.uniform(); }), gradient = points;
    for (std::uint64_t step = 0; step < 400; ++step) {
      hopkins_loss(points, gradient, {.target = target, .sample_size = 30, .seed = step});
      points -= 0.02 * gradient;
    }
    CHECK(std::abs(hopkins(points, {.repeats = 20}).statistic - target) < 0.35);
  }
}

TEST_CASE("the Hopkins gradient is finite with twins and dead features") {
  random_stream random(3);
  feature_batch points = testing::lattice_cloud(60, 4, 3, random).array() + 1, gradient = points;
  points.col(2).setZero();
  for (int kind = 0; kind < 6; ++kind) {
    hopkins_loss(points, gradient, {.metric = static_cast<metric>(kind), .exponent = 0.5, .sample_size = 30});
    CHECK(gradient.allFinite());
    CHECK(gradient.cwiseAbs().maxCoeff() > 0);
    CHECK(gradient.col(2).cwiseAbs().maxCoeff() == 0);
  }
}

TEST_CASE("the Hopkins loss refuses bad input") {
  feature_batch points{{0, 0}, {1, 0}, {8, 6}}, wrong(2, 3), gradient = points;
  std::vector<double> flat(5);
  CHECK(testing::fails_with([&] { hopkins_loss(points, flat); }, {"5 values", "3 x 2"}));
  CHECK(testing::fails_with([&] { hopkins_loss(points, wrong); }, {"2 x 3", "3 x 2"}));
  CHECK(testing::fails_with([&] { hopkins_loss(points, gradient, {.target = 2}); }, {"target is 2"}));
  points *= 1e-315;
  CHECK(testing::fails_with([&] { hopkins_loss(points, gradient); }, {"overflows"}));
  points.setOnes();
  CHECK(testing::fails_with([&] { hopkins_loss(points, gradient); }, {"0/0"}));
}
