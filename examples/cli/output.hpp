#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "perdure/core/point_traits.hpp"
#include "terminal.hpp"

namespace perdure::cli {

/// Keys keep their order, and an infinite number is printed as null.
using json = nlohmann::ordered_json;

void print_json(const json& result);

/// The option -o, by which a command writes its result as a table of numbers.
class table_output {
 public:
  table_output(command_line& line, const std::string& contents);

  bool is_wanted() const { return path_.has_value(); }

  /// Whether the table takes the place of the summary for people.
  bool is_standard_output() const { return path_ == "-"; }

  /// As .npy if the file's name ends so, and otherwise as CSV under a header of the names.
  void write(const std::vector<std::string>& column_names, strided_points<double> values) const;

 private:
  std::optional<std::string> path_;
};

}  // namespace perdure::cli
