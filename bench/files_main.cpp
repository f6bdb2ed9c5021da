// Times the reading of a file of points on one thread, for files.py.

#include <variant>

#include "best_of.hpp"
#include "perdure/io/read_points.hpp"

int main(int count, char** words) {
  if (count != 2) return 1;
  const auto last_value = [](const auto& values) -> double { return values.data()[values.size() - 1]; };
  print_best_of(3, [&] { return std::visit(last_value, perdure::io::read_table(words[1], {.threads = 1}).values); });
  return 0;
}
