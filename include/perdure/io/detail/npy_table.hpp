#pragma once

// A .npy array as rows and columns.

#include <cstddef>
#include <string>

#include "perdure/io/detail/column_choice.hpp"
#include "perdure/io/detail/fresh_matrix.hpp"
#include "perdure/io/npy_reader.hpp"
#include "perdure/io/read_options.hpp"
#include "perdure/io/table.hpp"

namespace perdure::detail {

/// Goes by the file's first bytes, not by its name.
inline bool is_npy(io::input_file& input, const io::read_options& options) {
  input.make_seekable(job(options));
  return starts_as_npy(input);
}

inline bool holds_float32(const io::npy_header& header) { return header.kind == 'f' && header.value_bytes == 4; }

/// An array of one axis is one column.
template <class Real>
row_matrix<Real> read_npy_matrix(io::npy_reader& reader, const io::read_options& options) {
  const io::npy_header& header = reader.header();
  if (header.shape.empty() || header.shape.size() > 2) {
    fail(reader.name(), ": has shape ", header.describe_shape(), "; reshape it to rows and columns");
  }
  if (header.item_count() == 0 || header.item_size() == 0) return {};
  row_matrix<Real> values = fresh_matrix<Real>(header.item_count(), header.item_size(), reader.name(), job(options));
  reader.read(values.data(), header.item_count());
  return values;
}

template <class Real>
void keep_columns(row_matrix<Real>& values, const column_choice& choice, const std::string& file, const job& job) {
  if (choice.takes_all_in_order(static_cast<std::size_t>(values.cols()))) return;
  row_matrix<Real> kept = fresh_matrix<Real>(static_cast<std::size_t>(values.rows()), choice.values.size(), file, job,
                                             static_cast<std::size_t>(values.size()) * sizeof(Real));
  Real* out = kept.data();
  for (Eigen::Index row = 0; row < values.rows(); ++row) {
    for (const std::size_t column : choice.values) *out++ = values(row, static_cast<Eigen::Index>(column));
  }
  values.swap(kept);
}

}  // namespace perdure::detail
