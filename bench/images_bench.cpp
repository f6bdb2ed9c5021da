#include <cstddef>
#include <vector>

#include <benchmark/benchmark.h>

#include "perdure/learning/distillation.hpp"
#include "perdure/persistence/signal.hpp"
#include "perdure/summaries/persistence_image.hpp"
#include "perdure/support/random.hpp"

namespace {

std::vector<float> white_noise(std::size_t count, perdure::random_stream& random) {
  std::vector<float> samples(count);
  for (float& sample : samples) sample = static_cast<float>(random.uniform());
  return samples;
}

void signal_of_noise(benchmark::State& state) {
  perdure::random_stream random;
  const std::vector<float> samples = white_noise(static_cast<std::size_t>(state.range(0)), random);
  perdure::signal_sweep<float> sweep;
  while (state.KeepRunning()) benchmark::DoNotOptimize(sweep(samples).size());
}
BENCHMARK(signal_of_noise)->Arg(100'000)->Arg(1'000'000);

void image_of_bars(benchmark::State& state) {
  perdure::random_stream random;
  const auto bars = perdure::signal_persistence(white_noise(3 * static_cast<std::size_t>(state.range(0)), random));
  while (state.KeepRunning()) benchmark::DoNotOptimize(perdure::persistence_image(bars, {.threads = 1}));
}
BENCHMARK(image_of_bars)->Arg(100)->Arg(10'000);

void distillation_of_a_batch(benchmark::State& state) {
  constexpr std::size_t batch = 128;
  constexpr std::size_t classes = 10;
  const auto width = static_cast<std::size_t>(state.range(0));
  perdure::random_stream random;
  const std::vector<float> values = white_noise(3 * batch * width, random);
  const auto layer = [&](std::size_t columns, std::vector<float>& gradient) {
    const auto of = [&](std::size_t network) {
      return perdure::strided_points(&values[network * batch * width], batch, columns);
    };
    return perdure::matched_layer(of(0), of(1), of(2), gradient);
  };
  std::vector<float> logit_gradient(batch * classes);
  std::vector<float> feature_gradient(batch * width);
  const auto logits = layer(classes, logit_gradient);
  const std::vector layers{layer(width, feature_gradient)};
  const std::vector<int> labels(batch);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(perdure::distillation_loss(logits, labels, layers, {.threads = 1}));
}
BENCHMARK(distillation_of_a_batch)->Arg(64)->Arg(16'384);

}  // namespace
