#pragma once

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <limits>

/// Prints the processor seconds of the fastest run, then the value that the task returns.
template <class Task>
void print_best_of(int runs, const Task& task) {
  double best = std::numeric_limits<double>::infinity(), value = 0;
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    value = task();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::cout << std::setprecision(17) << best << ' ' << value << '\n';
}
