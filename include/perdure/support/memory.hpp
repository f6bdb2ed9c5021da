#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <new>
#include <string>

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

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

constexpr std::size_t alignment_for(std::size_t bytes) {
  if (bytes >= huge_page / 4) return huge_page;
  return bytes >= 16 * cache_line ? cache_line : alignof(std::max_align_t);
}

/// Large arrays ask for huge pages: first touching a matrix in small pages takes longer than computing it.
PERDURE_NOINLINE inline void* allocate_pages(std::size_t count, std::size_t item_size) {
  if (count > std::numeric_limits<std::size_t>::max() / 4 / item_size) throw std::bad_alloc();
  const std::size_t alignment = alignment_for(count * item_size);
  const std::size_t bytes = (count * item_size + alignment - 1) / alignment * alignment;
  void* const memory = ::operator new (bytes, std::align_val_t{alignment});
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

PERDURE_NOINLINE inline void release_pages(void* memory, std::size_t bytes) noexcept {
  ::operator delete (memory, std::align_val_t{alignment_for(bytes)});
}

}  // namespace perdure::detail
