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

template <class Real>
void mirror_half(row_matrix<Real>& matrix, bool upper) {
  constexpr Eigen::Index tile = 32;  // a tile and its mirror image stay in the cache
  for (Eigen::Index left = 0; left < matrix.rows(); left += tile) {
    for (Eigen::Index row = left; row < matrix.rows(); ++row) {
      for (Eigen::Index column = left; column < std::min(left + tile, row); ++column) {
        Real& below = matrix(row, column);
        Real& above = matrix(column, row);
        (upper ? below : above) = upper ? above : below;
      }
    }
  }
}

/// The symmetric matrix of which `values` is one half, row by row.
template <class Real>
row_matrix<Real> from_triangle(std::span<const Real> values, bool upper, bool with_diagonal, const std::string& file,
                               const job& job) {
  const std::size_t diagonal = with_diagonal ? 1 : 0;
  const std::size_t side = side_of_triangle(values.size(), file) - diagonal;
  row_matrix<Real> matrix = fresh_matrix<Real>(side, side, file, job, values.size_bytes());
  Real* const cells = matrix.data();
  for (std::size_t row = 0; row < side; ++row) {
    const std::size_t length = (upper ? side - 1 - row : row) + diagonal;
    cells[row * side + row] = 0;
    std::copy_n(values.data(), length, cells + row * side + (upper ? side - length : 0));
    values = values.subspan(length);
  }
  mirror_half(matrix, upper);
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
  // A number is followed by a separator, padding, a quote or the end of a line.
  const auto may_end_number = [separator = file.dialect().separator](char c) {
    return static_cast<signed char>(c) <= '"' || c == separator;
  };
  const std::size_t most = count_characters(file.text(), may_end_number) + 1;
  job.require_memory(static_cast<double>(file.text().size() + most * sizeof(double)), "reading " + file.name(),
                     smaller_file_remedy);
  ragged_rows rows{buffer<double>(most), {}};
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

/// How many triangles among a few of the points have a side longer than the other two together, if `values` is that
/// half.
inline std::size_t count_impossible_triangles(std::span<const double> values, std::size_t side, bool upper) {
  constexpr std::size_t most_points = 16;
  constexpr double rounding = 1.01;
  const std::size_t step = (side + most_points - 1) / most_points;
  const auto between = [&](std::size_t low, std::size_t high) {
    return values[upper ? low * side - low * (low + 3) / 2 + high - 1 : high * (high - 1) / 2 + low];
  };
  std::size_t count = 0;
  for (std::size_t c = 0; c < side; c += step) {
    for (std::size_t b = 0; b < c; b += step) {
      for (std::size_t a = 0; a < b; a += step) {
        const double x = between(a, b), y = between(a, c), z = between(b, c);
        count += x > rounding * (y + z) || y > rounding * (x + z) || z > rounding * (x + y) ? 1U : 0U;
      }
    }
  }
  return count;
}

/// Where the lines do not show which half they hold, the triangle inequality often does: the wrong order breaks it.
inline void check_lower_order(std::span<const double> values, const std::string& file,
                              const io::read_options& options) {
  const std::size_t side = side_of_triangle(values.size(), file);
  const std::size_t as_lower = count_impossible_triangles(values, side, false);
  const std::size_t as_upper = count_impossible_triangles(values, side, true);
  const auto is_far_more = [](std::size_t a, std::size_t b) { return a > 4 * b + 9; };  // than chance allows
  if (is_far_more(as_lower, as_upper)) {
    fail(file, ": the distances fit together only as the upper half of a matrix, which pdist and R's dist store; ",
         "set `triangle` to upper, or to lower if Ripser's order is meant");
  }
  if (side <= 3 || is_far_more(as_upper, as_lower)) return;  // three points are in one order either way
  note(options,
       file + ": is taken as the lower half of a matrix; if pdist or R's dist made it, set `triangle` to upper");
}

inline row_matrix<double> read_text_triangle(const text_file& file, const io::read_options& options) {
  const ragged_rows rows = read_ragged_rows(file, job(options));
  if (rows.ends.empty()) fail(file.name(), ": holds no distances");
  const bool descending = rows.is_staircase(true);
  const bool stairs = descending || rows.is_staircase(false);
  const bool upper = options.triangle == io::triangle_order::upper ||
                     (options.triangle == io::triangle_order::automatic && descending);
  const std::span<const double> values(rows.values.data(), rows.ends.back());
  if (!stairs && options.triangle == io::triangle_order::automatic) check_lower_order(values, file.name(), options);
  return from_triangle(values, upper, stairs && rows.has_zero_diagonal(descending), file.name(), job(options));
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

/// A full matrix ends on its diagonal. A half that is wrapped into lines of one length does not.
inline bool ends_with_zero(const text_file& file) {
  record_reader reader(file.text(), file.dialect(), false);
  bool is_zero = false;
  for (text_record record; reader.next(record);) is_zero = file.number(record.field(record.filled() - 1)) == 0.0;
  return is_zero;
}

/// Requires a square. If `triangle` names one half and the other is all zeros, as from numpy.tril, fills that in.
template <class Real>
row_matrix<Real> completed_square(row_matrix<Real> matrix, const std::string& file, io::triangle_order order) {
  if (matrix.rows() != matrix.cols()) {
    fail(file, ": has ", matrix.rows(), " rows of ", matrix.cols(), " values; a distance matrix is square, so ",
         "`drop` any column of names, or set `triangle` if this is a half");
  }
  if (order == io::triangle_order::automatic) return matrix;
  const bool upper = order == io::triangle_order::upper;
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    for (Eigen::Index column = upper ? 0 : row + 1; column < (upper ? row : matrix.cols()); ++column) {
      if (matrix(row, column) != 0) return matrix;
    }
  }
  mirror_half(matrix, upper);
  return matrix;
}

inline row_matrix<double> read_text_matrix(const text_file& file, const io::read_options& options) {
  if (!starts_as_full_matrix(file) || (options.triangle != io::triangle_order::automatic && !ends_with_zero(file))) {
    return read_text_triangle(file, options);
  }
  return completed_square(text_table(file, {.square = true}, options).numbers(infinity_allowed), file.name(),
                          options.triangle);
}

template <class Real>
row_matrix<Real> read_npy_distances(io::npy_reader& reader, const io::read_options& options) {
  row_matrix<Real> values = read_npy_matrix<Real>(reader, options);
  if (values.size() == 0) fail(reader.name(), ": holds no distances");
  if (reader.header().shape.size() == 2 &&
      (values.rows() == values.cols() || options.triangle == io::triangle_order::automatic)) {
    return completed_square(std::move(values), reader.name(), options.triangle);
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
  return detail::read_within_memory(input, [&]() -> real_matrix {
    if (!detail::is_npy(input, options)) return detail::read_text_matrix({input, options}, options);
    npy_reader reader(std::move(input));
    if (detail::holds_float32(reader.header())) return detail::read_npy_distances<float>(reader, options);
    return detail::read_npy_distances<double>(reader, options);
  });
}

}  // namespace perdure::io
