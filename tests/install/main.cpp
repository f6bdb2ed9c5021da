// The main job, as a user's program does it.

#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include <perdure/perdure.hpp>

int main() {
  perdure::random_stream random;
  std::vector<std::array<double, 2>> ring;
  std::vector<std::array<double, 2>> blob;
  for (int i = 0; i < 200; ++i) {
    const double angle = 10 * random.normal();
    ring.push_back({std::cos(angle), std::sin(angle)});
    blob.push_back({random.normal(), random.normal()});
  }
  const auto diagrams = perdure::rips(ring, {.max_dimension = 1});
  const auto curves = perdure::landscape(diagrams[1]);
  const auto result = perdure::compare(ring, blob);
  const double clustering = perdure::hopkins(ring).statistic;
  std::printf("loops %zu, layers %zu, distance %.3f, p %.3f, Hopkins %.2f\n", diagrams[1].size(), curves.layer_count(),
              result.distance, result.p_value, clustering);
  const bool has_vectors = perdure::vector_instructions() != "none";
  return diagrams[1].size() == 1 && result.p_value < 0.05 && clustering > 0.5 && has_vectors ? 0 : 1;
}
