#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <vector>

#include "perdure/summaries/finite_bars.hpp"

namespace perdure {

/// In degrees. It stands the tent of a bar on the bar itself.
inline constexpr double standard_rotation = -45;

/// Under the standard rotation all tents of H0 share their left side, and the longest bar hides the others. Turning
/// further spreads them out, but would flatten most bars that are not born at 0.
constexpr double default_rotation(int dimension, bool births_vary = false) {
  return dimension == 0 && !births_vary ? -67.5 : standard_rotation;
}

/// A point of a rotated diagram, as the function that rises with slope 1 from `left` and falls with slope -1 to
/// `right`.
template <class Real>
struct tent {
  Real left{};
  Real right{};

  Real middle() const { return left + height(); }
  Real height() const { return (right - left) / 2; }
  Real operator()(Real t) const { return std::max(Real{0}, std::min(t - left, right - t)); }

  friend bool operator==(const tent&, const tent&) = default;
};

struct rotation_options {
  std::optional<double> rotation{};  ///< in degrees; by default -67.5 for H0 and -45 above
  std::optional<double> cap{};       ///< no bar outlives it; by default the diagram's threshold
};

namespace detail {

class bar_rotation {
 public:
  explicit bar_rotation(double degrees) : degrees_(degrees) {
    if (!(std::abs(degrees) <= 360)) fail("the rotation is ", degrees, " degrees; give one between -360 and 360");
    // Measured from the standard rotation, which is then exact.
    const double beyond_standard = (degrees - standard_rotation) * std::numbers::pi / 180;
    cosine_ = std::cos(beyond_standard);
    sine_ = std::sin(beyond_standard);
  }

  template <class Real>
  tent<Real> operator()(const bar<Real>& item) const {
    const tent<Real> turned{static_cast<Real>(item.birth * cosine_ - item.death * sine_),
                            static_cast<Real>(item.birth * sine_ + item.death * cosine_)};
    if (std::isinf(turned.height())) fail("a bar that dies at ", item.death, " overflows; scale the diagram down");
    if (turned.right > turned.left) return turned;
    fail("a rotation of ", degrees_, " degrees leaves the bar (", item.birth, ", ", item.death,
         ") no height; use the standard rotation, -45");
  }

 private:
  double degrees_;
  double cosine_;
  double sine_;
};

template <class Real>
std::vector<tent<Real>> tents_of(const std::vector<bar<Real>>& finite, double degrees) {
  std::vector<tent<Real>> tents(finite.size());
  std::transform(finite.begin(), finite.end(), tents.begin(), bar_rotation(degrees));
  return tents;
}

/// For any options with a `rotation` and a `cap`.
template <class Real, class Options>
std::vector<tent<Real>> tents_of(const diagram<Real>& bars, const Options& options) {
  return tents_of(finite_bars(bars, options.cap),
                  options.rotation.value_or(default_rotation(bars.dimension, bars.births_vary)));
}

}  // namespace detail

/// The tents of the finite bars, in their order. Refuses a rotation under which a bar would have no height.
template <class Real>
std::vector<tent<Real>> rotate(const diagram<Real>& bars, const rotation_options& options = {}) {
  return detail::tents_of(bars, options);
}

}  // namespace perdure
