// Prints results that must not depend on the compiler, the standard library or the processor. CI compares the lines
// that its builds print.

#include <cstdio>

#include "perdure/perdure.hpp"
#include "testing.hpp"

namespace answers_tests {

void print_answer(const char* name, double value) {
  CHECK(value > 0);
  std::printf("answer: %s %.6g\n", name, value);  // some sums are of floats, in an order that the vectors decide
}

TEST_CASE("answers that every platform shares") {
  perdure::random_stream random(1);
  const auto blob = testing::normal_cloud(96, 5, random);
  const auto other = testing::normal_cloud(80, 4, random);
  for (const auto& bars : perdure::rips(blob, {.max_dimension = 2})) {
    double total = 0;
    for (const auto& bar : bars) total += bar.is_finite() ? bar.lifetime() : 0;
    print_answer("total lifetime", total);
    print_answer("landscape", perdure::landscape(bars).values.sum());
  }
  const auto comparison = perdure::compare(blob, other);
  print_answer("distance", comparison.distance);
  print_answer("p-value", comparison.p_value);
  print_answer("Hopkins", perdure::hopkins(blob).statistic);
}

}  // namespace answers_tests
