#include "output.hpp"

#include "perdure/io/csv_writer.hpp"
#include "perdure/io/npy_writer.hpp"

namespace perdure::cli {

void print_json(const json& result) { print(result.dump(-1, ' ', false, json::error_handler_t::replace) + '\n'); }

table_output::table_output(command_line& line, const std::string& contents) {
  line.add_output("-o,--output", path_, "Write " + contents + ", as .npy or CSV; - is standard output");
}

void table_output::write(const std::vector<std::string>& column_names, strided_points<double> values) const {
  if (!path_) return;
  path_->ends_with(".npy") ? io::write_npy(*path_, values) : io::write_csv(*path_, values, column_names);
}

}  // namespace perdure::cli
