#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <unsupported/Eigen/SpecialFunctions>

#include "perdure/summaries/sampled_curves.hpp"
#include "perdure/support/random.hpp"

namespace perdure {

/// What a band is meant to hold.
enum class band_of {
  replicate,  ///< the summary of one more sample
  mean,       ///< the mean of endlessly many; this band narrows as summaries are added
};

struct band_options {
  double confidence = 0.95;
  band_of holds = band_of::replicate;
  std::uint64_t seed = default_seed;
};

template <class Real>
struct band {
  sampled_curves<Real> lower{};  ///< never below zero
  sampled_curves<Real> upper{};
};

template <class Real>
struct mean_curves {
  sampled_curves<Real> mean{};
  band<Real> pointwise{};     ///< holds each value, taken alone, with the confidence asked for
  band<Real> simultaneous{};  ///< holds all values of all layers at once
};

namespace detail {

inline void check_confidence(double confidence) {
  if (!(confidence > 0 && confidence < 1)) fail("the confidence is ", confidence, "; give one between 0 and 1");
}

/// The width that the sup norm of a deviation, or of a bootstrap mean of deviations, stays within.
template <class Matrix>
double simultaneous_width(const Matrix& deviations, const band_options& options) {
  const auto count = static_cast<std::size_t>(deviations.rows());
  std::vector<double> norms(options.holds == band_of::replicate ? count : 999);
  Eigen::RowVectorX<typename Matrix::Scalar> sum;
  for (std::size_t draw = 0; draw < norms.size(); ++draw) {
    if (options.holds == band_of::replicate) {
      sum = deviations.row(static_cast<Eigen::Index>(draw));
    } else {
      random_stream random(options.seed, draw);
      sum.setZero(deviations.cols());
      for (std::size_t i = 0; i < count; ++i) sum += deviations.row(static_cast<Eigen::Index>(random.below(count)));
      sum /= std::sqrt(static_cast<double>(count * (count - 1)));
    }
    norms[draw] = sum.cwiseAbs().maxCoeff();
  }
  std::sort(norms.begin(), norms.end());
  const auto rank = static_cast<std::size_t>(std::ceil(options.confidence * static_cast<double>(norms.size() + 1)));
  return norms[std::min(rank, norms.size()) - 1];
}

}  // namespace detail

/// The mean of summaries on one grid, with bands. The pointwise band is a normal quantile times the standard deviation;
/// the simultaneous one has a constant width, a quantile of the sup norm.
template <class Real>
mean_curves<Real> mean_with_bands(const std::vector<sampled_curves<Real>>& summaries,
                                  const band_options& options = {}) {
  detail::check_confidence(options.confidence);
  if (summaries.size() < 2) detail::fail("a band needs at least 2 summaries, and there are ", summaries.size());
  const sampled_curves<Real> centre = mean(summaries);
  const auto count = static_cast<Eigen::Index>(summaries.size());
  row_matrix<double> deviations(count, centre.values.size());
  for (Eigen::Index i = 0; i < count; ++i) {
    const row_matrix<Real> deviation = (summaries[static_cast<std::size_t>(i)] - centre).values;
    std::copy_n(deviation.data(), deviation.size(), &deviations(i, 0));
  }
  const auto band_of_width = [&](const auto& width_at) {
    band<Real> around{centre, centre};
    for (Eigen::Index at = 0; at < centre.values.size(); ++at) {
      const auto width = static_cast<Real>(width_at(at));
      around.lower.values(at) = std::max(Real{0}, centre.values(at) - width);
      around.upper.values(at) += width;
    }
    return around;
  };
  const double z = Eigen::numext::ndtri((1 + options.confidence) / 2);
  const auto divisor = static_cast<double>((count - 1) * (options.holds == band_of::mean ? count : 1));
  const double everywhere = detail::simultaneous_width(deviations, options);
  const double unit = deviations.cwiseAbs().maxCoeff();  // keeps the squares within range
  const auto at_one_place = [&](Eigen::Index at) {
    return unit > 0 ? z * unit * std::sqrt((deviations.col(at) / unit).squaredNorm() / divisor) : 0;
  };
  return {centre, band_of_width(at_one_place), band_of_width([&](Eigen::Index) { return everywhere; })};
}

}  // namespace perdure
