#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "perdure/support/buffer.hpp"
#include "perdure/support/error.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// Closes a file, unless it is one of the process's standard streams.
struct file_closer {
  void operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) std::fclose(file);
  }
};
using file_handle = std::unique_ptr<std::FILE, file_closer>;

inline constexpr std::string_view smaller_file_remedy = "use fewer rows, or allow more memory";

inline std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace perdure::detail

namespace perdure::io {

/// What the readers read: a path, "-" for standard input, or bytes in memory.
class input_file {
 public:
  /// Zeros that follow the bytes in memory, so that text can be scanned in whole blocks.
  static constexpr std::size_t padding = 128;

  input_file(const std::filesystem::path& path) : name_(path == "-" ? "standard input" : path.string()) {
    file_.reset(path == "-" ? stdin : std::fopen(name_.c_str(), "rb"));
    if (!file_) detail::fail(name_, ": cannot be opened: ", detail::last_system_error());
    if (file_.get() == stdin) return;
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    if (!no_size && size > 0) size_ = size;
  }
  input_file(const std::string& path) : input_file(std::filesystem::path(path)) {}
  input_file(const char* path) : input_file(std::filesystem::path(path)) {}

  /// A copy of `bytes`, which errors call `name`.
  static input_file from_memory(std::string_view bytes, std::string name = "input") {
    input_file input;
    input.name_ = std::move(name);
    input.size_ = bytes.size();
    input.held_ = detail::buffer<char>(bytes.size() + padding, 0);
    std::copy(bytes.begin(), bytes.end(), input.held_.data());
    return input;
  }

  const std::string& name() const { return name_; }

  /// Unknown for a pipe, until `make_seekable`.
  std::optional<std::uint64_t> size() const { return size_; }

  std::uint64_t position() const { return position_; }

  /// Returns the number of bytes read, which is below `count` only at the end.
  std::size_t read(void* into, std::size_t count) {
    if (file_) {
      count = std::fread(into, 1, count, file_.get());
      if (std::ferror(file_.get()) != 0) detail::fail(name_, ": cannot be read: ", detail::last_system_error());
    } else {
      count = static_cast<std::size_t>(std::min<std::uint64_t>(count, size_.value_or(0) - position_));
      if (count > 0) std::memcpy(into, held_.data() + position_, count);
    }
    position_ += count;
    return count;
  }

  /// Needs a known size, and a position within it.
  void seek(std::uint64_t position) {
    if (position == position_) return;
    if (file_ && std::fseek(file_.get(), static_cast<long>(position), SEEK_SET) != 0) {
      detail::fail(name_, ": cannot be read: ", detail::last_system_error());
    }
    position_ = position;
  }

  /// Takes all of a pipe into memory. Call it before the first read.
  void make_seekable(const detail::job& job) {
    if (!size_) hold(std::size_t{1} << 16, job);
  }

  /// Every byte, and then the padding; `size` tells how many. Nothing can be read afterwards.
  detail::buffer<char> take_contents(const detail::job& job) {
    seek(0);
    if (file_) hold(static_cast<std::size_t>(size_.value_or(0)) + 1, job);
    position_ = size_.value_or(0);
    return std::move(held_);
  }

 private:
  input_file() = default;

  void hold(std::size_t capacity, const detail::job& job) {
    std::size_t size = 0;
    for (bool is_full = true; is_full; capacity *= 2) {
      job.require_memory(static_cast<double>(capacity + size), "reading " + name_, detail::smaller_file_remedy);
      detail::buffer<char> larger(capacity + padding);
      std::copy_n(held_.data(), size, larger.data());
      held_ = std::move(larger);
      size += read(held_.data() + size, capacity - size);
      is_full = size == capacity;
    }
    std::fill_n(held_.data() + size, padding, 0);
    file_.reset();
    size_ = size;
    position_ = 0;
  }

  std::string name_;
  detail::file_handle file_;
  detail::buffer<char> held_;  // the bytes, when there is no file
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
};

}  // namespace perdure::io
