#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "perdure/geometry/distance_matrix.hpp"
#include "perdure/persistence/detail/edge_source.hpp"
#include "perdure/support/bits.hpp"

namespace perdure::detail {

/// Edges found by scanning rows of distances, which come from a stored matrix or are computed in blocks as needed.
template <class Real>
class dense_edges final : public edge_source<Real> {
 public:
  dense_edges(const distance_source<Real>& source, bool stores_matrix, const job& work)
      : source_(source), size_(source.size()) {
    if (stores_matrix) matrix_.emplace(source, work);
  }

  std::size_t size() const override { return size_; }

  source_costs costs() const override {
    const double per_pair = matrix_ ? 0.2 : source_.nanoseconds_per_pair();
    const auto count = static_cast<double>(size_);
    return {matrix_ ? 4 : 20 * per_pair, 50 + (matrix_ ? 1 : 4) * per_pair * count, per_pair * count * count / 2};
  }

  Real between(vertex a, vertex b) const override { return matrix_ ? (*matrix_)[a][b] : source_.between(a, b); }

  void band(const edge_interval<Real>& interval, large_vector<edge<Real>>& out, const job& work) const override {
    const auto gather = [&](std::size_t strip, large_vector<edge<Real>>& found) {
      const row_range rows = piece(strip, strip_height, size_);
      const row_block block(*this, rows, {0, rows.end});
      std::vector<std::uint64_t> words(divide_up(rows.end, 64));
      for (auto row = static_cast<vertex>(rows.begin); row < rows.end; ++row) {
        const Real* const lengths = block[row];
        mark_interval(row, lengths, interval, words.data());
        for (vertex first = 0; first < row; first += 64) {
          for_each_bit(words[first / 64], [&](unsigned i) { found.push_back({first + i, row, lengths[first + i]}); });
        }
      }
    };
    gather_edges(work, "drawing edges", divide_up(size_, strip_height), costs().pass, out, gather);
  }

  void around(vertex point, first_edges<Real>& gatherer) const override {
    const row_block block(*this, {point, point + 1}, {0, size_});
    const Real* const lengths = block[point];
    std::vector<std::uint64_t> words(divide_up(size_, 64));
    mark_lengths(lengths, size_, gatherer.interval.after.length, gatherer.interval.last.length, words.data());
    for (vertex first = 0; first < size_; first += 64) {
      for_each_bit(words[first / 64], [&](unsigned i) {
        if (first + i != point) gatherer.offer(edge_between(point, first + i, lengths[first + i]));
      });
    }
  }

  bool has_witness(const edge<Real>& of, const std::uint8_t* ignored) const override {
    return find_witness(of, ignored) != no_vertex;
  }

  /// A witness of one edge at a point is a witness of many others there, and a scan of its row strikes them all out.
  /// Without the matrix that scan is dear, so the rows of a fixed sample of points strike out what they can.
  std::vector<edge<Real>> lonely_edges(const edge_interval<Real>& interval, const job& work) const override {
    std::vector<row_block> sample_rows;
    const std::vector<vertex> sample = random_stream().sample(size_, matrix_ ? 0 : std::min<std::size_t>(size_, 256));
    for (const vertex point : sample) sample_rows.emplace_back(*this, row_range{point, point + 1}, row_range{0, size_});

    const auto gather = [&](std::size_t strip, std::vector<edge<Real>>& found) {
      const row_range rows = piece(strip, strip_height, size_);
      const row_block block(*this, rows, {0, rows.end});
      std::vector<std::uint64_t> suspects(divide_up(rows.end, 64));
      for (auto row = static_cast<vertex>(rows.begin); row < rows.end; ++row) {
        const Real* const lengths = block[row];
        mark_interval(row, lengths, interval, suspects.data());
        for (std::size_t i = 0; i < sample.size(); ++i) strike_out(row, lengths, sample_rows[i][sample[i]], suspects);
        for (vertex first = 0; first < row; first += 64) {
          for (std::uint64_t& word = suspects[first / 64]; word != 0;) {
            const edge<Real> suspect{first + lowest_bit(word), row, lengths[first + lowest_bit(word)]};
            word &= word - 1;
            const vertex witness = find_witness(suspect, nullptr);
            if (witness == no_vertex) {
              found.push_back(suspect);
            } else if (matrix_ && std::max((*matrix_)[witness][suspect.first], lengths[witness]) < suspect.length) {
              strike_out(row, lengths, (*matrix_)[witness], suspects);
            }
          }
        }
      }
    };
    std::vector<edge<Real>> lonely;
    gather_edges(work, "looking for loops", divide_up(size_, strip_height), 5 * costs().pass, lonely, gather);
    return lonely;
  }

 private:
  /// Some distances, each row readable up to a multiple of 64 columns. Index it by row, then from the first column.
  class row_block {
   public:
    row_block(const dense_edges& owner, row_range rows, row_range columns) : first_row_(rows.begin) {
      if (owner.matrix_) {
        stride_ = owner.matrix_->stride();
        entries_ = (*owner.matrix_)[rows.begin] + columns.begin;
      } else {
        compute(owner.source_, rows, columns);
      }
    }

