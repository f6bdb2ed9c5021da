#pragma once

// Just enough of a neural network to show perdure's losses at work. It is not part of the library.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/support/random.hpp"

namespace small_network {

/// One sample in each row.
using matrix = perdure::row_matrix<float>;

/// Transposes are copied on the way in, so that Eigen's product is compiled once.
inline matrix product(const matrix& a, const matrix& b) { return a * b; }

/// Weights, with the running moments that Adam (Kingma and Ba, 2015) keeps for them.
struct parameters {
  matrix values;
  matrix mean = matrix::Zero(values.rows(), values.cols());
  matrix mean_square = mean;
  float steps = 0;

  void descend(const matrix& gradient, float rate) {
    // The floor keeps the moments of an unused weight from decaying into denormal numbers, which are slow.
    constexpr float floor = 1e-20F;
    steps += 1;
    mean = 0.9F * mean.array() + 0.1F * gradient.array() + floor;
    mean_square = 0.999F * mean_square.array() + 0.001F * gradient.array().square() + floor;
    const float unbiased_rate = rate * std::sqrt(1 - std::pow(0.999F, steps)) / (1 - std::pow(0.9F, steps));
    values.array() -= unbiased_rate * mean.array() / (mean_square.array().sqrt() + 1e-8F);
  }
};

/// Fully connected layers with ReLU between them and a linear output. Widths {64, 10} make a linear classifier.
/// Networks chain: an autoencoder is two of them, and the encoder learns from what the decoder's `learn` returns,
/// plus the gradient of any loss on the bottleneck.
class network {
 public:
  network(const std::vector<Eigen::Index>& widths, perdure::random_stream& random) : activations_(widths.size()) {
    for (std::size_t i = 0; i + 1 < widths.size(); ++i) {
      matrix weights(widths[i], widths[i + 1]);
      const double deviation = std::sqrt(2 / static_cast<double>(widths[i]));
      std::generate_n(weights.data(), weights.size(), [&] { return static_cast<float>(deviation * random.normal()); });
      layers_.push_back({{weights}, {matrix::Zero(1, widths[i + 1])}});
    }
  }

  /// The output for a batch, valid until the next call.
  const matrix& forward(const matrix& input) {
    activations_[0] = input;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      matrix& output = activations_[i + 1] = product(activations_[i], layers_[i].weights.values);
      output.rowwise() += layers_[i].biases.values.row(0);
      if (i + 1 < layers_.size()) output = output.cwiseMax(0.0F);
    }
    return activations_.back();
  }

  /// What hidden layer `index`, from 0, held in the last `forward`.
  const matrix& hidden(std::size_t index) const { return activations_[index + 1]; }

  /// Takes one step down a loss, given its gradient at the output of the last `forward`, and returns its gradient at
  /// the input. A loss that also reads the hidden layers gives its gradients there, one for each.
  matrix learn(matrix gradient, float rate, std::span<const matrix> hidden_gradients = {}) {
    for (std::size_t i = layers_.size(); i-- > 0;) {
      if (i + 1 < layers_.size()) {
        if (!hidden_gradients.empty()) gradient += hidden_gradients[i];
        gradient = (hidden(i).array() > 0).select(gradient, 0.0F);
      }
      matrix input_gradient = product(gradient, layers_[i].weights.values.transpose());
      layers_[i].weights.descend(product(activations_[i].transpose(), gradient), rate);
      layers_[i].biases.descend(gradient.colwise().sum(), rate);
      gradient = std::move(input_gradient);
    }
    return gradient;
  }

 private:
  struct layer {
    parameters weights;
    parameters biases;
  };
  std::vector<layer> layers_;
  std::vector<matrix> activations_;  // the input, the hidden layers, the output
};

/// The row numbers of some samples.
using batch = std::vector<std::size_t>;

/// One epoch: every row below `count` once, in random order, in batches as near to `size` as divides them evenly.
inline std::vector<batch> shuffled_batches(std::size_t count, std::size_t size, perdure::random_stream& random) {
  batch order(count);
  std::iota(order.begin(), order.end(), std::size_t{0});
  random.shuffle(order);
  std::vector<batch> batches((count + size - 1) / size);
  for (std::size_t i = 0; i < count; ++i) batches[i % batches.size()].push_back(order[i]);
  return batches;
}

inline matrix pick(const matrix& samples, const batch& rows) {
  matrix picked(static_cast<Eigen::Index>(rows.size()), samples.cols());
  Eigen::Index next = 0;
  for (const std::size_t row : rows) picked.row(next++) = samples.row(static_cast<Eigen::Index>(row));
  return picked;
}

inline std::vector<int> pick(const std::vector<int>& labels, const batch& rows) {
  std::vector<int> picked;
  for (const std::size_t row : rows) picked.push_back(labels[row]);
  return picked;
}

/// The gradient of the mean squared error.
inline matrix squared_error_gradient(const matrix& output, const matrix& wanted) {
  return (output - wanted) * (2 / static_cast<float>(output.size()));
}

/// The gradient of the mean cross-entropy of softmax(logits).
inline matrix cross_entropy_gradient(matrix logits, const std::vector<int>& labels) {
  for (Eigen::Index i = 0; i < logits.rows(); ++i) {
    auto row = logits.row(i).array();
    row = (row - row.maxCoeff()).max(-30.0F).exp();
    row /= row.sum();
    row(labels[static_cast<std::size_t>(i)]) -= 1;
  }
  return logits / static_cast<float>(logits.rows());
}

struct schedule {
  int epochs = 30;
  std::size_t batch_size = 128;
  float rate = 0.01F;
};

/// Labels count from 0.
inline void train_classifier(network& classifier, const matrix& samples, const std::vector<int>& labels,
                             const schedule& plan, perdure::random_stream& random) {
  for (int epoch = 0; epoch < plan.epochs; ++epoch) {
    for (const batch& rows : shuffled_batches(labels.size(), plan.batch_size, random)) {
      classifier.learn(cross_entropy_gradient(classifier.forward(pick(samples, rows)), pick(labels, rows)), plan.rate);
    }
  }
}

/// The share of the rows whose largest logit is their label's.
inline double accuracy(const matrix& logits, const std::vector<int>& labels) {
  double right = 0;
  for (Eigen::Index i = 0; i < logits.rows(); ++i) {
    const float* row = &logits(i, 0);
    if (std::max_element(row, row + logits.cols()) - row == labels[static_cast<std::size_t>(i)]) right += 1;
  }
  return right / static_cast<double>(logits.rows());
}

}  // namespace small_network
