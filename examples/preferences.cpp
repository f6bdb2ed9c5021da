// Choosing among models by a preference. The items lie on a loop through six classes. Five models, in 24 dimensions,
// pull them towards their classes more or less; five sketches in the plane run from six tight clusters to one ring.

#include <cmath>
#include <iostream>
#include <numbers>
#include <string>
#include <vector>

#include <perdure/perdure.hpp>

#include "sample_clouds.hpp"

namespace {

/// With a spread of 0 each item sits on the middle of its class, and with 1 the classes touch.
samples::cloud six_arcs(Eigen::Index count, double spread, perdure::random_stream& random) {
  samples::cloud points = samples::noise(count, 2, 0.02, random);
  for (auto point : points.rowwise()) {
    const auto middle = static_cast<double>(random.below(6));
    const double angle = (middle + spread * (random.uniform() - 0.5)) * std::numbers::pi / 3;
    point += Eigen::RowVector2d(std::cos(angle), std::sin(angle));
  }
  return points;
}

/// The plane, laid at random into a space of more dimensions.
samples::cloud embedded(const samples::cloud& flat, Eigen::Index dimension, perdure::random_stream& random) {
  samples::cloud axes = samples::noise(2, dimension, 1, random);
  axes.row(0).normalize();
  axes.row(1) -= axes.row(1).dot(axes.row(0)) * axes.row(0);
  axes.row(1).normalize();
  return 40 * flat.lazyProduct(axes) + samples::noise(flat.rows(), dimension, 0.05, random);
}

}  // namespace

int main() {
  perdure::random_stream random;
  std::vector<perdure::study_input> models, sketches;
  for (const int percent : {5, 25, 50, 75, 100}) {
    const double spread = percent / 100.0;
    models.emplace_back("the model of spread " + std::to_string(percent),
                        embedded(six_arcs(312, spread, random), 24, random));
    sketches.emplace_back("the sketch of spread " + std::to_string(percent), six_arcs(400, spread, random));
  }

  const perdure::study study = perdure::compare_to_baselines(models, sketches);
  bool each_picks_its_own = true;
  for (std::size_t sketch = 0; sketch < sketches.size(); ++sketch) {
    std::cout << perdure::ranking_in_words(study, sketch) << '\n';
    each_picks_its_own = each_picks_its_own && study.ranking(sketch)[0].a == sketch;
  }
  return each_picks_its_own ? 0 : 1;
}
