#include "perdure/learning/distillation.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "testing.hpp"

namespace distillation_test {

using matrix = perdure::row_matrix<double>;
using options = perdure::distillation_options;
using perdure::matched_layer;
using testing::fails_with;
using testing::near;

struct layer_values {
  matrix student, first, second, gradient;

  layer_values(std::size_t batch, std::size_t width, std::size_t teacher_width, perdure::random_stream& random)
      : student(testing::normal_cloud(batch, width, random)),
        first(testing::normal_cloud(batch, teacher_width, random)),
        second(3 * testing::normal_cloud(batch, teacher_width, random)),
        gradient(student) {}

  matched_layer<double> matched() { return {student, first, second, gradient}; }
};

double softmax(const matrix& logits, Eigen::Index row, Eigen::Index label, double temperature) {
  double sum = 0;
  for (Eigen::Index k = 0; k < logits.cols(); ++k) sum += std::exp(logits(row, k) / temperature);
  return std::exp(logits(row, label) / temperature) / sum;
}

double logit_formula(const layer_values& logits, const options& wanted) {
  const double tau = wanted.temperature;
  double sum = 0;
  for (Eigen::Index i = 0; i < logits.student.rows(); ++i) {
    for (Eigen::Index k = 0; k < logits.student.cols(); ++k) {
      const auto term = [&](const matrix& teacher) {
        return softmax(teacher, i, k, tau) * std::log(softmax(teacher, i, k, tau) / softmax(logits.student, i, k, tau));
      };
      sum += wanted.first_teacher_share * term(logits.first) + (1 - wanted.first_teacher_share) * term(logits.second);
    }
  }
  return tau * tau * sum / static_cast<double>(logits.student.rows());
}

double map_formula(const layer_values& layer, double share) {
  const Eigen::Index batch = layer.student.rows();
  double sum = 0;
  for (Eigen::Index i = 0; i < batch; ++i) {
    Eigen::VectorXd student(batch), teachers(batch);
    for (Eigen::Index j = 0; j < batch; ++j) {
      const auto similarity = [&](const matrix& features) { return features.row(i).dot(features.row(j)); };
      student[j] = similarity(layer.student);
      teachers[j] = share * similarity(layer.first) + (1 - share) * similarity(layer.second);
    }
    sum += (student.normalized() - teachers.normalized()).squaredNorm();
  }
  return sum / static_cast<double>(batch * batch);
}

/// Whether the gradient that `loss` writes agrees with central differences, at some entries and the last.
template <class Loss>
bool is_gradient(layer_values& layer, const Loss& loss, perdure::random_stream& random) {
  loss();
  const matrix gradient = layer.gradient;
  const auto size = static_cast<std::size_t>(gradient.size());
  for (int probe = 0; probe < 8; ++probe) {
    const std::size_t k = probe == 0 ? size - 1 : random.below(size);
    constexpr double step = 1e-5;
    const double kept = layer.student.data()[k];
    const auto loss_at = [&](double value) {
      layer.student.data()[k] = value;
      return loss();
    };
    const double slope = (loss_at(kept + step) - loss_at(kept - step)) / (2 * step);
    layer.student.data()[k] = kept;
    if (std::abs(slope - gradient.data()[k]) <= 1e-5 * gradient.cwiseAbs().maxCoeff() + 1e-10) continue;
    UNSCOPED_INFO("entry " << k << " is " << gradient.data()[k] << ", not " << slope);
    return false;
  }
  return true;
}

TEST_CASE("the distillation losses match their formulas, and their gradients finite differences") {
  perdure::random_stream random;
  for (int trial = 0; trial < 30; ++trial) {
    CAPTURE(trial);
    const std::size_t batch = trial == 0 ? 200 : 1 + random.below(40);
    const std::size_t classes = 1 + random.below(20);
    const double shares[] = {0.99, 0.3, 1, 0};
    const options wanted{0.5 + 5 * random.uniform(), shares[trial % 4], random.uniform(), 3000 * random.uniform()};
    layer_values logits(batch, classes, classes, random);
    layer_values narrow(batch, 2 + random.below(5), 1 + random.below(9), random);
    layer_values wide(batch, trial == 1 ? 400 : 33, trial == 1 ? 200 : 17, random);
    std::vector<int> labels;
    double cross_entropy = 0;
    for (Eigen::Index i = 0; i < logits.student.rows(); ++i) {
      labels.push_back(static_cast<int>(random.below(classes)));
      cross_entropy -= std::log(softmax(logits.student, i, labels.back(), 1)) / static_cast<double>(batch);
    }
    const std::vector layers{narrow.matched(), wide.matched()};
    const auto logit_loss = [&] { return perdure::logit_loss(logits.matched(), wanted); };
    const auto map_loss = [&] { return perdure::similarity_loss(layers, wanted); };
    const auto total = [&] { return perdure::distillation_loss(logits.matched(), labels, layers, wanted).total; };

    const double maps = (map_formula(narrow, shares[trial % 4]) + map_formula(wide, shares[trial % 4])) / 2;
    const double soft = logit_formula(logits, wanted);
    CHECK(near(logit_loss(), soft, 1e-12));
    CHECK(near(map_loss(), maps, 1e-12));
    CHECK(near(total(),
               (1 - wanted.logit_weight) * cross_entropy + wanted.logit_weight * soft + wanted.map_weight * maps,
               1e-11));
    CHECK(is_gradient(logits, logit_loss, random));
    CHECK(is_gradient(narrow, map_loss, random));
    CHECK(is_gradient(logits, total, random));
    CHECK(is_gradient(wide, total, random));
  }
}

TEST_CASE("the logit loss is exact for logits whose exponentials overflow") {
  for (const double large : {1e4, 1e30, 1e260}) {
    const matrix student{{large, 0, -large}};
    const matrix teacher{{0, large, -large}};
    matrix gradient(1, 3);
    const auto result = perdure::distillation_loss(matched_layer(student, teacher, student, gradient), std::vector{2},
                                                   {}, {.first_teacher_share = 0.5, .logit_weight = 0.5});
    CHECK(near(result.logits, 2 * large, 1e-14));
    CHECK(near(result.cross_entropy, 2 * large, 1e-14));
    CHECK(gradient == matrix{{1.5, -1, -0.5}});
  }
}

TEST_CASE("the map loss ignores the scale of the features, and takes samples without any") {
  perdure::random_stream random;
  layer_values layer(9, 4, 6, random);
  layer.student.row(2).setZero();
  layer.first.row(5).setZero();
  layer.second.row(5).setZero();
  const double expected = map_formula(layer, 0.99);
  CHECK(near(perdure::similarity_loss(std::vector{layer.matched()}), expected, 1e-12));
  for (const double scale : {1e-30, 1.0, 1e30}) {
    using floats = perdure::row_matrix<float>;
    floats gradient(9, 4);
    const matched_layer scaled(floats((scale * layer.student).cast<float>()),
                               floats((layer.first / scale).cast<float>()),
                               floats((layer.second / scale).cast<float>()), gradient);
    CHECK(near(perdure::similarity_loss(std::vector{scaled}), expected));
    CHECK((scale * gradient.cast<double>()).isApprox(layer.gradient, 1e-5));
  }
  layer.student.setZero();
  CHECK(near(perdure::similarity_loss(std::vector{layer.matched()}), 8.0 / 81));
  CHECK(layer.gradient.isZero(0));
}

TEST_CASE("gradients go to any buffer, and threads change no bit") {
  perdure::random_stream random;
  layer_values layer(150, 1500, 1500, random);
  Eigen::MatrixXd by_columns(150, 1500);
  std::vector<double> flat(150 * 1500);
  const auto check = [&](const auto& loss) {
    const double expected = loss(layer.matched(), options{.threads = 1});
    CHECK(loss(matched_layer(layer.student, layer.first, layer.second, by_columns), options{.threads = 3}) == expected);
    CHECK(loss(matched_layer(layer.student, layer.first, layer.second, flat), options{.threads = 2}) == expected);
    CHECK((by_columns == layer.gradient));
    CHECK(std::equal(flat.begin(), flat.end(), layer.gradient.data()));
  };
  check([](const auto& matched, const options& wanted) { return perdure::logit_loss(matched, wanted); });
  check([](const auto& matched, const options& wanted) {
    return perdure::similarity_loss(std::vector{matched}, wanted);
  });
}

TEST_CASE("the distillation losses refuse bad input") {
  perdure::random_stream random;
  layer_values good(2, 3, 3, random);
  const auto total = [&](const std::vector<int>& labels, const options& wanted) {
    return [=, &good] { perdure::distillation_loss(good.matched(), labels, {good.matched()}, wanted); };
  };
  CHECK(fails_with(total({0}, {}), {"1 labels for 2 rows"}));
  CHECK(fails_with(total({0, 3}, {}), {"row 1 is 3", "0 to 2"}));
  CHECK(fails_with(total({0, 1}, {.temperature = 0}), {"temperature is 0"}));
  CHECK(fails_with(total({0, 1}, {.first_teacher_share = 2}), {"share is 2"}));
  CHECK(fails_with(total({0, 1}, {.memory_budget = 10}), {"smaller batch"}));
  CHECK(fails_with([&] { perdure::logit_loss(layer_values(2, 3, 4, random).matched()); }, {"3 logits", "4 and 4"}));
  CHECK(fails_with([&] { layer_values(0, 3, 3, random).matched(); }, {"empty"}));
  good.second(1, 2) = std::numeric_limits<double>::infinity();
  CHECK(fails_with(total({0, 1}, {}), {"row 1, column 2 of the second teacher's logits is inf"}));
  good.gradient.resize(3, 2);
  CHECK(fails_with([&] { good.matched(); }, {"3 x 2", "2 x 3"}));
}

}  // namespace distillation_test
