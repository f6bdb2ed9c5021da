#include "perdure/summaries/landscape.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "perdure/summaries/exact_landscape.hpp"
#include "perdure/summaries/silhouette.hpp"
#include "testing.hpp"

namespace {

using perdure::curve_norm;
using testing::fails_with;
using testing::near;
using loops = perdure::diagram<double>;
using corner_lists = std::vector<std::vector<perdure::corner<double>>>;
constexpr double never = std::numeric_limits<double>::infinity();

/// By turns: H0 in order, whole numbers full of ties, and real numbers.
template <class Real>
perdure::diagram<Real> random_bars(std::size_t trial) {
  perdure::random_stream random(1, trial);
  perdure::diagram<Real> bars{.dimension = trial % 3 == 0 ? 0 : 1};
  const auto draw = [&] {
    return static_cast<Real>(trial % 2 == 0 ? static_cast<double>(random.below(7)) : 6 * random.uniform());
  };
  for (std::size_t count = random.below(trial % 5 == 0 ? 150 : 12); count > 0; --count) {
    const Real birth = bars.dimension == 0 ? 0 : draw();
    bars.bars.push_back({birth, birth + draw()});
  }
  if (bars.dimension == 0) std::sort(bars.bars.begin(), bars.bars.end());
  return bars;
}

template <class Real>
std::vector<Real> falling_heights(const std::vector<perdure::tent<Real>>& tents, double t, std::size_t count) {
  std::vector<Real> heights;
  heights.reserve(tents.size());
  for (const auto& item : tents) heights.push_back(item(static_cast<Real>(t)));
  std::sort(heights.begin(), heights.end(), std::greater<>());
  heights.resize(count);
  return heights;
}

template <class Real>
void check_layers_against_sorting(std::size_t trial) {
  CAPTURE(trial);
  const auto bars = random_bars<Real>(trial);
  const auto tents = perdure::rotate(bars);
  const perdure::grid places{-1, 11, 25 + 12 * (trial % 3)};
  const auto all = perdure::landscape(bars, {.grid = places});
  const std::size_t wanted = trial % 4 < 2 ? 3 : 14;
  const auto few = perdure::landscape(bars, {.grid = places, .layers = wanted});
  const auto exact = perdure::exact_landscape(bars);
  bool agrees = all.layer_count() == 1 || all.values.bottomRows(1).maxCoeff() > 0;
  for (std::size_t place = 0; place < places.count; ++place) {
    const auto expected = falling_heights(tents, places[place], all.layer_count() + 2);
    for (std::size_t layer = 0; layer < expected.size(); ++layer) {
      agrees &=
          all.layer(layer)[place] == expected[layer] && (layer >= wanted || few.layer(layer)[place] == expected[layer]);
      agrees &= near(exact(layer, places[place]), expected[layer], 1e-5);
    }
  }
  CHECK(agrees);
  const auto layers_with = [&](perdure::detail::simd_level level) {
    const perdure::detail::tent_stack<Real> stack(tents, wanted, level);
    std::vector<Real> lines(stack.lines_needed() * stack.slab_width);
    lines.resize(stack.stack_over(stack.slab_of(places, 1), lines.data()) * stack.slab_width);
    return lines;
  };
  for (const auto level : testing::simd_levels()) {
    CHECK(layers_with(level) == layers_with(perdure::detail::best_simd_level()));
  }
}

}  // namespace

TEST_CASE("exact landscapes have the known corners") {
  CHECK(perdure::exact_landscape(loops{1, {{1, 5}, {1, 5}, {3, 9}}}).layers ==
        corner_lists{{{1, 0}, {3, 2}, {4, 1}, {6, 3}, {9, 0}}, {{1, 0}, {3, 2}, {5, 0}}, {{3, 0}, {4, 1}, {5, 0}}});
  CHECK(perdure::exact_landscape(loops{1, {{0, 2}, {2, 6}}}).layers ==
        corner_lists{{{0, 0}, {1, 1}, {2, 0}, {4, 2}, {6, 0}}});
}

TEST_CASE("infinite bars are left out unless there is a cap or a threshold") {
  const corner_lists capped{{{0, 0}, {3, 3}, {6, 0}}, {{0, 0}, {1, 1}, {2, 0}}};
  const loops uncut{1, {{0, never}, {0, 2}}}, cut{1, uncut.bars, 6};
  CHECK(perdure::exact_landscape(uncut, {.cap = 6}).layers == capped);
  CHECK(perdure::exact_landscape(cut).layers == capped);
  CHECK(perdure::exact_landscape(uncut).layers == corner_lists{capped[1]});
  CHECK(perdure::exact_landscape(cut, {.cap = never}).layers == corner_lists{capped[1]});
  CHECK(perdure::exact_landscape(loops{1, {{0, 9}, {7, never}}}, {.cap = 6}).layers == corner_lists{capped[0]});
}

TEST_CASE("an empty diagram gives zeros of full size") {
  const perdure::grid places{0, 1, 7};
  CHECK(perdure::landscape(loops{}, {.grid = places, .layers = 3}).values == perdure::row_matrix<double>::Zero(3, 7));
  CHECK(perdure::landscape(loops{}).layer(0) == std::vector<double>(256));
  CHECK(perdure::silhouette(loops{}, {.grid = places}).layer(0) == std::vector<double>(7));
  CHECK(perdure::exact_landscape(loops{})(0, 1) == 0);
}

