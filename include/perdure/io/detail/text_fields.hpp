#pragma once

// The lowest level of reading text: lines, fields and numbers. Every text here ends in '\n', so loops that stop at a
// line's end need no other bound.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fast_float/fast_float.h>

#include "perdure/support/compiler.hpp"
#include "perdure/support/error.hpp"

namespace perdure::detail {

inline constexpr std::uint64_t in_each_byte = 0x0101010101010101;

/// Eight bytes, the first of them lowest.
PERDURE_INLINE std::uint64_t word_at(const void* bytes) {
  std::uint64_t word = 0;
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(&word, bytes, sizeof word);
  } else {
    for (std::size_t i = sizeof word; i-- > 0;) word = word << 8 | static_cast<const unsigned char*>(bytes)[i];
  }
  return word;
}

/// The top bit of the lowest byte that is `c`, and perhaps of higher ones.
PERDURE_INLINE std::uint64_t bytes_equal_to(std::uint64_t word, char c) {
  const std::uint64_t differences = word ^ in_each_byte * static_cast<unsigned char>(c);
  return (differences - in_each_byte) & ~differences & in_each_byte * 0x80;
}

struct text_dialect {
  char separator = ',';  ///< ' ' for any run of blanks, '\n' for one field a line
  char decimal_mark = '.';

  /// Space around a field.
  bool is_padding(char c) const { return c == ' ' || c == '\r' || (c == '\t' && separator != '\t'); }
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

PERDURE_NOINLINE inline std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

PERDURE_INLINE std::string_view trimmed(std::string_view text) {
  const auto is_visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  return !text.empty() && is_visible(text.front()) && is_visible(text.back()) ? text : without_blanks(text);
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Whether `text`, in any case, is one of `words`, which has a bar before and after each word.
inline bool is_one_of(std::string_view text, std::string_view words) {
  return words.find('|' + lower_case(text) + '|') != std::string_view::npos;
}

/// A file's text for a message: in quotes, cut short, and without characters that a terminal would obey.
PERDURE_COLD inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

/// Whether all of the text is a number as C writes it.
PERDURE_INLINE bool convert_number(const char* first, const char* last, char decimal_mark, double& value) {
  const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
  const auto [end, failure] = fast_float::from_chars_advanced(first, last, value, format);
  return failure != std::errc::invalid_argument && end == last;
}

/// The number that is all of `text`. NaN and infinities are numbers here.
inline std::optional<double> to_number(std::string_view text, char decimal_mark) {
  constexpr std::string_view minus_sign = "\xe2\x88\x92";
  const bool typeset_minus = text.starts_with(minus_sign);
  if (typeset_minus || text.starts_with('+')) {
    text.remove_prefix(typeset_minus ? minus_sign.size() : 1);
    if (text.starts_with('-')) return std::nullopt;
  }
  if (text.empty() || text.back() == ',') return std::nullopt;
  double value = 0;
  if (!convert_number(text.data(), text.data() + text.size(), decimal_mark, value)) return std::nullopt;
  return typeset_minus ? -value : value;
}

inline bool is_number_with_either_mark(std::string_view text) { return to_number(text, '.') || to_number(text, ','); }

/// How R, pandas, databases and spreadsheets spell a value that is missing.
inline bool is_missing_value(std::string_view text) {
  return is_one_of(text, "|na|nan|-nan|n/a|<na>|null|none|?|#n/a|#div/0!|#value!|#num!|#ref!|#name?|#null!|");
}

struct text_field {
  std::string_view text;  ///< without padding or the enclosing quotes
  bool quoted = false;

  /// A missing value, or a number with the wrong decimal mark, is a bad number and not text.
  bool is_text() const { return !text.empty() && !is_number_with_either_mark(text) && !is_missing_value(text); }

  std::string unescaped() const {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); i += quoted && is_escaped_quote(i) ? 2U : 1U) {
      plain += quoted && is_escaped_quote(i) ? '"' : text[i];
    }
    return plain;
  }

 private:
  bool is_escaped_quote(std::size_t i) const {
    return (text[i] == '"' || text[i] == '\\') && i + 1 < text.size() && text[i + 1] == '"';
  }
};

