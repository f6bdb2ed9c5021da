// From signals to diagrams to images: a slow wave and a fast one of the same height differ in how many bars they have.

#include <cmath>
#include <cstdio>
#include <vector>

#include "perdure/persistence/signal.hpp"
#include "perdure/summaries/persistence_image.hpp"

int main() {
  const std::vector<double> signal{3, 1, 4, 4, 2, 5, 0};
  const auto bars = perdure::signal_persistence(signal);  // [2, 4), [1, 5), [0, inf)
  const auto image = perdure::persistence_image(bars, {.deviation = 0.5});
  std::printf("%zu bars; their image holds a weight of %.2f\n", bars.size(), image.pixels.sum());

  std::vector<std::vector<double>> waves(2);
  for (int step = 0; step < 1000; ++step) {
    waves[0].push_back(std::cos(0.03 * step));
    waves[1].push_back(std::cos(0.12 * step));
  }

  perdure::signal_sweep<double> peaks({.sets = perdure::level_sets::superlevel});
  std::vector<perdure::diagram<double>> diagrams;
  diagrams.reserve(waves.size());
  for (const auto& wave : waves) diagrams.push_back(peaks(wave));
  const auto images = perdure::persistence_images(diagrams, {.columns = 20, .rows = 20});

  const double slow = images[0].pixels.sum();
  const double fast = images[1].pixels.sum();
  std::printf("slow wave: weight %.1f; fast wave: weight %.1f\n", slow, fast);
  return std::abs(image.pixels.sum() - 6) < 0.05 && fast > 3 * slow ? 0 : 1;
}
