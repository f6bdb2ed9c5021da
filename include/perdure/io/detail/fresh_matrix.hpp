#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/support/buffer.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// An uninitialised matrix for the values of `file`, within the budget. A large one asks for huge pages, as `buffer`
/// does: faults on small pages would take longer than reading the file.
template <class Real>
row_matrix<Real> fresh_matrix(std::size_t rows, std::size_t columns, const std::string& file, const job& job) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(Real);
  job.require_memory(bytes, "reading " + file, "use fewer rows");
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

}  // namespace perdure::detail
