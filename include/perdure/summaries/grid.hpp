#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "perdure/summaries/rotation.hpp"

namespace perdure {

/// `count` evenly spaced places, both ends included.
struct grid {
  double first = 0;
  double last = 1;
  std::size_t count = 256;

  double step() const { return (last - first) / static_cast<double>(count - 1); }
  double operator[](std::size_t index) const {
    return index + 1 == count ? last : first + step() * static_cast<double>(index);
  }

  std::vector<double> places() const {
    std::vector<double> all(count);
    for (std::size_t index = 0; index < count; ++index) all[index] = (*this)[index];
    return all;
  }

  friend bool operator==(const grid&, const grid&) = default;
};

namespace detail {

inline grid checked(const grid& places) {
  constexpr std::size_t most_places = 100'000'000;
  if (places.count < 2 || places.count > most_places) {
    fail("the grid has ", places.count, " places; give it between 2 and ", most_places);
  }
  if (!std::isnormal(places.step()) || places.step() < 0) {
    fail("the grid runs from ", places.first, " to ", places.last, "; give finite ends, the lower first");
  }
  return places;
}

template <class Real>
grid grid_under(const std::vector<tent<Real>>& tents) {
  if (tents.empty()) return {};
  tent<Real> hull = tents.front();
  for (const tent<Real>& item : tents) hull = {std::min(hull.left, item.left), std::max(hull.right, item.right)};
  return {hull.left, hull.right};
}

}  // namespace detail

/// The grid that just covers the tents of all these diagrams. Summaries must share a grid to be added or compared.
template <class Real>
grid shared_grid(const std::vector<diagram<Real>>& diagrams, const rotation_options& options = {}) {
  std::vector<tent<Real>> all;
  for (const diagram<Real>& bars : diagrams) {
    const std::vector<tent<Real>> tents = rotate(bars, options);
    all.insert(all.end(), tents.begin(), tents.end());
  }
  return detail::grid_under(all);
}

}  // namespace perdure
