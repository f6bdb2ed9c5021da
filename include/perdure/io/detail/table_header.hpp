#pragma once

// Tells titles and the header from data. A bad first row must never pass for a header, nor a header for data.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include "perdure/io/detail/table_sample.hpp"
#include "perdure/io/read_options.hpp"

namespace perdure::detail {

struct table_start {
  const text_record* header = nullptr;  ///< in the sample
  bool header_lacks_index = false;      ///< its first name belongs to the second column
  std::size_t first_row = 0;            ///< the number of records before the data
};

class header_finder {
 public:
  header_finder(const text_file& file, const table_sample& sample, const table_kind& kind,
                const io::read_options& options)
      : file_(file), sample_(sample), kind_(kind), options_(options) {}

  table_start find() const {
    std::size_t first = 0;
    while (first + 1 < sample_.records.size() && is_title_or_header(sample_.records[first])) ++first;
    if (!options_.header.value_or(true)) return {.first_row = first};
    // A graph's first edge is all words too if its length is faulty.
    for (std::size_t row = 0; kind_.name_columns == 2 && row < first; ++row) {
      if (has_header_words(sample_.records[row]) && !has_gaps(sample_.records[row + 1])) return header_at(row);
    }
    // The last line of words that spans the table; a line of units, which leaves cells empty, does not.
    for (std::size_t row = first; row-- > 0;) {
      const text_record& record = sample_.records[row];
      if (lacks_index(record, sample_.from(first))) return {&record, true, first};
      if (record.filled() >= sample_.usual_width || record.filled() == sample_.records[first].filled()) {
        if (row == 0 || !has_gaps(record) || has_gaps(sample_.records[row - 1])) return {&record, false, first};
      }
    }
    constexpr std::size_t most_titles = 3;
    for (std::size_t row = first; row < std::min(first + most_titles + 1, sample_.records.size()); ++row) {
      const bool may_be_header = row == first || kind_.name_columns > 0;
      if (may_be_header && has_header_words(sample_.records[row])) return header_at(row);
    }
    return options_.header || looks_like_header(first) ? header_at(first) : table_start{.first_row = first};
  }

 private:
  table_start header_at(std::size_t row) const {
    return {&sample_.records[row], lacks_index(sample_.records[row], sample_.from(row + 1)), row + 1};
  }

  bool has_gaps(const text_record& record) const {
    const auto is_filled = [](const text_field& field) { return !field.text.empty(); };
    return static_cast<std::size_t>(std::count_if(record.fields.begin(), record.fields.end(), is_filled)) + 1 <
           sample_.usual_width;
  }

  bool has_numbers(const text_record& record) const {
    return std::any_of(record.fields.begin(), record.fields.end(), [&](auto& field) { return file_.number(field); });
  }

  /// In a graph, a vertex may have a word for a name where all others have numbers.
  bool has_text_among_numbers(const text_record& record) const {
    for (std::size_t column = kind_.name_columns == 2 ? 2 : 0; column < record.fields.size(); ++column) {
      if (sample_.holds_numbers(column) && record.fields[column].is_text()) return true;
    }
    return false;
  }

  bool is_title_or_header(const text_record& record) const {
    const bool is_narrow = record.filled() < sample_.usual_width;
    if (record.filled() == sample_.usual_width || sample_.usual_width == 1) {
      const bool is_known_name = kind_.name_columns == 2 && sample_.comes_again(record, record.fields[0].text);
      return options_.header.value_or(true) && has_text_among_numbers(record) && !has_numbers(record) && !is_known_name;
    }
    if (has_text_among_numbers(record)) return true;
    const bool could_be_names = kind_.name_columns > 0 && !(is_narrow && record.filled() < kind_.name_columns);
    return record.fields[0].is_text() && !has_numbers(record) && !could_be_names;
  }

  /// R's write.table and pandas' to_string give the row names no cell in the header.
  bool lacks_index(const text_record& header, std::span<const text_record> rows) const {
    if (rows.empty() || header.fields.size() + 1 != sample_.usual_width || header.fields[0].text.empty()) return false;
    if (header.fields[0].quoted && rows[0].fields[0].quoted && header.filled() >= kind_.name_columns) return true;
    if (sample_.usual_width == kind_.usual_width) return false;
    const bool counts =
        rows.size() + header.fields.size() > 3 && first_column_counts(rows);  // too short a run is chance
    return counts || (kind_.name_columns == 0 && sample_.holds_text[0]);
  }

  /// Words that this kind of file has in its header, or by which the caller has named columns.
  bool has_header_words(const text_record& record) const {
    const auto is_name = [&](const text_field& field) {
      const auto is_in = [&](const auto& names) { return std::count(names.begin(), names.end(), field.text) > 0; };
      const bool is_chosen = field.text == options_.label_column || is_in(options_.columns) || is_in(options_.drop);
      return (is_chosen || is_one_of(field.text, kind_.header_words)) && field.is_text() &&
             !sample_.comes_again(record, field.text);
    };
    return static_cast<std::size_t>(std::count_if(record.fields.begin(), record.fields.end(), is_name)) >=
           std::max<std::size_t>(kind_.name_columns, 1);
  }

