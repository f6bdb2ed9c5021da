#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "perdure/geometry/detail/components.hpp"
#include "perdure/persistence/detail/link_scanner.hpp"
#include "perdure/persistence/detail/simplex_labels.hpp"
#include "perdure/support/job.hpp"

namespace perdure::detail {

/// The sweep in every dimension and over any Z/p. Only critical simplices are taken: one whose boundary has a label
/// kills a class in the dimension below, and any other gives birth.
template <class Real>
class clique_sweep {
 public:
  /// The edges are in filtration order, and `books` has one for each dimension from 1.
  clique_sweep(std::size_t vertices, std::span<const edge<Real>> edges, std::vector<class_book<Real>> books,
               const job& work)
      : edges_(edges),
        work_(work),
        degrees_(degrees_in(vertices, edges)),
        graph_(degrees_, edges),
        parts_(vertices),
        found_{{}, std::move(books)} {
    for (class_book<Real>& book : found_.books) labels_.emplace_back(labels_.size() + 1, graph_, book);
  }

  static double bytes_for(double vertices, double edges) { return 100 * vertices + 150 * edges; }

  findings<Real> run() && {
    link_scanner scanner(degrees_, labels_.size());
    for (edge_rank rank = 0; rank < edges_.size(); ++rank) {
      const edge<Real>& entering = edges_[rank];
      if (rank % 1024 == 0) check_in(rank);
      // The largest simplices can only kill, so they are not looked for while nothing is alive.
      const std::size_t top = labels_.size();
      std::size_t largest = found_.books.back().alive() > 0 ? top : top - 1;
      if (!scanner.scan(entering.first, entering.second, largest)) take({}, rank);
      for (std::size_t size = 1; size <= top; ++size) {
        if (size > largest && found_.books.back().alive() > 0) scanner.scan(entering.first, entering.second, ++largest);
        const std::span<const vertex> cliques = scanner.critical(size);
        for (std::size_t at = 0; at < cliques.size(); at += size) take(cliques.subspan(at, size), rank);
      }
      scanner.add(entering.first, entering.second);
    }
    return std::move(found_);
  }

 private:
  void take(std::span<const vertex> clique, edge_rank rank) {
    const edge<Real>& entering = edges_[rank];
    simplex_.assign(clique.begin(), clique.end());
    simplex_.push_back(entering.first);
    simplex_.push_back(entering.second);
    std::sort(simplex_.begin(), simplex_.end());
    const std::size_t dimension = clique.size() + 1;
    if (dimension == 1) {
      if (parts_.join(entering.first, entering.second)) return found_.tree.push_back(entering);
    } else if (const label_id boundary = labels_[dimension - 2].boundary_of(simplex_); boundary != 0) {
      return found_.books[dimension - 2].fill(boundary, entering);
    }
    if (dimension <= labels_.size()) labels_[dimension - 1].give_birth(simplex_, entering, rank);
  }

  void check_in(edge_rank rank) const {
    work_.report("sweeping simplices", rank / static_cast<double>(edges_.size()));
    double bytes = bytes_for(static_cast<double>(degrees_.size()), static_cast<double>(edges_.size()));
    for (const simplex_labels<Real>& labels : labels_) bytes += labels.bytes();
    work_.require_memory(bytes, "persistence in these dimensions", shorter_edges);
  }

  std::span<const edge<Real>> edges_;
  const job& work_;
  std::vector<vertex> degrees_;
  ranked_graph graph_;
  components parts_;
  findings<Real> found_;
  std::vector<simplex_labels<Real>> labels_;  // for dimensions 1, 2, ...
  std::vector<vertex> simplex_;
};

}  // namespace perdure::detail
