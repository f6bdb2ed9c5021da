#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "perdure/geometry/detail/tree_lengths.hpp"
#include "perdure/persistence/detail/dense_edges.hpp"
#include "perdure/persistence/detail/loop_sweep.hpp"
#include "perdure/stats/detail/row_order.hpp"
#include "perdure/stats/detail/row_pool.hpp"

namespace perdure::detail {

/// Finite bars, shortest first, in units of the size of the rows that they come from.
using barcode = std::vector<bar<float>>;

/// In those units, what rounding the coordinates to floats can do to a bar or a summary. Shorter bars are dropped.
inline constexpr float rounding_of_shapes = 1e-5F;

/// All that a study keeps of one input.
struct sampled_shape {
  std::size_t point_count = 0;
  std::size_t rows = 0;    ///< that were used
  std::size_t blocks = 0;  ///< in each split
  std::size_t splits = 0;
  std::vector<barcode> barcodes{};  ///< in the order of `study_plan::row_sets`
  bool is_sorted = false;
  bool is_equidistant = false;

  std::span<const barcode> split(std::size_t index) const {
    return std::span(barcodes).subspan(index * blocks, blocks);
  }
  std::span<const barcode> subsamples() const { return std::span(barcodes).subspan(splits * blocks); }
};

inline auto entries_of(const distance_matrix<float>& matrix) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  return row_matrix<float>::Map(matrix[0], size, size,
                                Eigen::OuterStride<>(static_cast<Eigen::Index>(matrix.stride())));
}

/// `row_of(i)` is the input's number for row i of the matrix.
inline void require_finite(const distance_matrix<float>& matrix, callable_ref<vertex(std::size_t)> row_of) {
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    const auto column =
        static_cast<std::size_t>(std::find(matrix[row], matrix[row] + row, infinity<float>) - matrix[row]);
    if (column == row) continue;
    fail("rows ", row_of(column), " and ", row_of(row), " are infinitely far apart, and a comparison needs every ",
         "distance; cap the distances, or give the edges as a graph, which fills them in by shortest paths");
  }
}

inline barcode scaled_bars(barcode bars, float scale) {
  std::erase_if(bars, [&](const bar<float>& item) { return item.lifetime() <= rounding_of_shapes * scale; });
  for (bar<float>& item : bars) item = {item.birth / scale, item.death / scale};
  return bars;
}

inline barcode cluster_bars(const distance_matrix<float>& matrix, std::span<const vertex> members) {
  const std::vector<float> lengths = tree_lengths(matrix, members);
  barcode bars(lengths.size());
  for (std::size_t i = 0; i < bars.size(); ++i) bars[i].death = lengths[i];
  return bars;
}

inline barcode loop_bars(const distance_source<float>& source, const job& work) {
  const dense_edges<float> edges(source, true, work);
  const findings<float> found = loop_sweep<float>(edges, after_length(infinity<float>), false, work).run();
  barcode bars;
  for (const auto& life : found.books[0].lives()) {
    if (life.has_ended()) bars.push_back({life.birth.length, life.death.length});
  }
  std::sort(bars.begin(), bars.end(), [](const auto& a, const auto& b) { return a.lifetime() < b.lifetime(); });
  return bars;
}

/// Finds the barcodes of sets of rows of one pool.
class shape_sampler {
 public:
  /// `pairs` is how many distances the sets hold in all.
  shape_sampler(const row_pool& pool, const study_plan& plan, double pairs, const job& work)
      : pool_(pool), dimension_(plan.design().dimension), source_(pool.distances) {
    const auto size = static_cast<double>(source_->size());
    const double per_pair = source_->nanoseconds_per_pair(), bytes = distance_matrix<float>::bytes_for(source_->size());
    const bool table_pays = size * size * (per_pair / 2 + 1) < pairs * (per_pair - 0.5) && work.fits(bytes);
    if (!table_pays && !plan.follows_paper()) return;
    work.require_memory(bytes, "the paper's method", "use the blocks method or fewer rows");
    table_ = std::make_shared<const distance_matrix<float>>(*source_, work);
    source_ = std::make_shared<tabled_distances>(table_, first_rows(source_->size()));
    if (!plan.follows_paper()) return;
    diameter_ = entries_of(*table_).maxCoeff();
    if (std::isinf(diameter_)) require_finite(*table_, [](std::size_t row) { return static_cast<vertex>(row); });
  }

