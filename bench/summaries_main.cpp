// Times a sampled landscape and a silhouette for bench/study.py, and writes them to OUT for it to check.
//
//     summaries_main BARS.npy PLACES LAYERS OUT.npy

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "perdure/io.hpp"
#include "perdure/summaries/landscape.hpp"
#include "perdure/summaries/silhouette.hpp"

namespace {

/// The best processor time of a call, over batches long enough to measure.
template <class Call>
double seconds_for(const Call& call) {
  double best = 1e9;
  for (int batch = 0, calls = 1; batch < 5;) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < calls; ++i) call();
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (seconds < 0.01) {
      calls *= 2;
    } else {
      best = std::min(best, seconds / calls);
      ++batch;
    }
  }
  return best;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return 1;
  const perdure::row_matrix<double> table = perdure::io::read_points(arguments[1]);
  perdure::diagram<double> bars{.dimension = 1};
  for (const auto row : table.rowwise()) bars.bars.push_back({row(0), row(1)});
  const perdure::grid places{table.minCoeff(), table.maxCoeff(), std::stoul(arguments[2])};
  const std::size_t layers = std::stoul(arguments[3]);

  perdure::sampled_curves<double> stack, curve;
  const double landscape =
      seconds_for([&] { stack = perdure::landscape(bars, {.grid = places, .layers = layers, .threads = 1}); });
  const double silhouette = seconds_for([&] { curve = perdure::silhouette(bars, {.grid = places}); });
  std::printf("%g %g\n", landscape, silhouette);
  perdure::row_matrix<double> both(stack.values.rows() + 1, stack.values.cols());
  both << stack.values, curve.values;
  perdure::io::write_npy(arguments[4], both);
}
