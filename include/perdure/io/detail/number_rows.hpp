#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "perdure/io/detail/npy_table.hpp"
#include "perdure/io/detail/text_table.hpp"

namespace perdure::detail {

/// The chosen columns of a narrow table in text or .npy, for readers that check each row and must say where it is.
class number_rows {
 public:
  number_rows(io::input_file input, const table_kind& kind, const io::read_options& options) : name_(input.name()) {
    if (is_npy(input, options)) {
      io::npy_reader reader(std::move(input));
      values_ = read_npy_matrix<double>(reader, options);
      if (size() > 0) keep_columns(values_, choose_columns({name_, width(), {}}, 0, options), name_, job(options));
      return;
    }
    const text_table& table = table_.emplace(file_.emplace(input, options), kind, options);
    if (table.empty()) return;
    values_ = table.numbers(infinity_allowed);
    names_ = table.chosen_names();
  }
  number_rows(const number_rows&) = delete;
  number_rows& operator=(const number_rows&) = delete;

  const std::string& name() const { return name_; }
  const std::vector<std::string>& column_names() const { return names_; }
  std::size_t size() const { return static_cast<std::size_t>(values_.rows()); }
  std::size_t width() const { return static_cast<std::size_t>(values_.cols()); }
  const double* operator[](std::size_t row) const { return values_.data() + row * width(); }

  std::string place(std::size_t row) const { return table_ ? table_->place_of_row(row) : concat(name_, ", row ", row); }

 private:
  std::string name_;
  std::optional<text_file> file_;
  std::optional<text_table> table_;  // refers to file_
  row_matrix<double> values_;
  std::vector<std::string> names_;
};

}  // namespace perdure::detail
