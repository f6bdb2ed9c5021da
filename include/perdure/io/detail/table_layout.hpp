#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perdure/io/detail/table_header.hpp"
#include "perdure/io/detail/table_sample.hpp"
#include "perdure/io/read_options.hpp"

namespace perdure::detail {

/// Where a table's data starts, and what its columns are.
struct table_layout {
  std::string_view body;           ///< from the first row of data on
  std::size_t width = 0;           ///< 0 if there is no data
  std::vector<std::string> names;  ///< one for each column, or none
  std::size_t index_columns = 0;   ///< at the left, and certainly no data
  bool has_text_columns = false;
  bool rows_start_with_text = false;
};

/// Empty cells at the end of the first row count as columns only if the header or another row fills them.
inline std::size_t table_width(const table_sample& sample, const table_start& start) {
  const text_record& first = sample.records[start.first_row];
  std::size_t width = std::max<std::size_t>(first.filled(), 1);
  for (const text_record& row : sample.from(start.first_row)) {
    if (row.filled() <= first.fields.size()) width = std::max(width, row.filled());
  }
  if (start.header == nullptr) {
    // A capture from a serial port often starts within a line. That line is then the one to blame.
    const std::span<const text_record> later = sample.from(start.first_row + 1);
    const auto is_usual = [&](const text_record& row) { return row.filled() == sample.usual_width; };
    return later.size() > 1 && is_usual(later[0]) && is_usual(later[1]) ? std::max(width, sample.usual_width) : width;
  }
  const std::size_t named = start.header->filled() + (start.header_lacks_index ? 1 : 0);
  // A header as wide as the later rows shows the first row to be the odd one.
  return named == sample.usual_width ? named : named <= first.fields.size() ? std::max(width, named) : width;
}

inline std::vector<std::string> names_in(const text_record& header, bool lacks_index, std::size_t width) {
  std::vector<std::string> names(lacks_index ? 1 : 0);
  if (names.size() + header.filled() != width) return {};
  for (std::size_t column = 0; column < header.filled(); ++column) names.push_back(header.fields[column].unescaped());
  return names;
}

/// numpy.savetxt writes its header as a comment, on the line before the data.
inline std::vector<std::string> names_in_comment(const text_file& file, const char* body, std::size_t width) {
  const std::string_view before(file.text().data(), body);
  if (before.size() < 2) return {};
  const std::string_view line = before.substr(before.rfind('\n', before.size() - 2) + 1);
  text_record header;
  if (!line.starts_with('#') || !record_reader(line.substr(1), file.dialect(), true).next(header)) return {};
  return header.fields[0].text.empty() ? std::vector<std::string>() : names_in(header, false, width);
}

/// Columns without a name under a header, or without anything, and the row names of a matrix.
inline std::size_t count_index_columns(const table_layout& layout, std::span<const text_record> rows, bool square) {
  std::size_t column = 0;
  const auto is_empty = [&](const text_record& row) { return row.field(column).text.empty(); };
  for (; column + 1 < layout.width; ++column) {
    if (!(layout.names.empty() ? std::all_of(rows.begin(), rows.end(), is_empty) : layout.names[column].empty())) break;
  }
  return std::max<std::size_t>(column, square && layout.rows_start_with_text ? 1 : 0);
}

/// One column with decimal commas looks like two columns of whole numbers. A one-word header betrays it, as does a
/// number such as 05.
inline void refuse_doubtful_commas(const text_file& file, const table_sample& sample, std::size_t first_row) {
  const text_record* const above = first_row > 0 ? &sample.records[first_row - 1] : nullptr;
  bool doubt =
      above != nullptr && above->fields.size() == 1 && above->fields[0].text.find(' ') == std::string_view::npos;
  for (const text_record& row : sample.from(first_row)) {
    if (row.fields.size() != 2) continue;
    const std::string_view fraction = row.fields[1].text;
    if (!is_whole_number(row.fields[0].text) || !is_whole_number(fraction) || fraction[0] == '-') return;
    doubt = doubt || (fraction.size() > 1 && fraction[0] == '0');
  }
  if (!doubt) return;
  fail(file.place(sample.records[first_row].start), ": this may be one column with decimal commas, or two columns; ",
       "set `separator` to \";\" for one, or to \",\" for two");
}

inline void note_what_is_skipped(const text_file& file, const table_sample& sample, const table_start& start,
                                 const io::read_options& options) {
  for (const text_record& record : std::span(sample.records).first(start.first_row)) {
    if (&record == start.header) continue;
    note(options, file.place(record.start) + ": " + in_quotes(record.fields[0].text) + " is skipped as a title");
  }
  if (start.header_lacks_index && !start.header->fields[0].quoted) {
    note(options,
         file.place(start.header->start) + ": the header is one name short, so column 1 is taken as row names");
  }
}

inline table_layout find_layout(const text_file& file, const table_kind& kind, const io::read_options& options) {
  const table_sample sample = table_sample::of(file, kind);
  if (sample.records.empty()) return {};
  const table_start start = header_finder(file, sample, kind, options).find();
  const std::span<const text_record> rows = sample.from(start.first_row);
  if (rows.empty()) return {};

  table_layout layout;
  layout.body = file.text_from(rows[0].start);
  layout.width = table_width(sample, start);
  if (start.header != nullptr) {
    layout.names = names_in(*start.header, start.header_lacks_index, layout.width);
  } else if (options.header.value_or(true)) {
    layout.names = names_in_comment(file, rows[0].start, layout.width);
  }
  layout.has_text_columns = std::count(sample.holds_text.begin(), sample.holds_text.end(), true) > 0;
  layout.rows_start_with_text = sample.rows_start_with_text;
  layout.index_columns = count_index_columns(layout, rows, kind.square);
  const bool guessed_commas = file.dialect().separator == ',' && options.separator == 0;
  if (guessed_commas && layout.width == 2 && layout.names.empty() && kind.name_columns == 0) {
    refuse_doubtful_commas(file, sample, start.first_row);
  }
  note_what_is_skipped(file, sample, start, options);
  return layout;
}

}  // namespace perdure::detail
