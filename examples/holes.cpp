// The ways to hand data to the library, and the points that make up a hole.

#include <array>
#include <cmath>
#include <iostream>
#include <span>
#include <vector>

#include <perdure/perdure.hpp>

#include "sample_clouds.hpp"

struct buoy {
  double east, north;
};
struct fleet {
  std::vector<buoy> buoys;
};

template <>
struct perdure::point_traits<fleet> {
  static std::size_t point_count(const fleet& all) { return all.buoys.size(); }
  static std::size_t dimension(const fleet&) { return 2; }
  static double coordinate(const fleet& all, std::size_t point, std::size_t axis) {
    return axis == 0 ? all.buoys[point].east : all.buoys[point].north;
  }
};

bool every_input_has_one_loop() {
  const std::vector<std::array<double, 2>> square{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  const int hops[4][4] = {{0, 1, 2, 1}, {1, 0, 1, 2}, {2, 1, 0, 1}, {1, 2, 1, 0}};
  const auto cubed = [](std::span<const double> a, std::span<const double> b) {
    return std::cbrt(std::pow(std::abs(a[0] - b[0]), 3) + std::pow(std::abs(a[1] - b[1]), 3));
  };
  const std::vector<perdure::metric_space<double>> spaces{
      square,
      fleet{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}},
      perdure::with_metric(square, perdure::metric::manhattan),
      perdure::with_metric(square, cubed),
      perdure::precomputed(hops),
      perdure::sparse_edges<double>(4, {{0, 1, 1.0}, {1, 2, 1.0}, {2, 3, 1.0}, {3, 0, 1.0}}),
  };
  for (const auto& space : spaces) {
    if (perdure::rips(space)[1].size() != 1) return false;
  }
  return true;
}

int main() {
  perdure::random_stream random;
  const auto points = samples::rings(3000, 2, 0.05, random);

  const auto result = perdure::rips(points, {.cycles = 2});
  for (std::size_t i = 0; i < result.cycles.size(); ++i) {
    std::cout << "a loop from " << result[1][i].birth << " to " << result[1][i].death << ':';
    for (const auto& edge : result.cycles[i]) std::cout << ' ' << edge.first << '-' << edge.second;
    std::cout << '\n';
  }
  const auto cluster_of_row = result.tree.clusters(2);

  // Each of the two cycles keeps to a ring of its own.
  const auto ring_of = [&](std::size_t cycle) { return cluster_of_row[result.cycles[cycle][0].first]; };
  for (const std::size_t cycle : {0U, 1U}) {
    for (const auto& edge : result.cycles[cycle]) {
      if (cluster_of_row[edge.second] != ring_of(cycle)) return 1;
    }
  }
  return ring_of(0) != ring_of(1) && result[1][1].lifetime() > 1 && every_input_has_one_loop() ? 0 : 1;
}
