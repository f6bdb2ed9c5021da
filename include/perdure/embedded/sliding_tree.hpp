#pragma once

#include <stddef.h>
#include <stdint.h>

#include "perdure/embedded/arithmetic.hpp"
#include "perdure/embedded/window.hpp"

namespace perdure {
namespace detail {

/// A point's first two channels, in words that load quickly. Points are no closer than their shadows.
struct shadow {
  int32_t x;
  int32_t y;
};

template <size_t Channels>
inline shadow shadow_of(const int16_t (&point)[Channels]) noexcept {
  return {point[0], Channels > 1 ? point[1 % Channels] : 0};
}

/// The first shadow whose squared distance from (x, y) may be at most `square`; a sum that wraps only lets more pass.
/// This is the hottest loop. It needs no end, because the caller puts a copy of (x, y) ahead.
inline const shadow* next_within(const shadow* from, int32_t x, int32_t y, uint32_t square) noexcept {
  for (;; ++from) {
    const uint32_t along_x = squared_gap(from->x, x);
    if (along_x <= square && along_x + squared_gap(from->y, y) <= square) return from;
  }
}

/// The minimum spanning tree of a window, mended at each sample instead of being built again. Nodes are the window's
/// slots. Each but the root holds the edge to its parent; the root is the newest sample.
template <size_t Channels, size_t Size>
class sliding_tree {
 public:
  const embedded::window<Channels, Size>& samples() const noexcept { return window_; }

  void push(const int16_t (&sample)[Channels]) noexcept {
    const auto slot = static_cast<node>(window_.next_slot());
    if (window_.full()) remove(slot);
    window_.push(sample);
    insert(slot);
    root_ = slot;
  }

  /// Calls `bars.add(length)` for each edge.
  template <class Bars>
  void list_edges(Bars& bars) const noexcept {
    for (size_t child = 0; child < window_.point_count(); ++child) {
      if (child != root_) bars.add(length_[child]);
    }
  }

 private:
  using node = uint8_t;
  static constexpr node none = Size;

  /// The shortest edge known between a branch and the part of the tree that is whole again.
  struct bridge {
    uint32_t square;
    node in_branch;
    node in_tree;
  };

  /// Consecutive places of a `node_list`.
  struct branch {
    node begin;
    node end;
    bridge shortest;
  };

  /// Each node's children, as a linked list. The roots are the children of `none`.
  struct children {
    node next[Size];
    node first[Size + 1];
  };

  /// All nodes but one, which leaves room for a sentinel.
  struct node_list {
    node nodes[Size];
    shadow shadows[Size];
  };

  /// An edge from the new point.
  struct candidate {
    uint32_t square;
    size_t other;
  };

  /// Hangs the tree that holds `child` from `parent`, by reversing the path from `child` to its old root.
  void hang(size_t child, size_t parent, uint16_t length) noexcept {
    while (child != none) {
      const size_t above = parent_[child];
      const uint16_t length_above = length_[child];
      parent_[child] = static_cast<node>(parent);
      length_[child] = length;
      parent = child;
      child = above;
      length = length_above;
    }
  }

  /// Every edge that does not touch the oldest point stays. That leaves a branch for each of its neighbours.
  void remove(node oldest) noexcept {
    const node above = parent_[oldest];
    parent_[oldest] = none;
    children below;
    list_children(below);
    if (below.first[oldest] == none) return;

    // The rest of the tree counts as one more child.
    below.next[root_] = below.first[oldest];
    node_list list;
    branch branches[Size - 1];
    branch* end = branches;
    node listed = 0;
    node head = root_;
    do {
      parent_[head] = none;
      const node begin = listed;
      listed = static_cast<node>(list_subtree(head, below, list.nodes + begin) - list.nodes);
      // Any pair will do as the first bridge, and neighbours of one point are close.
      *end++ = {begin, listed, {square_between(head, above), head, above}};
    } while ((head = below.next[head]) != none);
    for (size_t place = 0; place < listed; ++place) list.shadows[place] = shadow_of(window_.slots()[list.nodes[place]]);
    list.shadows[listed] = {0, 0};
    join(list, branches, end);
  }

  void list_children(children& below) const noexcept {
    for (node& child : below.first) child = none;
    for (size_t i = 0; i < Size; ++i) {
      node& first = below.first[parent_[i]];
      below.next[i] = first;
      first = static_cast<node>(i);
    }
  }

