// The paper's method in plain float. At each sample: all distances in the window, their spanning tree, and each
// bar's tent folded into the running mean at every point of the grid.

#include "mode.hpp"

// Newlib's sqrtf without its wrapper, which would bring in errno.
extern "C" float __ieee754_sqrtf(float);

namespace {

constexpr int size = 32;
constexpr int grid = 100;
constexpr float step = 2;

float points[size][2];
float distances[size][size];
float mean[grid];
const float reference[grid] = {0, 2, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1};
int samples;
int bars;

void measure_distances() {
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < i; ++j) {
      const float x = points[i][0] - points[j][0];
      const float y = points[i][1] - points[j][1];
      distances[i][j] = distances[j][i] = __ieee754_sqrtf(x * x + y * y);
    }
  }
}

void add_tent(float death) {
  const float weight = 1 / static_cast<float>(++bars);
  for (int i = 0; i < grid; ++i) {
    const float t = step * static_cast<float>(i);
    const float height = t >= death ? 0 : t < death - t ? t : death - t;
    mean[i] += (height - mean[i]) * weight;
  }
}

void add_spanning_tree() {
  float to_tree[size];
  bool is_joined[size];
  for (int i = 0; i < size; ++i) {
    to_tree[i] = distances[0][i];
    is_joined[i] = i == 0;
  }
  for (int edges = 1; edges < size; ++edges) {
    int nearest = 0;
    for (int i = 1; i < size; ++i) {
      if (!is_joined[i] && (nearest == 0 || to_tree[i] < to_tree[nearest])) nearest = i;
    }
    is_joined[nearest] = true;
    add_tent(to_tree[nearest]);
    for (int i = 1; i < size; ++i) {
      if (!is_joined[i] && distances[nearest][i] < to_tree[i]) to_tree[i] = distances[nearest][i];
    }
  }
}

}  // namespace

void push_sample(const int16_t (&sample)[2]) {
  points[samples % size][0] = sample[0];
  points[samples % size][1] = sample[1];
  if (++samples < size) return;
  measure_distances();
  add_spanning_tree();
}

uint32_t read_result() {
  float distance = 0;
  for (int i = 0; i < grid; ++i) distance += __builtin_fabsf(mean[i] - reference[i]);
  return static_cast<uint32_t>(distance + 0.5F);
}
