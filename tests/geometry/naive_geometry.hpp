#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "perdure/geometry/metric_space.hpp"
#include "testing.hpp"

namespace testing {

/// Every edge up to the threshold, in filtration order.
template <class Real>
std::vector<perdure::edge<Real>> all_edges(const perdure::metric_space<Real>& space,
                                           double threshold = std::numeric_limits<Real>::max()) {
  std::vector<perdure::edge<Real>> edges;
  for (perdure::vertex b = 0; b < space.size(); ++b) {
    for (perdure::vertex a = 0; a < b; ++a) {
      const Real length = space.distance(a, b);
      if (std::isfinite(length) && length <= static_cast<Real>(threshold)) edges.push_back({a, b, length});
    }
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

/// Clouds of several awkward kinds, chosen by `kind` modulo 5.
template <class Real>
perdure::row_matrix<Real> awkward_cloud(std::size_t kind, std::size_t count, std::size_t dimension,
                                        perdure::random_stream& random) {
  const std::size_t side = 2 + random.below(12);
  return drawn_cloud<Real>(count, dimension, [&] {
    const auto site = static_cast<double>(1 + random.below(side));
    switch (kind % 5) {
      case 0: return random.normal();
      case 1: return site;                                // ties and duplicates
      case 2: return random.normal() / random.normal();   // heavy tails
      case 3: return site + 0.03 * random.normal();       // clusters
      default: return random.below(3) == 0 ? site : 1.0;  // one point, many times over
    }
  });
}

}  // namespace testing
