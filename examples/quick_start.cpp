#include <iostream>

#include <perdure/io.hpp>
#include <perdure/perdure.hpp>

int main() {
  const auto early = perdure::io::read_points<float>(PERDURE_DATA_DIR "/epoch001.npy");  // rows are points
  const auto late = perdure::io::read_points<float>(PERDURE_DATA_DIR "/epoch300.npy");

  const auto diagrams = perdure::rips(late, {.max_dimension = 1});
  std::cout << diagrams[1].size() << " loops; the longest lives for " << diagrams[1][0].lifetime() << '\n';

  const auto result = perdure::compare(early, late);
  std::cout << "distance " << result.distance << ", p = " << result.p_value << '\n';
  return result.p_value < 0.05 ? 0 : 1;
}
