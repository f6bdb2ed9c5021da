#include "perdure/persistence/signal.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "perdure/summaries/landscape.hpp"
#include "perdure/summaries/silhouette.hpp"
#include "testing.hpp"

namespace signal_test {

using bar_list = std::vector<perdure::bar<double>>;
constexpr double inf = std::numeric_limits<double>::infinity();

bar_list sorted(bar_list bars) {
  std::sort(bars.begin(), bars.end());
  return bars;
}

/// Each sample dies at the lowest pass on the way to an older one: a lower one, or an equal one further left.
bar_list by_definition(const std::vector<double>& signal) {
  bar_list bars;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    double death = inf;
    for (std::size_t j = 0; j < signal.size(); ++j) {
      if (std::pair(signal[j], j) >= std::pair(signal[i], i)) continue;
      death = std::min(death, *std::max_element(&signal[std::min(i, j)], &signal[std::max(i, j)] + 1));
    }
    if (death > signal[i]) bars.push_back({signal[i], death});
  }
  return sorted(bars);
}

TEST_CASE("the bars of a short signal") {
  const std::vector<double> signal{3, 1, 4, 4, 2, 5, 0};
  CHECK(sorted(perdure::signal_persistence(signal).bars) == bar_list{{0, inf}, {1, 5}, {2, 4}});
  CHECK(sorted(perdure::signal_persistence(signal, {perdure::level_sets::superlevel}).bars) ==
        bar_list{{-5, inf}, {-4, -2}, {-3, -1}});
}

TEST_CASE("signals match the definition, with plateaus, ties and no samples at all") {
  perdure::random_stream random;
  perdure::signal_sweep<double> sublevel;
  perdure::signal_sweep<double> superlevel({perdure::level_sets::superlevel});
  for (std::size_t trial = 0; trial < 3000; ++trial) {
    std::vector<double> signal(random.below(trial % 10 == 0 ? 80 : 10));
    for (double& value : signal) value = trial % 3 == 0 ? random.normal() : static_cast<double>(random.below(4));
    CAPTURE(signal);
    CHECK(sorted(sublevel(signal).bars) == by_definition(signal));
    const bar_list peaks = superlevel(signal).bars;
    for (double& value : signal) value = -value;
    CHECK(sorted(peaks) == by_definition(signal));
  }
}

TEST_CASE("a sweep keeps its memory for signals that are no longer") {
  perdure::signal_sweep<float> sweep;
  const auto* const storage = sweep(std::vector<float>(7, 1)).bars.data();
  const auto& zigzag = sweep(std::vector<float>{0, 1, 0, 1, 0, 1, 0});
  CHECK(zigzag.size() == 4);
  CHECK(zigzag.bars.data() == storage);
}

TEST_CASE("a signal's bars get the standard rotation") {
  const auto bars = perdure::signal_persistence(std::vector<double>{3, 1, 4, 4, 2, 5, 0});  // [2, 4) and [1, 5)
  const perdure::grid places{1, 5, 5};
  const auto curves = perdure::landscape(bars, {.grid = places});
  CHECK((testing::near(curves.layer(0)[2], 2) && testing::near(curves.layer(1)[2], 1)));
  CHECK(testing::near(perdure::silhouette(bars, {.grid = places, .power = 0}).layer(0)[2], 1.5));
}

TEST_CASE("a signal is any run of numbers") {
  const std::uint8_t bytes[] = {200, 0, 255, 7};
  CHECK(perdure::signal_persistence(bytes).bars == bar_list{{7, 255}, {0, inf}});
  CHECK(perdure::signal_persistence(std::array{2.0F, 3.0F, 1.0F})[0] == perdure::bar<float>{2, 3});
  const Eigen::Matrix3d matrix{{1, 0, 0}, {5, 0, 0}, {2, 0, 0}};
  CHECK(perdure::signal_persistence(matrix.col(0))[0] == perdure::bar<double>{2, 5});
}

TEST_CASE("a sample that is not finite is refused") {
  CHECK(testing::fails_with([] { perdure::signal_persistence(std::array{0.0, std::nan("")}); }, {"sample 1", "nan"}));
  CHECK(testing::fails_with([] { perdure::signal_persistence(std::array{-inf}); }, {"sample 0", "-inf"}));
}

}  // namespace signal_test
