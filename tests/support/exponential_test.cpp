#include "perdure/support/exponential.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "testing.hpp"

namespace {

std::pair<double, double> exp_and_log(double x, perdure::detail::simd_level level) {
  return perdure::detail::with_simd(
      [x]<class Isa>(Isa) PERDURE_KERNEL {
        const auto all = perdure::detail::pack<double, Isa>::all(x);
        return std::pair(bounded_exp(all)[0], bounded_log(abs(all))[0]);
      },
      level);
}

}  // namespace

TEST_CASE("exp and log of packs agree with the standard library") {
  perdure::random_stream random;
  for (const auto level : testing::simd_levels()) {
    double worst_exp = 0;
    double worst_log = 0;
    for (int trial = 0; trial < 20000; ++trial) {
      const double x = (random.uniform() * 1299 - 699) * (trial % 2 == 0 ? 1 : 1e-3);
      worst_exp = std::max(worst_exp, std::abs(exp_and_log(x, level).first / std::exp(x) - 1));
      worst_log = std::max(worst_log, std::abs(exp_and_log(std::exp(x), level).second / std::log(std::exp(x)) - 1));
    }
    CHECK(worst_exp < 1e-15);
    CHECK(worst_log < 1e-15);
  }
}

TEST_CASE("exp and log of packs keep to their bounds") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const auto level : testing::simd_levels()) {
    CHECK(exp_and_log(0, level).first == 1);
    CHECK(exp_and_log(1, level).second == 0);
    CHECK(exp_and_log(-700, level).first == 0);
    CHECK(exp_and_log(-infinity, level).first == 0);
    CHECK(testing::near(exp_and_log(infinity, level).first, std::exp(600)));
    CHECK(exp_and_log(0, level).second < -700);
    CHECK(exp_and_log(infinity, level).second > 700);
  }
}
