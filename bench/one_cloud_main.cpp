// Prints the processor seconds that one thread takes for a task on a file's points, then a value to check it by.
// bench/one_cloud.py runs it beside the peers.

#include <iostream>
#include <string>
#include <vector>

#include "best_of.hpp"
#include "perdure/geometry/eccentricity.hpp"
#include "perdure/io/read_points.hpp"
#include "perdure/learning/hopkins_loss.hpp"
#include "perdure/stats/hopkins.hpp"

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() == 3 && arguments[0] == "hopkins") {
    const auto points = perdure::io::read_points<double>(arguments[1]);
    perdure::hopkins_options options{.probes = perdure::io::read_points<double>(arguments[2]), .threads = 1};
    for (perdure::vertex row = 0; row < options.probes.rows(); ++row) options.rows.push_back(row);
    print_best_of(5, [&] { return perdure::hopkins(points, options).statistic; });
  } else if (arguments.size() == 3 && arguments[0] == "loss") {
    const auto points = perdure::io::read_points<float>(arguments[1]);
    const auto metric = static_cast<perdure::metric>(std::stoi(arguments[2]));
    auto gradient = points;
    print_best_of(100, [&] { return perdure::hopkins_loss(points, gradient, {.metric = metric, .threads = 1}).loss; });
  } else if (arguments.size() == 2 && arguments[0] == "eccentricity") {
    const auto points = perdure::io::read_points<float>(arguments[1]);
    print_best_of(5, [&] { return perdure::eccentricity(points, {.threads = 1}).back(); });
  } else {
    std::cerr << "usage: one_cloud_main hopkins POINTS PROBES | loss POINTS METRIC_NUMBER | eccentricity POINTS\n";
    return 1;
  }
}
