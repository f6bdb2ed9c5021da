#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "perdure/embedded.hpp"
#include "testing.hpp"

namespace {

template <std::size_t Grid, class Landscape>
std::vector<std::int64_t> exact_sums(const Landscape& landscape) {
  std::vector<std::int64_t> sums(Grid);
  typename Landscape::cursor at;
  for (std::int64_t& sum : sums) sum = landscape.next_sum(at);
  return sums;
}

template <std::size_t Grid, std::uint16_t Step, class Sum>
void check_against_tents(std::int64_t bars) {
  CAPTURE(Grid, Step, bars);
  perdure::random_stream random(Grid, Step);
  perdure::embedded::mean_landscape<Grid, Step, Sum> whole, halves[2];
  std::vector<std::int64_t> expected(Grid);
  for (std::int64_t bar = 0; bar < bars; ++bar) {
    const auto death =
        static_cast<std::uint16_t>(bar % 50 == 1 ? 65535 : random.below(std::min<std::size_t>(65536, 3 * Grid * Step)));
    whole.add(death);
    halves[bar % 2].add(death);
    for (std::size_t point = 0; point < Grid; ++point) {
      const auto t = static_cast<std::int64_t>(point * Step);
      expected[point] += std::max<std::int64_t>(0, std::min(t, death - t));
    }
  }
  CHECK(exact_sums<Grid>(whole) == expected);
  CHECK(halves[1].merge(halves[0]));
  CHECK(halves[1].bars() == bars);
  CHECK(exact_sums<Grid>(halves[1]) == expected);

  std::uint16_t mean[Grid], reference[Grid];
  whole.mean(mean);
  const std::int64_t count = std::max<std::int64_t>(bars, 1);
  std::int64_t gaps = 0;
  for (std::size_t point = 0; point < Grid; ++point) {
    REQUIRE(mean[point] == (expected[point] + count / 2) / count);
    reference[point] = static_cast<std::uint16_t>(point == 1 ? 65535 : random.below(Step * point + 1));
    gaps += std::abs(expected[point] - count * reference[point]);
  }
  const auto distance = static_cast<std::uint32_t>((gaps + count / 2) / count);
  CHECK(whole.distance_to(reference) == distance);
  CHECK(whole.is_within(distance, reference));
  CHECK(!whole.is_within(distance - 1, reference));
  whole.clear();
  CHECK(exact_sums<Grid>(whole) == std::vector<std::int64_t>(Grid));
}

}  // namespace

TEST_CASE("the streamed mean landscape is the mean of the tents") {
  for (const std::int64_t bars : {0, 1, 31, 3000}) {
    check_against_tents<100, 64, std::int64_t>(bars);
    check_against_tents<100, 64, std::int32_t>(bars);
    check_against_tents<7, 3, std::int64_t>(bars);
    check_against_tents<2, 1, std::int32_t>(bars);
    check_against_tents<16, 4369, std::int64_t>(bars);
  }
}

TEST_CASE("a mean landscape stays exact for centuries of bars, and then says that it is full") {
  using landscape_type = perdure::embedded::mean_landscape<>;
  landscape_type landscape, first;
  for (const int death : {65535, 65535, 65535, 1234}) first.add(static_cast<std::uint16_t>(death));
  landscape.merge(first);
  while (landscape.merge(landscape)) {
  }
  CHECK(static_cast<double>(landscape.bars()) > 100 * 365 * 86400e3);
  landscape_type::curve early, late, zeros{};
  first.mean(early);
  landscape.mean(late);
  CHECK(std::equal(early, early + 100, late));
  CHECK(landscape.distance_to(zeros) == first.distance_to(zeros));

  perdure::embedded::mean_landscape<100, 64, std::int32_t> small;
  while (small.add(65535)) {
  }
  CHECK(small.bars() == small.capacity());
  CHECK(small.distance_to(zeros) == 64 * 99 * 100 / 2);
}

TEST_CASE("a tally carries between its halves") {
  perdure::random_stream random;
  perdure::detail::tally<std::int64_t> tally;
  std::int64_t expected = 0;
  std::size_t wrong = 0;
  for (int i = 0; i < 1000; ++i) {
    const auto step = static_cast<std::uint32_t>(random.bits());
    i % 2 == 0 ? tally.add(step) : tally.subtract(step);
    expected += i % 2 == 0 ? std::int64_t{step} : -std::int64_t{step};
    wrong += tally.value() != expected;
  }
  CHECK(wrong == 0);
}
