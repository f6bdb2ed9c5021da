#pragma once

#include <string>

namespace perdure::plot {

struct picture_options {
  std::string title{};  ///< in UTF-8; it stays text, whatever it holds
  unsigned width = 480;
  unsigned height = 360;
};

}  // namespace perdure::plot
