#pragma once

// H0 barcodes. Every bar is born at 0, so a bar is its death: the length of an edge of the minimum spanning tree,
// rounded to a whole number and capped at 65,535. The one bar that never dies is left out.

#include <stddef.h>
#include <stdint.h>

#include "perdure/embedded/sliding_tree.hpp"
#include "perdure/embedded/stepped_tree.hpp"
#include "perdure/embedded/window.hpp"

namespace perdure {
namespace embedded {

/// The finite bars of a window of `Size` samples, shortest first.
template <size_t Size = 32>
class barcode {
 public:
  /// Takes O(bars). A barcode that is already full stays as it is, and the result is false.
  bool add(uint16_t death) noexcept {
    if (count_ >= Size - 1) return false;
    size_t place = count_++;
    for (; place > 0 && deaths_[place - 1] > death; --place) deaths_[place] = deaths_[place - 1];
    deaths_[place] = death;
    return true;
  }
  void clear() noexcept { count_ = 0; }

  size_t size() const noexcept { return count_; }
  uint16_t operator[](size_t index) const noexcept { return deaths_[index]; }
  const uint16_t* begin() const noexcept { return deaths_; }
  const uint16_t* end() const noexcept { return deaths_ + count_; }

 private:
  uint8_t count_ = 0;
  uint16_t deaths_[Size - 1] = {};
};

/// The barcode of a window, full or not, all at once in O(Size²).
template <size_t Channels, size_t Size>
barcode<Size> barcode_of(window<Channels, Size> samples) noexcept {
  barcode<Size> bars;
  detail::stepped_tree<Size> tree;
  for (tree.start(samples.point_count()); !tree.done();) bars.add(tree.step(samples.slots()));
  return bars;
}

}  // namespace embedded

namespace detail {

/// Counts down the samples between the ends of two windows.
template <size_t Hop>
class hop_counter {
 public:
  /// Call for each sample that leaves a full window. True for the first, and then for one in `Hop`.
  bool is_due() noexcept {
    const bool due = left_ == 0;
    left_ = (due ? Hop : left_) - 1;
    return due;
  }

 private:
  size_t left_ = 0;
};

enum class window_overlap { none, some, nearly_all };

constexpr window_overlap overlap_of(size_t size, size_t hop) {
  return hop >= size ? window_overlap::none : hop > 2 ? window_overlap::some : window_overlap::nearly_all;
}

template <size_t Channels, size_t Size, size_t Hop, window_overlap = overlap_of(Size, Hop)>
class window_bars;

/// One edge of the last window for each sample of the next, which takes the slot that the step has just freed.
template <size_t Channels, size_t Size, size_t Hop>
class window_bars<Channels, Size, Hop, window_overlap::none> {
 public:
  const embedded::window<Channels, Size>& samples() const noexcept { return window_; }

  template <class Bars>
  bool push(const int16_t (&sample)[Channels], Bars& bars) noexcept {
    if (window_.full()) window_.clear();
    const bool has_work = !tree_.done();
    if (has_work) bars.add(tree_.step(window_.slots()));
    const bool is_finished = has_work && tree_.done();
    if (Hop > Size && to_skip_ > 0) {
      --to_skip_;
      return is_finished;
    }
    window_.push(sample);
    if (window_.full()) {
      tree_.start(Size);
      to_skip_ = Hop - Size;
    }
    return is_finished;
  }

 private:
  size_t to_skip_ = 0;
  stepped_tree<Size> tree_;
  embedded::window<Channels, Size> window_;
};

/// A few edges for each sample, from a copy of the last window.
template <size_t Channels, size_t Size, size_t Hop>
class window_bars<Channels, Size, Hop, window_overlap::some> {
 public:
  const embedded::window<Channels, Size>& samples() const noexcept { return window_; }

  template <class Bars>
  bool push(const int16_t (&sample)[Channels], Bars& bars) noexcept {
    // Steps get cheaper as the tree grows, so each sample has a share of the distances, not of the steps.
    constexpr int32_t share = static_cast<int32_t>((static_cast<uint32_t>(Size) * (Size - 1) / 2 + Hop - 1) / Hop);
    const bool has_work = !tree_.done();
    for (credit_ += share; credit_ > 0 && !tree_.done(); credit_ -= next_cost_--) bars.add(tree_.step(copy_.slots()));
    const bool is_finished = has_work && tree_.done();
    window_.push(sample);
    if (window_.full() && hops_.is_due()) {
      copy_ = window_;
      tree_.start(Size);
      credit_ = 0;
      next_cost_ = Size - 1;
    }
    return is_finished;
  }

 private:
  int32_t credit_ = 0;
  uint8_t next_cost_ = 0;
  hop_counter<Hop> hops_;
  stepped_tree<Size> tree_;
  embedded::window<Channels, Size> window_;
  embedded::window<Channels, Size> copy_;
};

/// One tree, mended at each sample.
template <size_t Channels, size_t Size, size_t Hop>
class window_bars<Channels, Size, Hop, window_overlap::nearly_all> {
 public:
  const embedded::window<Channels, Size>& samples() const noexcept { return tree_.samples(); }

  template <class Bars>
  bool push(const int16_t (&sample)[Channels], Bars& bars) noexcept {
    tree_.push(sample);
    if (!samples().full() || !hops_.is_due()) return false;
    tree_.list_edges(bars);
    return true;
  }

 private:
  hop_counter<Hop> hops_;
  sliding_tree<Channels, Size> tree_;
};

}  // namespace detail

namespace embedded {

/// The barcodes of windows that start `Hop` samples apart, with the work spread over the samples.
template <size_t Channels, size_t Size = 32, size_t Hop = Size>
class barcode_stream {
  static_assert(Hop >= 1, "the hop is at least one sample");

 public:
  /// Takes a sample, and calls `bars.add(death)` for each bar found meanwhile; a `barcode` or a `mean_landscape` will
  /// do. True when the last bar of a window has been added, which is at most `Hop` samples after its end.
  template <class Bars>
  bool push(const int16_t (&sample)[Channels], Bars& bars) noexcept {
    return windows_.push(sample, bars);
  }

  /// The window that the latest sample went into. Disjoint windows start empty.
  const window<Channels, Size>& samples() const noexcept { return windows_.samples(); }

 private:
  detail::window_bars<Channels, Size, Hop> windows_;
};

}  // namespace embedded
}  // namespace perdure