/// One row of a table: a line, or several if a field in quotes holds line breaks.
struct text_record {
  const char* start = nullptr;
  std::vector<text_field> fields;

  /// Empty beyond the last.
  text_field field(std::size_t column) const { return column < fields.size() ? fields[column] : text_field{}; }

  /// The number of fields up to the last that is not empty.
  std::size_t filled() const {
    std::size_t count = fields.size();
    while (count > 0 && fields[count - 1].text.empty()) --count;
    return count;
  }
};

/// Splits text into records, and passes over comments and rows that hold nothing.
class record_reader {
 public:
  /// Where rows start with text, "#tag" is data and only a mark that stands apart opens a comment.
  record_reader(std::string_view text, text_dialect dialect, bool rows_start_with_text)
      : at_(text.data()), end_(at_ + text.size()), dialect_(dialect), rows_start_with_text_(rows_start_with_text) {}

  const char* position() const { return at_; }

  /// Returns false at the end of the text.
  bool next(text_record& record) {
    while (at_ != end_) {
      record.start = at_;
      record.fields.clear();
      skip_padding();
      if (opens_comment()) {
        at_ = std::find(at_, end_, '\n') + 1;
        continue;
      }
      split(record.fields);
      // pandas writes a missing value in a table of one column as "".
      if (record.filled() > 0 || (record.fields.size() == 1 && record.fields[0].quoted)) return true;
    }
    return false;
  }

 private:
  void skip_padding() {
    while (dialect_.is_padding(*at_)) ++at_;
  }

  bool ends_field(char c) const {
    return c == '\n' || c == dialect_.separator || (dialect_.separator == ' ' && dialect_.is_padding(c));
  }

  bool opens_comment() const {
    if (*at_ != '#' && *at_ != '%') return false;
    if (rows_start_with_text_) return at_[1] == ' ' || at_[1] == *at_ || at_[1] == '\r' || at_[1] == '\n';
    return !is_missing_value(trimmed({at_, unquoted_end()}));
  }

  const char* unquoted_end() const {
    const char* end = at_;
    for (; end_ - end >= 8; end += 8) {
      const std::uint64_t word = word_at(end);
      std::uint64_t found = bytes_equal_to(word, dialect_.separator) | bytes_equal_to(word, '\n');
      if (dialect_.separator == ' ') found |= bytes_equal_to(word, '\t') | bytes_equal_to(word, '\r');
      if (found != 0) return end + std::countr_zero(found) / 8;
    }
    while (!ends_field(*end)) ++end;
    return end;
  }

  /// The quote that closes the field at `at_`, or null if this is no well-formed field in quotes. Inside, a quote is
  /// doubled or, as R's write.table has it, follows a backslash.
  const char* closing_quote() const {
    for (const char* quote = at_; (quote = std::find(quote + 1, end_, '"')) != end_;) {
      const char* after = quote + 1;
      const bool after_backslash = quote[-1] == '\\';
      while (dialect_.is_padding(*after) && !ends_field(*after)) ++after;
      if (ends_field(*after)) return quote;
      if (after_backslash && quote[1] != '"') continue;
      if (quote[1] != '"') return nullptr;
      if (after_backslash && dialect_.separator == ' ' && ends_field(quote[2])) return quote + 1;
      ++quote;
    }
    return nullptr;
  }

  void split(std::vector<text_field>& fields) {
    for (;; ++at_) {
      skip_padding();
      if (*at_ == '\n' && dialect_.separator == ' ') break;
      const char* const quote = *at_ == '"' ? closing_quote() : nullptr;
      const char* const first = quote != nullptr ? at_ + 1 : at_;
      if (quote != nullptr) at_ = quote;
      at_ = unquoted_end();
      text_field& field = fields.emplace_back();
      field.text = trimmed({first, quote != nullptr ? quote : at_});
      field.quoted = quote != nullptr;
      if (*at_ == '\n') break;
    }
    ++at_;
  }

  const char* at_;
  const char* end_;
  text_dialect dialect_;
  bool rows_start_with_text_;
};

}  // namespace perdure::detail
