#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "perdure/plot/detail/chart.hpp"
#include "perdure/stats/bands.hpp"
#include "perdure/summaries/exact_curves.hpp"
#include "perdure/summaries/sampled_curves.hpp"

namespace perdure {
namespace detail {

template <class Real>
polyline line_of(const sampled_curves<Real>& curves, std::size_t layer = 0) {
  polyline points;
  for (const Real height : curves.layer(layer)) points.push_back({curves.grid[points.size()], height});
  return points;
}

template <class Real>
polyline line_of(const exact_curves<Real>& curves, std::size_t layer) {
  polyline points;
  for (const corner<Real>& at : curves.layers[layer]) points.push_back({at.t, at.height});
  return points;
}

/// The axes that some lines need.
struct extent {
  axis across{"t"};
  axis up{"height", 0, 0};

  void include(const polyline& points) {
    for (const auto& [t, height] : points) {
      if (!std::isfinite(t) || !std::isfinite(height))
        fail("the curve has height ", height, " at ", t, "; both must be finite");
      across.include(t);
      up.include(height);
    }
  }
};

template <class Curves>
std::string layers_svg(const Curves& curves, std::size_t layer_count, const plot::picture_options& options) {
  std::vector<polyline> lines;
  std::vector<std::string> names;
  extent axes;
  for (std::size_t layer = 0; layer < std::min(layer_count, palette.size()); ++layer) {
    axes.include(lines.emplace_back(line_of(curves, layer)));
    names.push_back(filled("layer {}", layer + 1));
  }
  if (layer_count > names.size()) names.back() += filled(" of {}", layer_count);
  chart picture(axes.across, axes.up, options);
  for (std::size_t layer = lines.size(); layer-- > 0;) picture.line(lines[layer], colour(layer));
  if (layer_count > 1) picture.legend(names);
  return picture.svg();
}

template <class Real>
void draw_band(chart& picture, const band<Real>& around, std::string_view fill) {
  picture.area(line_of(around.lower), line_of(around.upper), fill, 0.16);
}

template <class Real>
void draw_mean(chart& picture, const mean_curves<Real>& curves, std::string_view stroke) {
  draw_band(picture, curves.simultaneous, stroke);
  draw_band(picture, curves.pointwise, stroke);
  picture.line(line_of(curves.mean), stroke);
}

}  // namespace detail

namespace plot {

/// An SVG picture of a silhouette, or of the first seven layers of a landscape.
template <class Real>
std::string curves_svg(const sampled_curves<Real>& curves, const picture_options& options = {}) {
  return detail::layers_svg(curves, curves.layer_count(), options);
}

template <class Real>
std::string curves_svg(const exact_curves<Real>& curves, const picture_options& options = {}) {
  return detail::layers_svg(curves, curves.layers.size(), options);
}

/// An SVG picture of the first layer of a mean. The darker band is pointwise, the paler one simultaneous.
template <class Real>
std::string bands_svg(const mean_curves<Real>& curves, const picture_options& options = {}) {
  detail::extent axes;
  axes.include(detail::line_of(curves.pointwise.upper));
  axes.include(detail::line_of(curves.simultaneous.upper));
  detail::chart picture(axes.across, axes.up, options);
  detail::draw_mean(picture, curves, detail::colour(0));
  return picture.svg();
}

}  // namespace plot
}  // namespace perdure
