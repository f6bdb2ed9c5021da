#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/detail/text_file.hpp"

namespace perdure::detail {

/// What a kind of file is expected to hold. The defaults are those of points.
struct table_kind {
  std::size_t usual_width = 0;           ///< of edges, bars or labels
  std::size_t name_columns = 0;          ///< how many columns at the left name classes or vertices, and may be any text
  std::string_view header_words{};       ///< that mark a header where nothing else does
  std::string_view last_column_words{};  ///< that name the column which is read last, wherever it stands
  bool square = false;
};

inline bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// Whether the first column runs 0, 1, 2, ... or 1, 2, 3, ...
inline bool first_column_counts(std::span<const text_record> rows) {
  std::size_t next = rows[0].fields[0].text == "1" ? 1 : 0;
  return std::all_of(rows.begin(), rows.end(), [&](auto& row) { return row.fields[0].text == std::to_string(next++); });
}

/// The first records of a file. Its last few, which lie beyond any title or header, show what a row of data is like.
struct table_sample {
  std::vector<text_record> records;
  std::size_t usual_width = 0;
  std::vector<bool> holds_text;  ///< for each column: none of those rows has a number there

  bool rows_start_with_text = false;

  static table_sample of(const text_file& file, const table_kind& kind) {
    table_sample sample(file, kind.name_columns > 0);
    // With row names, what looked like a comment may be a row.
    const bool has_row_names = sample.usual_width > 1 && sample.records.back().fields[0].is_text();
    return has_row_names && !sample.rows_start_with_text ? table_sample(file, true) : std::move(sample);
  }

  table_sample(const text_file& file, bool start_with_text) : rows_start_with_text(start_with_text) {
    constexpr std::size_t fewest = 5;
    constexpr std::size_t most = 64;
    constexpr std::ptrdiff_t enough_bytes = 1 << 13;
    record_reader reader(file.text(), file.dialect(), rows_start_with_text);
    for (text_record record; records.size() < most && reader.next(record);) {
      records.push_back(record);
      const bool has_numbers = records.size() >= fewest && file.number(record.fields.back());
      if (has_numbers && reader.position() - records[0].start > enough_bytes) break;
    }
    const auto last_rows = std::span(records).last(std::min<std::size_t>((records.size() + 1) / 2, 3));
    for (const text_record& row : last_rows) usual_width = std::max(usual_width, row.filled());
    for (std::size_t column = 0; column < usual_width; ++column) {
      const auto has_number = [&](const text_record& row) { return file.number(row.field(column)).has_value(); };
      holds_text.push_back(std::none_of(last_rows.begin(), last_rows.end(), has_number));
    }
  }

  std::span<const text_record> from(std::size_t row) const { return std::span(records).subspan(row); }

  bool holds_numbers(std::size_t column) const { return column < usual_width && !holds_text[column]; }

  /// Whether `text`, which is in `record`, is in another record too.
  bool comes_again(const text_record& record, std::string_view text) const {
    const auto is_equal = [&](const text_field& field) { return field.text == text; };
    return std::any_of(records.begin(), records.end(), [&](const text_record& other) {
      return &other != &record && std::any_of(other.fields.begin(), other.fields.end(), is_equal);
    });
  }
};

}  // namespace perdure::detail