TEST_CASE("landscapes that cross are at the known distances") {
  const loops a{1, {{0, 4}}}, b{1, {{1, 5}}};
  const perdure::landscape_options fine{.grid = perdure::grid{0, 5, 5001}};
  for (const auto& [norm, expected] :
       {std::pair(curve_norm::l1, 3.5), {curve_norm::l2, 1.732051}, {curve_norm::sup, 1}}) {
    CHECK(near(distance(perdure::exact_landscape(a), perdure::exact_landscape(b), norm), expected));
    CHECK(near(distance(perdure::landscape(a, fine), perdure::landscape(b, fine), norm), expected));
  }
}

TEST_CASE("H0 is turned further by default, and no rotation may lose a bar") {
  const auto turned = perdure::rotate(loops{0, {{0, 1}}}).at(0);
  CHECK(near(turned.middle(), 0.6532815));
  CHECK(near(turned.height(), 0.2705981));
  CHECK(fails_with([] { perdure::landscape(loops{1, {{1, 2}}}, {.rotation = -67.5}); }, {"(1, 2)", "-45"}));
}

TEST_CASE("sampled and exact landscapes equal the sorted tents") {
  for (std::size_t trial = 0; trial < 150; ++trial) {
    check_layers_against_sorting<float>(trial);
    check_layers_against_sorting<double>(trial);
  }
}

TEST_CASE("means and distances agree between exact and sampled landscapes") {
  const std::vector diagrams{random_bars<double>(1), random_bars<double>(2), random_bars<double>(5)};
  perdure::grid places = perdure::shared_grid(diagrams);
  places.count = 2000;
  std::vector<perdure::sampled_curves<double>> sampled;
  std::vector<perdure::exact_curves<double>> exact;
  for (const loops& bars : diagrams) {
    sampled.push_back(perdure::landscape(bars, {.grid = places}));
    exact.push_back(perdure::exact_landscape(bars));
  }
  CHECK(near(mean(sampled).layer(1)[900], (exact[0] + exact[1] + exact[2])(1, places[900]) / 3));
  CHECK(near((sampled[0] - sampled[2]).layer(1)[900], (exact[0] - exact[2])(1, places[900])));
  for (const auto norm : {curve_norm::l1, curve_norm::l2, curve_norm::sup}) {
    CHECK(near(distance(mean(sampled), sampled[1], norm), distance(mean(exact), exact[1], norm), 1e-3));
  }
}

TEST_CASE("a silhouette is the weighted mean of the tents") {
  const auto at_1_2_4 = [](double power) {
    const auto curve =
        perdure::silhouette(loops{1, {{0, 2}, {1, 7}}}, {.grid = perdure::grid{1, 4, 4}, .power = power});
    return Eigen::Vector3d(curve.values(0, 0), curve.values(0, 1), curve.values(0, 3));
  };
  CHECK(at_1_2_4(1).isApprox(Eigen::Vector3d(0.25, 0.75, 2.25)));
  CHECK(at_1_2_4(2000).isApprox(Eigen::Vector3d(0, 1, 3)));
  for (std::size_t trial = 0; trial < 100; ++trial) {
    const loops bars = random_bars<double>(trial);
    const auto finite = perdure::detail::finite_bars(bars);
    const auto tents = perdure::rotate(bars);
    const auto curve = perdure::silhouette(bars, {.grid = perdure::grid{2, 13, 23}});
    bool agrees = true;
    for (std::size_t place = 0; place < 23; ++place) {
      double sum = 0, weights = 1e-300;
      for (std::size_t i = 0; i < tents.size(); ++i) {
        sum += std::sqrt(finite[i].lifetime()) * tents[i](curve.grid[place]);
        weights += std::sqrt(finite[i].lifetime());
      }
      agrees &= near(curve.layer(0)[place], sum / weights, 1e-12);
    }
    CHECK(agrees);
    CHECK(curve.layer(0).back() == 0);
  }
}

TEST_CASE("summaries refuse bad bars, grids and sizes") {
  const loops bars{1, {{0, 2}, {1, 7}}};
  CHECK(fails_with([] { perdure::landscape(loops{1, {{0, 1}, {3, 2}}}); }, {"bar 1", "(3, 2)"}));
  CHECK(fails_with([] { perdure::silhouette(loops{1, {{0, std::nan("")}}}); }, {"bar 0"}));
  CHECK(fails_with([&] { perdure::landscape(bars, {.grid = perdure::grid{3, 1, 9}}); }, {"from 3 to 1"}));
  CHECK(fails_with([&] { perdure::landscape(bars, {.grid = perdure::grid{0, 1, 1}}); }, {"1 places"}));
  CHECK(fails_with([&] { perdure::silhouette(bars, {.power = -1}); }, {"power is -1"}));
  CHECK(fails_with([&] { distance(perdure::landscape(bars), perdure::landscape(loops{})); }, {"shared_grid"}));
  CHECK_THROWS_AS(perdure::landscape(bars, {.layers = std::size_t{1} << 50}), perdure::over_budget);
  CHECK_THROWS_AS(perdure::exact_landscape(random_bars<double>(15), {.memory_budget = 100}), perdure::over_budget);
}
