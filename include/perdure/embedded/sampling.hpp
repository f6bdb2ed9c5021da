#pragma once

// From a sensor's samples to the points of a window: scaling, the checks for bad input, and thinning. A `Reference`
// is a struct with the fields of format 1 (docs/firmware.md). These steps are part of that format: a change to them
// would change the verdicts of references that users have stored.

#include <stddef.h>
#include <stdint.h>

namespace perdure {
namespace detail {

constexpr size_t monitor_window = 32;
constexpr size_t monitor_grid = 100;
constexpr size_t most_monitor_channels = 16;

/// A level is a sample after scaling. Training makes one standard deviation about this many levels.
constexpr int32_t levels_per_deviation = 512;
/// Stands for NaN, for infinity and for levels of 2^30 and more. It is outside the range of every reference.
constexpr int32_t no_level = static_cast<int32_t>(1) << 30;

template <class Reference>
inline int32_t level_of(const Reference& reference, size_t channel, int16_t value) noexcept {
  const int32_t centred = static_cast<int32_t>(value) - reference.whole_origin[channel];
  return centred * reference.whole_gain[channel] >> reference.whole_shift[channel];
}

/// Reads the exponent, because -ffast-math removes any comparison that would catch a NaN.
inline bool is_level(float scaled) noexcept {
  static_assert(sizeof(float) == sizeof(uint32_t), "perdure needs float to be IEEE 754 binary32");
  uint32_t bits = 0;
  for (size_t i = 0; i < sizeof bits; ++i) {
    reinterpret_cast<unsigned char*>(&bits)[i] = reinterpret_cast<const unsigned char*>(&scaled)[i];
  }
  return (bits >> 23 & 0xff) < 127 + 30;
}

/// For a reference trained on 16-bit samples the product is exact, so both kinds of sample give the same level.
template <class Reference, class Real>
inline int32_t level_of(const Reference& reference, size_t channel, Real value) noexcept {
  const Real centred = value - static_cast<Real>(reference.origin[channel]);
  const float scaled = static_cast<float>(centred * static_cast<Real>(reference.gain[channel]));
  if (!is_level(scaled)) return no_level;
  const int32_t level = static_cast<int32_t>(scaled);
  return static_cast<float>(level) > scaled ? level - 1 : level;
}

/// Levels within 16 standard deviations stay as they are. The bound keeps the sums of products within 32 bits.
inline int16_t coordinate_of(int32_t level) noexcept {
  return static_cast<int16_t>(level < -8191 ? -8191 : level > 8191 ? 8191 : level);
}

/// How long a channel has stayed at one level.
class level_run {
 public:
  /// The number of samples in the run, this one included.
  int32_t extend(int32_t level) noexcept {
    if (level != level_) length_ = 0;
    level_ = level;
    if (length_ < no_level) ++length_;
    return length_;
  }

 private:
  int32_t level_ = 0;
  int32_t length_ = 0;
};

/// Picks one sample in about `stride`, so that a window of a smooth signal traces its shape and not a short arc. The
/// steps are uneven, and each window is followed by a pause, so that no period of the signal can lock to either.
class thinning {
 public:
  static constexpr uint32_t longest_pause = 7;

  /// Whether to keep the next sample. The stride is from 1 to 65,535.
  bool keeps(uint32_t stride) noexcept {
    if (to_skip_ > 0) {
      --to_skip_;
      return false;
    }
    state_ = state_ * 1664525 + 1013904223;  // a generator of full period, whose high bits are the good ones
    const uint32_t reach = stride / 2;
    to_skip_ = stride - 1 - reach + ((state_ >> 16) * (2 * reach + 1) >> 16);
    if (++kept_ % monitor_window == 0) to_skip_ += state_ >> 13 & longest_pause;
    return true;
  }

 private:
  uint32_t state_ = 0;
  uint32_t to_skip_ = 0;
  uint8_t kept_ = 0;
};

}  // namespace detail
}  // namespace perdure
