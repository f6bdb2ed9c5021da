#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "perdure/io/detail/npy_table.hpp"
#include "perdure/io/detail/text_table.hpp"
#include "perdure/io/read_labels.hpp"

namespace perdure::detail {

inline void require_values(const file_columns& columns, const column_choice& choice) {
  if (columns.width == 0) fail(columns.file, ": holds no points; give one point a row");
  if (choice.values.empty()) fail(columns.file, ": no column is left to read; check `columns` and `drop`");
}

/// Whether the first column holds each of 0, 1, 2, ... or of 1, 2, 3, ... once, in any order.
inline bool starts_with_row_numbers(const row_matrix<double>& values) {
  std::vector<bool> seen(static_cast<std::size_t>(values.rows()) + 1);
  for (Eigen::Index row = 0; row < values.rows(); ++row) {
    const double value = values(row, 0);
    if (!(value >= 0 && value < static_cast<double>(seen.size())) || value != std::floor(value)) return false;
    if (seen[static_cast<std::size_t>(value)]) return false;
    seen[static_cast<std::size_t>(value)] = true;
  }
  return !seen.front() || !seen.back();
}

/// A first column of row numbers would outweigh the data. Only in a small table are such numbers likely to be data.
inline void check_for_row_numbers(const text_table& table, const row_matrix<double>& values,
                                  const io::read_options& options) {
  constexpr Eigen::Index fewest_rows = 3;
  constexpr Eigen::Index few_rows = 10;
  if (!options.columns.empty() || values.cols() < 2 || values.rows() < fewest_rows) return;
  if (!starts_with_row_numbers(values)) return;
  const std::size_t column = table.choice().values[0];
  if (table.layout().index_columns > 0 || !table.first_row_is_whole_at(column)) return;
  const auto is_fraction = [](double value) { return value != std::floor(value); };
  const bool fractions = std::any_of(values.data(), values.data() + values.size(), is_fraction);
  for (Eigen::Index row = 1; !fractions && row < values.rows(); ++row) {
    if (values(row, 0) < values(row - 1, 0)) return;  // among whole numbers, a shuffled count may well be ranks
  }
  const std::string finding = concat(table.columns().file, ": ", table.columns().describe(column), " counts the rows");
  if (values.rows() > few_rows && (fractions || values.cols() > 3)) {
    fail(finding, ", as an index does; `drop` it, or keep it by setting `columns` to ", column + 1, "-");
  }
  note(options, finding + ", and is taken as data; if it is an index, `drop` it");
}

inline void note_unlikely_coordinates(const text_table& table, const io::read_options& options) {
  if (!options.on_note || !options.columns.empty() || table.layout().names.empty() || table.choice().values.size() < 2)
    return;
  for (const std::size_t column : table.choice().values) {
    if (!is_one_of(table.layout().names[column], "|label|labels|class|target|cluster|time|timestamp|millis|micros|"))
      continue;
    note(options, concat(table.columns().file, ": ", table.columns().describe(column),
                         " is taken as a coordinate; if it is none, `drop` it"));
  }
}

inline io::table read_text_points(const text_file& file, const io::read_options& options) {
  const text_table table(file, {}, options);
  require_values(table.columns(), table.choice());
  row_matrix<double> values = table.numbers(finite_only);
  check_for_row_numbers(table, values, options);
  note_unlikely_coordinates(table, options);
  io::table result{.values = std::move(values), .column_names = table.chosen_names()};
  if (const auto column = table.choice().labels) result.labels = labels_in_column(file, table, *column);
  return result;
}

template <class Real>
io::table read_npy_points(io::npy_reader& reader, const io::read_options& options) {
  row_matrix<Real> values = read_npy_matrix<Real>(reader, options);
  const file_columns columns{reader.name(), static_cast<std::size_t>(values.cols()), {}};
  const column_choice choice = values.size() > 0 ? choose_columns(columns, 0, options) : column_choice{};
  require_values(columns, choice);
  io::table result;
  if (choice.labels) {
    result.labels = labels_from_numbers(reader.name(), values.col(static_cast<Eigen::Index>(*choice.labels)));
  }
  keep_columns(values, choice, reader.name(), job(options));
  result.values = std::move(values);
  return result;
}

}  // namespace perdure::detail

namespace perdure::io {

/// Points from text or .npy, in the file's own precision, with the names of their columns and their labels.
inline table read_table(input_file input, const read_options& options = {}) {
  return detail::read_within_memory(input, [&] {
    if (!detail::is_npy(input, options)) return detail::read_text_points({input, options}, options);
    npy_reader reader(std::move(input));
    return detail::holds_float32(reader.header()) ? detail::read_npy_points<float>(reader, options)
                                                  : detail::read_npy_points<double>(reader, options);
  });
}

/// Points from text or .npy, one in each row.
template <class Real = double>
row_matrix<Real> read_points(input_file input, const read_options& options = {}) {
  return in_precision<Real>(read_table(std::move(input), options).values);
}

}  // namespace perdure::io
