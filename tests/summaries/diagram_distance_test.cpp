#include "perdure/summaries/diagram_distance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "testing.hpp"

namespace distance_test {

using bars = perdure::diagram<double>;
using options = perdure::diagram_distance_options;
using perdure::diagram_distance;
using perdure::ground_metric;
using testing::near;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr std::size_t diagonal = perdure::bar_pair::diagonal;

bars of(std::vector<perdure::bar<double>> list) { return {.bars = std::move(list)}; }

/// Either position may be past the end, for the diagonal.
double length_of(const bars& a, std::size_t i, const bars& b, std::size_t j, ground_metric ground) {
  const bool is_euclidean = ground == ground_metric::euclidean;
  if (i >= a.size() && j >= b.size()) return 0;
  if (i >= a.size() || j >= b.size())
    return (i < a.size() ? a[i] : b[j]).lifetime() / (is_euclidean ? std::sqrt(2) : 2);
  const double births = std::abs(a[i].birth - b[j].birth);
  const double deaths = a[i].death == b[j].death ? 0 : std::abs(a[i].death - b[j].death);
  return is_euclidean ? std::hypot(births, deaths) : std::max(births, deaths);
}

double joined(double x, double y, double order) {
  const double larger = std::max(x, y);
  if (order == inf || larger == 0 || larger == inf) return larger;
  return larger * std::pow(1 + std::pow(std::min(x, y) / larger, order), 1 / order);
}

/// Tries every partner for bar i of a, and for those after it.
double by_brute_force(const bars& a, const bars& b, const options& wanted, std::size_t i = 0, unsigned taken = 0) {
  double best = i == a.size() ? 0 : inf;
  for (std::size_t j = 0; j <= b.size(); ++j) {
    if (j < b.size() && (taken >> j & 1) != 0) continue;
    const double length = length_of(a, i, b, j, wanted.ground);
    best = i == a.size()
               ? joined(best, length, wanted.order)
               : std::min(best, joined(length, by_brute_force(a, b, wanted, i + 1, taken | 1U << j), wanted.order));
  }
  return best;
}

/// The Hungarian method on the square matrix in which each bar has a copy on the diagonal.
template <class Cost>
double least_assignment(std::size_t size, const Cost& cost_of) {
  std::vector<double> costs(size * size), row_price(size), column_price(size + 1);
  for (std::size_t k = 0; k < costs.size(); ++k) costs[k] = cost_of(k / size, k % size);
  std::vector<std::size_t> owner(size + 1, size), before(size);
  for (std::size_t row = 0; row < size; ++row) {
    std::vector<double> slack(size, inf);
    std::vector<char> used(size + 1);
    std::size_t column = size;
    for (owner[size] = row; owner[column] != size;) {
      used[column] = 1;
      std::size_t next = size;
      for (std::size_t j = 0; j < size; ++j) {
        if (used[j] != 0) continue;
        const double reduced = costs[owner[column] * size + j] - row_price[owner[column]] - column_price[j];
        if (reduced < slack[j]) std::tie(slack[j], before[j]) = std::pair(reduced, column);
        if (next == size || slack[j] < slack[next]) next = j;
      }
      const double step = slack[next];
      for (std::size_t j = 0; j <= size; ++j) {
        if (used[j] != 0) row_price[owner[j]] += step;
        (used[j] != 0 ? column_price[j] : slack[j]) -= step;
      }
      column = next;
    }
    for (; column != size; column = before[column]) owner[column] = owner[before[column]];
  }
  double total = 0;
  for (std::size_t j = 0; j < size; ++j) total += costs[owner[j] * size + j];
  return total;
}

/// Whether no matching beats `distance`. The costs are in its units, so that high orders keep their digits.
bool is_least(const bars& a, const bars& b, const options& wanted, double distance) {
  if (distance == 0) return true;
  const double total = least_assignment(a.size() + b.size(), [&](std::size_t i, std::size_t j) {
    const double ratio = length_of(a, i, b, j, wanted.ground) / distance;
    return wanted.order == inf ? (ratio >= 1 - 1e-12 ? 1 : 0) : std::min(std::pow(ratio, wanted.order), 2.0);
  });
  return total >= 1 - 1e-9;
}

/// Checks that the matching holds every bar once and attains its distance, and returns that.
double matched_distance(const bars& a, const bars& b, const options& wanted) {
  const auto matching = perdure::match_diagrams(a, b, wanted);
  std::vector<int> uses(a.size() + b.size());
  double attained = 0;
  for (const auto [i, j] : matching.pairs) {
    if (i != diagonal) ++uses.at(i);
    if (j != diagonal) ++uses.at(a.size() + j);
    attained = joined(attained, length_of(a, i, b, j, wanted.ground), wanted.order);
  }
  CHECK(uses == std::vector<int>(uses.size(), 1));
  CHECK((attained == matching.distance || std::abs(attained / matching.distance - 1) < 1e-11));
  return matching.distance;
}

void check_known(const bars& a, const bars& b, double bottleneck, double first_order, double second_order) {
  for (const auto& [order, expected] : {std::pair(inf, bottleneck), {1, first_order}, {2, second_order}}) {
    CAPTURE(order);
    CHECK(near(diagram_distance(a, b, {.order = order}), expected));
    CHECK(near(matched_distance(b, a, {.order = order}), expected));
  }
}

enum kind { uniform, near_diagonal, lattice, same_birth, same_birth_lattice, far_cluster, many_scales, kinds };

bars drawn(int which, std::size_t count, perdure::random_stream& random) {
  const double stretch = which >= same_birth && random.below(2) == 0 ? 1 + 3 * random.uniform() : 1;
  const auto whole = [&](std::size_t bound) { return static_cast<double>(random.below(bound)); };
  bars result;
  for (std::size_t i = 0; i < count; ++i) {
    double birth = random.uniform();
    double lifetime = random.uniform();
    if (which == near_diagonal) lifetime *= 0.1 * lifetime;
    if (which == lattice) std::tie(birth, lifetime) = std::pair(whole(2 + count / 10), whole(6 + count / 10));
    if (which == same_birth) std::tie(birth, lifetime) = std::pair(-1.0, stretch * std::exp(stretch * random.normal()));
    if (which == same_birth_lattice) std::tie(birth, lifetime) = std::pair(0.0, std::floor(stretch * whole(12)));
    if (which == far_cluster) lifetime += 20 + stretch;
    if (which == many_scales) std::tie(birth, lifetime) = std::pair(std::exp(40 * birth), std::exp(40 * lifetime));
    result.bars.push_back({birth, birth + lifetime});
  }
  return result;
}

TEST_CASE("diagram distances of the cases with known answers") {
  SECTION("empty") {
    check_known({}, {}, 0, 0, 0);
    check_known({}, of({{6, 7}}), 0.5, 0.5, 0.5);
  }
  SECTION("repeated bars") { check_known(of({{2, 6}, {2, 6}, {2, 6}}), of({{2, 6}}), 2, 4, 2.828427); }
  SECTION("bars on the diagonal") {
    check_known(of({{1, 9}}), of({{5, 5}}), 4, 4, 4);
    check_known(of({{3, 3}, {1, 9}}), of({{1, 9}}), 0, 0, 0);
  }
  SECTION("unequal numbers of infinite bars") { check_known(of({{0, inf}, {1, 2}}), of({{1, 2}}), inf, inf, inf); }
  SECTION("equal numbers of infinite bars") {
    check_known(of({{0, inf}, {4, inf}, {1, 3}}), of({{5, inf}, {2, inf}}), 2, 4, 2.449490);
  }
  SECTION("the ground metric") {
    check_known(of({{0, 10}}), of({{3, 14}}), 4, 4, 4);
    for (const double order : {1.0, 2.0, inf}) {
      CHECK(near(diagram_distance(of({{0, 10}}), of({{3, 14}}), {order, ground_metric::euclidean}), 5));
    }
  }
  SECTION("huge deaths") {
    for (const double huge : {1e16, 1e200, 1.7e308}) {
      check_known(of({{1, huge}, {1, 2}, {3, 5}}), of({{2, huge}, {10, 20}}), 5, 7.5, 5.220153);
      check_known(of({{0, huge}, {0, 2}, {0, 9}}), of({{0, huge}, {0, 10}}), 1, 2, 1.414214);
    }
  }
}

TEST_CASE("diagram distances scale with the diagrams, from denormal numbers to the largest") {
  for (const double unit : {0x1p-1070, 1e-200, 0x1p1020}) {
    const bars a = of({{-12 * unit, 12 * unit}, {0, 2 * unit}});
    const bars b = of({{-9 * unit, 8 * unit}});
    CHECK(near(diagram_distance(a, b) / unit, 4));
    CHECK(near(diagram_distance(a, b, {.order = 1}) / unit, 5));
    CHECK(near(diagram_distance(a, b, {.order = 1e300, .ground = ground_metric::euclidean}) / unit, 5));
  }
  const bars widest = of({{-1e308, 1e308}, {-1e308, 1e308}});
  CHECK(diagram_distance(widest, bars{}) == 1e308);
  CHECK(testing::fails_with([&] { diagram_distance(widest, bars{}, {.order = 1}); }, {"too large"}));
}

TEST_CASE("diagram distances equal brute force on small diagrams") {
  perdure::random_stream random;
  for (int trial = 0; trial < 4000; ++trial) {
    bars a = drawn(trial % kinds, random.below(5), random);
    bars b = drawn(trial % kinds, random.below(6), random);
    for (bars* side : {&a, &b}) {
      if (trial % 5 == 0 && random.below(4) != 0) side->bars.push_back({random.normal(), inf});
    }
    const double orders[] = {1, 1.5, 2, 3, 40, 1000.5, 1e9, inf};
    const options wanted{orders[random.below(8)], static_cast<ground_metric>(random.below(2))};
    CAPTURE(trial, wanted.order);
    const double expected = by_brute_force(a, b, wanted);
    const double found = matched_distance(a, b, wanted);
    CHECK((found == expected || std::abs(found / expected - 1) < 1e-12));
    CHECK(diagram_distance(a, b, wanted) == found);
  }
}

TEST_CASE("no matching of larger diagrams beats the one found, and an approximate one keeps its bound") {
  perdure::random_stream random;
  for (int trial = 0; trial < 210; ++trial) {
    const std::size_t most = trial % 20 == 0 ? 320 : 120;
    const bars a = drawn(trial % kinds, random.below(most), random);
    bars b = drawn(trial % kinds, random.below(most), random);
    if (trial % 9 == 0) {  // nearly a copy
      b.bars.resize(std::min<std::size_t>(b.size(), 3));
      for (const auto& item : a) b.bars.push_back({item.birth, item.death + 1e-7 * random.uniform()});
    }
    const double orders[] = {1, 1, 2, 2, 2.5, 7, 100.5, inf, inf};
    options wanted{orders[random.below(9)], static_cast<ground_metric>(random.below(2))};
    CAPTURE(trial, wanted.order);
    const double exact = matched_distance(a, b, wanted);
    CHECK(is_least(a, b, wanted, exact));
    wanted.relative_error = trial % 2 == 0 ? 0.01 : 0.3;
    const double rough = matched_distance(a, b, wanted);
    CHECK(rough >= exact * (1 - 1e-11));
    CHECK(rough <= exact * (1 + wanted.relative_error));
  }
}

TEST_CASE("the method for equal births agrees with the general one on thousands of bars") {
  perdure::random_stream random;
  for (const double order : {1.0, 2.0, 12.5, inf}) {
    for (const int which : {same_birth, same_birth_lattice}) {
      const std::size_t count = order == 1 || order == inf ? 4500 : 1000;
      bars a = drawn(which, count, random);
      bars b = drawn(which, count - 300, random);
      const double on_a_line = diagram_distance(a, b, {.order = order});
      for (bars* side : {&a, &b}) side->bars.push_back({-1e6, 1e6});  // a pair of its own, which changes nothing
      CHECK(near(diagram_distance(a, b, {.order = order}), on_a_line, 1e-10));
    }
  }
}

TEST_CASE("a matching names the bars by their positions") {
  const auto matching = perdure::match_diagrams(of({{4, 4}, {0, inf}, {1, 9}}), of({{2, 9}, {5, 6}, {1, inf}}), {1});
  CHECK(matching.distance == 2.5);
  CHECK(matching.pairs == std::vector<perdure::bar_pair>{{0, diagonal}, {1, 2}, {2, 0}, {diagonal, 1}});
}

TEST_CASE("the matrix of diagram distances holds every pair, whatever the threads") {
  perdure::random_stream random;
  std::vector<bars> diagrams;
  for (Eigen::Index count = 0; count < 10; ++count) {
    const auto matrix = perdure::diagram_distances(diagrams, {.order = 2, .threads = 3});
    REQUIRE(matrix.rows() == count);
    CHECK(matrix == matrix.transpose());
    for (std::size_t j = 0; j < diagrams.size(); ++j) {
      for (std::size_t i = 0; i <= j; ++i) {
        CHECK(matrix.data()[i * diagrams.size() + j] == diagram_distance(diagrams[i], diagrams[j], {.order = 2}));
      }
    }
    diagrams.push_back(drawn(uniform, 60, random));
  }
}

TEST_CASE("diagram distances have the precision of their input") {
  const perdure::diagram<float> floats{.bars = {{0, 3e38F}, {0, 3e38F}, {0, 3e38F}}};
  static_assert(std::is_same_v<decltype(diagram_distance(floats, floats)), float>);
  CHECK(near(diagram_distance(floats, bars{}, {.order = 1}), 4.5e38));
  CHECK(testing::fails_with([&] { diagram_distance(floats, perdure::diagram<float>{}, {.order = 1}); }, {"float"}));
}

TEST_CASE("diagram distances refuse bad input, and can be cancelled") {
  using testing::fails_with;
  const bars good = of({{0, 1}});
  CHECK(fails_with([&] { diagram_distance(good, of({{0, 1}, {3, 2}})); }, {"diagram 1", "bar 1", "(3, 2)"}));
  CHECK(fails_with([&] { diagram_distance(of({{0, std::nan("")}}), good); }, {"diagram 0", "bar 0"}));
  CHECK(fails_with([&] { diagram_distance(good, good, {.order = 0.5}); }, {"order is 0.5"}));
  CHECK(fails_with([&] { diagram_distance(good, good, {.relative_error = -1}); }, {"relative error is -1"}));

  perdure::random_stream random;
  const bars a = drawn(uniform, 500, random);
  const bars b = drawn(uniform, 500, random);
  CHECK_THROWS_AS(diagram_distance(a, b, {.memory_budget = 1000}), perdure::over_budget);
  CHECK_THROWS_AS(diagram_distance(a, b, {.order = 1, .progress = [](const auto&) { return false; }}),
                  perdure::cancelled);
}

}  // namespace distance_test
