#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/io/input_file.hpp"
#include "perdure/support/buffer.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// An uninitialised matrix for the values of `file`, within the budget beside the `held_bytes` that they come from. A
/// large one asks for huge pages, as `buffer` does: faults on small pages would take longer than reading the file.
template <class Real>
row_matrix<Real> fresh_matrix(std::size_t rows, std::size_t columns, const std::string& file, const job& job,
                              std::size_t held_bytes = 0) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(Real);
  job.require_memory(bytes + static_cast<double>(held_bytes), "reading " + file, smaller_file_remedy);
  row_matrix<Real> matrix(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
#ifdef MADV_HUGEPAGE
  if (bytes >= 2 * huge_page) {
    char* const start = reinterpret_cast<char*>(matrix.data());
    const std::size_t lead = huge_page - reinterpret_cast<std::uintptr_t>(start) % huge_page;
    madvise(start + lead, (static_cast<std::size_t>(bytes) - lead) / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  return matrix;
}

/// Runs a reader of `input`. If memory runs out within the budget, the error names the file and its size.
template <class Read>
auto read_within_memory(const io::input_file& input, const Read& read) {
  const std::string size =
      input.size() ? ", a file of " + describe_bytes(static_cast<double>(*input.size())) + ',' : "";
  return job().within_memory("reading " + input.name() + size, smaller_file_remedy, read);
}

}  // namespace perdure::detail
