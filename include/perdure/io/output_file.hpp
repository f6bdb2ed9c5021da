#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "perdure/io/input_file.hpp"
#include "perdure/support/error.hpp"

namespace perdure::io {

/// A file that appears whole or not at all. Bytes go to a draft beside it, which `commit` renames; without a commit,
/// an existing file stays as it was. Standard output ("-"), pipes and devices are written directly.
class output_file {
 public:
  explicit output_file(const std::filesystem::path& path) : name_(path == "-" ? "standard output" : path.string()) {
    std::error_code absent;
    const std::filesystem::file_status status = std::filesystem::status(path, absent);
    if (path == "-") {
      file_.reset(stdout);
    } else if (!std::filesystem::exists(status)) {
      open_draft(path);
    } else if (!std::filesystem::is_regular_file(status)) {
      file_.reset(std::fopen(name_.c_str(), "wb"));
    } else if (const detail::file_handle writable{std::fopen(name_.c_str(), "ab")}) {
      open_draft(std::filesystem::canonical(path));  // a symbolic link keeps pointing at the file
      if (file_) std::filesystem::permissions(draft_, status.permissions(), absent);
    }
    if (!file_) fail(detail::last_system_error());
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  ~output_file() {
    file_.reset();
    std::error_code ignored;
    if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
  }

  const std::string& name() const { return name_; }

  void write(const void* bytes, std::size_t count) {
    if (!file_) fail("it is closed already");
    if (count > 0 && std::fwrite(bytes, 1, count, file_.get()) != count) fail(detail::last_system_error());
  }
  void write(std::string_view text) { write(text.data(), text.size()); }

  void commit() {
    if (!file_) fail("it is closed already");
    std::FILE* const file = file_.release();
    if ((file == stdout ? std::fflush(file) : std::fclose(file)) != 0) fail(detail::last_system_error());
    if (draft_.empty()) return;
    std::error_code failure;
    std::filesystem::rename(draft_, target_, failure);
    if (failure) fail(failure.message());
    draft_.clear();
  }

 private:
  void open_draft(const std::filesystem::path& target) {
    target_ = target;
    for (int attempt = 0; !file_ && (attempt == 0 || errno == EEXIST); ++attempt) {
      const std::filesystem::path draft = target.parent_path() / (".perdure-draft-" + std::to_string(attempt));
      file_.reset(std::fopen(draft.string().c_str(), "wbx"));
      if (file_) draft_ = draft;
    }
  }

  [[noreturn]] void fail(const std::string& reason) const { detail::fail(name_, ": cannot be written: ", reason); }

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  detail::file_handle file_;
};

/// Writes `text` as the whole of a file.
inline void write_text(const std::filesystem::path& path, std::string_view text) {
  output_file file(path);
  file.write(text);
  file.commit();
}

}  // namespace perdure::io
