#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "perdure/learning/detail/hopkins_gradient.hpp"

namespace perdure {

/// Apart from the target, these mean what they do in `hopkins_options`.
struct hopkins_loss_options {
  double target = 0.5;  ///< 0.01 asks for evenly spaced points, 0.5 for uniform ones, 0.99 for clustered ones
  perdure::metric metric = metric::chebyshev;
  double exponent = 1;
  std::size_t sample_size = 0;
  perdure::box box{};
  std::vector<vertex> rows{};
  row_matrix<double> probes{};
  std::uint64_t seed = default_seed;  ///< give each training step its own, for a fresh sample and fresh probes
  unsigned threads = 0;
  std::size_t memory_budget = 0;
};

struct hopkins_loss_result {
  double loss = 0;       ///< |statistic - target|
  double statistic = 0;  ///< what `hopkins` gives with the same options
};

namespace detail {

/// Writes the derivative by coordinate k of point i at `out[i * point_stride + k * axis_stride]`.
template <class Real>
hopkins_loss_result hopkins_loss_of(const cloud_view<Real>& cloud, Real* out, std::ptrdiff_t point_stride,
                                    std::ptrdiff_t axis_stride, const hopkins_loss_options& options) {
  if (!(options.target >= 0 && options.target <= 1)) fail("the target is ", options.target, "; give one from 0 to 1");
  const job work(options);
  return work.within_memory("the Hopkins loss", "use a smaller batch", [&] {
    const hopkins_design<Real> design(cloud, options, work);
    random_stream random(options.seed, hopkins_stream);
    const hopkins_gradient<Real> gradient(design, design.draw(1, random), work);
    const double excess = gradient.statistic() - options.target;
    const double sign = sign_of(excess);
    for (std::size_t point = 0; point < cloud.count; ++point) {
      Real* const to = out + static_cast<std::ptrdiff_t>(point) * point_stride;
      const double* const from = gradient.at(point);
      for (std::size_t axis = 0; axis < cloud.dimension; ++axis) {
        if (!(std::abs(from[axis]) <= std::numeric_limits<Real>::max())) {
          fail("the gradient at row ", point, ", column ", axis, " overflows; scale the points up");
        }
        to[static_cast<std::ptrdiff_t>(axis) * axis_stride] = static_cast<Real>(sign * from[axis]);
      }
    }
    return hopkins_loss_result{std::abs(excess), gradient.statistic()};
  });
}

}  // namespace detail

/// The Hopkins loss of a batch of features, |H - target|. Overwrites `gradient`, point after point, with its derivative
/// by every coordinate. That is exact for the sample and the probes drawn: it follows the probes as they move with the
/// bounding box, and the covariance under the Mahalanobis metric. At a tie it takes one side, and at distance 0
/// neither.
template <point_cloud Cloud>
hopkins_loss_result hopkins_loss(const Cloud& points, std::span<precision_for<coordinate_type<Cloud>>> gradient,
                                 const hopkins_loss_options& options = {}) {
  const auto cloud = detail::view_of<precision_for<coordinate_type<Cloud>>>(points);
  if (gradient.size() != cloud.count * cloud.dimension) {
    detail::fail("the gradient has room for ", gradient.size(), " values but the points are ", cloud.count, " x ",
                 cloud.dimension, "; give it one for every coordinate");
  }
  return detail::hopkins_loss_of(cloud, gradient.data(), static_cast<std::ptrdiff_t>(cloud.dimension), 1, options);
}

/// The same, into an Eigen matrix, map or block that has the shape of the points, in either storage order.
template <point_cloud Cloud, detail::eigen_dense Matrix>
hopkins_loss_result hopkins_loss(const Cloud& points, Matrix&& gradient, const hopkins_loss_options& options = {}) {
  const auto cloud = detail::view_of<precision_for<coordinate_type<Cloud>>>(points);
  if (std::cmp_not_equal(gradient.rows(), cloud.count) || std::cmp_not_equal(gradient.cols(), cloud.dimension)) {
    detail::fail("the gradient is ", gradient.rows(), " x ", gradient.cols(), " but the points are ", cloud.count,
                 " x ", cloud.dimension, "; give it the same shape");
  }
  return detail::hopkins_loss_of(cloud, gradient.data(), gradient.rowStride(), gradient.colStride(), options);
}

}  // namespace perdure
