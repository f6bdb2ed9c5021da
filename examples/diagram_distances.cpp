// Distances between diagrams: two written by hand, then those of ever noisier copies of one signal.

#include <cmath>
#include <cstdio>
#include <vector>

#include "perdure/persistence/signal.hpp"
#include "perdure/summaries/diagram_distance.hpp"
#include "perdure/support/random.hpp"

int main() {
  const perdure::diagram<double> a{.bars = {{0, 10}, {2, 4}}};
  const perdure::diagram<double> b{.bars = {{3, 14}}};
  const double bottleneck = perdure::diagram_distance(a, b);                 // 4
  const double wasserstein = perdure::diagram_distance(a, b, {.order = 1});  // 5
  std::printf("bottleneck %g, Wasserstein %g\n", bottleneck, wasserstein);

  for (const perdure::bar_pair pair : perdure::match_diagrams(a, b, {.order = 1}).pairs) {
    if (pair.b == perdure::bar_pair::diagonal) std::printf("bar %zu of a has no partner\n", pair.a);
  }

  const std::vector<double> noises{0, 0.01, 0.1, 0.3};
  perdure::random_stream random;
  std::vector<perdure::diagram<double>> diagrams;
  for (const double noise : noises) {
    std::vector<double> signal(2000);
    double time = 0;
    for (double& value : signal) value = std::sin(time += 0.02) + noise * (2 * random.uniform() - 1);
    diagrams.push_back(perdure::signal_persistence(signal));
  }
  const auto distances = perdure::diagram_distances(diagrams);

  // The stability theorem: a diagram moves no farther than any sample does.
  bool is_stable = true;
  Eigen::Index copy = 0;
  for (const double noise : noises) {
    const double moved = distances(0, copy++);
    std::printf("noise up to %.2f moves the diagram by %.4f\n", noise, moved);
    is_stable = is_stable && moved <= noise;
  }
  return bottleneck == 4 && wasserstein == 5 && is_stable ? 0 : 1;
}
