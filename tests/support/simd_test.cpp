#include "perdure/support/simd.hpp"

#include <algorithm>
#include <numeric>

#include "testing.hpp"

namespace {

template <class Real>
void check_pack_operations(perdure::detail::simd_level level) {
  constexpr std::size_t count = 16;
  perdure::random_stream random(1);
  Real a[count], b[count], computed[count], sum = 0, least = 99, greatest = -99;
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = static_cast<Real>(random.below(20)) - 10;
    b[i] = static_cast<Real>(random.below(20)) - 10;
  }
  unsigned at_most = 0;
  perdure::detail::with_simd(
      [&]<class Isa>(Isa) PERDURE_KERNEL {
        using reals = perdure::detail::pack<Real, Isa>;
        for (std::size_t i = 0; i < count; i += reals::lanes) {
          const reals x = reals::load(a + i), y = reals::load(b + i);
          multiply_add(sqrt(abs(x)), min(x, y), max(x, reals::all(2))).store(computed + i);
          at_most |= lanes_at_most(x, y) << i;
          sum += sum_of_lanes(x);
          least = std::min(least, least_lane(x));
          greatest = std::max(greatest, greatest_lane(x));
        }
      },
      level);
  for (std::size_t i = 0; i < count; ++i) {
    CHECK(computed[i] == std::sqrt(std::abs(a[i])) + std::min(a[i], b[i]) * std::max(a[i], Real{2}));
    CHECK(((at_most >> i & 1) != 0) == (a[i] <= b[i]));
  }
  CHECK(sum == std::accumulate(a, a + count, Real{0}));
  CHECK(least == *std::min_element(a, a + count));
  CHECK(greatest == *std::max_element(a, a + count));
}

}  // namespace

TEST_CASE("packs of every width compute what scalars do") {
  for (const auto level : testing::simd_levels()) {
    check_pack_operations<float>(level);
    check_pack_operations<double>(level);
  }
}
