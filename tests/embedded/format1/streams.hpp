#pragma once

// The streams of the stored references. They are made in integers, so they are the same on every platform.

#include <array>
#include <cstdint>
#include <vector>

namespace format1 {

using stream = std::vector<std::array<double, 3>>;

/// Three noisy triangle waves, as `offset + scale * whole number`. With faults, the second fifth has other shapes, the
/// third is shifted, the fourth has a sample out of range, and in the last a channel sticks.
inline stream waves(std::int64_t count, std::int64_t period, double scale, double offset, bool has_faults) {
  std::uint64_t state = has_faults ? 2 : 1;
  const auto noise = [&] {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::int64_t>(state >> 58);
  };
  const auto triangle = [&](std::int64_t time) {
    const std::int64_t rise = time % period * 2000 / period;
    return rise < 1000 ? rise : 2000 - rise;
  };
  stream samples;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t fifth = has_faults ? 5 * i / count : 0;
    const std::int64_t x = triangle(i) + noise() + (fifth == 2 ? 300 : 0);
    const std::int64_t y = triangle((fifth == 1 ? 5 : 2) * i + period / 4) + noise();
    const std::int64_t z = fifth == 4 ? 17 : has_faults && i == 7 * count / 10 ? 32767 : noise();
    samples.push_back({offset + scale * static_cast<double>(x), offset + scale * static_cast<double>(y),
                       offset + scale * static_cast<double>(z)});
  }
  return samples;
}

inline stream for_whole(std::int64_t count, bool has_faults) { return waves(count, 23, 1, 0, has_faults); }
inline stream for_float(std::int64_t count, bool has_faults) { return waves(count, 131, 0x1p-9, -1, has_faults); }
inline stream for_double(std::int64_t count, bool has_faults) { return waves(count, 57, 0x1p-8, 1e9, has_faults); }

constexpr std::int64_t replayed_samples = 12000;

}  // namespace format1
