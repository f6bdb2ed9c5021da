#pragma once

#include <charconv>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/output_file.hpp"

namespace perdure::io {

/// Writes comma-separated values. The file appears at `commit`.
class csv_writer {
 public:
  explicit csv_writer(const std::filesystem::path& path) : file_(path) {}

  /// With the fewest digits that read back as the same value.
  template <detail::number Number>
  void cell(Number value) {
    char digits[48];
    start_cell();
    row_.append(digits, std::to_chars(digits, std::end(digits), +value).ptr);
  }

  /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void cell(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool formula =
        first != std::string_view::npos && text.find_first_of("=+-@") == first &&
        (text.find_first_not_of("+-.0123456789eE") != std::string_view::npos || !detail::to_number(text, '.'));
    const bool quoted = text.empty() || text.find_first_of(",;|\"#% \t\r\n") != std::string_view::npos;
    start_cell();
    if (quoted) row_ += '"';
    if (formula) row_ += '\'';
    for (const char c : text) row_.append(c == '"' ? 2 : 1, c);
    if (quoted) row_ += '"';
  }

  void end_row() {
    row_ += '\n';
    file_.write(row_);
    row_.clear();
  }

  template <class... Cells>
  void row(const Cells&... cells) {
    (cell(cells), ...);
    end_row();
  }

  void commit() { file_.commit(); }

 private:
  void start_cell() {
    if (!row_.empty()) row_ += ',';
  }

  output_file file_;
  std::string row_;
};

/// Writes a cloud, a point to a line, under a header if `column_names` are given.
template <point_cloud Cloud>
void write_csv(const std::filesystem::path& path, const Cloud& cloud,
               const std::vector<std::string>& column_names = {}) {
  using traits = point_traits<Cloud>;
  const std::size_t count = traits::point_count(cloud);
  const std::size_t dimension = traits::dimension(cloud);
  if (!column_names.empty() && count > 0 && column_names.size() != dimension) {
    detail::fail(column_names.size(), " column names were given for ", dimension, " columns; give one for each");
  }
  csv_writer writer(path);
  for (const std::string& name : column_names) writer.cell(name);
  if (!column_names.empty()) writer.end_row();
  for (std::size_t point = 0; point < count; ++point) {
    for (std::size_t axis = 0; axis < dimension; ++axis) writer.cell(traits::coordinate(cloud, point, axis));
    writer.end_row();
  }
  writer.commit();
}

}  // namespace perdure::io
