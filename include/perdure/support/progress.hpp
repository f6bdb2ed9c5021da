#pragma once

#include <functional>
#include <string_view>

namespace perdure {

struct progress {
  std::string_view stage;  ///< what is being done, in a few words
  double fraction;         ///< of that stage, from 0 to 1
};

/// Called now and then during long work, always on the calling thread. Returning false cancels the work, which then
/// throws `perdure::cancelled`.
using progress_callback = std::function<bool(const progress&)>;

}  // namespace perdure
