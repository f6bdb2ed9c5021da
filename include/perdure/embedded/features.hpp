#pragma once

// What the monitor measures on a group of windows, and how it scores the measures. Training uses the same code. Like
// sampling.hpp, this is part of format 1.

#include <stddef.h>
#include <stdint.h>

#include "perdure/embedded/arithmetic.hpp"
#include "perdure/embedded/mean_landscape.hpp"
#include "perdure/embedded/sampling.hpp"

namespace perdure {
namespace detail {

constexpr int32_t fewest_group_windows = 2;
constexpr int32_t most_group_windows = 64;
constexpr uint16_t monitor_step = 64;

using group_landscape = embedded::mean_landscape<monitor_grid, monitor_step, int32_t>;

constexpr int32_t bars_of(int32_t windows) { return windows * static_cast<int32_t>(monitor_window - 1); }
static_assert(bars_of(most_group_windows) <= group_landscape::capacity(), "a group's sums must fit");

/// A death on the monitor's grid. The gain is in 256ths, up to 65,535.
inline uint16_t death_on_grid(uint16_t death, int32_t gain) noexcept {
  const uint32_t scaled = death * static_cast<uint32_t>(gain) >> 8;
  return scaled < greatest_length ? static_cast<uint16_t>(scaled) : greatest_length;
}

/// Each channel has its sum, followed by the sums of its products with the channels up to itself. H0 cannot see a
/// shift or a rotation; these can. This is also where the moments of channel number `channels` start.
constexpr size_t moment_count(size_t channels) { return channels * (channels + 3) / 2; }

/// Products lose this many bits, so that those of the largest group sum within 32.
constexpr int product_shift = 7;

inline void add_moments(const int16_t* point, size_t channels, int32_t* sums) noexcept {
  for (size_t channel = 0; channel < channels; ++channel) {
    const int32_t value = point[channel];
    *sums++ += value;
    for (size_t other = 0; other <= channel; ++other) *sums++ += value * point[other] >> product_shift;
  }
}

/// A score is a deviation in spreads, counted in 256ths.
constexpr uint32_t score_unit = 256;
constexpr uint32_t greatest_score = 0xffffff;

/// How far `value` is above `expected`, as a score; 0 if it is not. The spread is positive.
inline uint32_t excess_score(int32_t value, int32_t expected, int32_t spread) noexcept {
  if (value <= expected) return 0;
  uint32_t excess = static_cast<uint32_t>(value) - static_cast<uint32_t>(expected);
  uint32_t divisor = static_cast<uint32_t>(spread);
  for (; excess >> 22 != 0; excess >>= 1) divisor >>= 1;
  if (excess >> 16 >= divisor) return greatest_score;
  const uint32_t score = rounded_quotient<uint32_t>(excess * score_unit, divisor);
  return score < greatest_score ? score : greatest_score;
}

/// How far `value` is from `expected`, on either side.
inline uint32_t deviation_score(int32_t value, int32_t expected, int32_t spread) noexcept {
  const bool is_above = value > expected;
  return excess_score(is_above ? value : expected, is_above ? expected : value, spread);
}

}  // namespace detail
}  // namespace perdure
