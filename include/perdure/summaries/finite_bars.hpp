#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "perdure/persistence/diagram.hpp"
#include "perdure/support/error.hpp"

namespace perdure::detail {

template <class Real>
void check_bar(const bar<Real>& item, std::size_t index) {
  if (std::isfinite(item.birth) && item.death >= item.birth) return;
  fail("bar ", index, " is (", item.birth, ", ", item.death, "); a bar needs a finite birth and a death no earlier");
}

template <class Real>
void check_bars(const diagram<Real>& bars) {
  for (std::size_t index = 0; index < bars.size(); ++index) check_bar(bars[index], index);
}

/// The bars that a summary is made of, checked and in their order. Every death is lowered to `cap`, by default the
/// diagram's threshold. Bars that are still infinite, or have no length, are left out.
template <class Real>
std::vector<bar<Real>> finite_bars(const diagram<Real>& bars, const std::optional<double>& cap = {}) {
  const Real latest = cap ? static_cast<Real>(*cap) : bars.threshold;
  if (std::isnan(latest)) fail("the ", cap ? "cap" : "diagram's threshold", " is NaN; give a number, or inf for none");
  std::vector<bar<Real>> kept = bars.bars;
  const auto stays_as_it_is = [latest](const bar<Real>& item) {
    return item.lifetime() > 0 && item.lifetime() <= std::numeric_limits<Real>::max() && item.death <= latest;
  };
  auto count = static_cast<std::size_t>(std::find_if_not(kept.begin(), kept.end(), stays_as_it_is) - kept.begin());
  for (std::size_t index = count; index < bars.size(); ++index) {
    check_bar(bars[index], index);
    const bar<Real> capped{bars[index].birth, std::min(bars[index].death, latest)};
    if (!capped.is_finite() || capped.death <= capped.birth) continue;
    if (std::isinf(capped.lifetime())) fail("the length of bar ", index, " overflows; scale the diagram down");
    kept[count++] = capped;
  }
  kept.resize(count);
  return kept;
}

}  // namespace perdure::detail
