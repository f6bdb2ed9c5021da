#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "perdure/geometry/distance_source.hpp"
#include "perdure/persistence/detail/class_book.hpp"
#include "perdure/support/random.hpp"

namespace perdure::detail {

/// Finds short cycles that appear at a loop's birth and become boundaries exactly at its death, over Z/2.
///
/// Any path of earlier edges closes the birth edge into a cycle that is born then and cannot die sooner. It dies with
/// the loop if its labels, as they stand just after that death, sum to zero. The search runs over the lonely edges,
/// which carry all of H1 and whose labels are single classes, and tracks the sum as a 64-bit linear fingerprint.
template <class Real>
class cycle_finder {
 public:
  cycle_finder(const distance_source<Real>& source, const findings<Real>& found)
      : source_(source),
        book_(found.books[0]),
        steps_(source.size()),
        prints_(book_.lives().size()),
        reached_(source.size()) {
    const auto add = [&](const edge<Real>& item, class_id loop) {
      steps_[item.first].push_back({item, loop});
      steps_[item.second].push_back({item, loop});
    };
    for (const edge<Real>& item : found.tree) add(item, no_class);
    for (class_id loop = 0; loop < book_.lives().size(); ++loop) add(book_.lives()[loop].birth, loop);
  }

  /// The edges of the cycle in order along it, the birth edge first. Rarely it is several closed paths, one after
  /// another.
  std::vector<edge<Real>> operator()(class_id loop) {
    const auto [birth, death] = book_.lives()[loop];
    ++round_;
    death_ = death;
    const bool dies = book_.lives()[loop].has_ended();
    std::vector<edge<Real>> cycle;
    if (const auto path = shortest_path(birth, dies ? rule::dies_in_time : rule::any_path, loop); !path.empty()) {
      add_tightened(path, birth, cycle);
    } else {
      // Each class is the cycle that its birth edge closes in the spanning tree, and these summed to zero.
      const std::vector<class_id>& relation = book_.relation(loop);
      for (auto part = relation.rbegin(); part != relation.rend(); ++part) {
        add_tightened(shortest_path(book_.lives()[*part].birth, rule::in_tree, *part), birth, cycle);
      }
    }
    return without_repeats(cycle);
  }

 private:
  static constexpr class_id no_class = ~class_id{0};
  static constexpr std::uint32_t no_visit = ~0U;
  static constexpr std::uint32_t sums_per_point = 6;  // bounds the search; the tree's cycles are the way out

  enum class rule { any_path, in_tree, dies_in_time };

  struct step {
    edge<Real> along;
    class_id loop;
  };

  struct fingerprint {
    std::uint64_t bits = 0;
    std::size_t round = 0;
  };

  /// A point, reached from one end of the birth edge with some sum.
  struct visit {
    double distance;
    std::uint64_t sum;
    vertex point;
    std::uint32_t side;
    std::uint32_t from;
    std::uint32_t same_point;  // the visit to this point before
  };

  /// A class's fingerprint just after `death_`: random if it is alive then, and otherwise that of what replaced it.
  std::uint64_t print_of(class_id loop) {
    for (unprinted_.assign(1, loop); !unprinted_.empty();) {
      const class_id next = unprinted_.back();
      const std::size_t waiting = unprinted_.size();
      if (prints_[next].round != round_) {
        std::uint64_t bits = scramble(golden_ratio_bits + next);
        if (book_.lives()[next].has_ended() && !(death_ < book_.lives()[next].death)) {
          bits = 0;
          for (const class_id older : book_.relation(next)) {
            if (older != next && prints_[older].round != round_) unprinted_.push_back(older);
            if (older != next) bits ^= prints_[older].bits;
          }
        }
        if (unprinted_.size() > waiting) continue;
        prints_[next] = {bits, round_};
      }
      unprinted_.pop_back();
    }
    return prints_[loop].bits;
  }

