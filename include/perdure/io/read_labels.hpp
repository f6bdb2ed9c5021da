#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "perdure/geometry/edge.hpp"
#include "perdure/io/detail/npy_table.hpp"
#include "perdure/io/detail/text_table.hpp"

namespace perdure::detail {

/// Numbers names in order of first appearance.
class name_numbering {
 public:
  vertex number_of(std::string name) {
    const auto [place, is_new] = numbers_.try_emplace(std::move(name), static_cast<vertex>(names_.size()));
    if (is_new) names_.push_back(place->first);
    return place->second;
  }

  std::vector<std::string> take_names() { return std::move(names_); }

 private:
  std::unordered_map<std::string, vertex> numbers_;
  std::vector<std::string> names_;
};

inline std::string name_of_number(double value) {
  char digits[32];
  const bool whole = std::abs(value) < 0x1p53 && value == std::floor(value);
  return {digits, whole ? std::to_chars(digits, std::end(digits), static_cast<long long>(value)).ptr
                        : std::to_chars(digits, std::end(digits), value).ptr};
}

/// A class or a vertex. 1, 1.0 and 1.000e+00 are one name, while 1.1 and 1.10 may be two.
inline std::string name_at(const text_file& file, const text_record& record, std::size_t column) {
  const text_field& field = record.fields[column];
  if (field.text.empty()) fail(file.place(record, column), ": the cell is empty; fill it in, or remove the row");
  if (field.text.find(file.dialect().decimal_mark) != std::string_view::npos) {
    const std::optional<double> value = file.number(field);
    if (value && std::abs(*value) < 0x1p53 && *value == std::floor(*value)) return name_of_number(*value);
  }
  return field.unescaped();
}

template <class NameOfRow>
io::labels labels_of_rows(std::size_t rows, const NameOfRow& name_of_row) {
  io::labels labels;
  name_numbering numbering;
  for (std::size_t row = 0; row < rows; ++row) labels.classes.push_back(numbering.number_of(name_of_row(row)));
  labels.names = numbering.take_names();
  return labels;
}

inline io::labels labels_in_column(const text_file& file, const text_table& table, std::size_t column) {
  io::labels labels;
  name_numbering numbering;
  table.for_each_row(
      [&](const text_record& row) { labels.classes.push_back(numbering.number_of(name_at(file, row, column))); });
  labels.names = numbering.take_names();
  return labels;
}

template <class Values>
io::labels labels_from_numbers(const std::string& file, const Values& values) {
  return labels_of_rows(static_cast<std::size_t>(values.size()), [&](std::size_t row) {
    const auto value = static_cast<double>(values(static_cast<Eigen::Index>(row)));
    if (!(std::abs(value) < 0x1p53)) fail(file, ", row ", row, ": ", value, " cannot be a class; use small numbers");
    return name_of_number(value);
  });
}

inline std::size_t the_label_column(const file_columns& columns, const column_choice& choice) {
  if (choice.labels) return *choice.labels;
  if (choice.values.size() == 1) return choice.values[0];
  fail(columns.file, ": has ", columns.width, " columns; say which holds the classes with `label_column`");
}

inline io::labels read_npy_labels(io::npy_reader reader, const io::read_options& options) {
  const io::npy_header& header = reader.header();
  if (header.holds_text()) {
    if (header.item_size() != 1) fail(reader.name(), ": has shape ", header.describe_shape(), "; give one class a row");
    return labels_of_rows(header.item_count(), [&](std::size_t) { return reader.read_string(); });
  }
  const row_matrix<double> values = read_npy_matrix<double>(reader, options);
  if (values.size() == 0) return {};
  if (values.rows() == 1 && options.label_column.empty()) return labels_from_numbers(reader.name(), values.row(0));
  const file_columns columns{reader.name(), header.item_size(), {}};
  const std::size_t column = the_label_column(columns, choose_columns(columns, 0, options));
  return labels_from_numbers(reader.name(), values.col(static_cast<Eigen::Index>(column)));
}

/// A first word that never comes again, above classes that all do, is a header that no list of words foresaw.
inline void drop_lone_first_label(io::labels& labels, const text_table& table, const io::read_options& options) {
  constexpr std::size_t enough_rows = 8;
  std::vector<std::size_t> counts(labels.names.size());
  for (const vertex label : labels.classes) ++counts[label];
  if (counts[0] != 1 || to_number(labels.names[0], '.')) return;
  const bool is_alone = std::count(counts.begin(), counts.end(), 1U) == 1;
  const bool is_short = labels.classes.size() < enough_rows;
  if (is_short && (!is_alone || counts.size() < 3)) return;
  const bool is_header = is_alone && !is_short;
  note(options, concat(table.place_of_row(0), ": ", in_quotes(labels.names[0]),
                       is_header ? " is taken as a header; if it is a class, set `header` to no"
                                 : " is taken as a class; if it is a header, set `header` to yes"));
  if (!is_header) return;
  labels.names.erase(labels.names.begin());
  labels.classes.erase(labels.classes.begin());
  for (vertex& label : labels.classes) --label;
}

inline void note_near_twins(const std::string& file, const io::labels& labels, const io::read_options& options) {
  std::unordered_map<std::string, const std::string*> seen;
  for (const std::string& name : labels.names) {
    const auto [twin, is_new] = seen.try_emplace(lower_case(name.substr(0, name.find_last_not_of('.') + 1)), &name);
    if (is_new) continue;
    return note(options, concat(file, ": ", in_quotes(*twin->second), " and ", in_quotes(name), " are two classes"));
  }
}

/// Whether the spaces in a file of labels belong to the labels, as in "Iris setosa".
inline bool spaces_are_within_labels(const text_file& file, const io::read_options& options) {
  if (file.dialect().separator != ' ' || options.separator != 0 || !options.label_column.empty()) return false;
  const std::vector<std::string> lines = sample_lines(file.text());
  if (lines.size() < 2) return false;
  const std::vector<text_field> last = fields_of(lines.back(), ' ');
  const auto is_bare_text = [&](const text_field& field) { return !field.quoted && !file.number(field); };
  return last.size() < 2 || is_bare_text(last[0]);
}

inline io::labels read_text_labels(text_file file, const io::read_options& options) {
  if (spaces_are_within_labels(file, options)) file.keep_lines_whole();
  const table_kind kind{.usual_width = 1,
                        .name_columns = 1,
                        .header_words = "|label|labels|class|classes|target|category|group|cluster|species|type|name|"};
  const text_table table(file, kind, options);
  if (table.empty()) return {};
  record_reader rows = table.rows();
  text_record first;
  text_record second;
  if (rows.next(first) && !rows.next(second) && table.layout().names.empty() && options.label_column.empty()) {
    return labels_of_rows(first.filled(), [&](std::size_t column) { return name_at(file, first, column); });
  }
  io::labels labels = labels_in_column(file, table, the_label_column(table.columns(), table.choice()));
  if (table.layout().names.empty() && !options.header) drop_lone_first_label(labels, table, options);
  note_near_twins(file.name(), labels, options);
  return labels;
}

}  // namespace perdure::detail

namespace perdure::io {

/// One class for each row, a number or text, from a file of one column or from the `label_column` of a wider one.
inline labels read_labels(input_file input, read_options options = {}) {
  options.skip_absent_names = false;
  const std::string name = input.name();
  labels result = detail::read_within_memory(input, [&] {
    return detail::is_npy(input, options) ? detail::read_npy_labels(npy_reader(std::move(input)), options)
                                          : detail::read_text_labels({input, options}, options);
  });
  if (result.classes.empty()) detail::fail(name, ": holds no labels; give one class a line");
  return result;
}

}  // namespace perdure::io
