#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "perdure/io/detail/npy_table.hpp"
#include "perdure/io/detail/text_table.hpp"

namespace perdure::detail {

/// The n for which `count` is n (n - 1) / 2.
inline std::size_t side_of_triangle(std::size_t count, const std::string& file) {
  const auto side = static_cast<std::size_t>((1 + std::sqrt(1 + 8 * static_cast<double>(count))) / 2);
  if (side * (side - 1) / 2 == count) return side;
  fail(file, ": holds ", count, " distances, but half a matrix has ", side * (side - 1) / 2, " for ", side,
       " points and ", side * (side + 1) / 2, " for ", side + 1, "; give one half without the diagonal, or all of it");
}

/// The symmetric matrix of which `values` is one half, row by row.
template <class Real>
row_matrix<Real> from_triangle(std::span<const Real> values, bool upper, bool with_diagonal, const std::string& file,
                               const job& job) {
  const std::size_t diagonal = with_diagonal ? 1 : 0;
  const std::size_t side = side_of_triangle(values.size(), file) - diagonal;
  row_matrix<Real> matrix = fresh_matrix<Real>(side, side, file, job);
  Real* const cells = matrix.data();
  for (std::size_t row = 0; row < side; ++row) {
    const std::size_t length = (upper ? side - 1 - row : row) + diagonal;
    cells[row * side + row] = 0;
    std::copy_n(values.data(), length, cells + row * side + (upper ? side - length : 0));
    values = values.subspan(length);
  }
  constexpr std::size_t tile = 32;  // a tile and its mirror image stay in the cache
  for (std::size_t left = 0; left < side; left += tile) {
    for (std::size_t row = left; row < side; ++row) {
      for (std::size_t column = left; column < std::min(left + tile, row); ++column) {
        Real& below = cells[row * side + column];
        Real& above = cells[column * side + row];
        (upper ? below : above) = upper ? above : below;
      }
    }
  }
  return matrix;
}

/// Numbers on lines of any length.
struct ragged_rows {
  buffer<double> values;
  std::vector<std::size_t> ends;  ///< of each line, in `values`

  std::size_t length(std::size_t row) const { return ends[row] - (row > 0 ? ends[row - 1] : 0); }

  /// Whether each line is one longer than the last from 1 up, or one shorter down to 1.
  bool is_staircase(bool descending) const {
    for (std::size_t row = 0; row < ends.size(); ++row) {
      if (length(row) != (descending ? ends.size() - row : row + 1)) return false;
    }
    return ends.size() > 1;
  }

