#pragma once

// Works out where a table starts and what its columns are: titles, a header, an index column. A bad first row must
// never pass for a title or a header, nor a header or an index for data.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/detail/text_file.hpp"
#include "perdure/io/read_options.hpp"

namespace perdure::detail {

/// What a kind of file is expected to hold.
struct table_kind {
  /// Edges, bars and labels have few columns, which often start with 0, 1, 2.
  std::size_t usual_width = 0;
  /// For kinds whose first columns may be any text: how many, and the words by which to know a header.
  std::size_t text_columns = 0;
  std::string_view header_words{};
  /// A row 0, 1, 2, ... is a header just if the table would otherwise have a row too many.
  bool square = false;
};

struct table_layout {
  std::string_view body;           ///< from the first row of data on
  std::size_t width = 0;           ///< 0 if there is no data
  std::vector<std::string> names;  ///< one for each column, or none
  std::vector<bool> holds_text;    ///< for each column, going by the first rows
  std::size_t index_columns = 0;   ///< at the left, and certainly no data: unnamed or empty
  bool rows_start_with_text = false;

  record_reader rows(const text_file& file) const { return {body, file.dialect(), rows_start_with_text}; }
};

inline bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

class layout_finder {
 public:
  layout_finder(const text_file& file, const table_kind& kind, const io::read_options& options)
      : file_(file), kind_(kind), options_(options) {}

  table_layout find() {
    take_sample();
    if (sample_.empty()) return {};
    find_text_columns();
    std::size_t first = 0;
    while (first < sample_.size() && is_preamble(sample_[first])) ++first;
    if (first == sample_.size() && kind_.usual_width == 0) first = std::min<std::size_t>(1, first - 1);
    const text_record* header = find_header(first);
    if (first == sample_.size()) return {};
    const std::span<const text_record> rows = std::span(sample_).subspan(first);
    layout_.body = file_.text_from(rows[0].start);
    find_width(header, rows);
    if (header != nullptr) take_names(*header, rows);
    if (layout_.names.empty() && options_.header.value_or(true)) take_names_from_comment(rows);
    count_index_columns(rows);
    refuse_doubtful_commas(first);
    layout_.holds_text.resize(layout_.width);
    return std::move(layout_);
  }

 private:
  static constexpr std::size_t few_rows = 10;  // as someone might type by hand

  void take_sample() {
    constexpr std::size_t most_rows = 64;
    constexpr std::ptrdiff_t enough_bytes = 1 << 14;
    record_reader reader(file_.text(), file_.dialect(), kind_.text_columns > 0);
    for (text_record record; sample_.size() < most_rows; sample_.push_back(record)) {
      if (sample_.size() >= 5 && reader.position() - sample_[0].start > enough_bytes) return;
      if (!reader.next(record)) break;
    }
    has_few_rows_ = sample_.size() <= few_rows;
  }

  /// Missing values are bad numbers, not text.
  bool is_text(const text_field& field) const {
    return !field.text.empty() && !file_.number(field) && !is_missing_value(field.text);
  }

  /// A column holds text if none of the last few rows of the sample has a number there.
  void find_text_columns() {
    const auto rows = std::span(sample_).last(std::min<std::size_t>((sample_.size() + 1) / 2, 3));
    for (const text_record& row : rows) usual_fields_ = std::max(usual_fields_, row.filled());
    for (std::size_t column = 0; column < usual_fields_; ++column) {
      const auto lacks_number = [&](const text_record& row) {
        return column >= row.fields.size() || !file_.number(row.fields[column]);
      };
      layout_.holds_text.push_back(std::all_of(rows.begin(), rows.end(), lacks_number));
    }
    layout_.rows_start_with_text = kind_.text_columns > 0 || (usual_fields_ > 1 && layout_.holds_text[0]);
  }

  bool is_numeric_column(std::size_t column) const { return column < usual_fields_ && !layout_.holds_text[column]; }