  /// Whether a record has numbers, and they are start, start + 1, ...
  bool counts_from(const text_record& record, std::size_t start) const {
    std::size_t next = start;
    for (const text_field& field : record.fields) {
      if (file_.number(field) && field.text != std::to_string(next++)) return false;
    }
    return next > start;
  }

  /// For a row that is not plainly one of words.
  bool looks_like_header(std::size_t row) const {
    const text_record& record = sample_.records[row];
    const auto rest = sample_.from(row + 1);
    const auto is_text = [](const text_field& field) { return field.is_text(); };
    if (rest.empty()) {
      return kind_.name_columns == 0 && file_.dialect().separator != ' ' &&
             std::all_of(record.fields.begin(), record.fields.end(), is_text);
    }
    const bool counts = counts_from(record, 0) || counts_from(record, 1);
    if (record.filled() > 1 && record.fields[0].text.empty()) return stands_above_index(record, counts, rest);
    const auto is_quoted = [](const text_field& field) { return field.quoted; };
    if (std::all_of(record.fields.begin(), record.fields.end(), is_quoted) && record.filled() > 0) {
      const text_field& below = rest[0].fields.back();
      if (lacks_index(record, rest) || (!below.quoted && is_whole_number(record.fields.back().text))) return true;
    }
    if (!counts) return false;
    if (record.filled() != sample_.usual_width) return lacks_index(record, rest);
    if (has_text_among_numbers(record) && record.filled() > 2) return true;
    if (kind_.square) return has_a_row_too_many(record);
    return counts_from(record, 0) && is_pandas_header(record, rest);
  }

  /// A record whose first cell is empty is a header above row names, unless it could be data that lacks a value.
  bool stands_above_index(const text_record& record, bool counts, std::span<const text_record> rest) const {
    const auto has_row_name = [](const text_record& row) {
      return is_whole_number(row.fields[0].text) || row.fields[0].is_text();
    };
    const auto is_text = [](const text_field& field) { return field.is_text(); };
    return std::all_of(rest.begin(), rest.end(), has_row_name) &&
           (counts || kind_.square || std::any_of(record.fields.begin(), record.fields.end(), is_text) ||
            first_column_counts(rest));
  }

  bool has_a_row_too_many(const text_record& first) const {
    record_reader reader(file_.text_from(first.start), file_.dialect(), sample_.rows_start_with_text);
    std::size_t rows = 0;
    for (text_record record; reader.next(record);) ++rows;
    return rows ==
           1 + static_cast<std::size_t>(std::count(sample_.holds_text.begin(), sample_.holds_text.end(), false));
  }

  /// pandas names columns 0, 1, 2, ... when they have no names, and that can be data too. The longer the run, and the
  /// less the rows below resemble it, the likelier a header. Where the two are about as likely, the user must say.
  bool is_pandas_header(const text_record& record, std::span<const text_record> rest) const {
    std::size_t run = 0;
    bool looks_typed = true;           // people write neither long fractions, nor 1.0 below a 1
    bool only_fractions_below = true;  // pandas writes even a whole float with a decimal point
    for (std::size_t column = 0; column < sample_.usual_width; ++column) {
      if (!file_.number(record.fields[column])) continue;
      if (sample_.holds_text[column]) return true;
      const auto is_whole = [&](const text_record& row) { return is_whole_number(row.field(column).text); };
      only_fractions_below = only_fractions_below && std::none_of(rest.begin(), rest.end(), is_whole);
      const auto is_printed = [&](const text_record& row) {
        constexpr std::size_t longest_typed = 7;
        return row.field(column).text.size() > longest_typed || row.field(column).text.ends_with(".0");
      };
      looks_typed = looks_typed && std::none_of(rest.begin(), rest.end(), is_printed);
      ++run;
    }
    constexpr std::size_t typed_by_hand = 10;
    const bool is_small = rest.size() < typed_by_hand;
    const bool is_data = only_fractions_below ? is_small && (looks_typed || file_.dialect().separator == ' ')
                                              : is_small || run == 1 || kind_.usual_width > 0;
    const bool is_header = !is_data && (run >= (only_fractions_below ? 3 : 5) || kind_.name_columns > 0);
    const std::string finding =
        concat(file_.place(record.start), ": a first row of 0", run > 1 ? ", 1" : "", run > 2 ? ", 2, ..." : "");
    if (!is_data && !is_header) {
      fail(finding, " may be the header that pandas writes, or data; say which by setting `header` to yes or no");
    }
    note(options_,
         finding + (is_header ? " is taken as the header that pandas writes; if it is data, set `header` to no"
                              : " is taken as data; if it is a header, set `header` to yes"));
    return is_header;
  }

  const text_file& file_;
  const table_sample& sample_;
  const table_kind& kind_;
  const io::read_options& options_;
};

}  // namespace perdure::detail
