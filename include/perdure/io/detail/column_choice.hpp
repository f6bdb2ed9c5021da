#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/read_options.hpp"

namespace perdure::detail {

/// The columns of a file, counted from 0.
struct file_columns {
  const std::string& file;
  std::size_t width;
  std::span<const std::string> names;  ///< one for each column, or none

  /// The columns that a name, a number from 1 or a range stands for.
  std::vector<std::size_t> find(const std::string& choice) const {
    const auto named = std::find(names.begin(), names.end(), choice);
    if (named != names.end()) {
      if (std::count(named, names.end(), choice) == 1) return {static_cast<std::size_t>(named - names.begin())};
      fail(file, ": several columns are named ", in_quotes(choice), "; give the number of the one you mean");
    }
    const std::size_t dash = choice.find('-');
    const std::size_t first = to_position(choice.substr(0, dash));
    const std::size_t last = dash == std::string::npos   ? first
                             : dash + 1 == choice.size() ? width
                                                         : to_position(choice.substr(dash + 1));
    if (first == 0 || first > last || last > width) {
      fail(file, ": has no column ", in_quotes(choice), "; give a number from 1 to ", width, list_of_names());
    }
    std::vector<std::size_t> range(last - first + 1);
    std::iota(range.begin(), range.end(), first - 1);
    return range;
  }

  /// "column 3", with its name if it has one.
  std::string describe(std::size_t column) const {
    const bool named = column < names.size() && !names[column].empty();
    return concat("column ", column + 1, named ? " (" + in_quotes(names[column]) + ")" : "");
  }

 private:
  /// 0 for anything but a number.
  static std::size_t to_position(const std::string& text) {
    std::size_t position = 0;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, position).ptr == end ? position : 0;
  }

  std::string list_of_names() const {
    constexpr std::size_t most = 12;
    std::string list;
    for (std::size_t column = 0; column < std::min(names.size(), most); ++column) {
      list += (column == 0 ? ", or one of " : ", ") + in_quotes(names[column]);
    }
    return names.size() > most ? list + ", ..." : list;
  }
};

struct column_choice {
  std::vector<std::size_t> values;
  std::optional<std::size_t> labels;

  bool takes_all_in_order(std::size_t width) const {
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (values[column] != column) return false;
    }
    return values.size() == width;
  }
};

inline bool is_column_number(const std::string& choice) {
  return choice.find_first_not_of("0123456789-") == std::string::npos;
}

/// The names that people, and pandas, R and Spark on reading a file back, give to a column of row numbers or keys.
inline bool is_index_name(const std::string& name) {
  return is_one_of(name, "|index|idx|id|row|rowid|row_id|rownames|row.names|level_0|_c0|...1|#|") ||
         name.starts_with("Unnamed: 0");
}

/// Without a choice by the user: every column but the first `index_columns` and those named like an index.
inline column_choice choose_columns(const file_columns& columns, std::size_t index_columns,
                                    const io::read_options& options) {
  column_choice choice;
  std::vector<bool> left_out(columns.width);
  const auto is_skipped = [&](const std::string& name) {
    return options.skip_absent_names && !is_column_number(name) &&
           std::count(columns.names.begin(), columns.names.end(), name) == 0;
  };
  if (!options.label_column.empty() && !is_skipped(options.label_column)) {
    const std::vector<std::size_t> found = columns.find(options.label_column);
    if (found.size() != 1) fail("`label_column` is ", in_quotes(options.label_column), "; it must be one column");
    choice.labels = found[0];
    left_out[found[0]] = options.columns.empty();
  }
  for (const std::string& unwanted : options.drop) {
    if (is_skipped(unwanted)) {
      note(options, concat(columns.file, ": has no column ", in_quotes(unwanted), " to drop"));
      continue;
    }
    for (const std::size_t column : columns.find(unwanted)) left_out[column] = true;
  }
  for (const std::string& wanted : options.columns) {
    for (const std::size_t column : columns.find(wanted)) {
      if (!left_out[column]) choice.values.push_back(column);
    }
  }
  for (std::size_t column = index_columns; options.columns.empty() && column < columns.width; ++column) {
    if (left_out[column]) continue;
    if (columns.width > 1 && !columns.names.empty() && is_index_name(columns.names[column])) {
      note(options, concat(columns.file, ": ", columns.describe(column),
                           " is left out as an index; to keep it, list it in `columns`"));
    } else {
      choice.values.push_back(column);
    }
  }
  return choice;
}

}  // namespace perdure::detail