    const Real* operator[](std::size_t row) const { return entries_ + (row - first_row_) * stride_; }

   private:
    PERDURE_NOINLINE void compute(const distance_source<Real>& source, row_range rows, row_range columns) {
      stride_ = round_up(columns.size(), 64);
      computed_ = buffer<Real>(rows.size() * stride_);
      for (std::size_t row = 1; row <= rows.size(); ++row)
        std::fill_n(&computed_[row * stride_ - 64], 64, infinity<Real>);
      source.fill(rows, columns, computed_.data(), stride_);
      entries_ = computed_.data();
    }

    std::size_t first_row_;
    std::size_t stride_ = 0;
    const Real* entries_ = nullptr;
    buffer<Real> computed_;
  };

  /// Sets the bits of the first `count` lengths that lie from `low` to `high`.
  static void mark_lengths(const Real* lengths, std::size_t count, Real low, Real high, std::uint64_t* words) {
    with_simd([=]<class Isa>(Isa) PERDURE_KERNEL {
      using reals = pack<Real, Isa>;
      const reals lows = reals::all(low), highs = reals::all(high);
      for (std::size_t first = 0; first < count; first += 64) {
        words[first / 64] = word_of_lanes<reals>([&](std::size_t lane) PERDURE_KERNEL {
          const reals some = reals::load(lengths + first + lane);
          return lanes_at_most(max(lows, some), min(some, highs));
        });
      }
    });
    if (count % 64 != 0) words[count / 64] &= bit_of(count) - 1;
  }

  /// Sets the bits of the columns before `row` whose edge to it lies in the interval.
  static void mark_interval(vertex row, const Real* lengths, const edge_interval<Real>& interval,
                            std::uint64_t* words) {
    const auto [after, last] = interval;
    const Real low = row < after.second ? std::nextafter(after.length, infinity<Real>) : after.length;
    const Real high = row > last.second ? std::nextafter(last.length, Real{-1}) : last.length;
    mark_lengths(lengths, row, low, high, words);
    for (vertex column = 0; (row == after.second || row == last.second) && column < row; ++column) {
      if (!interval.holds({column, row, lengths[column]})) words[column / 64] &= ~bit_of(column);
    }
  }

  /// Clears the columns whose edge to `row` is longer than both its edges to a witness.
  static void strike_out(vertex row, const Real* lengths, const Real* from_witness, std::vector<std::uint64_t>& words) {
    with_simd([=, suspects = words.data()]<class Isa>(Isa) PERDURE_KERNEL {
      using reals = pack<Real, Isa>;
      const reals to_row = reals::all(from_witness[row]);
      for (std::size_t first = 0; first < row; first += 64) {
        if (suspects[first / 64] == 0) continue;
        suspects[first / 64] &= word_of_lanes<reals>([&](std::size_t lane) PERDURE_KERNEL {
          return lanes_at_most(reals::load(lengths + first + lane),
                               max(to_row, reals::load(from_witness + first + lane)));
        });
      }
    });
  }

  vertex find_witness(const edge<Real>& of, const std::uint8_t* ignored) const {
    const std::size_t step = matrix_ ? size_ : 256;
    for (std::size_t part = 0; part * step < size_; ++part) {
      const row_range columns = piece(part, step, size_);
      const row_block first_row(*this, {of.first, of.first + 1}, columns);
      const row_block second_row(*this, {of.second, of.second + 1}, columns);
      const Real *to_first = first_row[of.first], *to_second = second_row[of.second];
      for (std::size_t at = 0;
           (at = next_near_both(to_first, to_second, of.length, at, columns.size())) < columns.size(); ++at) {
        const auto point = static_cast<vertex>(columns.begin + at);
        if ((ignored == nullptr || ignored[point] == 0) && is_witness(of, point, to_first[at], to_second[at]))
          return point;
      }
    }
    return no_vertex;
  }

  /// The first index from `begin` on at which both rows are at most `length`; `end` or above if there is none.
  static std::size_t next_near_both(const Real* a, const Real* b, Real length, std::size_t begin, std::size_t end) {
    return with_simd([=]<class Isa>(Isa) PERDURE_KERNEL {
      using reals = pack<Real, Isa>;
      std::uint64_t wanted = ~(bit_of(begin) - 1);
      for (std::size_t first = begin / 64 * 64; first < end; first += 64, wanted = ~std::uint64_t{0}) {
        wanted &= word_of_lanes<reals>([&](std::size_t lane) PERDURE_KERNEL {
          return lanes_at_most(max(reals::load(a + first + lane), reals::load(b + first + lane)), reals::all(length));
        });
        if (wanted != 0) return first + lowest_bit(wanted);
      }
      return end;
    });
  }

  const distance_source<Real>& source_;
  std::size_t size_;
  std::optional<distance_matrix<Real>> matrix_;
};

}  // namespace perdure::detail
