#include "perdure/plot/samples.hpp"

#include "testing.hpp"

namespace {

std::size_t marks_in(const std::string& svg, const std::string& mark) {
  std::size_t count = 0;
  for (std::size_t at = svg.find(mark); at != std::string::npos; at = svg.find(mark, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("a scatter plot has a dot for each point and a name for each label") {
  const double points[3][2] = {{0, 0}, {1, 5}, {2, 1}};
  const std::string svg = perdure::plot::scatter_svg(points, std::vector{77, -9, 77});
  CHECK(marks_in(svg, "<circle") == 3);
  CHECK(marks_in(svg, ">77<") == 1);
  CHECK(marks_in(svg, ">-9<") == 1);
  CHECK(testing::fails_with([&] { perdure::plot::scatter_svg(points, std::vector{1}); }, {"3 x 2", "1 labels"}));
}

TEST_CASE("images are drawn with a square for each inked pixel") {
  const int images[2][4] = {{0, 4, 0, 0}, {2, 0, 0, 2}};
  const std::string svg = perdure::plot::images_svg(images, 2);
  CHECK(marks_in(svg, "<polygon") == 3);
  CHECK(marks_in(svg, "opacity=\"0.5\"") == 2);
  CHECK(testing::fails_with([&] { perdure::plot::images_svg(images, 3); }, {"4 pixels", "lines of 3"}));
}
