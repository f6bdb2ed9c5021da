#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "perdure/support/compiler.hpp"

namespace perdure {

/// What every hosted call throws. The message gives the value at fault, its place and the remedy.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work would not fit in the memory budget.
class over_budget : public error {
 public:
  using error::error;
};

/// The progress callback asked to stop.
class cancelled : public error {
 public:
  cancelled() : error("cancelled") {}
};

namespace detail {

/// The parts, printed one after another.
template <class... Parts>
PERDURE_COLD std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] PERDURE_COLD void fail(const Parts&... parts) {
  throw error(concat(parts...));
}

}  // namespace detail
}  // namespace perdure
