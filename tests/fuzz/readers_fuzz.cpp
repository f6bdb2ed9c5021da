// A libFuzzer target. Whatever the bytes, a reader either throws perdure::error or returns data that keeps its
// promises.
//
//   clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -Iinclude -I/usr/include/eigen3 readers_fuzz.cpp
//   ./a.out -dict=tests/fuzz/readers.dict

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "perdure/io.hpp"

namespace {

using namespace perdure;

void require(bool promise) {
  if (!promise) std::abort();
}

io::read_options options_from(unsigned bits) {
  io::read_options options{.threads = 1, .memory_budget = 1 << 26};
  if ((bits & 1U) != 0) options.header = (bits & 2U) != 0;
  if ((bits & 4U) != 0) options.label_column = (bits & 2U) != 0 ? "x" : "2";
  if ((bits & 8U) != 0) options.columns = {"2-", "1"};
  if ((bits & 16U) != 0) options.drop = {"1"};
  if ((bits & 32U) != 0) options.triangle = io::triangle_order::upper;
  options.separator = "\0, ;"[bits >> 6];
  return options;
}

void check_labels(const io::labels& labels) {
  for (const vertex label : labels.classes) require(label < labels.names.size());
}

void check_edges(const io::edge_list& list) {
  for (const edge<double>& item : list.edges) require(item.second < list.point_count && item.length >= 0);
}

void check_table(const io::table& table) {
  const row_matrix<double> values = io::in_precision<double>(table.values);
  require(values.size() > 0);
  require(table.column_names.empty() || std::ssize(table.column_names) == values.cols());
  require(table.labels.classes.empty() || std::ssize(table.labels.classes) == values.rows());
  check_labels(table.labels);
}

void stream(io::npy_reader reader) {
  if (reader.header().item_count() == 0 || reader.header().item_size() == 0) return;
  std::vector<float> batch(2 * reader.header().item_size());
  while (reader.items_left() > 0) require(reader.read(batch.data(), 2) > 0);
}

void read_as(unsigned kind, io::input_file input, const io::read_options& options) {
  switch (kind) {
    case 0: return check_table(io::read_table(std::move(input), options));
    case 1: return check_labels(io::read_labels(std::move(input), options));
    case 2: return check_edges(io::read_edges(std::move(input), options));
    case 3: return check_edges(io::read_graph(std::move(input), options));
    case 4: return stream(io::npy_reader(std::move(input)));
    case 5: {
      const row_matrix<double> matrix = io::in_precision<double>(io::read_matrix(std::move(input), options));
      return require(matrix.rows() == matrix.cols());
    }
    default:
      for (const bar<double>& item : io::read_diagram(std::move(input), 1, options)) require(item.death >= item.birth);
  }
}

/// Random bytes seldom make a .npy header, so some inputs get most of one.
std::string with_npy_header(std::string_view bytes) {
  const std::size_t type_end = std::min<std::size_t>(bytes.size(), 3);
  const std::size_t shape_end = std::min(bytes.find(')', type_end), bytes.size());
  const std::string dictionary = detail::concat("{'descr':'", bytes.substr(0, type_end),
                                                "','fortran_order':", bytes.size() % 2 == 0 ? "True" : "False",
                                                ",'shape':(", bytes.substr(type_end, shape_end - type_end), ")}");
  return detail::concat("\x93NUMPY\1", '\0', static_cast<char>(dictionary.size()), '\0', dictionary,
                        bytes.substr(shape_end));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 2, size - 2);
  try {
    read_as(data[0] % 8U, io::input_file::from_memory(data[0] >= 192 ? with_npy_header(bytes) : bytes),
            options_from(data[1]));
  } catch (const error&) {
    return 0;
  }
  return 0;
}