  /// Whether a record is a title or a header in words.
  bool is_preamble(const text_record& record) const {
    bool number = false;
    bool text = false;
    bool misplaced_text = false;
    for (std::size_t column = 0; column < record.fields.size(); ++column) {
      const text_field& field = record.fields[column];
      number = number || file_.number(field);
      if (!is_text(field)) continue;
      text = true;
      misplaced_text = misplaced_text || (is_numeric_column(column) && !names_vertices(column));
    }
    if (record.filled() != usual_fields_ && usual_fields_ > 1) {
      return misplaced_text || (text && !number && (kind_.text_columns == 0 || record.filled() < kind_.text_columns));
    }
    return !number && (misplaced_text || (text && kind_.text_columns == 0 && sample_.size() == 1));
  }

  /// In a graph, one name may be a word where all others are numbers.
  bool names_vertices(std::size_t column) const { return kind_.text_columns == 2 && column < 2; }

  /// The header, if there is one. Moves `first` past it.
  const text_record* find_header(std::size_t& first) const {
    const text_record* header = nullptr;
    for (const text_record& record : std::span(sample_).first(first)) {
      if (header == nullptr || record.filled() >= std::min(header->filled(), usual_fields_)) header = &record;
    }
    if (!options_.header.value_or(true)) return nullptr;
    if (first == sample_.size()) return header;
    for (std::size_t row = first; row < std::min(first + 4, sample_.size()); ++row) {
      if (has_header_words(sample_[row])) return &sample_[(first = row + 1) - 1];
    }
    if (header != nullptr && header->filled() + 1 >= std::max<std::size_t>(usual_fields_, 2)) {
      if (header->filled() == usual_fields_ || lacks_index_name(*header, std::span(sample_).subspan(first))) {
        return header;
      }
    }
    const bool is_header = options_.header.has_value() || starts_with_unnamed_index(first) || is_counting_header(first);
    return is_header ? &sample_[first++] : header;
  }

  bool has_header_words(const text_record& record) const {
    if (kind_.header_words.empty()) return false;
    const auto is_word = [&](const text_field& field) { return is_one_of(field.text, kind_.header_words); };
    const auto is_repeated = [&](const text_field& field) {
      return std::any_of(sample_.begin(), sample_.end(), [&](const text_record& other) {
        const auto equal = [&](const text_field& cell) { return cell.text == field.text; };
        return &other != &record && std::any_of(other.fields.begin(), other.fields.end(), equal);
      });
    };
    const auto is_name = [&](const text_field& field) {
      const bool chosen = field.text == options_.label_column ||
                          std::count(options_.columns.begin(), options_.columns.end(), field.text) > 0;
      return (is_word(field) || (chosen && is_text(field))) && !is_repeated(field);
    };
    const auto names = static_cast<std::size_t>(std::count_if(record.fields.begin(), record.fields.end(), is_name));
    return names >= kind_.text_columns;
  }

  /// ",a,b" above rows that each start with an index.
  bool starts_with_unnamed_index(std::size_t row) const {
    const text_record& record = sample_[row];
    if (record.filled() < 2 || !record.fields[0].text.empty() || row + 1 == sample_.size()) return false;
    const auto has_index = [&](const text_record& other) {
      return is_whole_number(other.fields[0].text) || is_text(other.fields[0]);
    };
    const auto has_fraction = [&](const text_field& field) {
      return !field.quoted && file_.number(field) && !is_whole_number(field.text);
    };
    if (!std::all_of(sample_.begin() + static_cast<std::ptrdiff_t>(row) + 1, sample_.end(), has_index)) return false;
    // Whole numbers in a row that lacks its first value could be data as well.
    const bool names_count = counts_from(record, 0) || counts_from(record, 1) || kind_.square;
    const auto rest = std::span(sample_).subspan(row + 1);
    return names_count ||
           std::any_of(record.fields.begin(), record.fields.end(), [&](auto& f) { return is_text(f); }) ||
           (column_counts(rest, 0) && std::none_of(record.fields.begin(), record.fields.end(), has_fraction));
  }

