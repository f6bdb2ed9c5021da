#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "perdure/embedded.hpp"
#include "perdure/geometry/spanning_tree.hpp"
#include "testing.hpp"

namespace {

using death_list = std::vector<std::uint16_t>;

/// By the hosted library, which takes any cloud: a window too.
template <class Cloud>
death_list hosted_deaths(const Cloud& cloud) {
  death_list deaths;
  for (const auto& edge : perdure::spanning_tree(cloud).edges) {
    deaths.push_back(static_cast<std::uint16_t>(std::min(65535.0, std::round(edge.length))));
  }
  return deaths;
}

/// Feeds samples from `side` levels: few give ties and duplicates, and 65,536 gives squares that pass 32 bits.
template <std::size_t Channels, std::size_t Size, std::size_t Hop>
void check_barcode_stream(std::size_t side) {
  CAPTURE(Channels, Size, Hop, side);
  perdure::random_stream random(side, Hop);
  perdure::embedded::barcode_stream<Channels, Size, Hop> windows;
  perdure::embedded::barcode<Size> bars;
  std::vector<std::int16_t> history;
  const std::size_t count = Size + std::max<std::size_t>(12 * Hop, 300);
  std::size_t finished = 0, wrong = 0, late = 0;
  for (std::size_t pushed = 1; pushed <= count; ++pushed) {
    std::int16_t sample[Channels];
    for (std::int16_t& value : sample) value = static_cast<std::int16_t>(static_cast<int>(random.below(side)) - 32768);
    history.insert(history.end(), sample, sample + Channels);
    if (!windows.push(sample, bars)) continue;
    const std::size_t first = Hop * finished++;
    REQUIRE(first + Size <= pushed);
    const perdure::strided_points<std::int16_t> window(&history[first * Channels], Size, Channels);
    wrong += death_list(bars.begin(), bars.end()) != hosted_deaths(window);
    late += pushed > first + Size + Hop;
    bars.clear();
  }
  CHECK(wrong == 0);
  CHECK(late == 0);
  CHECK(finished >= (count - Size) / Hop);
}

}  // namespace

TEST_CASE("streamed barcodes are exact at every hop") {
  for (const std::size_t side : {1U, 2U, 5U, 300U, 20000U, 65536U}) {
    check_barcode_stream<2, 32, 32>(side);
    check_barcode_stream<2, 32, 1>(side);
    check_barcode_stream<2, 32, 2>(side);
    check_barcode_stream<2, 32, 3>(side);
    check_barcode_stream<2, 32, 31>(side);
    check_barcode_stream<2, 32, 45>(side);
    check_barcode_stream<1, 7, 1>(side);
    check_barcode_stream<9, 32, 1>(side);
    check_barcode_stream<9, 16, 16>(side);
    check_barcode_stream<3, 2, 1>(side);
    check_barcode_stream<3, 2, 2>(side);
  }
  check_barcode_stream<2, 255, 1>(40);
  check_barcode_stream<2, 255, 100>(40);
}

TEST_CASE("a window is a point cloud, oldest sample first") {
  perdure::embedded::window<2, 3> window;
  static_assert(perdure::point_cloud<decltype(window)>);
  CHECK(barcode_of(window).size() == 0);
  window.push({9, 9});
  CHECK(barcode_of(window).size() == 0);
  window.push({0, 0});
  CHECK(barcode_of(window)[0] == 13);
  window.push({3, 4});
  window.push({3, -8});
  CHECK(window.point_count() == 3);
  CHECK(window.coordinate(0, 0) == 0);
  CHECK(window.coordinate(2, 1) == -8);
  auto bars = barcode_of(window);
  CHECK(death_list(bars.begin(), bars.end()) == death_list{5, 9});
  CHECK(hosted_deaths(window) == death_list{5, 9});
  CHECK(!bars.add(1));
}

TEST_CASE("integer roots and quotients are the nearest") {
  perdure::random_stream random;
  std::size_t wrong = 0;
  for (std::uint64_t root = 0; root < 65535; ++root) {
    wrong += perdure::detail::rounded_root(static_cast<std::uint32_t>(root * root + root)) != root;
    wrong += perdure::detail::rounded_root(static_cast<std::uint32_t>(root * root + root + 1)) != root + 1;
    const auto divisor = static_cast<std::int64_t>(1 + (random.bits() >> (24 + random.below(40))));
    const auto dividend = static_cast<std::int64_t>(random.below(static_cast<std::size_t>(divisor) << 20));
    wrong += perdure::detail::rounded_quotient(dividend, divisor) != (dividend + divisor / 2) / divisor;
  }
  CHECK(wrong == 0);
  CHECK(perdure::detail::rounded_root(0xffffffff) == 65535);
}
