#include "perdure/support/random.hpp"

#include <numeric>

#include "testing.hpp"

TEST_CASE("a sample is the front of a shuffle, however sparse") {
  for (const std::size_t population : {10U, 100U, 700U, 5000U}) {
    std::vector<std::uint32_t> all(population);
    std::iota(all.begin(), all.end(), 0U);
    perdure::random_stream(3, population).shuffle(all);
    all.resize(10);
    CHECK(perdure::random_stream(3, population).sample(population, 10) == all);
  }
}

TEST_CASE("the first draws of neighbouring streams are independent normals") {
  constexpr std::uint64_t count = 20000;
  double sum = 0, squares = 0, products = 0;
  for (std::uint64_t replicate = 0; replicate < count; ++replicate) {
    const double x = perdure::random_stream(1, replicate).normal();
    sum += x;
    squares += x * x;
    products += x * perdure::random_stream(1, replicate + 1).normal();
  }
  CHECK(testing::near(sum / count, 0, 0.03));
  CHECK(testing::near(squares / count, 1, 0.04));
  CHECK(testing::near(products / count, 0, 0.03));
}