  /// Whether the numbers of a record, if it has any, are start, start + 1, ...
  bool counts_from(const text_record& record, std::size_t start) const {
    std::size_t next = start;
    for (const text_field& field : record.fields) {
      if (file_.number(field) && field.text != std::to_string(next++)) return false;
    }
    return next > start;
  }

  /// Whether a column runs 0, 1, 2, ... or 1, 2, 3, ...
  static bool column_counts(std::span<const text_record> rows, std::size_t column) {
    const auto cell = [&](const text_record& row) { return column < row.fields.size() ? row.fields[column].text : ""; };
    std::size_t next = cell(rows[0]) == "1" ? 1 : 0;
    return std::all_of(rows.begin(), rows.end(), [&](auto& row) { return cell(row) == std::to_string(next++); });
  }

  /// pandas names columns 0, 1, 2, ... when they have no names, and that can be data too.
  bool is_counting_header(std::size_t row) const {
    const text_record& record = sample_[row];
    const auto rest = std::span(sample_).subspan(row + 1);
    if (rest.empty()) return false;
    const auto is_quoted = [](const text_field& field) { return field.quoted; };
    if (record.filled() + 1 == usual_fields_ && (counts_from(record, 0) || counts_from(record, 1))) {
      return lacks_index_name(record, rest);
    }
    if (std::all_of(record.fields.begin(), record.fields.end(), is_quoted) && !rest[0].fields.back().quoted)
      return true;
    if (record.filled() != usual_fields_ || !counts_from(record, 0)) return false;
    std::size_t numbers = 0;
    bool all_fractions = true;  // pandas writes even a whole float with a decimal point
    for (std::size_t column = 0; column < usual_fields_; ++column) {
      if (!file_.number(record.fields[column])) {
        if (is_text(record.fields[column]) && is_numeric_column(column)) return true;
        continue;
      }
      if (!is_numeric_column(column)) return kind_.text_columns != 2 || column > 0;
      ++numbers;
      const auto is_whole = [&](const text_record& other) {
        return column < other.fields.size() && is_whole_number(other.fields[column].text);
      };
      all_fractions = all_fractions && std::none_of(rest.begin(), rest.end(), is_whole);
    }
    if (kind_.square) return has_a_row_too_many(record);
    return judge_counting_row(record, numbers, all_fractions);
  }

  bool judge_counting_row(const text_record& record, std::size_t numbers, bool all_fractions) const {
    const bool by_hand = file_.dialect().separator == ' ' && has_few_rows_;
    const bool likely_data = all_fractions ? by_hand : has_few_rows_ || numbers == 1 || kind_.usual_width > 0;
    const bool likely_header = !likely_data && (numbers >= (all_fractions ? 3 : 5) || kind_.text_columns > 0);
    const std::string start = file_.place(record.start) + ": a first row of " +
                              (numbers > 2    ? "0, 1, 2, ..."
                               : numbers == 2 ? "0, 1"
                                              : "0");
    if (!likely_data && !likely_header) {
      fail(start, " may be the header that pandas writes, or data; say which by setting `header` to yes or no");
    }
    note(options_,
         start + (likely_header ? " is taken as the header that pandas writes; if it is data, set `header` to no"
                                : " is taken as data; if it is a header, set `header` to yes"));
    return likely_header;
  }

  bool has_a_row_too_many(const text_record& first) const {
    record_reader reader(file_.text_from(first.start), file_.dialect(), layout_.rows_start_with_text);
    std::size_t rows = 0;
    for (text_record record; reader.next(record);) ++rows;
    return rows == usual_fields_ + 1;
  }

  /// R's write.table and pandas' to_string give the row names no cell in the header.
  bool lacks_index_name(const text_record& header, std::span<const text_record> rows) const {
    if (header.filled() + 1 != usual_fields_ || header.fields[0].text.empty()) return false;
    if (header.fields.size() >= usual_fields_) return false;
    if (header.fields[0].quoted && rows[0].fields[0].quoted && header.filled() >= kind_.text_columns) return true;
    if (usual_fields_ == kind_.usual_width) return false;
    return column_counts(rows, 0) || (kind_.text_columns == 0 && layout_.holds_text[0]);
  }

