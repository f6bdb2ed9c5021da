#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/io/detail/column_choice.hpp"
#include "perdure/io/detail/fresh_matrix.hpp"
#include "perdure/io/detail/plain_numbers.hpp"
#include "perdure/io/detail/table_layout.hpp"
#include "perdure/io/detail/text_file.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// The largest magnitude that a reader accepts.
inline constexpr double finite_only = std::numeric_limits<double>::max();
inline constexpr double infinity_allowed = std::numeric_limits<double>::infinity();

template <class Predicate>
std::size_t count_characters(std::string_view text, Predicate counts) {
  constexpr std::size_t block = 240;  // a fixed length and a count that fits a byte make this loop a vector loop
  std::size_t total = 0;
  for (; text.size() >= block; text.remove_prefix(block)) {
    unsigned char count = 0;
    for (std::size_t i = 0; i < block; ++i) count = static_cast<unsigned char>(count + (counts(text[i]) ? 1 : 0));
    total += count;
  }
  return total + static_cast<std::size_t>(std::count_if(text.begin(), text.end(), counts));
}

/// The number in a field, or an error that says where it is and what to do.
inline double number_at(const text_file& file, const text_record& record, std::size_t column, double largest) {
  const text_field& field = record.fields[column];
  const std::optional<double> value = file.number(field);
  if (value && std::abs(*value) <= largest) return *value;
  const std::string place = file.place(record, column);
  if (field.text.empty()) fail(place, ": the cell is empty; fill it in, remove the row, or `drop` the column");
  if (value || is_missing_value(field.text)) {
    fail(place, ": ", in_quotes(field.text), is_missing_value(field.text) ? " is a missing value" : " is not finite",
         "; replace it, remove the row, or `drop` the column");
  }
  if (field.text.find_first_not_of("0123456789+-.,' ") == std::string_view::npos &&
      field.text.find_first_of(".,' ") != std::string_view::npos) {
    fail(place, ": ", in_quotes(field.text), " is not a number with the decimal mark \"", file.dialect().decimal_mark,
         "\"; write numbers without grouping their digits, or set `decimal_mark` or `separator`");
  }
  fail(place, ": ", in_quotes(field.text), " is not a number; if the column holds text, `drop` it or make it the ",
       "`label_column`", record.start == file.text().data() ? ", and if the row is a header, set `header` to yes" : "");
}

/// A text file as a table, with the columns chosen.
class text_table {
 public:
  text_table(const text_file& file, const table_kind& kind, const io::read_options& options)
      : file_(file), job_(options), keep_missing_(options.keep_missing), layout_(find_layout(file, kind, options)) {
    if (!empty()) choice_ = choose_columns(columns(), layout_.index_columns, options);
    if (kind.last_column_words.empty() || layout_.names.empty() || !options.columns.empty()) return;
    const auto is_last = [&](std::size_t column) { return is_one_of(layout_.names[column], kind.last_column_words); };
    const auto last = std::find_if(choice_.values.begin(), choice_.values.end(), is_last);
    if (last != choice_.values.end()) std::rotate(last, last + 1, choice_.values.end());
  }
  text_table(text_file&&, const table_kind&, const io::read_options&) = delete;

  bool empty() const { return layout_.width == 0; }
  const table_layout& layout() const { return layout_; }
  const column_choice& choice() const { return choice_; }
  file_columns columns() const { return {file_.name(), layout_.width, layout_.names}; }

  record_reader rows() const { return {layout_.body, file_.dialect(), layout_.rows_start_with_text}; }

  /// None if the table has no header.
  std::vector<std::string> chosen_names() const {
    std::vector<std::string> names;
    for (const std::size_t column : choice_.values) {
      if (!layout_.names.empty()) names.push_back(layout_.names[column]);
    }
    return names;
  }