  /// Dijkstra's search from both ends of `birth` at once, over pairs of a point and a sum. Returns the points from its
  /// second end round to its first, or none.
  std::vector<vertex> shortest_path(const edge<Real>& birth, rule wanted, class_id loop) {
    const bool tracks_sums = wanted == rule::dies_in_time;
    const auto is_farther = [](const visit& a, const visit& b) {
      return a.distance != b.distance ? a.distance > b.distance : std::tie(a.from, a.point) > std::tie(b.from, b.point);
    };
    for (const visit& old : visits_) reached_[old.point] = {};
    visits_.clear();
    std::vector<visit> frontier{{0, 0, birth.second, 0, no_visit, no_visit},
                                {0, tracks_sums ? print_of(loop) : 0, birth.first, 1, no_visit, no_visit}};
    while (!frontier.empty()) {
      std::pop_heap(frontier.begin(), frontier.end(), is_farther);
      visit here = frontier.back();
      frontier.pop_back();
      const std::uint32_t met = visit_with(here.point, here.sum);
      if (met != no_visit && visits_[met].side != here.side) return path_through(here, visits_[met]);
      if (met != no_visit || reached_[here.point].count[here.side] == sums_per_point) continue;
      const auto index = static_cast<std::uint32_t>(visits_.size());
      here.same_point = std::exchange(reached_[here.point].last, index);
      ++reached_[here.point].count[here.side];
      visits_.push_back(here);
      for (const auto& [along, crossed] : steps_[here.point]) {
        const bool is_allowed = crossed == no_class ? along < birth : wanted != rule::in_tree && crossed < loop;
        if (!is_allowed) continue;
        const std::uint64_t sum = here.sum ^ (tracks_sums && crossed != no_class ? print_of(crossed) : 0);
        frontier.push_back(
            {here.distance + along.length, sum, other_end(along, here.point), here.side, index, no_visit});
        std::push_heap(frontier.begin(), frontier.end(), is_farther);
      }
    }
    return {};
  }

  std::uint32_t visit_with(vertex point, std::uint64_t sum) const {
    std::uint32_t at = reached_[point].last;
    while (at != no_visit && visits_[at].sum != sum) at = visits_[at].same_point;
    return at;
  }

  std::vector<vertex> path_through(const visit& one, const visit& other) const {
    std::vector<vertex> path{one.point};
    for (const visit* half : {&one, &other}) {
      std::reverse(path.begin(), path.end());
      for (std::uint32_t at = half->from; at != no_visit; at = visits_[at].from) path.push_back(visits_[at].point);
    }
    if (one.side == 1) std::reverse(path.begin(), path.end());
    return path;
  }

  /// Cuts the corners of a path across triangles from before `birth`, which keeps its class, and appends it, closed.
  void add_tightened(std::vector<vertex> path, const edge<Real>& birth, std::vector<edge<Real>>& cycle) const {
    const auto edge_of = [&](vertex a, vertex b) { return edge_between(a, b, source_.between(a, b)); };
    for (std::size_t before = 0; before != path.size();) {
      before = path.size();
      std::size_t kept = 1;
      for (std::size_t at = 1; at < before; ++at) {
        const bool is_cut =
            at + 1 < before && (path[kept - 1] == path[at + 1] || edge_of(path[kept - 1], path[at + 1]) < birth);
        if (!is_cut && path[at] != path[kept - 1]) path[kept++] = path[at];
      }
      path.resize(kept);
    }
    for (std::size_t at = 0; at < path.size(); ++at)
      cycle.push_back(edge_of(path[at == 0 ? path.size() - 1 : at - 1], path[at]));
  }

  /// Over Z/2, an edge that is walked twice is not there.
  static std::vector<edge<Real>> without_repeats(std::vector<edge<Real>> walk) {
    std::vector<edge<Real>> sorted = walk;
    std::sort(sorted.begin(), sorted.end());
    std::vector<bool> is_written(sorted.size());
    std::erase_if(walk, [&](const edge<Real>& item) {
      const auto [begin, end] = std::equal_range(sorted.begin(), sorted.end(), item);
      const auto first = static_cast<std::size_t>(begin - sorted.begin());
      const bool is_dropped = (end - begin) % 2 == 0 || is_written[first];
      is_written[first] = true;
      return is_dropped;
    });
    return walk;
  }

  struct point_visits {
    std::uint32_t last = no_visit;
    std::uint32_t count[2] = {0, 0};
  };

  const distance_source<Real>& source_;
  const class_book<Real>& book_;
  std::vector<std::vector<step>> steps_;
  std::vector<fingerprint> prints_;
  std::vector<class_id> unprinted_;
  std::size_t round_ = 0;
  edge<Real> death_;
  std::vector<point_visits> reached_;
  std::vector<visit> visits_;
};

}  // namespace perdure::detail
