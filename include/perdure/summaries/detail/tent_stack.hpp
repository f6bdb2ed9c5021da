#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "perdure/summaries/grid.hpp"
#include "perdure/support/simd.hpp"

namespace perdure::detail {

/// Samples a landscape one slab of the grid at a time. A slab is a cache line of places, and the heights of one tent
/// there make one line. A sorting network does not branch on its data, so it sorts all places of the slab at once.
template <class Real>
class tent_stack {
 public:
  static constexpr std::size_t slab_width = widest_lanes<Real>;

  /// Finds the highest `layers` only. The tents must outlive the stack.
  tent_stack(std::span<const tent<Real>> tents, std::size_t layers, simd_level level = best_simd_level())
      : tents_(tents),
        layers_(std::min(layers, tents.size())),
        capacity_(std::bit_ceil(2 * layers_ + 4)),
        level_(level) {
    const auto steps_back = [](const tent<Real>& a, const tent<Real>& b) {
      return b.left < a.left || b.right < a.right;
    };
    staggered_ = capacity_ > tents.size() && std::adjacent_find(tents.begin(), tents.end(), steps_back) == tents.end();
  }

  using slab = std::array<Real, slab_width>;

  /// The places of slab number `index`. The last slab is filled up with the end of the grid.
  static slab slab_of(const grid& places, std::size_t index) {
    slab t;
    for (std::size_t i = 0; i < slab_width; ++i) {
      t[i] = static_cast<Real>(places[std::min(index * slab_width + i, places.count - 1)]);
    }
    return t;
  }

  std::size_t lines_needed() const { return std::min(capacity_, tents_.size() + 1); }

  /// Writes the layers over a slab, highest first, a line each, and returns how many; the rest are zero there.
  std::size_t stack_over(const slab& t, Real* lines) const {
    return with_simd([&]<class Isa>(Isa) PERDURE_KERNEL { return stack<pack<Real, Isa>>(t.data(), lines); }, level_);
  }

 private:
  template <class Reals>
  PERDURE_INLINE std::size_t stack(const Real* t, Real* lines) const {
    constexpr unsigned every_lane = (1U << Reals::lanes) - 1;
    Real floor[slab_width] = {};  // a tent that is nowhere above this is in none of the wanted layers
    const tent<Real>* const tents = tents_.data();
    const std::size_t capacity = capacity_;
    std::size_t depth = 0;
    // Diagrams tend to list their long bars last, and those raise the floor soonest.
    for (std::size_t left = tents_.size(); left > 0;) {
      for (; left > 0 && depth < capacity; --left) {
        const Reals from = Reals::all(tents[left - 1].left), to = Reals::all(tents[left - 1].right);
        unsigned hidden = every_lane;
        PERDURE_UNROLL
        for (std::size_t at = 0; at < slab_width; at += Reals::lanes) {
          const Reals place = Reals::load(t + at), height = max(min(place - from, to - place), Reals::all(0));
          height.store(lines + depth * slab_width + at);
          hidden &= lanes_at_most(height, Reals::load(floor + at));
        }
        depth += hidden != every_lane ? 1 : 0;
      }
      sort<Reals>(lines, depth);
      depth = std::min(depth, layers_);
      if (depth == layers_) std::copy_n(lines + (depth - 1) * slab_width, slab_width, floor);
    }
    return depth;
  }

  /// Batcher's bitonic sort. Where both ends of the tents rise together, as in H0, the heights at a place first rise
  /// and then fall, so the last merge is all that it takes.
  template <class Reals>
  PERDURE_INLINE void sort(Real* lines, std::size_t depth) const {
    if (staggered_) return merge<Reals>(lines, depth, std::bit_ceil(depth) / 2);
    for (std::size_t run = 1; run < depth; run *= 2) {
      for (std::size_t middle = run; middle < depth; middle += 2 * run) {
        for (std::size_t i = 0; i < std::min(run, depth - middle); ++i) order<Reals>(lines, middle - 1 - i, middle + i);
      }
      merge<Reals>(lines, depth, run / 2);
    }
  }

  template <class Reals>
  PERDURE_INLINE static void merge(Real* lines, std::size_t depth, std::size_t gap) {
    for (; gap > 0; gap /= 2) {
      for (std::size_t lower = gap; lower < depth; lower = (lower + 1) | gap) order<Reals>(lines, lower - gap, lower);
    }
  }

  template <class Reals>
  PERDURE_INLINE static void order(Real* lines, std::size_t upper, std::size_t lower) {
    Real* const high = lines + upper * slab_width;
    Real* const low = lines + lower * slab_width;
    PERDURE_UNROLL
    for (std::size_t at = 0; at < slab_width; at += Reals::lanes) {
      const Reals a = Reals::load(high + at), b = Reals::load(low + at);
      max(a, b).store(high + at);
      min(a, b).store(low + at);
    }
  }

  std::span<const tent<Real>> tents_;
  std::size_t layers_;
  std::size_t capacity_;
  simd_level level_;
  bool staggered_ = false;
};

}  // namespace perdure::detail
