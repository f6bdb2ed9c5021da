#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "perdure/geometry/detail/cloud_view.hpp"

namespace perdure {

/// The points whose every coordinate k lies from `low[k]` to `high[k]`, both included.
struct box {
  std::vector<double> low{};
  std::vector<double> high{};
};

namespace detail {

/// The smallest box round a cloud that has no NaN.
template <class Real>
box bounding_box(const cloud_view<Real>& cloud) {
  using reals = pack<Real, baseline_isa>;
  const std::size_t dimension = cloud.dimension, width = round_up(dimension, reals::lanes);
  std::vector<Real> low(width, infinity<Real>), high(width, -infinity<Real>);
  for_each_batch(cloud, [&](std::size_t, std::size_t count, const Real* points) {
    for (std::size_t axis = 0; axis < width; axis += reals::lanes) {  // lanes past the last axis are dropped below
      reals least = reals::load(&low[axis]), greatest = reals::load(&high[axis]);
      for (std::size_t at = axis; at < count * dimension; at += dimension) {
        least = min(least, reals::load(points + at));
        greatest = max(greatest, reals::load(points + at));
      }
      least.store(&low[axis]);
      greatest.store(&high[axis]);
    }
  });
  return {{low.data(), low.data() + dimension}, {high.data(), high.data() + dimension}};
}

}  // namespace detail
}  // namespace perdure
