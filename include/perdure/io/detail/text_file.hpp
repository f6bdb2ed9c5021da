#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

#include <utf8.h>

#include "perdure/io/detail/text_dialect.hpp"
#include "perdure/io/detail/text_fields.hpp"
#include "perdure/io/input_file.hpp"
#include "perdure/io/read_options.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// A text file in memory, with '\n' at the end of every line, and its dialect.
class text_file {
 public:
  text_file(io::input_file& input, const io::read_options& options)
      : name_(input.name()), bytes_(input.take_contents(job(options))) {
    check(options);
    std::size_t size = static_cast<std::size_t>(input.size().value_or(0));
    const std::string_view bytes(bytes_.data(), size);
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) size = convert_utf16(bytes);
    if (size > 0 && bytes_[size - 1] == '\x1a') --size;  // how DOS marks the end
    text_ = {bytes_.data(), size};
    refuse_binary();
    if (trimmed(text_.substr(0, text_.find('\n'))).find('\r') != std::string_view::npos) {
      std::replace(bytes_.data(), bytes_.data() + size, '\r', '\n');  // lines end as on a classic Mac
    }
    bytes_[size] = '\n';
    text_ = {bytes_.data(), size + 1};
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
    const char declared = take_declared_separator();
    dialect_ = find_dialect(text_, options.separator != 0 ? options.separator : declared, options.decimal_mark);
  }

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  std::string_view text_from(const char* start) const { return {start, text_.data() + text_.size()}; }
  const text_dialect& dialect() const { return dialect_; }
  void keep_lines_whole() { dialect_.separator = '\n'; }

  std::optional<double> number(const text_field& field) const { return to_number(field.text, dialect_.decimal_mark); }

  /// "name, line 7". Lines are counted only when a message needs them.
  PERDURE_COLD std::string place(const char* position) const {
    return concat(name_, ", line ", 1 + std::count(bytes_.data(), position, '\n'));
  }

  /// "name, line 7, field 2", for the field at `column` from 0.
  PERDURE_COLD std::string place(const text_record& record, std::size_t column) const {
    return concat(place(record.start), ", field ", column + 1);
  }

 private:
  static void check(const io::read_options& options) {
    if (options.decimal_mark != 0 && options.decimal_mark != '.' && options.decimal_mark != ',') {
      fail("`decimal_mark` is ", in_quotes({&options.decimal_mark, 1}), "; it must be a point or a comma");
    }
    if (is_digit(options.separator) ||
        std::string_view("\"+-.eE\r").find(options.separator) != std::string_view::npos) {
      fail("`separator` is ", in_quotes({&options.separator, 1}), "; it must not be a quote or part of a number");
    }
  }

  /// Returns the new size.
  std::size_t convert_utf16(std::string_view bytes) {
    const std::size_t high = bytes[0] == '\xff' ? 1 : 0;
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t i = 0; i < units.size(); ++i) {
      const auto byte = [&](std::size_t offset) { return static_cast<unsigned char>(bytes[2 * i + offset]); };
      units[i] = static_cast<char16_t>(byte(high) << 8 | byte(1 - high));
    }
    buffer<char> converted(3 * units.size() + io::input_file::padding, 0);
    try {
      const char* const end = utf8::utf16to8(units.begin(), units.end(), converted.data());
      bytes_ = std::move(converted);
      return static_cast<std::size_t>(end - bytes_.data());
    } catch (const utf8::exception&) {
      fail(name_, ": starts as UTF-16 text but is damaged; save it again as UTF-8");
    }
  }

  void refuse_binary() const {
    if (text_.starts_with("PK\3\4")) {
      fail(name_, ": is a zip archive, such as .npz or .xlsx; save the one table as .npy or CSV");
    }
    if (text_.starts_with("\x1f\x8b")) fail(name_, ": is compressed; unpack it, or pipe it in through zcat");
    if (text_.substr(0, 4096).find('\0') != std::string_view::npos) {
      fail(name_, ": is neither .npy nor text in UTF-8 or marked UTF-16; save it as one of those");
    }
  }

  /// Excel takes a first line "sep=;" as the name of the separator.
  char take_declared_separator() {
    const std::size_t end = text_.find('\n');
    if (!text_.starts_with("sep=") || end != (text_.substr(0, end).ends_with('\r') ? 6U : 5U)) return 0;
    const char separator = text_[4];
    text_.remove_prefix(end + 1);
    if (text_.empty()) text_ = {text_.data() - 1, 1};
    return std::string_view(",;|\t ").find(separator) != std::string_view::npos ? separator : '\0';
  }

  std::string name_;
  buffer<char> bytes_;
  std::string_view text_;
  text_dialect dialect_;
};

}  // namespace perdure::detail
