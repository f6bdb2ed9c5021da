#pragma once

namespace perdure {

enum class metric {
  euclidean,
  manhattan,
  chebyshev,
  cosine,       ///< 1 - cos of the angle between two rows
  angular,      ///< that angle, in radians
  mahalanobis,  ///< under the cloud's own sample covariance; see `perdure::covariance` to give another
};

}  // namespace perdure
