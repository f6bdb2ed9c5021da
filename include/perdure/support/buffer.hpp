#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

#include "perdure/support/memory.hpp"

namespace perdure::detail {

/// The growing array of the algorithms' inner workings. It differs from std::vector in two ways. Large ones sit on
/// huge pages. And it compiles in a fraction of the time: with std::vector for each of its forty kinds of item, a file
/// that calls `rips` takes half as long again.
template <class Item>
class dynamic_array {
 public:
  dynamic_array() = default;
  explicit dynamic_array(std::size_t size) { resize(size); }
  dynamic_array(std::size_t size, const Item& value) { assign(size, value); }
  dynamic_array(const dynamic_array& other) { append(other); }
  dynamic_array(dynamic_array&& other) noexcept { swap(other); }
  dynamic_array& operator=(dynamic_array other) noexcept {
    swap(other);
    return *this;
  }
  PERDURE_NOINLINE ~dynamic_array() {
    clear();
    release_pages(items_, capacity_ * sizeof(Item));
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item* data() { return items_; }
  Item* begin() { return items_; }
  Item* end() { return items_ + size_; }
  Item& operator[](std::size_t i) { return items_[i]; }
  Item& back() { return items_[size_ - 1]; }
  const Item* data() const { return items_; }
  const Item* begin() const { return items_; }
  const Item* end() const { return items_ + size_; }
  const Item& operator[](std::size_t i) const { return items_[i]; }
  const Item& back() const { return items_[size_ - 1]; }

  void push_back(Item item) {
    if (size_ == capacity_) grow(4);
    new (items_ + size_++) Item(static_cast<Item&&>(item));
  }
  void pop_back() { items_[--size_].~Item(); }

  template <class Range>
  PERDURE_NOINLINE void append(const Range& more) {
    reserve(size_ + more.size());
    for (const Item& item : more) new (items_ + size_++) Item(item);
  }

  void clear() { truncate(0); }
  void truncate(std::size_t size) {
    if constexpr (std::is_trivially_destructible_v<Item>) size_ = size < size_ ? size : size_;
    while (size_ > size) pop_back();
  }
  PERDURE_NOINLINE void resize(std::size_t size) {
    truncate(size);
    reserve(size);
    for (std::size_t i = size_; i < size; ++i) new (items_ + i) Item();
    size_ = size;
  }
  PERDURE_NOINLINE void assign(std::size_t size, Item value) {
    clear();
    reserve(size);
    Item* const items = items_;
    for (std::size_t i = 0; i < size; ++i) new (items + i) Item(value);
    size_ = size;
  }

  /// Grows at least twofold.
  void reserve(std::size_t capacity) {
    if (capacity > capacity_) grow(capacity);
  }

  void swap(dynamic_array& other) noexcept {
    const std::size_t size = size_, capacity = capacity_;
    Item* const items = items_;
    items_ = other.items_, size_ = other.size_, capacity_ = other.capacity_;
    other.items_ = items, other.size_ = size, other.capacity_ = capacity;
  }

 protected:
  void grow_uninitialised(std::size_t size) {
    reserve(size);
    size_ = size;
  }

 private:
  PERDURE_NOINLINE void grow(std::size_t least) {
    const std::size_t capacity = least > 2 * capacity_ ? least : 2 * capacity_;
    static_assert(alignof(Item) <= alignof(std::max_align_t) && std::is_nothrow_move_constructible_v<Item>);
    auto* const moved = static_cast<Item*>(allocate_pages(capacity, sizeof(Item)));
    if constexpr (std::is_trivially_copyable_v<Item>) {
      if (size_ > 0) std::memcpy(moved, items_, size_ * sizeof(Item));
    } else {
      for (std::size_t i = 0; i < size_; ++i) {
        new (moved + i) Item(static_cast<Item&&>(items_[i]));
        items_[i].~Item();
      }
    }
    release_pages(items_, capacity_ * sizeof(Item));
    items_ = moved;
    capacity_ = capacity;
  }

  Item* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// An array of plain items that is not initialised unless given a value.
template <class Item>
class buffer : public dynamic_array<Item> {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  buffer() = default;
  explicit buffer(std::size_t size) { this->grow_uninitialised(size); }
  buffer(std::size_t size, const Item& value) : dynamic_array<Item>(size, value) {}
};

}  // namespace perdure::detail