  bool has_zero_diagonal(bool descending) const {
    for (std::size_t row = 0; row < ends.size(); ++row) {
      if (values[ends[row] - (descending ? length(row) : 1)] != 0) return false;
    }
    return true;
  }
};

inline ragged_rows read_ragged_rows(const text_file& file, const job& job) {
  // Room for the most numbers that the text could hold. Pages that are never written cost nothing.
  ragged_rows rows{buffer<double>(file.text().size() / 2 + 1), {}};
  job.require_memory(2 * static_cast<double>(file.text().size()), "reading " + file.name(), "use fewer points");
  const char* const end = file.text().data() + file.text().size();
  text_record record;
  std::size_t count = 0;
  for (const char* at = file.text().data(); at != end;) {
    const std::size_t start = count;
    count += read_plain_numbers(at, file.dialect(), &rows.values[count], rows.values.size() - count, infinity_allowed);
    if (count == start) {
      record_reader reader({at, end}, file.dialect(), false);
      if (!reader.next(record)) break;
      at = reader.position();
      std::size_t column = 0;
      while (column < record.fields.size() && record.fields[column].text.empty()) ++column;  // below the diagonal
      if (count == 0 && record.field(column).is_text()) continue;                            // a title
      for (const std::size_t last = record.filled(); column < last; ++column) {
        rows.values[count++] = number_at(file, record, column, infinity_allowed);
      }
    }
    if (count > start) rows.ends.push_back(count);
  }
  return rows;
}

inline row_matrix<double> read_text_triangle(const text_file& file, const io::read_options& options) {
  const ragged_rows rows = read_ragged_rows(file, job(options));
  if (rows.ends.empty()) fail(file.name(), ": holds no distances");
  const bool descending = rows.is_staircase(true);
  const bool stairs = descending || rows.is_staircase(false);
  const bool upper = options.triangle == io::triangle_order::upper ||
                     (options.triangle == io::triangle_order::automatic && descending);
  return from_triangle<double>({rows.values.data(), rows.ends.back()}, upper,
                               stairs && rows.has_zero_diagonal(descending), file.name(), job(options));
}

/// Whether the first rows of numbers are all of one length, as a full matrix's are. A triangle's differ, or are one
/// value each, or are one line in all.
inline bool starts_as_full_matrix(const text_file& file) {
  if (sample_lines(file.text(), 2).size() < 2) return false;
  record_reader reader(file.text(), file.dialect(), false);
  std::vector<std::size_t> lengths;
  const auto is_number = [&](const text_field& field) { return file.number(field).has_value(); };
  const auto is_filled = [](const text_field& field) { return !field.text.empty(); };
  for (text_record record; lengths.size() < 4 && reader.next(record);) {
    if (std::none_of(record.fields.begin(), record.fields.end(), is_number)) continue;
    lengths.push_back(static_cast<std::size_t>(std::count_if(record.fields.begin(), record.fields.end(), is_filled)));
  }
  // One odd row among the first is a header, or a fault that the reader of tables reports by its line.
  std::sort(lengths.begin(), lengths.end());
  const auto repeated = std::adjacent_find(lengths.rbegin(), lengths.rend());
  return repeated != lengths.rend() && *repeated > 1;
}

inline void require_square(Eigen::Index rows, Eigen::Index columns, const std::string& file) {
  if (rows == columns) return;
  fail(file, ": has ", rows, " rows of ", columns,
       " values; a distance matrix is square, unless `triangle` says that it is a half");
}

inline row_matrix<double> read_text_matrix(const text_file& file, const io::read_options& options) {
  if (options.triangle != io::triangle_order::automatic || !starts_as_full_matrix(file)) {
    return read_text_triangle(file, options);
  }
  row_matrix<double> matrix = text_table(file, {.square = true}, options).numbers(infinity_allowed);
  require_square(matrix.rows(), matrix.cols(), file.name());
  return matrix;
}

template <class Real>
row_matrix<Real> read_npy_distances(io::npy_reader& reader, const io::read_options& options) {
  row_matrix<Real> values = read_npy_matrix<Real>(reader, options);
  if (values.size() == 0) fail(reader.name(), ": holds no distances");
  if (reader.header().shape.size() == 2 &&
      (values.rows() == values.cols() || options.triangle == io::triangle_order::automatic)) {
    require_square(values.rows(), values.cols(), reader.name());
    return values;
  }
  if (options.triangle == io::triangle_order::automatic) {
    fail(reader.name(), ": holds half a matrix, but not which; set `triangle` to upper if SciPy's pdist made it, ",
         "or to lower for Ripser's order");
  }
  return from_triangle<Real>({values.data(), static_cast<std::size_t>(values.size())},
                             options.triangle == io::triangle_order::upper, false, reader.name(), job(options));
}

}  // namespace perdure::detail

namespace perdure::io {

/// A square matrix, from a file that holds all of it or one half. `precomputed` checks that it is one of distances.
inline real_matrix read_matrix(input_file input, const read_options& options = {}) {
  if (!detail::is_npy(input, options)) return detail::read_text_matrix({input, options}, options);
  npy_reader reader(std::move(input));
  if (detail::holds_float32(reader.header())) return detail::read_npy_distances<float>(reader, options);
  return detail::read_npy_distances<double>(reader, options);
}

}  // namespace perdure::io
