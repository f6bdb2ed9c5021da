#pragma once

#include <stddef.h>
#include <stdint.h>

#include "perdure/core/point_traits.hpp"
#include "perdure/embedded/arithmetic.hpp"

namespace perdure {
namespace embedded {

/// The latest `Size` samples. It is a point cloud, oldest sample first, so the hosted library takes it as it is.
template <size_t Channels, size_t Size = 32>
class window {
  static_assert(Channels >= 1, "a window needs at least one channel");
  static_assert(Size >= 2 && Size <= 255, "a window holds 2 to 255 samples");

 public:
  using sample = int16_t[Channels];
  using storage = sample[Size];

  /// Adds a sample. In a full window it takes the place of the oldest.
  void push(const sample& newest) noexcept {
    detail::copy_point(newest, slots_[next_slot_]);
    if (++next_slot_ == Size) next_slot_ = 0;
    if (count_ < Size) ++count_;
  }
  void clear() noexcept { count_ = next_slot_ = 0; }
  bool full() const noexcept { return count_ == Size; }

  size_t point_count() const noexcept { return count_; }
  size_t dimension() const noexcept { return Channels; }
  int16_t coordinate(size_t point, size_t channel) const noexcept {
    const size_t slot = full() ? next_slot_ + point : point;
    return slots_[slot < Size ? slot : slot - Size][channel];
  }

  /// The ring itself, for code that does not mind the order. It fills from slot 0.
  const storage& slots() const noexcept { return slots_; }
  storage& slots() noexcept { return slots_; }
  size_t next_slot() const noexcept { return next_slot_; }

 private:
  storage slots_ = {};
  uint8_t count_ = 0;
  uint8_t next_slot_ = 0;
};

}  // namespace embedded
}  // namespace perdure
