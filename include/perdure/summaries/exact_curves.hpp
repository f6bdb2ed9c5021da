#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "perdure/summaries/curve_norm.hpp"
#include "perdure/support/error.hpp"

namespace perdure {

template <class Real>
struct corner {
  Real t{};
  Real height{};

  friend bool operator==(const corner&, const corner&) = default;
};

namespace detail {

/// The height at `t` of a layer whose first corner at or after `t` is number `next`.
template <class Real>
double height_before(const std::vector<corner<Real>>& layer, std::size_t next, double t) {
  if (next == layer.size()) return 0;
  const corner<double> to{layer[next].t, layer[next].height};
  if (to.t == t) return to.height;
  if (next == 0) return 0;
  const corner<double> from{layer[next - 1].t, layer[next - 1].height};
  return from.height + (to.height - from.height) * ((t - from.t) / (to.t - from.t));
}

}  // namespace detail

/// A landscape with no grid. Each layer runs straight from corner to corner and is zero beyond them; layers that are
/// not stored count as zero.
template <class Real>
struct exact_curves {
  std::vector<std::vector<corner<Real>>> layers{};  ///< the highest first; corners from left to right

  Real operator()(std::size_t layer, double t) const {
    if (layer >= layers.size()) return 0;
    const auto& corners = layers[layer];
    const auto next = std::partition_point(corners.begin(), corners.end(), [&](const auto& at) { return at.t < t; });
    return static_cast<Real>(detail::height_before(corners, static_cast<std::size_t>(next - corners.begin()), t));
  }
};

namespace detail {

/// Calls `visit(t, height of a, height of b)` at every corner of either layer, from left to right.
template <class Real, class Visit>
void for_each_corner(const exact_curves<Real>& a, const exact_curves<Real>& b, std::size_t layer, const Visit& visit) {
  const std::vector<corner<Real>> none;
  const auto& first = layer < a.layers.size() ? a.layers[layer] : none;
  const auto& second = layer < b.layers.size() ? b.layers[layer] : none;
  for (std::size_t i = 0, j = 0; i < first.size() || j < second.size();) {
    const bool first_is_next = j == second.size() || (i < first.size() && first[i].t < second[j].t);
    const Real t = first_is_next ? first[i].t : second[j].t;
    visit(t, height_before(first, i, t), height_before(second, j, t));
    if (!first_is_next && i < first.size() && first[i].t == t) ++i;
    ++(first_is_next ? i : j);
  }
}

/// Adds halves, so that each corner is merged log n times, not n times.
template <class Real>
exact_curves<Real> sum_of(std::span<const exact_curves<Real>> summaries) {
  if (summaries.size() == 1) return summaries[0];
  return sum_of(summaries.first(summaries.size() / 2)) + sum_of(summaries.subspan(summaries.size() / 2));
}

}  // namespace detail

template <class Real>
exact_curves<Real> operator*(double factor, exact_curves<Real> curves) {
  for (auto& layer : curves.layers) {
    for (corner<Real>& at : layer) at.height = static_cast<Real>(factor * at.height);
  }
  return curves;
}

template <class Real>
exact_curves<Real> operator+(const exact_curves<Real>& a, const exact_curves<Real>& b) {
  exact_curves<Real> sum;
  sum.layers.resize(std::max(a.layers.size(), b.layers.size()));
  for (std::size_t layer = 0; layer < sum.layers.size(); ++layer) {
    detail::for_each_corner(a, b, layer, [&](Real t, double first, double second) {
      sum.layers[layer].push_back({t, static_cast<Real>(first + second)});
    });
  }
  return sum;
}

template <class Real>
exact_curves<Real> operator-(const exact_curves<Real>& a, const exact_curves<Real>& b) {
  return a + -1 * b;
}

template <class Real>
exact_curves<Real> mean(const std::vector<exact_curves<Real>>& summaries) {
  if (summaries.empty()) detail::fail("there are no summaries to average; give at least one");
  return 1 / static_cast<double>(summaries.size()) * detail::sum_of<Real>(summaries);
}

template <class Real>
double distance(const exact_curves<Real>& a, const exact_curves<Real>& b, curve_norm norm = curve_norm::l2) {
  const std::size_t layers = std::max(a.layers.size(), b.layers.size());
  double largest = 0, integral = 0;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    detail::for_each_corner(a, b, layer,
                            [&](Real, double x, double y) { largest = std::max(largest, std::abs(x - y)); });
  }
  if (norm == curve_norm::sup || largest == 0) return largest;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    corner<double> last{std::numeric_limits<double>::infinity(), 0};
    detail::for_each_corner(a, b, layer, [&](double t, double x, double y) {
      const double width = std::max(0.0, t - last.t), from = last.height, to = (x - y) / largest;
      if (norm == curve_norm::l2) {
        integral += width * (from * from + from * to + to * to) / 3;
      } else {  // a trapezoid, or two triangles where the layers cross
        integral += width * (from * to >= 0 ? std::abs(from + to) : (from * from + to * to) / std::abs(from - to)) / 2;
      }
      last = {t, to};
    });
  }
  return largest * (norm == curve_norm::l1 ? integral : std::sqrt(integral));
}

}  // namespace perdure
