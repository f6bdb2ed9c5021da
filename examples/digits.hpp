#pragma once

// The handwritten digits of examples/data, for the examples that learn from them.

#include <cstddef>
#include <vector>

#include "perdure/io/read_points.hpp"
#include "small_network.hpp"

struct digits {
  static constexpr int side = 8;

  small_network::matrix pixels;  ///< an image in each row, line by line, from 0 for paper to 1 for ink
  std::vector<int> labels;

  static digits read() {
    const auto shown = perdure::io::read_points(PERDURE_DATA_DIR "/pixel_labels.csv").cast<int>().eval();
    return {perdure::io::read_points<float>(PERDURE_DATA_DIR "/pixels.csv") / 16,
            {shown.data(), shown.data() + shown.size()}};
  }

  small_network::batch rows_of(int label) const {
    small_network::batch rows;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      if (labels[row] == label) rows.push_back(row);
    }
    return rows;
  }
};
