#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "geometry/naive_geometry.hpp"
#include "perdure/persistence/diagram.hpp"

namespace testing {

using bar_list = std::vector<perdure::bar<double>>;
inline constexpr double forever = std::numeric_limits<double>::infinity();

template <class Real>
bar_list sorted_bars(const perdure::diagram<Real>& diagram) {
  bar_list bars;
  for (const auto& bar : diagram) bars.push_back({bar.birth, bar.death});
  std::sort(bars.begin(), bars.end());
  return bars;
}

/// The oracle: lists every simplex, and reduces the boundary matrix column by column as the textbooks do.
class naive_persistence {
 public:
  using simplex = std::vector<perdure::vertex>;

  template <class Real>
  naive_persistence(const perdure::metric_space<Real>& space, std::size_t max_dimension, double threshold = forever,
                    std::uint64_t modulus = 2)
      : modulus_(modulus), bars_(max_dimension + 1) {
    for (perdure::vertex point = 0; point < space.size(); ++point) cells_.push_back({0, {point}});
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const cell face = cells_[at];
      for (auto added = face.corners.back() + 1; face.corners.size() < max_dimension + 2 && added < space.size();
           ++added) {
        cell larger = face;
        for (const auto corner : face.corners)
          larger.value = std::max<double>(larger.value, space.distance(corner, added));
        larger.corners.push_back(added);
        if (larger.value <= static_cast<Real>(threshold) && larger.value < forever) cells_.push_back(larger);
      }
    }
    std::stable_sort(cells_.begin(), cells_.end(), [](const cell& a, const cell& b) { return a.value < b.value; });
    reduce_all();
  }

  const bar_list& operator[](std::size_t dimension) const { return bars_[dimension]; }

  /// The length at which a cycle of edges becomes a boundary, over Z/2.
  template <class Real>
  double filling_length(const std::vector<perdure::edge<Real>>& cycle) const {
    chain left;
    for (const auto& item : cycle) left[index_.at({item.first, item.second})] = 1;
    double length = 0;
    while (!left.empty()) {
      const auto killer = killer_.find(left.rbegin()->first);
      if (killer == killer_.end()) return forever;
      length = std::max(length, cells_[killer->second].value);
      cancel_last(left, columns_[killer->second]);
    }
    return length;
  }

 private:
  struct cell {
    double value;
    simplex corners;
  };
  using chain = std::map<std::size_t, std::uint64_t>;

  void cancel_last(chain& column, const chain& other) const {
    std::uint64_t factor = 1;
    while ((column.rbegin()->second + factor * other.rbegin()->second) % modulus_ != 0) ++factor;
    for (const auto& [row, value] : other) {
      if ((column[row] = (column[row] + factor * value) % modulus_) == 0) column.erase(row);
    }
  }

  void reduce_all() {
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const simplex& corners = cells_[at].corners;
      index_[corners] = at;
      chain& column = columns_.emplace_back();
      for (std::size_t without = 0; corners.size() > 1 && without < corners.size(); ++without) {
        simplex face = corners;
        face.erase(face.begin() + static_cast<std::ptrdiff_t>(without));
        column[index_.at(face)] = without % 2 == 0 ? 1 : modulus_ - 1;
      }
      while (!column.empty() && killer_.contains(column.rbegin()->first)) {
        cancel_last(column, columns_[killer_[column.rbegin()->first]]);
      }
      if (!column.empty()) killer_[column.rbegin()->first] = at;
    }
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const double death = killer_.contains(at) ? cells_[killer_[at]].value : forever;
      if (columns_[at].empty() && cells_[at].corners.size() <= bars_.size() && death > cells_[at].value) {
        bars_[cells_[at].corners.size() - 1].push_back({cells_[at].value, death});
      }
    }
    for (bar_list& bars : bars_) std::sort(bars.begin(), bars.end());
  }

  std::uint64_t modulus_;
  std::vector<cell> cells_;
  std::map<simplex, std::size_t> index_;
  std::vector<chain> columns_;
  std::map<std::size_t, std::size_t> killer_;
  std::vector<bar_list> bars_;
};

}  // namespace testing
