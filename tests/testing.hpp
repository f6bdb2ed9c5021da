#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/support/error.hpp"
#include "perdure/support/random.hpp"
#include "perdure/support/simd.hpp"

namespace testing {

/// Equal to within `tolerance`, which is relative above 1 and absolute below.
inline bool near(double value, double expected, double tolerance = 1e-6) {
  return value == expected ||
         (std::isfinite(expected) && std::abs(value - expected) <= tolerance * std::max(1.0, std::abs(expected)));
}

/// Whether `call` throws a perdure::error whose message holds every one of `parts`.
template <class Call>
bool fails_with(const Call& call, const std::vector<std::string>& parts) {
  try {
    call();
  } catch (const perdure::error& failure) {
    const std::string message = failure.what();
    for (const std::string& part : parts) {
      if (message.find(part) != std::string::npos) continue;
      UNSCOPED_INFO("no \"" << part << "\" in: " << message);
      return false;
    }
    return true;
  }
  return false;
}

/// Every vector width that this processor can run.
inline std::vector<perdure::detail::simd_level> simd_levels() {
  std::vector<perdure::detail::simd_level> levels;
  for (int level = 0; level <= static_cast<int>(perdure::detail::best_simd_level()); ++level) {
    levels.push_back(static_cast<perdure::detail::simd_level>(level));
  }
  return levels;
}

/// A cloud whose coordinates are successive results of `draw()`.
template <class Real = double, class Draw>
perdure::row_matrix<Real> drawn_cloud(std::size_t count, std::size_t dimension, Draw draw) {
  perdure::row_matrix<Real> cloud(static_cast<Eigen::Index>(count), static_cast<Eigen::Index>(dimension));
  for (Eigen::Index i = 0; i < cloud.size(); ++i) cloud.data()[i] = static_cast<Real>(draw());
  return cloud;
}

template <class Real = double>
perdure::row_matrix<Real> normal_cloud(std::size_t count, std::size_t dimension, perdure::random_stream& random) {
  return drawn_cloud<Real>(count, dimension, [&] { return random.normal(); });
}

/// Whole coordinates below `side`: full of ties and duplicates.
template <class Real = double>
perdure::row_matrix<Real> lattice_cloud(std::size_t count, std::size_t dimension, std::size_t side,
                                        perdure::random_stream& random) {
  return drawn_cloud<Real>(count, dimension, [&] { return random.below(side); });
}

}  // namespace testing
