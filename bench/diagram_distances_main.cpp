// Prints the processor seconds that the distance between two diagrams takes, then the distance.
// bench/diagram_distances.py runs it beside the peers.

#include <iostream>
#include <string>

#include "best_of.hpp"
#include "perdure/io/read_diagram.hpp"
#include "perdure/summaries/diagram_distance.hpp"

int main(int count, char** words) {
  if (count != 5) {
    std::cerr << "usage: diagram_distances_main DIAGRAM DIAGRAM ORDER RELATIVE_ERROR\n";
    return 1;
  }
  const auto a = perdure::io::read_diagram(words[1]);
  const auto b = perdure::io::read_diagram(words[2]);
  const perdure::diagram_distance_options options{.order = std::stod(words[3]), .relative_error = std::stod(words[4])};
  print_best_of(3, [&] { return perdure::diagram_distance(a, b, options); });
}