  /// Calls `visit(record)` for each row, which has a field for every column.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    record_reader reader = rows();
    for (text_record record; reader.next(record);) {
      check_width(record);
      visit(record);
    }
  }

  /// "name, line 7" for a row from 0. Reads the table again, so it is for errors only.
  PERDURE_COLD std::string place_of_row(std::size_t row) const {
    record_reader reader = rows();
    text_record record;
    for (std::size_t passed = 0; passed <= row; ++passed) reader.next(record);
    return file_.place(record.start);
  }

  bool first_row_is_whole_at(std::size_t column) const {
    text_record record;
    return rows().next(record) && is_whole_number(record.fields[column].text);
  }

  /// The chosen columns. Pieces of a large file are parsed side by side, each into the rows that its lines could fill.
  row_matrix<double> numbers(double largest) const {
    const std::size_t width = choice_.values.size();
    std::vector<piece> pieces = cut_into_pieces();
    const std::size_t most_rows = pieces.empty() ? 0 : pieces.back().first_row + pieces.back().rows;
    row_matrix<double> values = fresh_matrix<double>(most_rows, width, file_.name(), job_, file_.text().size());
    constexpr double nanoseconds_per_byte = 1.5;
    job_.for_each("reading", pieces.size(), job_.workers_for(pieces.size(), nanoseconds_per_byte * piece_bytes),
                  [&](std::size_t index, unsigned) { parse(pieces[index], values.data(), largest); });
    std::size_t rows = 0;
    for (const piece& parsed : pieces) {
      const double* const first = values.data() + parsed.first_row * width;
      if (rows != parsed.first_row) std::copy_n(first, parsed.rows * width, values.data() + rows * width);
      rows += parsed.rows;
    }
    values.conservativeResize(static_cast<Eigen::Index>(rows), values.cols());
    return values;
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 18;

  struct piece {
    std::string_view text;
    std::size_t first_row;
    std::size_t rows;  // at most, until it is parsed
  };

  std::vector<piece> cut_into_pieces() const {
    // A line break in quotes is no place to cut.
    const bool whole = layout_.body.find('"') != std::string_view::npos;
    std::vector<piece> pieces;
    std::size_t rows = 0;
    for (std::string_view rest = layout_.body; !rest.empty();) {
      const std::size_t size = whole || rest.size() <= piece_bytes ? rest.size() : rest.find('\n', piece_bytes) + 1;
      const std::string_view text = rest.substr(0, size);
      // Each field of a row takes a byte or more, so blank lines cannot inflate the estimate past the file's size.
      const std::size_t lines = count_characters(text, [](char c) { return c == '\n'; });
      pieces.push_back({text, rows, std::min(lines, size / layout_.width)});
      rows += pieces.back().rows;
      rest.remove_prefix(size);
    }
    return pieces;
  }

  void parse(piece& part, double* values, double largest) const {
    const std::size_t width = choice_.values.size();
    const bool in_place = choice_.takes_all_in_order(layout_.width);
    const char* const end = part.text.data() + part.text.size();
    std::vector<double> line(layout_.width);
    text_record record;
    std::size_t rows = 0;
    for (const char* at = part.text.data(); at != end; ++rows) {
      double* const row = values + (part.first_row + rows) * width;
      const char* next = at;
      if (!layout_.has_text_columns && rows < part.rows &&
          read_plain_numbers(next, file_.dialect(), in_place ? row : line.data(), line.size(), largest) ==
              line.size()) {
        for (std::size_t k = 0; !in_place && k < width; ++k) row[k] = line[choice_.values[k]];
        at = next;
        continue;
      }
      record_reader reader({at, end}, file_.dialect(), layout_.rows_start_with_text);
      if (!reader.next(record)) break;
      check_width(record);
      for (std::size_t k = 0; k < width; ++k) row[k] = value_at(record, choice_.values[k], largest);
      at = reader.position();
    }
    part.rows = rows;
  }

  double value_at(const text_record& record, std::size_t column, double largest) const {
    const std::string_view text = record.fields[column].text;
    double value = 0;
    if (!text.empty() &&
        convert_field(text.data(), text.data() + text.size(), file_.dialect().decimal_mark, largest, value))
      return value;
    if (!keep_missing_) return number_at(file_, record, column, largest);
    if (text.empty() || is_missing_value(text)) return std::numeric_limits<double>::quiet_NaN();
    return number_at(file_, record, column, infinity_allowed);
  }

  void check_width(const text_record& record) const {
    if (record.fields.size() >= layout_.width && record.filled() <= layout_.width) return;
    const std::size_t fields = std::max<std::size_t>(record.filled(), 1);
    fail(file_.place(record.start), ": has ", fields, fields == 1 ? " field" : " fields", " where the table has ",
         layout_.width, "; give every row the same number, and start comments with \"# \"");
  }

  const text_file& file_;
  job job_;
  bool keep_missing_;
  table_layout layout_;
  column_choice choice_;
};

}  // namespace perdure::detail
