// Every function that takes a cloud, through every adapter and under every metric, in both precisions and at three
// sizes. Within one function, size and precision, no row should stand out.

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "perdure/perdure.hpp"

namespace {

constexpr std::size_t columns = 32;

template <class Real>
struct one_cloud_many_ways {
  explicit one_cloud_many_ways(std::size_t count) : by_row(count, columns), arrays(count) {
    perdure::random_stream random;
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t axis = 0; axis < columns; ++axis) {
        const auto value = static_cast<Real>(random.normal() + (axis == row % 10 ? 6 : 0));
        by_row.data()[row * columns + axis] = arrays[row][axis] = value;
      }
      vectors.emplace_back(arrays[row].begin(), arrays[row].end());
    }
    by_column = by_row;
  }

  perdure::row_matrix<Real> by_row;
  Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic> by_column;
  std::vector<std::array<Real, columns>> arrays;
  std::vector<std::vector<Real>> vectors;
};

template <class Real>
using space_maker = std::function<perdure::metric_space<Real>(const one_cloud_many_ways<Real>&)>;

template <class Real>
std::vector<std::pair<std::string, space_maker<Real>>> ways_in() {
  const auto under = [](perdure::metric kind) {
    return [kind](const auto& cloud) { return perdure::with_metric(cloud.by_row, kind); };
  };
  return {
      {"eigen_rows", [](const auto& cloud) -> perdure::metric_space<Real> { return cloud.by_row; }},
      {"eigen_columns", [](const auto& cloud) -> perdure::metric_space<Real> { return cloud.by_column; }},
      {"eigen_expression", [](const auto& cloud) -> perdure::metric_space<Real> { return 2 * cloud.by_column; }},
      {"arrays", [](const auto& cloud) -> perdure::metric_space<Real> { return cloud.arrays; }},
      {"vectors", [](const auto& cloud) -> perdure::metric_space<Real> { return cloud.vectors; }},
      {"strided",
       [](const auto& cloud) -> perdure::metric_space<Real> {
         return perdure::strided_points<Real>(cloud.by_row.data(), cloud.arrays.size(), columns);
       }},
      {"manhattan", under(perdure::metric::manhattan)},
      {"chebyshev", under(perdure::metric::chebyshev)},
      {"cosine", under(perdure::metric::cosine)},
      {"angular", under(perdure::metric::angular)},
      {"mahalanobis", under(perdure::metric::mahalanobis)},
  };
}

template <class Real>
void register_tasks(const std::string& precision) {
  using space = perdure::metric_space<Real>;
  const std::pair<std::string, std::function<std::size_t(const space&)>> tasks[] = {
      {"spanning_tree", [](const space& in) { return perdure::spanning_tree(in, {.threads = 1}).edges.size(); }},
      {"rips", [](const space& in) { return perdure::rips(in, {.threads = 1})[1].size(); }},
      {"compare", [](const space& in) { return perdure::compare(in, in, {.threads = 1}).p_value > 0; }},
      {"eccentricity", [](const space& in) { return perdure::eccentricity(in, {.threads = 1}).size(); }},
      {"consensus", [](const space& in) { return perdure::consensus(in, {.threads = 1}).typical; }},
  };
  for (const auto& task : tasks) {
    for (const auto& way : ways_in<Real>()) {
      const auto run = [task, way](benchmark::State& state) {
        const one_cloud_many_ways<Real> cloud(static_cast<std::size_t>(state.range(0)));
        while (state.KeepRunning()) benchmark::DoNotOptimize(task.second(way.second(cloud)));
      };
      std::string name = task.first;
      name.append("/").append(precision).append("/").append(way.first);
      benchmark::RegisterBenchmark(name.c_str(), run)->Arg(64)->Arg(600)->Arg(6000)->Unit(benchmark::kMicrosecond);
    }
  }
}

/// Small clouds in a loop, where a thread or a large allocation for each call would show.
void rips_of_a_small_cloud(benchmark::State& state) {
  perdure::random_stream random;
  std::vector<std::vector<std::array<double, 3>>> clouds(100);  // many, lest the branches be learnt by heart
  for (auto& cloud : clouds) {
    while (std::ssize(cloud) < state.range(0)) cloud.push_back({random.normal(), random.normal(), random.normal()});
  }
  for (std::size_t call = 0; state.KeepRunning(); ++call) {
    benchmark::DoNotOptimize(perdure::rips(clouds[call % 100], {.max_dimension = static_cast<int>(state.range(1))}));
  }
}
BENCHMARK(rips_of_a_small_cloud)->ArgsProduct({{32, 100, 200}, {0, 1}})->Unit(benchmark::kMicrosecond);

const bool is_registered = (register_tasks<float>("float"), register_tasks<double>("double"), true);

}  // namespace
