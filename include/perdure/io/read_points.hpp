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

/// A first column of row numbers would outweigh the data. Only in a small table are such numbers likely to be data.
inline void check_for_row_numbers(const text_table& table, const row_matrix<double>& values,
                                  const io::read_options& options) {
  constexpr Eigen::Index fewest_rows = 3;
  constexpr Eigen::Index few_rows = 10;
  if (!options.columns.empty() || values.cols() < 2 || values.rows() < fewest_rows) return;
  const double start = values(0, 0);
  for (Eigen::Index row = 0; row < values.rows(); ++row) {
    if ((start != 0 && start != 1) || values(row, 0) != start + static_cast<double>(row)) return;
  }
  const std::size_t column = table.choice().values[0];
  if (table.layout().index_columns > 0 || !table.first_row_is_whole_at(column)) return;
  const auto is_fraction = [](double value) { return value != std::floor(value); };
  const bool fractions = std::any_of(values.data(), values.data() + values.size(), is_fraction);
  const std::string finding = concat(table.columns().file, ": ", table.columns().describe(column), " counts the rows");
  if (values.rows() > few_rows && (fractions || values.cols() > 3)) {
    fail(finding, ", as an index does; `drop` it, or keep it by setting `columns` to ", column + 1, "-");
  }
  note(options, finding + ", and is taken as data; if it is an index, `drop` it");
}

inline io::table read_text_points(const text_file& file, const io::read_options& options) {
  const text_table table(file, {}, options);
  require_values(table.columns(), table.choice());
  row_matrix<double> values = table.numbers(finite_only);
  check_for_row_numbers(table, values, options);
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
  keep_columns(values, choice);
  result.values = std::move(values);
  return result;
}

}  // namespace perdure::detail

namespace perdure::io {

/// Points from text or .npy, in the file's own precision, with the names of their columns and their labels.
inline table read_table(input_file input, const read_options& options = {}) {
  if (!detail::is_npy(input, options)) return detail::read_text_points({input, options}, options);
  npy_reader reader(std::move(input));
  return detail::holds_float32(reader.header()) ? detail::read_npy_points<float>(reader, options)
                                                : detail::read_npy_points<double>(reader, options);
}

/// Points from text or .npy, one in each row.
template <class Real = double>
row_matrix<Real> read_points(input_file input, const read_options& options = {}) {
  return in_precision<Real>(read_table(std::move(input), options).values);
}

}  // namespace perdure::io