  /// Empty cells at the end of a row count as columns only if the header or another row fills them.
  void find_width(const text_record* header, std::span<const text_record> rows) {
    layout_.width = std::max<std::size_t>(rows[0].filled(), 1);
    const auto widen_to = [&](const text_record& other) {
      if (other.filled() <= rows[0].fields.size()) layout_.width = std::max(layout_.width, other.filled());
    };
    std::for_each(rows.begin(), rows.end(), widen_to);
    if (header != nullptr) widen_to(*header);
    // A header that matches the later rows shows the first row to be the odd one.
    if (header != nullptr && header->filled() == usual_fields_) layout_.width = std::max(layout_.width, usual_fields_);
  }

  void take_names(const text_record& header, std::span<const text_record> rows) {
    if (lacks_index_name(header, rows)) {
      layout_.names.emplace_back();
      if (!header.fields[0].quoted) {
        note(options_, file_.place(header.start) + ": the header is one name short, so column 1 is taken as row names");
      }
    } else if (header.filled() != layout_.width) {
      return;
    }
    for (const text_field& field : header.fields) layout_.names.push_back(field.unescaped());
    layout_.names.resize(layout_.width);
  }

  /// numpy.savetxt writes its header as a comment.
  void take_names_from_comment(std::span<const text_record> rows) {
    const std::string_view before(file_.text().data(), rows[0].start);
    if (before.size() < 2) return;
    const std::string_view line = before.substr(before.rfind('\n', before.size() - 2) + 1);
    text_record header;
    if (!line.starts_with('#') || !record_reader(line.substr(1), file_.dialect(), true).next(header)) return;
    if (header.filled() == layout_.width && !header.fields[0].text.empty()) take_names(header, rows);
  }

  void count_index_columns(std::span<const text_record> rows) {
    for (std::size_t& column = layout_.index_columns; column + 1 < layout_.width; ++column) {
      const auto is_empty = [&](const text_record& row) {
        return column >= row.fields.size() || row.fields[column].text.empty();
      };
      if (layout_.names.empty() ? !std::all_of(rows.begin(), rows.end(), is_empty) : !layout_.names[column].empty())
        break;
    }
  }

  /// One column with decimal commas looks like two columns of whole numbers.
  void refuse_doubtful_commas(std::size_t first) const {
    if (file_.dialect().separator != ',' || options_.separator != 0 || layout_.width != 2) return;
    if (kind_.text_columns > 0 || !layout_.names.empty()) return;
    bool doubt = first > 0 && sample_[first - 1].fields.size() == 1 &&
                 sample_[first - 1].fields[0].text.find(' ') == std::string_view::npos;
    for (const text_record& row : std::span(sample_).subspan(first)) {
      if (row.fields.size() != 2) continue;
      const std::string_view fraction = row.fields[1].text;
      if (!is_whole_number(row.fields[0].text) || !is_whole_number(fraction) || fraction[0] == '-') return;
      doubt = doubt || (fraction.size() > 1 && fraction[0] == '0') || row.fields[0].text == "-0";
    }
    if (!doubt) return;
    fail(file_.place(sample_[first].start), ": this may be one column with decimal commas, or two columns; set ",
         "`separator` to \";\" for one, or to \",\" for two");
  }

  const text_file& file_;
  const table_kind& kind_;
  const io::read_options& options_;
  std::vector<text_record> sample_;
  bool has_few_rows_ = false;
  std::size_t usual_fields_ = 0;
  table_layout layout_;
};

inline table_layout find_layout(const text_file& file, const table_kind& kind, const io::read_options& options) {
  return layout_finder(file, kind, options).find();
}

}  // namespace perdure::detail
