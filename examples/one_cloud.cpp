// Two questions for a single cloud: is it clustered at all, and which points are typical?

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "perdure/io/read_points.hpp"
#include "perdure/perdure.hpp"

namespace {

bool is_not_uniform(const perdure::row_matrix<float>& points) {
  double h = perdure::hopkins(points).statistic;

  const auto test = perdure::hopkins(points, {.repeats = 10, .simulations = 99});
  std::cout << "H " << test.statistic << ", of uniform points " << test.null_mean.value() << ", p "
            << test.p_value.value() << '\n';
  return h > 0.5 && test.p_value < 0.05;
}

bool has_ten_kinds(const perdure::row_matrix<float>& points) {
  const auto found = perdure::consensus(points);
  std::cout << "row " << found.typical << " is the most typical of a core of " << found.core.size() << '\n';
  if (found.consensus.value().in_hole()) std::cout << "the core's mean is far from every point\n";

  const auto parts = perdure::kinds(points);
  for (const auto& kind : parts.kinds) std::cout << kind.rows.size() << " rows are like row " << kind.typical << '\n';
  return parts.kinds.size() == 10;
}

/// Words have no mean, so their consensus is a vote on each letter.
bool words_agree() {
  const std::vector<std::string> words{"shade", "share", "shape", "spape", "chape", "crumb", "shapy"};
  std::vector<std::vector<int>> differing_letters;
  for (const std::string& a : words) {
    differing_letters.emplace_back();
    for (const std::string& b : words) {
      differing_letters.back().push_back(
          std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::not_equal_to()));
    }
  }
  const auto vote = [&](const std::vector<perdure::vertex>& core) {
    std::string winner = words[core[0]];
    for (std::size_t place = 0; place < winner.size(); ++place) {
      const auto votes = [&](char letter) {
        return std::count_if(core.begin(), core.end(), [&](auto row) { return words[row][place] == letter; });
      };
      for (const auto row : core)
        winner[place] = votes(words[row][place]) > votes(winner[place]) ? words[row][place] : winner[place];
    }
    return winner;
  };
  const auto merged = perdure::consensus(perdure::precomputed(differing_letters), vote, {.fraction = 0.5});
  std::cout << "the words agree on " << merged.consensus << '\n';
  return merged.consensus == "shape";
}

}  // namespace

int main() {
  const auto points = perdure::io::read_points<float>(PERDURE_DATA_DIR "/epoch300.npy");
  return is_not_uniform(points) && has_ten_kinds(points) && words_agree() ? 0 : 1;
}
