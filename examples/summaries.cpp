// From a cloud to its landscape, silhouette and bootstrap mean, with a picture of each in the current folder.

#include <cmath>
#include <iostream>

#include <perdure/io/output_file.hpp>
#include <perdure/perdure.hpp>
#include <perdure/plot.hpp>

#include "sample_clouds.hpp"

int main() {
  perdure::random_stream random;
  const samples::cloud points = samples::rings(300, 3, 0.05, random);

  const auto diagrams = perdure::rips(points);
  const auto curves = perdure::landscape(diagrams[1], {.layers = 4});
  const auto outline = perdure::silhouette(diagrams[1], {.power = 1});
  const auto corners = perdure::exact_landscape(diagrams[1]);
  const double size = perdure::distance(corners, perdure::exact_curves<double>{}, perdure::curve_norm::sup);

  const auto replicates = perdure::subsample_diagrams(points, {.dimension = 1, .subsamples = 50});
  const auto average = perdure::mean_landscape(replicates, {.layers = 4}, {.confidence = 0.95});

  perdure::io::write_text("diagram.svg", perdure::plot::diagram_svg(diagrams.diagrams));
  perdure::io::write_text("barcode.svg", perdure::plot::barcode_svg(diagrams.diagrams));
  perdure::io::write_text("landscape.svg", perdure::plot::curves_svg(curves, {.title = "Three rings"}));
  perdure::io::write_text("silhouette.svg", perdure::plot::curves_svg(outline));
  perdure::io::write_text("bands.svg", perdure::plot::bands_svg(average));

  // Three rings make three layers that rise clear of zero in nearly every subsample.
  const auto& lower = average.simultaneous.lower.values;
  std::cout << "the highest tent is " << size << " high\n";
  const bool agrees = std::abs(curves.values.maxCoeff() - size) < curves.grid.step();
  return agrees && lower.row(2).maxCoeff() > 0 && lower.row(3).maxCoeff() == 0 ? 0 : 1;
}
