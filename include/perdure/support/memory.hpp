#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

#include "perdure/support/error.hpp"

#if __has_include(<sys/mman.h>) && __has_include(<sys/resource.h>) && __has_include(<unistd.h>)
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#define PERDURE_POSIX 1
#else
#define PERDURE_POSIX 0
#endif

namespace perdure::detail {

/// The least of the machine's memory, the process's limits and its container's; infinite where the system is unknown.
PERDURE_COLD inline double usable_memory() {
  double bytes = std::numeric_limits<double>::infinity();
#if PERDURE_POSIX
  bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  if (std::FILE* container = std::fopen("/sys/fs/cgroup/memory.max", "r")) {
    double limit = 0;
    if (std::fscanf(container, "%lf", &limit) == 1) bytes = std::min(bytes, limit);
    std::fclose(container);
  }
#endif
  return bytes;
}

PERDURE_COLD inline std::string describe_bytes(double bytes) {
  const char* const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < std::size(units); ++unit) bytes /= 1000;
  char text[32];
  std::snprintf(text, sizeof text, "%.3g %s", bytes, units[unit]);
  return text;
}

/// Aligns for any vector, and asks for huge pages for large arrays: first touching a matrix in small pages takes
/// longer than computing it.
template <class Item>
struct page_allocator {
  using value_type = Item;

  page_allocator() = default;
  template <class Other>
  page_allocator(const page_allocator<Other>&) {}

  Item* allocate(std::size_t count) const {
    if (count > std::numeric_limits<std::size_t>::max() / 4 / sizeof(Item)) throw std::bad_alloc();
    const auto alignment = static_cast<std::size_t>(alignment_for(count));
    const std::size_t bytes = (count * sizeof(Item) + alignment - 1) / alignment * alignment;
    void* const memory = ::operator new(bytes, alignment_for(count));
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<Item*>(memory);
  }
  void deallocate(Item* items, std::size_t count) const { ::operator delete(items, alignment_for(count)); }

  friend bool operator==(const page_allocator&, const page_allocator&) { return true; }

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;
  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{count * sizeof(Item) >= huge_page / 4 ? huge_page : 64};
  }
};

template <class Item>
using large_vector = std::vector<Item, page_allocator<Item>>;

/// An array from `page_allocator` that is not initialised unless given a value.
template <class Item>
class buffer {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  buffer() = default;
  explicit buffer(std::size_t size) : items_(page_allocator<Item>().allocate(size), release{size}) {}
  buffer(std::size_t size, const Item& value) : buffer(size) { std::fill_n(data(), size, value); }

  std::size_t size() const { return items_ ? items_.get_deleter().size : 0; }
  Item* data() { return items_.get(); }
  const Item* data() const { return items_.get(); }
  Item& operator[](std::size_t i) { return data()[i]; }
  const Item& operator[](std::size_t i) const { return data()[i]; }
  Item* begin() { return data(); }
  Item* end() { return data() + size(); }
  const Item* begin() const { return data(); }
  const Item* end() const { return data() + size(); }

 private:
  struct release {
    std::size_t size;
    void operator()(Item* items) const { page_allocator<Item>().deallocate(items, size); }
  };
  std::unique_ptr<Item, release> items_{nullptr, release{0}};
};

}  // namespace perdure::detail
