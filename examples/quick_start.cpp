#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include <perdure/perdure.hpp>

int main() {
  perdure::random_stream random;
  std::vector<std::array<double, 2>> ring, blob;  // rows are points; an Eigen matrix or a C array does as well
  for (int i = 0; i < 300; ++i) {
    const double angle = 7 * random.normal();
    ring.push_back({std::cos(angle), std::sin(angle)});
    blob.push_back({random.normal(), random.normal()});
  }
  const auto loops = perdure::rips(ring, {.max_dimension = 1})[1];
  const auto result = perdure::compare(ring, blob);
  std::printf("%zu loop, distance %.3f, p = %.3f\n", loops.size(), result.distance, result.p_value);
  return loops.size() == 1 && result.p_value < 0.05 ? 0 : 1;
}
