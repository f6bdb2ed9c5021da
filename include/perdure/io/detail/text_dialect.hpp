#pragma once

// Works out a text's separator and decimal mark from its first lines.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/read_options.hpp"

namespace perdure::detail {

/// The first lines that are not blank or comments, each cut short and ending in '\n'.
inline std::vector<std::string> sample_lines(std::string_view text, std::size_t most_lines = 64) {
  constexpr std::size_t longest = 400;
  std::vector<std::string> lines;
  const char* const start = text.data();
  const auto has_enough = [&] {
    return lines.size() >= (text.data() - start > 1 << 13 ? std::min<std::size_t>(most_lines, 8) : most_lines);
  };
  while (!text.empty() && !has_enough()) {
    const std::size_t end = text.find('\n');
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(end + 1);
    if (line.empty() || line.front() == '#' || line.front() == '%') continue;
    lines.emplace_back(
        line.substr(0, line.substr(0, 2 * longest).find_first_of(" \t;|", longest)).substr(0, 2 * longest)) += '\n';
  }
  return lines;
}

inline std::vector<text_field> fields_of(const std::string& line, char separator) {
  text_record record;
  record_reader(line, {separator}, true).next(record);
  return std::move(record.fields);
}

struct field_census {
  std::size_t numbers = 0;
  std::size_t others = 0;
};

inline field_census count_fields(std::span<const std::string> lines, char separator) {
  field_census census;
  for (const std::string& line : lines) {
    for (const text_field& field : fields_of(line, separator)) {
      if (!field.text.empty()) ++(is_number_with_either_mark(field.text) ? census.numbers : census.others);
    }
  }
  return census;
}

/// Whether half of the later lines hold the character outside quotes, or it splits the first into numbers.
inline bool may_separate(std::span<const std::string> lines, char separator) {
  const auto holds = [&](const std::string& line) {
    bool quoted = false;
    return line.find(separator) != std::string::npos &&
           std::any_of(line.begin(), line.end(), [&](char c) { return !(quoted ^= c == '"') && c == separator; });
  };
  const auto later = lines.last((lines.size() + 1) / 2);  // titles come first
  return 2 * static_cast<std::size_t>(std::count_if(later.begin(), later.end(), holds)) >= later.size() ||
         (holds(lines[0]) && count_fields(lines.first(1), separator).others == 0);
}

/// The first candidate that leaves nothing but numbers, or else the one that leaves the most.
inline char find_separator(std::span<const std::string> lines) {
  char best = ' ';
  std::size_t most_numbers = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (lines.empty() || !may_separate(lines, separator) || (separator == ' ' && best == '\t')) continue;
    const field_census census = count_fields(lines.last(std::min<std::size_t>((lines.size() + 1) / 2, 3)), separator);
    if (census.others == 0) return separator;
    // Spaces are common in text, so they separate only pure numbers, or what nothing else does.
    if (separator != ' ' && (best == ' ' || census.numbers > most_numbers)) {
      best = separator;
      most_numbers = census.numbers;
    }
  }
  return best;
}

/// Whether the comma in a number such as 1,234 could be there to group thousands.
inline bool could_group_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number.front() != '0';
}

/// The mark that numbers in these lines show, or 0 if they show none.
inline char shown_decimal_mark(std::span<const std::string> lines, char separator) {
  bool point = false;
  bool doubtful_comma = false;
  for (const std::string& line : lines) {
    if (line.find(separator == ',' ? '"' : ',') == std::string::npos) continue;
    const std::vector<text_field> fields = fields_of(line, separator);
    if (separator == ' ' && fields.size() == 1) continue;  // a lone "1,5" may be a row of two
    for (const text_field& field : fields) {
      if (field.text.find('.') != std::string_view::npos) point = point || to_number(field.text, '.');
      if (field.text.find(',') == std::string_view::npos || !to_number(field.text, ',')) continue;
      if (!could_group_thousands(field.text)) return ',';
      doubtful_comma = true;
    }
  }
  // Spreadsheets separate with semicolons just where the comma is the decimal mark.
  if (doubtful_comma && !point && separator == ';') return ',';
  return point ? '.' : 0;
}

inline text_dialect find_dialect(std::string_view text, char separator, char decimal_mark) {
  const std::vector<std::string> lines = sample_lines(text);
  if (separator == 0) separator = find_separator(lines);
  if (decimal_mark == 0) decimal_mark = shown_decimal_mark(lines, separator);
  if (decimal_mark == 0 && separator != ',' && !lines.empty() && lines.back().find('.') == std::string::npos) {
    // The first rows hold whole numbers only. The file's last comma lies beyond any title.
    const std::size_t comma = text.find(',') == std::string_view::npos ? 0 : text.rfind(',');
    if (comma > 0)
      decimal_mark = shown_decimal_mark(sample_lines(text.substr(text.rfind('\n', comma) + 1), 1), separator);
  }
  return {separator, decimal_mark != 0 ? decimal_mark : '.'};
}

}  // namespace perdure::detail