  /// Breadth first. Returns the end.
  static node* list_subtree(node head, const children& below, node* begin) noexcept {
    node* end = begin;
    *end++ = head;
    for (; begin != end; ++begin) {
      for (node child = below.first[*begin]; child != none; child = below.next[child]) *end++ = child;
    }
    return end;
  }

  /// Prim's method on branches, which looks once at each pair of points from different ones.
  void join(node_list& list, branch* branches, branch* end) noexcept {
    for (branch* joined = branches; joined + 1 != end; ++joined) {
      branch* nearest = joined + 1;
      for (branch* other = nearest; other != end; ++other) {
        approach(list, *joined, *other);
        if (other->shortest.square < nearest->shortest.square) nearest = other;
      }
      const branch chosen = *nearest;
      *nearest = joined[1];
      joined[1] = chosen;
      hang(chosen.shortest.in_branch, chosen.shortest.in_tree, rounded_root(chosen.shortest.square));
    }
  }

  /// Shortens the bridge of `other` with its pairs with `joined`. The longer branch goes in the inner loop.
  void approach(node_list& list, const branch& joined, branch& other) const noexcept {
    const bool joined_is_longer = joined.end - joined.begin > other.end - other.begin;
    const branch& inner = joined_is_longer ? joined : other;
    const branch& outer = joined_is_longer ? other : joined;
    shadow* const sentinel = list.shadows + inner.end;
    for (size_t from = outer.begin; from != outer.end && other.shortest.square > 0; ++from) {
      const shadow displaced = *sentinel;
      const shadow centre = *sentinel = list.shadows[from];
      const shadow* hit = list.shadows + inner.begin;
      for (; (hit = next_within(hit, centre.x, centre.y, other.shortest.square - 1)) != sentinel; ++hit) {
        const node a = list.nodes[from];
        const node b = list.nodes[hit - list.shadows];
        const uint32_t square = square_between(a, b);
        if (square >= other.shortest.square) continue;
        other.shortest = {square, joined_is_longer ? a : b, joined_is_longer ? b : a};
      }
      *sentinel = displaced;
    }
  }

  /// Tries the new point's edges, shortest first. After the first, an edge can only serve if it is shorter than the
  /// tree's longest, and is not the longest side of a triangle with an edge tried before.
  void insert(node newest) noexcept {
    parent_[newest] = none;
    length_[newest] = 0;
    uint32_t longest = 0;
    for (const uint32_t length : length_) longest = length > longest ? length : longest;
    candidate candidates[Size - 1];
    candidate* end = list_candidates(newest, longest * longest, candidates);
    for (bool is_joined = false; end != candidates; is_joined = true) {
      const candidate* nearest = candidates;
      for (const candidate* next = candidates + 1; next != end; ++next) {
        if (next->square < nearest->square) nearest = next;
      }
      const size_t tried = nearest->other;
      if (!is_joined || cut_longer_edge(tried, nearest->square)) hang(tried, newest, rounded_root(nearest->square));
      candidate* kept = candidates;
      for (const candidate* next = candidates; next != end; ++next) {
        if (next->square < longest * longest && square_between(tried, next->other) > next->square) *kept++ = *next;
      }
      end = kept;
    }
  }

  /// Lists at least the nearest point and all within `reach`, and returns the end. The newest come first and win ties,
  /// so that equal samples form a chain, whose oldest end is cheap to remove.
  candidate* list_candidates(size_t newest, uint32_t reach, candidate* end) const noexcept {
    uint32_t bound = greatest_square;
    size_t other = newest;
    for (size_t left = window_.point_count() - 1; left > 0; --left) {
      other = (other == 0 ? Size : other) - 1;
      const uint32_t square = square_between(newest, other);
      if (square > bound) continue;
      *end++ = {square, other};
      bound = square > reach ? square : reach;
    }
    return end;
  }

  uint32_t square_between(size_t a, size_t b) const noexcept {
    return squared_distance(window_.slots()[a], window_.slots()[b]);
  }

  /// Cuts the longest edge between `from` and the root, if it is longer than the root of `square`.
  bool cut_longer_edge(size_t from, uint32_t square) noexcept {
    size_t cut = from;
    uint32_t longest = 0;
    for (; from != none; from = parent_[from]) {
      if (length_[from] <= longest) continue;
      longest = length_[from];
      cut = from;
    }
    if (longest * longest <= square) return false;
    parent_[cut] = none;
    return true;
  }

  embedded::window<Channels, Size> window_;
  node root_ = 0;
  node parent_[Size] = {};
  uint16_t length_[Size] = {};
};

}  // namespace detail
}  // namespace perdure
