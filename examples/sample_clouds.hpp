#pragma once

// Random clouds of known shape, for the examples, the tests and the calibration.

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include <perdure/geometry/point_cloud.hpp>
#include <perdure/support/random.hpp>

namespace samples {

using cloud = perdure::row_matrix<double>;

/// Independent normal coordinates.
inline cloud noise(Eigen::Index count, Eigen::Index dimension, double deviation, perdure::random_stream& random) {
  cloud points(count, dimension);
  for (double& value : points.reshaped<Eigen::RowMajor>()) value = deviation * random.normal();
  return points;
}

/// Unit circles in a row, their centres 3 apart.
inline cloud rings(Eigen::Index count, std::size_t circles, double deviation, perdure::random_stream& random) {
  cloud points = noise(count, 2, deviation, random);
  for (auto point : points.rowwise()) {
    const double angle = 2 * std::numbers::pi * random.uniform();
    point(0) += std::cos(angle) + 3 * static_cast<double>(random.below(circles));
    point(1) += std::sin(angle);
  }
  return points;
}

inline std::vector<int> classes(std::size_t count, std::size_t kinds, perdure::random_stream& random) {
  std::vector<int> labels(count);
  for (int& label : labels) label = static_cast<int>(random.below(kinds));
  return labels;
}

/// Each class gathers at the end of an axis of its own.
inline cloud clusters(const std::vector<int>& labels, Eigen::Index dimension, double deviation,
                      perdure::random_stream& random) {
  cloud points = noise(std::ssize(labels), dimension, deviation, random);
  for (Eigen::Index row = 0; row < points.rows(); ++row) points(row, labels[static_cast<std::size_t>(row)]) += 1;
  return points;
}

/// Student's t, whose tails are the heavier the fewer its degrees of freedom; with 1 it is Cauchy's law.
inline cloud heavy_tails(Eigen::Index count, Eigen::Index dimension, Eigen::Index freedom,
                         perdure::random_stream& random) {
  cloud points = noise(count, dimension, 1, random);
  for (auto point : points.rowwise()) point /= std::sqrt(noise(1, freedom, 1, random).array().square().mean());
  return points;
}

}  // namespace samples
