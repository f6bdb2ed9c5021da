#pragma once

// The fast path of reading text: lines that hold nothing but numbers. A parser that walks from number to number waits
// for each to end before it can start the next, and mispredicts signs and lengths. Here the ends of all fields in 64
// bytes are found first, so that numbers are converted side by side, and short ones without a branch.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "perdure/io/detail/text_fields.hpp"
#include "perdure/support/bits.hpp"
#include "perdure/support/compiler.hpp"

namespace perdure::detail {

/// A bit for each of 64 characters that is the separator, a space or a control character.
PERDURE_INLINE std::uint64_t field_ends(const char* text, char separator) {
  std::array<unsigned char, 64> flags;  // a fixed length makes the loop a vector loop, even at -O2
  for (std::size_t i = 0; i < flags.size(); ++i) {
    flags[i] = static_cast<unsigned char>((static_cast<unsigned char>(text[i]) <= ' ' ? 1 : 0) |
                                          (text[i] == separator ? 1 : 0));
  }
  constexpr std::uint64_t gather_flags = 0x0102040810204080;  // moves the low bit of each byte into the top byte
  std::uint64_t ends = 0;
  PERDURE_UNROLL
  for (std::size_t i = 0; i < flags.size(); i += 8) ends |= word_at(&flags[i]) * gather_flags >> 56 << i;
  return ends;
}

/// Eight characters as the values of digits.
PERDURE_INLINE std::uint64_t digits_at(const char* text) { return word_at(text) ^ in_each_byte * '0'; }

/// The top bit of each byte that is no digit, up to the first such byte at least.
PERDURE_INLINE std::uint64_t non_digits(std::uint64_t digits) {
  return ((digits + in_each_byte * (0x7f - 9)) | digits) & in_each_byte * 0x80;
}

/// Neighbouring digits join to pairs, pairs to fours, and those to the number.
PERDURE_INLINE std::uint64_t number_of(std::uint64_t digits) {
  const std::uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  const std::uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
  return fours * (std::uint64_t{10000} << 32 | 1) >> 32;
}

/// Converts 1 to 7 digits, perhaps followed by the mark and more digits, in 16 characters at most. Returns false for
/// any other text. The result is rounded correctly: filled up with zeros to 16 digits the number is even and below
/// 2^54, so it and the power of ten are both exact, and the one division rounds once.
PERDURE_INLINE bool convert_short_decimal(const char* text, std::size_t length, char decimal_mark, double& value) {
  static constexpr std::array<double, 8> scales{1e16, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9};
  static constexpr auto ones_then_zeros = [] {
    std::array<unsigned char, 32> bytes{};
    for (std::size_t i = 0; i < 16; ++i) bytes[i] = 0xff;
    return bytes;
  }();
  const auto first_bytes = [](std::size_t count, std::size_t word) {
    return word_at(&ones_then_zeros[16 - count + 8 * word]);
  };

  if (length > 16) return false;
  const std::size_t whole = lowest_bit(non_digits(digits_at(text))) / 8;
  if (whole == 0 || whole == 8) return false;
  const std::uint64_t whole_part = digits_at(text) & first_bytes(whole, 0);
  if (whole == length) {
    value = static_cast<double>(static_cast<std::int64_t>(number_of(whole_part << (64 - 8 * whole))));
    return true;
  }
  // Reading on from one character later closes the gap that the mark leaves.
  const std::uint64_t high = (whole_part | (digits_at(text + 1) & ~first_bytes(whole, 0))) & first_bytes(length - 1, 0);
  const std::uint64_t low = digits_at(text + 9) & first_bytes(length - 1, 1);
  if (text[whole] != decimal_mark || (non_digits(high) | non_digits(low)) != 0) return false;
  value =
      static_cast<double>(static_cast<std::int64_t>(number_of(high) * 100'000'000 + number_of(low))) / scales[whole];
  return true;
}

PERDURE_INLINE bool convert_field(const char* first, const char* last, char decimal_mark, double largest,
                                  double& value) {
  const std::uint64_t negative = *first == '-' ? 1 : 0;
  first += negative;
  double magnitude = 0;
  if (!convert_short_decimal(first, static_cast<std::size_t>(last - first), decimal_mark, magnitude)) {
    double converted = 0;
    if (*first == '-' || !convert_number(first, last, decimal_mark, converted) || !(converted <= largest)) return false;
    magnitude = converted;
  }
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | negative << 63);
  return true;
}

/// If the line at `at` is nothing but numbers of magnitude up to `largest`, `capacity` at most, stores them, moves `at`
/// to the next line and returns how many there are. Returns 0 for any other line. It may look, in vain, at the 96 bytes
/// that follow the line.
inline std::size_t read_plain_numbers(const char*& at, const text_dialect dialect, double* values, std::size_t capacity,
                                      double largest) {
  const bool by_spaces = dialect.separator == ' ';
  const char* field = at;
  std::size_t count = 0;
  std::size_t separators = 0;
  for (const char* block = at;; block += 64) {
    for (std::uint64_t ends = field_ends(block, dialect.separator); ends != 0; ends &= ends - 1) {
      const char* const end = block + lowest_bit(ends);
      if (end != field) {
        if (count == capacity || (count != separators && !by_spaces)) return 0;
        if (!convert_field(field, end, dialect.decimal_mark, largest, values[count++])) return 0;
      }
      field = end + 1;
      if (*end == '\n') {
        if (count > 0) at = field;
        return count;
      }
      if (*end == dialect.separator ? ++separators != count && !by_spaces : !dialect.is_padding(*end)) return 0;
    }
  }
}

}  // namespace perdure::detail
