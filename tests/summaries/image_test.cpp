#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "perdure/summaries/persistence_image.hpp"
#include "perdure/summaries/picture_images.hpp"
#include "testing.hpp"

namespace image_test {

using bars = perdure::diagram<double>;
using perdure::image_range;
using perdure::persistence_image;
using perdure::picture_images;
using testing::fails_with;
using testing::near;

constexpr double inf = std::numeric_limits<double>::infinity();

double normal_mass(double low, double width, double centre, double deviation) {
  const double from = (low - centre) / deviation / std::sqrt(2);
  const double to = (low + width - centre) / deviation / std::sqrt(2);
  return (from > 0 ? std::erfc(from) - std::erfc(to) : std::erfc(-to) - std::erfc(-from)) / 2;
}

bars random_bars(std::size_t count, perdure::random_stream& random) {
  bars result;
  for (std::size_t i = 0; i < count; ++i) {
    const double birth = i % 3 == 0 ? random.normal() : 0.5;
    result.bars.push_back({birth, birth + (i % 4 == 0 ? 1 : 3 * random.uniform())});
  }
  return result;
}

TEST_CASE("the image of one bar holds the integrals over its pixels") {
  const auto image = persistence_image(
      bars{.bars = {{0.5, 2.5}}},
      {.births = image_range{0, 2}, .lifetimes = image_range{0, 3}, .columns = 2, .rows = 3, .deviation = 0.5});
  const perdure::row_matrix<double> expected{{0.031019, 0.007147}, {0.651627, 0.150148}, {0.651627, 0.150148}};
  CHECK((image.pixels - expected).cwiseAbs().maxCoeff() < 1e-6);
}

TEST_CASE("images match the formula for any size, deviation and weight") {
  perdure::random_stream random;
  for (int trial = 0; trial < 200; ++trial) {
    const bars diagram = random_bars(trial == 0 ? 3000 : random.below(12), random);
    const double deviation = std::pow(10, trial % 10 == 1 ? -200 : 4 * random.uniform() - 3);
    const std::size_t columns = std::size_t{1} << random.below(6);
    const std::size_t rows = 2 + 2 * random.below(15);
    const auto weight = [](const perdure::bar<double>& item) { return item.birth + item.death; };
    const auto image =
        persistence_image(diagram, {image_range{-1, 1}, image_range{0.1, 2}, columns, rows, deviation, weight});
    const double width = 2 / static_cast<double>(columns);
    const double height = 1.9 / static_cast<double>(rows);
    double worst = 0;
    for (int row = 0; row < image.pixels.rows(); ++row) {
      for (int column = 0; column < image.pixels.cols(); ++column) {
        double sum = 0;
        for (const auto& item : diagram) {
          sum += weight(item) * normal_mass(-1 + column * width, width, item.birth, deviation) *
                 normal_mass(0.1 + row * height, height, item.lifetime(), deviation);
        }
        worst = std::max(worst, std::abs(image.pixels(row, column) - sum) / std::max(1.0, std::abs(sum)));
      }
    }
    CAPTURE(trial, deviation);
    CHECK(image.pixels.allFinite());
    CHECK(worst < 1e-11);
  }
}

TEST_CASE("an empty diagram gives an image of zeros, and infinite bars count only when capped") {
  for (const bars& diagram : {bars{}, bars{.bars = {{1, 1}, {0, inf}}}}) {
    CHECK(persistence_image(diagram).pixels == perdure::row_matrix<double>::Zero(50, 50));
  }
  const auto capped = persistence_image(bars{.bars = {{0, 6}}}).pixels;
  CHECK(persistence_image(bars{.bars = {{0, inf}}}, {.cap = 6}).pixels == capped);
  CHECK(persistence_image(bars{.bars = {{0, inf}}, .threshold = 6}).pixels == capped);
}

TEST_CASE("a fitted image holds nearly all of the weight, at any scale") {
  for (const double unit : {1e-290, 1.0, 1e300}) {
    CHECK(near(persistence_image(bars{.bars = {{0, unit}, {0, 2 * unit}}}).pixels.sum() / unit, 3, 0.01));
  }
  CHECK(near(persistence_image(bars{.bars = {{1e15, 1e15 + 1}}}).pixels.sum(), 1, 0.01));
  CHECK(near(persistence_image(perdure::diagram<float>{.bars = {{-4, -1}}}).pixels.sum(), 3, 0.01));
}

TEST_CASE("images made together share their frame, and threads change no bit") {
  perdure::random_stream random;
  const std::vector<bars> diagrams{random_bars(5, random), {}, random_bars(5000, random)};
  const auto images = perdure::persistence_images(diagrams, {.threads = 2});
  for (std::size_t i = 0; i < diagrams.size(); ++i) {
    const auto alone = persistence_image(
        diagrams[i],
        {.births = images[0].births, .lifetimes = images[0].lifetimes, .deviation = images[0].deviation, .threads = 3});
    CHECK(images[i].pixels == alone.pixels);
  }
}

TEST_CASE("an image refuses bad input") {
  const bars good{.bars = {{0, 1}}};
  CHECK(fails_with([] { persistence_image(bars{.bars = {{2, 1}}}); }, {"bar 0"}));
  CHECK(fails_with([&] { persistence_image(good, {.births = image_range{1, 1}}); }, {"births run from 1 to 1"}));
  CHECK(fails_with([&] { persistence_image(good, {.lifetimes = image_range{0, inf}}); }, {"lifetimes", "inf"}));
  CHECK(fails_with([&] { persistence_image(good, {.rows = 0}); }, {"0 pixels"}));
  for (const double deviation : {0.0, -1.0, inf, std::nan("")}) {
    CHECK(fails_with([&] { persistence_image(good, {.deviation = deviation}); }, {"deviation"}));
  }
  CHECK(
      fails_with([&] { persistence_image(good, {.weight = [](const auto&) { return inf; }}); }, {"weight", "(0, 1)"}));
  const perdure::diagram<float> huge{.bars = {{0, 3e38F}, {0, 3e38F}}};
  CHECK(fails_with([&] { persistence_image(huge, {.columns = 1, .rows = 1}); }, {"overflows"}));
  CHECK_THROWS_AS(persistence_image(good, {.columns = 10000, .rows = 10000, .memory_budget = 1 << 20}),
                  perdure::over_budget);
}

/// The recipe for one signal, step by step.
void append_by_recipe(const std::vector<double>& signal, const perdure::picture_image_options& options,
                      std::vector<double>& images) {
  const std::size_t side = options.resolution;
  const auto mass = [&](std::size_t pixel, double centre) {
    return normal_mass(static_cast<double>(pixel) * options.range / static_cast<double>(side - 1),
                       options.range / static_cast<double>(side), centre, options.deviation);
  };
  std::vector<double> image(side * side);
  for (const auto& item : perdure::signal_persistence(signal)) {
    if (!item.is_finite() || item.lifetime() <= options.cutoff) continue;
    for (std::size_t row = 0; row < side; ++row) {
      const double weight = item.lifetime() * mass(side - 1 - row, item.lifetime());
      for (std::size_t column = 0; column < side; ++column)
        image[row * side + column] += weight * mass(column, item.birth);
    }
  }
  const double greatest = *std::max_element(image.begin(), image.end());
  for (const double value : image) images.push_back(greatest > 0 ? value / greatest : 0);
}

std::vector<double> by_recipe(const std::vector<double>& pixels, const perdure::picture_shape& shape,
                              const perdure::picture_image_options& options) {
  const auto [height, width, channels] = shape;
  std::vector<double> images;
  for (std::size_t start = 0; start < pixels.size(); start += height * width * channels) {
    for (std::size_t image = 0; image < 2 * channels; ++image) {
      std::vector<double> signal;
      for (std::size_t k = 0; k < height * width; ++k) {
        const std::size_t place = image < channels ? k : k % height * width + k / height;
        signal.push_back(pixels[start + place * channels + image % channels]);
      }
      append_by_recipe(signal, options, images);
    }
  }
  return images;
}

bool agree(const std::vector<float>& images, const std::vector<double>& expected) {
  return std::equal(images.begin(), images.end(), expected.begin(), expected.end(),
                    [](float value, double wanted) { return near(value, wanted, 2e-7); });
}

TEST_CASE("the images of pictures follow the recipe, for bytes and for reals") {
  perdure::random_stream random;
  for (int trial = 0; trial < 40; ++trial) {
    const perdure::picture_shape shape{1 + random.below(7), 1 + random.below(9), 1 + random.below(3)};
    perdure::picture_image_options options;
    if (trial % 2 == 1) options = {.range = 1, .deviation = 0.05, .cutoff = 0.005, .resolution = 2 + random.below(30)};
    if (trial % 8 == 3) options.deviation = 0.0005;  // too narrow for a table of profiles
    // Bright pictures have all their bars outside the range, and show only the tails.
    const std::size_t darkest = trial % 4 == 0 ? 90 : 0;
    std::vector<std::uint8_t> bytes(2 * shape.height * shape.width * shape.channels);
    for (std::uint8_t& value : bytes)
      value = static_cast<std::uint8_t>(darkest + random.below(trial % 2 == 0 ? 60 : 256));
    std::vector<double> reals(bytes.begin(), bytes.end());
    for (double& value : reals) value /= 255;
    CAPTURE(trial);
    CHECK(agree(picture_images(bytes, shape, options), by_recipe(reals, shape, options)));
    for (double& value : reals) value *= 1 - 0.01 * random.uniform();
    CHECK(agree(picture_images(reals, shape, options), by_recipe(reals, shape, options)));
  }
}

TEST_CASE("a flat picture, and one whose bars are out of all reach, give zeros") {
  CHECK(picture_images(std::vector<float>(9, 0.5F), {3, 3}) == std::vector<float>(5000));
  CHECK(picture_images(std::vector<float>{0.9F, 1, 0.9F}, {1, 3}) == std::vector<float>(5000));
  CHECK(picture_images(std::vector<float>{}, {3, 3}).empty());
}

TEST_CASE("streamed pictures give the same images, in batches that do not grow") {
  perdure::random_stream random;
  const perdure::picture_shape shape{6, 5, 3};
  const auto pictures = testing::drawn_cloud(300, 90, [&] { return 0.4 * random.uniform(); });
  const std::vector<float> expected = picture_images(pictures, shape, {.threads = 2});
  for (const unsigned threads : {1U, 2U}) {
    const double* next = pictures.data();
    std::vector<float> images;
    std::size_t largest_batch = 0;
    const auto read = [&](std::span<double> batch) {
      std::copy_n(next, batch.size(), batch.begin());
      next += batch.size();
      largest_batch = std::max(largest_batch, batch.size() / 90);
    };
    const auto write = [&](std::span<const float> batch) { images.insert(images.end(), batch.begin(), batch.end()); };
    picture_images(300, shape, read, write, {.threads = threads});
    CHECK((images == expected));
    CHECK(largest_batch < 150);
  }
}

TEST_CASE("pictures refuse bad input, and can be cancelled") {
  const std::vector<float> pixels{0, 1, 0, 0, 0, 0, 200, 0};
  CHECK(fails_with([&] { picture_images(pixels, {2, 2}); }, {"picture 1, row 1, column 0", "200", "white"}));
  CHECK(picture_images(pixels, {2, 2}, {.white = 255}).size() == 10000);
  CHECK(fails_with([] { picture_images(std::vector{std::nan("")}, {1, 1}); }, {"picture 0", "nan"}));
  CHECK(fails_with([&] { picture_images(pixels, {3, 1}); }, {"8 values", "3 x 1 x 1"}));
  CHECK(fails_with([&] { picture_images(pixels, {0, 2}); }, {"0 x 2 x 1"}));
  CHECK(fails_with([&] { picture_images(pixels, {2, 2}, {.deviation = 0}); }, {"deviation is 0"}));
  CHECK(fails_with([&] { picture_images(pixels, {2, 2}, {.resolution = 1}); }, {"resolution is 1"}));
  CHECK(fails_with([] { picture_images(Eigen::MatrixXf(Eigen::MatrixXf::Zero(2, 4)), {2, 2}); }, {"row_matrix"}));
  CHECK_THROWS_AS(picture_images(pixels, {2, 2}, {.memory_budget = 1000}), perdure::over_budget);
  CHECK_THROWS_AS(picture_images(pixels, {2, 2}, {.progress = [](const auto&) { return false; }}), perdure::cancelled);
}

}  // namespace image_test
