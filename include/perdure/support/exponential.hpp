#pragma once

// exp and log for packs of doubles, to a few units in the last place.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "perdure/support/simd.hpp"

namespace perdure::detail {

/// The polynomial with these coefficients, constant term first. Estrin's scheme joins the terms in a tree, where
/// Horner's would make each step wait for the last.
template <class Isa, std::size_t Count>
PERDURE_INLINE pack<double, Isa> polynomial(const std::array<double, Count>& coefficients, const pack<double, Isa>& x) {
  using reals = pack<double, Isa>;
  const reals square = x * x;
  const reals fourth = square * square;
  const auto two_terms = [&](std::size_t i) PERDURE_KERNEL {
    const reals constant = reals::all(coefficients[i]);
    return i + 1 < Count ? multiply_add(constant, reals::all(coefficients[i + 1]), x) : constant;
  };
  const auto four_terms = [&](std::size_t i) PERDURE_KERNEL {
    return i + 2 < Count ? multiply_add(two_terms(i), two_terms(i + 2), square) : two_terms(i);
  };
  constexpr std::size_t last = (Count - 1) / 4 * 4;
  reals sum = four_terms(last);
  PERDURE_UNROLL
  for (std::size_t i = last; i > 0; i -= 4) sum = multiply_add(four_terms(i - 4), sum, fourth);
  return sum;
}

/// e^x, but 0 from x = -700 down and e^600 from 600 up: never denormal, and safe to sum.
template <class Isa>
PERDURE_INLINE pack<double, Isa> bounded_exp(const pack<double, Isa>& exponent) {
  using reals = pack<double, Isa>;
  const reals x = max(min(exponent, reals::all(600)), reals::all(-700));
  const reals one_or_zero = min((x + reals::all(700)) * reals::all(0x1p60), reals::all(1));
  if constexpr (reals::lanes == 1) {
    return one_or_zero * reals{std::exp(x.value)};
  } else {
    using bits = typename pack<std::uint64_t, Isa>::native;
    constexpr auto taylor = [] {
      std::array<double, 14> terms{1};
      for (std::size_t i = 1; i < terms.size(); ++i) terms[i] = terms[i - 1] / static_cast<double>(i);
      return terms;
    }();
    // e^x = 2^k e^rest. Adding 1.5 * 2^52 rounds to a whole number, which lands in the low bits.
    const reals rounder = reals::all(0x1.8p52);
    const reals k_in_low_bits = multiply_add(rounder, x, reals::all(std::numbers::log2e));
    const reals k = k_in_low_bits - rounder;
    constexpr double ln2_head = 0x1.62e42feep-1;  // short enough for its product with k to be exact
    constexpr double ln2_tail = 0x1.a39ef35793c76p-33;
    const reals rest = multiply_add(multiply_add(x, k, reals::all(-ln2_head)), k, reals::all(-ln2_tail));
    const bits result = bits(polynomial(taylor, rest).value) + (bits(k_in_low_bits.value) << 52);
    return one_or_zero * reals{typename reals::native(result)};
  }
}

/// ln x for x >= 0. Zero and denormal numbers give less than -700, and infinity more than 700.
template <class Isa>
PERDURE_INLINE pack<double, Isa> bounded_log(const pack<double, Isa>& x) {
  using reals = pack<double, Isa>;
  if constexpr (reals::lanes == 1) {
    return {std::log(x.value)};
  } else {
    using bits = typename pack<std::uint64_t, Isa>::native;
    using native = typename reals::native;
    constexpr auto twice_atanh = [] {
      std::array<double, 11> terms{};
      for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = 2 / static_cast<double>(2 * i + 1);
      return terms;
    }();
    // x = 2^k m with m between sqrt(1/2) and sqrt(2), and ln m = 2 atanh((m - 1) / (m + 1)).
    const reals one = reals::all(1);
    const bits biased_k = (bits(x.value) + (bits(one.value) - bits(reals::all(std::numbers::sqrt2 / 2).value))) >> 52;
    const reals m{native(bits(x.value) + bits(one.value) - (biased_k << 52))};
    const reals k = reals{native(biased_k | bits(reals::all(0x1p52).value))} - reals::all(0x1p52 + 1023);
    const reals ratio = (m - one) / (m + one);
    return multiply_add(ratio * polynomial(twice_atanh, ratio * ratio), k, reals::all(std::numbers::ln2));
  }
}

}  // namespace perdure::detail
