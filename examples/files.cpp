// Reads tables and arrays, and writes them back.

#include <cstddef>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <perdure/io.hpp>

int main() {
  const std::string data = PERDURE_DATA_DIR;
  namespace io = perdure::io;

  const auto pixels = io::read_points(data + "/pixels.csv", {.columns = {"1-8"}});  // an Eigen matrix of doubles
  const auto embedding = io::read_points<float>(data + "/epoch300.npy");
  const io::labels digits = io::read_labels(data + "/labels.csv");
  io::write_csv("perdure-example.csv", embedding);

  io::npy_reader reader(data + "/epoch300.npy");
  io::npy_writer<float> writer("perdure-example.npy", reader.header().shape);
  std::vector<float> batch(100 * reader.header().item_size());
  while (const std::size_t items = reader.read(batch.data(), 100)) {
    writer.write(batch.data(), items * reader.header().item_size());
  }
  writer.commit();

  bool same = true;
  for (const char* copy : {"perdure-example.csv", "perdure-example.npy"}) {
    same = same && io::read_points<float>(copy) == embedding;
    std::filesystem::remove(copy);
  }
  std::cout << pixels.rows() << " images, " << embedding.rows() << " embedded, " << digits.names.size() << " classes\n";
  return same && pixels.cols() == 8 && digits.names.size() == 10 ? 0 : 1;
}
