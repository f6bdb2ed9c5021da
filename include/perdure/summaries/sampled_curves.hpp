#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/summaries/curve_norm.hpp"
#include "perdure/summaries/grid.hpp"

namespace perdure {

/// A landscape or a silhouette on a grid. Layers that are not stored count as zero.
template <class Real>
struct sampled_curves {
  perdure::grid grid{};
  row_matrix<Real> values{};  ///< a row per layer, the highest first, and a column per place; a silhouette has one row

  std::size_t layer_count() const { return static_cast<std::size_t>(values.rows()); }

  std::vector<Real> layer(std::size_t index) const {
    if (index >= layer_count()) return std::vector<Real>(grid.count);
    const auto row = values.row(static_cast<Eigen::Index>(index));
    return {row.data(), row.data() + row.size()};
  }
};

namespace detail {

template <class Real>
void require_one_grid(const sampled_curves<Real>& a, const sampled_curves<Real>& b) {
  if (a.grid == b.grid && a.values.cols() == b.values.cols()) return;
  fail("one summary has ", a.values.cols(), " places from ", a.grid.first, " to ", a.grid.last, " and the other ",
       b.values.cols(), " from ", b.grid.first, " to ", b.grid.last, "; sample both on a perdure::shared_grid");
}

}  // namespace detail

template <class Real>
sampled_curves<Real> operator*(double factor, sampled_curves<Real> curves) {
  curves.values *= static_cast<Real>(factor);
  return curves;
}

template <class Real>
sampled_curves<Real> operator+(sampled_curves<Real> a, const sampled_curves<Real>& b) {
  detail::require_one_grid(a, b);
  if (a.layer_count() < b.layer_count()) return b + a;
  a.values.topRows(b.values.rows()) += b.values;
  return a;
}

template <class Real>
sampled_curves<Real> operator-(const sampled_curves<Real>& a, const sampled_curves<Real>& b) {
  return -1 * b + a;
}

template <class Real>
sampled_curves<Real> mean(const std::vector<sampled_curves<Real>>& summaries) {
  if (summaries.empty()) detail::fail("there are no summaries to average; give at least one");
  sampled_curves<double> sum{summaries[0].grid, row_matrix<double>(0, summaries[0].values.cols())};
  for (const auto& curves : summaries) {
    sum = std::move(sum) + sampled_curves<double>{curves.grid, curves.values.template cast<double>()};
  }
  return {sum.grid, (sum.values / static_cast<double>(summaries.size())).template cast<Real>()};
}

/// Integrals follow the trapezoid rule.
template <class Real>
double distance(const sampled_curves<Real>& a, const sampled_curves<Real>& b, curve_norm norm = curve_norm::l2) {
  const row_matrix<Real> gaps = (a - b).values.cwiseAbs();
  const double largest = gaps.size() == 0 ? 0 : gaps.maxCoeff();
  if (norm == curve_norm::sup || largest == 0) return largest;
  const auto integral = [&](const auto& f) { return f.sum() - (f.col(0).sum() + f.col(f.cols() - 1).sum()) / 2; };
  const auto shares = gaps.template cast<double>().array() / largest;  // whose squares cannot overflow
  const double step = a.grid.step();
  return largest * (norm == curve_norm::l1 ? integral(shares) * step : std::sqrt(integral(shares.square()) * step));
}

}  // namespace perdure
