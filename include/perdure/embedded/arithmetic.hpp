#pragma once

// Integer arithmetic for processors that may have a 16-bit int, and no instruction for roots or division.

#include <stddef.h>
#include <stdint.h>

namespace perdure {
namespace detail {

static_assert((static_cast<int32_t>(-3) >> 1) == -2, "perdure needs >> to round negative numbers down");

constexpr uint32_t greatest_square = 0xffffffff;
constexpr uint16_t greatest_length = 0xffff;

/// Exact for any two 16-bit numbers: the square of a 17-bit difference still fits, and wrapping keeps it.
inline uint32_t squared_gap(int32_t a, int32_t b) noexcept {
  const uint32_t gap = static_cast<uint32_t>(a - b);
  return gap * gap;
}

/// Stops at `greatest_square`. That keeps the order of distances, so spanning trees stay exact below it.
template <size_t Channels>
inline uint32_t squared_distance(const int16_t (&a)[Channels], const int16_t (&b)[Channels]) noexcept {
  uint32_t sum = squared_gap(a[0], b[0]);
  for (size_t channel = 1; channel < Channels; ++channel) {
    const uint32_t square = squared_gap(a[channel], b[channel]);
    sum += square;
    if (sum < square) return greatest_square;
  }
  return sum;
}

/// The nearest whole root, up to `greatest_length`.
inline uint16_t rounded_root(uint32_t square) noexcept {
  uint32_t root = 0;
  uint32_t digit = square >> 22 != 0 ? 0x8000 : square >> 16 != 0 ? 0x400 : 0x80;
  for (; digit != 0; digit >>= 1) {
    const uint32_t trial = root + digit;
    if (trial * trial <= square) root = trial;
  }
  if (square - root * root > root && root < greatest_length) ++root;
  return static_cast<uint16_t>(root);
}

template <class Signed>
inline Signed absolute_gap(Signed a, Signed b) noexcept {
  return a < b ? b - a : a - b;
}

/// The nearest whole quotient of a number that is not negative and a positive one, if it is below 2^32. The
/// compiler's own 64-bit division would take more flash than a whole landscape.
template <class Signed>
inline uint32_t rounded_quotient(Signed dividend, Signed divisor) noexcept {
  dividend += divisor >> 1;
  uint32_t digit = 1;
  for (; divisor <= dividend >> 1; digit <<= 1) divisor += divisor;
  uint32_t quotient = 0;
  for (; digit != 0; digit >>= 1, divisor >>= 1) {
    if (dividend < divisor) continue;
    dividend -= divisor;
    quotient += digit;
  }
  return quotient;
}

/// A signed sum that changes in steps of up to 32 bits.
template <class Sum>
class tally {
 public:
  Sum value() const noexcept { return value_; }
  void set(Sum sum) noexcept { value_ = sum; }
  void add(uint32_t step) noexcept { value_ += static_cast<Sum>(step); }
  void subtract(uint32_t step) noexcept { value_ -= static_cast<Sum>(step); }

 private:
  Sum value_ = 0;
};

/// The high half is touched only on a carry, which halves the cost of a step on a small processor.
template <>
class tally<int64_t> {
 public:
  int64_t value() const noexcept { return static_cast<int64_t>(static_cast<uint64_t>(high_) << 32 | low_); }
  void set(int64_t sum) noexcept {
    low_ = static_cast<uint32_t>(sum);
    high_ = static_cast<uint32_t>(sum >> 32);
  }
  void add(uint32_t step) noexcept {
    low_ += step;
    if (low_ < step) ++high_;
  }
  void subtract(uint32_t step) noexcept {
    if (low_ < step) --high_;
    low_ -= step;
  }

 private:
  uint32_t low_ = 0;
  uint32_t high_ = 0;
};

template <size_t Channels>
inline void copy_point(const int16_t (&from)[Channels], int16_t (&to)[Channels]) noexcept {
  for (size_t channel = 0; channel < Channels; ++channel) to[channel] = from[channel];
}

}  // namespace detail
}  // namespace perdure
