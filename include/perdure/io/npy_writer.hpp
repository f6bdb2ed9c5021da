#pragma once

#include <bit>
#include <cstddef>
#include <filesystem>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "perdure/geometry/point_cloud.hpp"
#include "perdure/io/npy_header.hpp"
#include "perdure/io/output_file.hpp"

namespace perdure::io {

/// Writes an array of any shape in C order, some values at a time. The file appears at `commit`.
template <class Number>
class npy_writer {
  static_assert(std::is_arithmetic_v<Number>);

 public:
  npy_writer(const std::filesystem::path& path, std::vector<std::size_t> shape)
      : file_(path), header_{.shape = std::move(shape)}, values_left_(header_.item_count() * header_.item_size()) {
    const char order = sizeof(Number) == 1 ? '|' : std::endian::native == std::endian::little ? '<' : '>';
    const char kind = std::is_same_v<Number, bool>       ? 'b'
                      : std::is_floating_point_v<Number> ? 'f'
                      : std::is_signed_v<Number>         ? 'i'
                                                         : 'u';
    std::string dictionary = detail::concat("{'descr': '", order, kind, sizeof(Number),
                                            "', 'fortran_order': False, 'shape': ", header_.describe_shape(), ", }");
    constexpr std::size_t prefix = detail::npy_magic.size() + 4;
    constexpr std::size_t alignment = 64;  // of the first value
    dictionary.resize((prefix + dictionary.size() + alignment) / alignment * alignment - prefix, ' ');
    dictionary.back() = '\n';
    const char version_and_length[] = {1, 0, static_cast<char>(dictionary.size() & 0xffU),
                                       static_cast<char>(dictionary.size() >> 8)};
    file_.write(detail::npy_magic);
    file_.write(version_and_length, sizeof version_and_length);
    file_.write(dictionary);
  }

  void write(const Number* values, std::size_t count) {
    if (count > values_left_)
      detail::fail(file_.name(), ": more values than fill the shape ", header_.describe_shape());
    values_left_ -= count;
    file_.write(values, count * sizeof(Number));
  }

  void commit() {
    if (values_left_ > 0) detail::fail(file_.name(), ": too few values to fill the shape ", header_.describe_shape());
    file_.commit();
  }

 private:
  output_file file_;
  npy_header header_;
  std::size_t values_left_;
};

/// Writes a cloud as a two-dimensional array of its own coordinate type.
template <point_cloud Cloud>
void write_npy(const std::filesystem::path& path, const Cloud& cloud) {
  using traits = point_traits<Cloud>;
  const std::size_t count = traits::point_count(cloud);
  detail::buffer<coordinate_type<Cloud>> row(traits::dimension(cloud));
  npy_writer<coordinate_type<Cloud>> writer(path, {count, row.size()});
  for (std::size_t point = 0; point < count; ++point) {
    for (std::size_t axis = 0; axis < row.size(); ++axis) row[axis] = traits::coordinate(cloud, point, axis);
    writer.write(row.data(), row.size());
  }
  writer.commit();
}

}  // namespace perdure::io
