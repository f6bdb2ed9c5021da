#pragma once

#include <string_view>

#include "perdure/support/error.hpp"

namespace perdure::detail {

/// Refuses an option that is NaN or outside its limits.
inline void check_range(std::string_view name, double value, double least, double greatest) {
  if (!(value >= least && value <= greatest))
    fail("the ", name, " is ", value, "; give one from ", least, " to ", greatest);
}

}  // namespace perdure::detail