  const distance_source<float>& source() const { return *source_; }

  /// In units of the diameter of the whole cloud.
  barcode of_subsample(const std::vector<vertex>& rows, const job& work) const {
    return scaled_bars(dimension_ == 0 ? cluster_bars(*table_, rows) : loop_bars(*source_->subset(rows), work),
                       diameter_);
  }

  /// In units of the root mean square distance within the block. Any scale taken from the whole cloud would tie the
  /// blocks together, and the test would lose its level.
  barcode of_block(std::vector<vertex> rows, const job& work) const {
    std::sort(rows.begin(), rows.end());  // so that a table is read forwards
    const auto matrix = std::make_shared<const distance_matrix<float>>(*source_->subset(rows));
    double squares = 0;
    for (Eigen::Index row = 1; row < std::ssize(rows); ++row) {
      squares += entries_of(*matrix).row(row).head(row).cast<double>().squaredNorm();
    }
    if (std::isinf(squares)) require_finite(*matrix, [&](std::size_t row) { return pool_.rows[rows[row]]; });
    const auto scale =
        static_cast<float>(std::sqrt(2 * squares / static_cast<double>(rows.size() * (rows.size() - 1))));
    const std::vector<vertex> all = first_rows(rows.size());
    return scaled_bars(dimension_ == 0 ? cluster_bars(*matrix, all) : loop_bars(tabled_distances(matrix, all), work),
                       scale);
  }

 private:
  const row_pool& pool_;
  int dimension_;
  distance_source<float>::pointer source_;
  std::shared_ptr<const distance_matrix<float>> table_;
  float diameter_ = 0;
};

inline sampled_shape sample_shape(const row_pool& pool, const study_plan& plan, std::string_view stage,
                                  const job& work) {
  const std::size_t rows = pool.rows.size();
  const study_design& design = plan.design();
  sampled_shape shape{pool.point_count, rows, plan.blocks_in(rows), design.splits};
  const auto blocks = static_cast<double>(shape.splits * shape.blocks),
             block_size = static_cast<double>(design.block_size);
  const auto subsamples = static_cast<double>(design.subsamples), size = static_cast<double>(plan.subsample_size(rows));
  const double pairs = blocks * block_size * block_size + subsamples * size * size;
  work.require_memory(12 * (blocks * block_size + subsamples * size), "the comparison",
                      "use fewer splits or subsamples");
  const shape_sampler sampler(pool, plan, pairs, work);
  const std::vector<std::vector<vertex>> sets = plan.row_sets(rows);
  shape.barcodes.resize(sets.size());
  const double nanoseconds = pairs * (design.dimension == 0 ? 1 : 20) / static_cast<double>(sets.size());
  work.for_each(stage, sets.size(), work.workers_for(sets.size(), nanoseconds), [&](std::size_t i, unsigned) {
    shape.barcodes[i] =
        plan.follows_paper() ? sampler.of_subsample(sets[i], work.nested()) : sampler.of_block(sets[i], work.nested());
  });
  if (plan.follows_paper()) return shape;
  shape.is_sorted = looks_sorted(sampler.source());
  // No tree is longer than the typical distance throughout unless all distances are equal.
  const auto is_flat = [&](const barcode& bars) {
    return bars.size() + 1 == design.subsample_size && bars[0].death > 0.999F;
  };
  shape.is_equidistant =
      design.dimension == 0 && std::all_of(shape.subsamples().begin(), shape.subsamples().end(), is_flat);
  return shape;
}

}  // namespace perdure::detail
