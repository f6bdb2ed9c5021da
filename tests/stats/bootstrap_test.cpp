#include "perdure/stats/bootstrap.hpp"

#include <vector>

#include "../../examples/sample_clouds.hpp"
#include "testing.hpp"

using testing::fails_with;

TEST_CASE("bands hold what they say, as often as they say") {
  const perdure::grid places{0, 1, 8};
  perdure::random_stream random(16);
  const auto draw = [&] {
    return perdure::sampled_curves<double>{places, samples::noise(2, 8, 1, random).array() + 10};
  };
  const auto share_within = [](const perdure::band<double>& around, const samples::cloud& values) {
    return (values.array() >= around.lower.values.array() && values.array() <= around.upper.values.array())
        .cast<double>()
        .mean();
  };
  for (const auto holds : {perdure::band_of::replicate, perdure::band_of::mean}) {
    constexpr int trials = 150;
    double pointwise = 0, simultaneous = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::vector<perdure::sampled_curves<double>> summaries(49);
      std::generate(summaries.begin(), summaries.end(), draw);
      const auto curves = perdure::mean_with_bands(summaries, {.confidence = 0.8, .holds = holds});
      const samples::cloud held = holds == perdure::band_of::mean ? samples::cloud::Constant(2, 8, 10) : draw().values;
      pointwise += share_within(curves.pointwise, held) / trials;
      simultaneous += std::floor(share_within(curves.simultaneous, held)) / trials;
    }
    CHECK(testing::near(pointwise, 0.8, 0.03));
    CHECK(testing::near(simultaneous, 0.8, 0.09));
  }
}

TEST_CASE("the bootstrap mean of a ring's loops peaks once, and does not depend on the threads") {
  perdure::random_stream random(17);
  const samples::cloud ring = samples::rings(80, 1, 0.03, random);
  const auto diagrams = perdure::subsample_diagrams(ring, {.dimension = 1, .subsamples = 20, .threads = 3});
  CHECK(diagrams == perdure::subsample_diagrams(ring, {.dimension = 1, .subsamples = 20, .threads = 1}));
  CHECK(diagrams[0] != diagrams[1]);
  const auto curves = perdure::mean_landscape(diagrams, {.layers = 2});
  CHECK(curves.mean.values.row(0).maxCoeff() > 0.4);
  CHECK(curves.mean.values.row(1).maxCoeff() < 0.05);

  const auto whole = perdure::mean_silhouette(perdure::subsample_diagrams(ring, {.subsamples = 3, .fraction = 1}));
  CHECK(distance(whole.pointwise.upper, perdure::silhouette(perdure::rips(ring)[0])) < 1e-12);
  CHECK(fails_with([&] { perdure::subsample_diagrams(ring, {.fraction = 0}); }, {"fraction"}));
  CHECK(fails_with([&] { perdure::mean_landscape(diagrams, {}, {.confidence = 95}); }, {"confidence is 95"}));
  CHECK(fails_with([&] { perdure::mean_landscape(std::vector{diagrams[0]}); }, {"at least 2"}));
}
