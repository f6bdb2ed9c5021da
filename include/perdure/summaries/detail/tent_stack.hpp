#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "perdure/summaries/grid.hpp"
#include "perdure/support/bits.hpp"
#include "perdure/support/simd.hpp"

namespace perdure::detail {

/// Samples a landscape one slab of the grid at a time. A slab is a cache line of places, and the heights of one tent
/// there make one line. Lines are sorted by minima and maxima alone, with no branch, so all places are sorted at once.
template <class Real>
class tent_stack {
 public:
  static constexpr std::size_t slab_width = widest_lanes<Real>;

  using slab = std::array<Real, slab_width>;

  /// Finds the highest `layers` only.
  tent_stack(std::span<const tent<Real>> tents, std::size_t layers, simd_level level = best_simd_level())
      : count_(tents.size()),
        padded_count_(round_up(count_, 64)),
        layers_(std::min(layers, count_)),
        capacity_(std::bit_ceil(2 * layers_)),
        ends_(2 * padded_count_, std::numeric_limits<Real>::infinity()),
        level_(level) {
    // Diagrams list their long bars first, and those hide the others soonest; but if they come last, go backwards.
    const bool backwards = count_ > 0 && tents.back().height() > tents.front().height();
    for (std::size_t i = 0; i < count_; ++i) {
      const tent<Real>& item = tents[backwards ? count_ - 1 - i : i];
      ends_[i] = item.left;
      ends_[padded_count_ + i] = item.right;
    }
    const auto falls = [&](const Real* ends) { return std::is_sorted(ends, ends + count_, std::greater<>()); };
    staggered_ = capacity_ > count_ && falls(ends_.data()) && falls(ends_.data() + padded_count_);
  }

  /// The places of slab number `index`. The last slab is filled up with the end of the grid.
  static slab slab_of(const grid& places, std::size_t index) {
    slab t;
    for (std::size_t i = 0; i < slab_width; ++i)
      t[i] = static_cast<Real>(places[std::min(index * slab_width + i, places.count - 1)]);
    return t;
  }

  std::size_t lines_needed() const { return std::min(capacity_, count_); }

  /// Writes the layers over a slab, highest first, a line each, and returns how many; the rest are zero there.
  std::size_t stack_over(const slab& t, Real* lines) const {
    const auto kernel = [&]<class Isa>(Isa) PERDURE_KERNEL {
      return layers_ <= few_layers ? stack_by_insertion<pack<Real, Isa>>(t, lines)
                                   : stack_by_sorting<pack<Real, Isa>>(t, lines);
    };
    return layers_ == 0 ? 0 : with_simd(kernel, level_);
  }

 private:
  static constexpr std::size_t few_layers = 12;

  /// Which of 64 tents may rise above `floor`, the lowest wanted layer so far. That layer is no steeper than a tent, so
  /// a tent whose rising side is under it at the slab's end, or whose falling side at its start, is under it
  /// throughout.
  template <class Reals>
  PERDURE_INLINE std::uint64_t contenders(std::size_t first, const slab& t, const Real* floor) const {
    const Real* const lefts = ends_.data() + first;
    const Real* const rights = lefts + padded_count_;
    const Reals start = Reals::all(t.front()), end = Reals::all(t.back());
    const Reals at_start = Reals::all(floor[0]), at_end = Reals::all(floor[slab_width - 1]);
    return ~word_of_lanes<Reals>([&](std::size_t lane) PERDURE_KERNEL {
      return lanes_at_most(end - Reals::load(lefts + lane), at_end) |
             lanes_at_most(Reals::load(rights + lane) - start, at_start);
    });
  }

  template <class Reals>
  PERDURE_INLINE Reals heights(std::size_t tent, const Real* t) const {
    const Reals place = Reals::load(t);
    return max(min(place - Reals::all(ends_[tent]), Reals::all(ends_[padded_count_ + tent]) - place), Reals::all(0));
  }

  template <class Reals>
  PERDURE_INLINE std::size_t stack_by_insertion(const slab& t, Real* lines) const {
    const std::size_t size = layers_ * slab_width;
    std::fill_n(lines, size, Real{0});
    for (std::size_t first = 0; first < count_; first += 64) {
      for_each_bit(contenders<Reals>(first, t, lines + size - slab_width), [&](unsigned i) PERDURE_KERNEL {
        for (std::size_t lane = 0; lane < slab_width; lane += Reals::lanes) {
          Reals sinking = heights<Reals>(first + i, &t[lane]);
          for (std::size_t at = lane; at < size; at += slab_width) {
            const Reals held = Reals::load(lines + at);
            max(held, sinking).store(lines + at);
            sinking = min(held, sinking);
          }
        }
      });
    }
    return layers_;
  }

  template <class Reals>
  PERDURE_INLINE std::size_t stack_by_sorting(const slab& t, Real* lines) const {
    slab floor{};
    std::size_t depth = 0;
    for (std::size_t first = 0; first < count_; first += 64) {
      for_each_bit(contenders<Reals>(first, t, floor.data()), [&](unsigned i) PERDURE_KERNEL {
        for (std::size_t lane = 0; lane < slab_width; lane += Reals::lanes) {
          heights<Reals>(first + i, &t[lane]).store(lines + depth * slab_width + lane);
        }
        if (++depth < capacity_) return;
        sort<Reals>(lines, std::exchange(depth, layers_));
        std::copy_n(lines + (layers_ - 1) * slab_width, slab_width, floor.data());
      });
    }
    sort<Reals>(lines, depth);
    return std::min(depth, layers_);
  }

  /// Batcher's bitonic sort. Where both ends of the tents fall together, as in H0, the heights at a place first rise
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

  std::size_t count_;
  std::size_t padded_count_;
  std::size_t layers_;
  std::size_t capacity_;
  std::vector<Real> ends_;  ///< all left ends, then all right ends
  simd_level level_;
  bool staggered_ = false;
};

}  // namespace perdure::detail
