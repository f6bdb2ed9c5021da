#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "perdure/summaries/sampled_curves.hpp"
#include "perdure/support/job.hpp"

namespace perdure {

inline constexpr double default_silhouette_power = 0.5;

struct silhouette_options {
  std::optional<double> rotation{};         ///< in degrees; by default -67.5 for H0 and -45 above
  std::optional<double> cap{};              ///< no bar outlives it; by default the diagram's threshold
  std::optional<perdure::grid> grid{};      ///< by default 256 places that just cover the tents
  double power = default_silhouette_power;  ///< a tent's weight is its bar's lifetime to this power
};

namespace detail {

/// A weighted sum of tents on a grid, in O(tents + places): each side of a tent is noted where it begins and ends, and
/// one sweep adds all sides up.
class tent_sum {
 public:
  explicit tent_sum(const grid& places)
      : first_(places.first), step_(places.step()), per_step_(1 / step_), changes_(places.count + 1) {}

  static double bytes_for(const grid& places) { return static_cast<double>(places.count * sizeof(change)); }

  void add(double left, double right, double weight) {
    left -= first_;
    right -= first_;
    const std::ptrdiff_t rise = place_after(left), top = place_after(left / 2 + right / 2), foot = place_after(right);
    add_side(rise, top, weight * (static_cast<double>(rise) * step_ - left), weight * step_);
    add_side(top, foot, weight * (right - static_cast<double>(top) * step_), -weight * step_);
  }

  template <class Real>
  void write(double factor, Real* out) const {
    change sum;
    for (std::size_t place = 0; place + 1 < changes_.size(); ++place) {
      const change& here = changes_[place];
      sum = {sum.height + sum.slope + here.height, sum.slope + here.slope, sum.sides + here.sides};
      if (sum.sides == 0) sum = {};  // where no tent stands, drop what rounding left behind
      out[place] = static_cast<Real>(std::max(0.0, sum.height * factor));
    }
  }

 private:
  struct change {
    double height = 0;
    double slope = 0;  ///< per step
    std::ptrdiff_t sides = 0;
  };

  std::ptrdiff_t place_after(double offset) const {
    const auto end = static_cast<double>(std::ssize(changes_) - 1);
    return static_cast<std::ptrdiff_t>(std::min(std::max(offset * per_step_ + 1, 0.0), end));
  }

  void add_side(std::ptrdiff_t begin, std::ptrdiff_t end, double height, double slope) {
    if (begin == end) return;
    change& from = changes_.begin()[begin];
    change& to = changes_.begin()[end];
    from = {from.height + height, from.slope + slope, from.sides + 1};
    to = {to.height - height - slope * static_cast<double>(end - begin), to.slope - slope, to.sides - 1};
  }

  double first_;
  double step_;
  double per_step_;
  std::vector<change> changes_;
};

inline double checked_power(double power) {
  if (!(power >= 0)) fail("the silhouette's power is ", power, "; give a number, zero or above");
  return power;
}

/// Writes a value per place. Lifetimes are taken as shares of the longest, so that no power overflows.
template <class Real>
void sample_silhouette(const std::vector<bar<Real>>& finite, const bar_rotation& turn, const grid& places, double power,
                       Real* out) {
  double longest = 0, total = 0;
  for (const bar<Real>& item : finite) longest = std::max<double>(longest, item.lifetime());
  tent_sum sum(places);
  const double per_bar = 1 / static_cast<double>(finite.size() + 1);  // keeps the sum within the range of one tent
  for (const bar<Real>& item : finite) {
    const double share = item.lifetime() / longest;
    const double weight = per_bar * (power == 0.5 ? std::sqrt(share) : power == 1 ? share : std::pow(share, power));
    const tent<Real> turned = turn(item);
    sum.add(turned.left, turned.right, weight);
    total += weight;
  }
  sum.write(total > 0 ? 1 / total : 0, out);
}

}  // namespace detail

/// The power-weighted silhouette (Chazal and others, 2014): the weighted mean of the tents, as one layer.
template <class Real>
sampled_curves<Real> silhouette(const diagram<Real>& bars, const silhouette_options& options = {}) {
  const std::vector<bar<Real>> finite = detail::finite_bars(bars, options.cap);
  const double degrees = options.rotation.value_or(default_rotation(bars.dimension, bars.births_vary));
  const grid places =
      detail::checked(options.grid ? *options.grid : detail::grid_under(detail::tents_of(finite, degrees)));
  detail::job().require_memory(detail::tent_sum::bytes_for(places), "the silhouette", "use a coarser grid");
  sampled_curves<Real> curve{places, row_matrix<Real>(1, static_cast<Eigen::Index>(places.count))};
  detail::sample_silhouette(finite, detail::bar_rotation(degrees), places, detail::checked_power(options.power),
                            curve.values.data());
  return curve;
}

}  // namespace perdure
