#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "perdure/plot/curves.hpp"
#include "perdure/plot/detail/report_tables.hpp"

namespace perdure::detail {

inline std::string_view heading_of(summary kind) {
  return kind == summary::landscape ? "Landscape, first layer" : kind == summary::silhouette ? "Silhouette" : "Deaths";
}

/// Axes that suit every input, so that panels can be compared.
inline extent axes_for(const study& result, summary kind) {
  extent axes;
  axes.across.label = kind == summary::deaths ? "bars, from longest to shortest" : "scaled distance";
  axes.up.label = kind == summary::deaths ? "scaled length" : "height";
  for (const studied_input& input : result.inputs) {
    axes.include(line_of(input.curves(kind).pointwise.upper));
    axes.include(line_of(input.curves(kind).simultaneous.upper));
  }
  return axes;
}

/// All inputs in one panel per summary. There must be a colour for each.
inline std::string curves_together(const study& result) {
  std::string html = R"(<p class="legend">)";
  for (std::size_t i = 0; i < result.inputs.size(); ++i) {
    html += filled(R"(<span><i style="border-top:3px {} {}"></i>{}</span> )",
                   i < result.model_count ? "solid" : "dotted", colour(i), name_html(result, i));
  }
  html += R"(</p><div class="panels">)";
  for (const summary kind : {summary::landscape, summary::silhouette, summary::deaths}) {
    const extent axes = axes_for(result, kind);
    chart picture(axes.across, axes.up, {std::string(heading_of(kind)), 336, 240});
    for (std::size_t i = 0; i < result.inputs.size(); ++i)
      draw_band(picture, result.inputs[i].curves(kind).pointwise, colour(i));
    for (std::size_t i = 0; i < result.inputs.size(); ++i) {
      picture.line(line_of(result.inputs[i].curves(kind).mean), colour(i), i < result.model_count ? "none" : "3 2");
    }
    html += picture.svg();
  }
  return html + "</div>\n";
}

/// A panel for each of the first inputs, for each summary that the study used. A dashed line repeats the first baseline
/// that the summary served.
inline std::string curves_apart(const study& result, std::size_t panels) {
  std::string html;
  for (const summary kind : {summary::landscape, summary::silhouette, summary::deaths}) {
    const auto use = std::find_if(result.comparisons.begin(), result.comparisons.end(),
                                  [&](const comparison& one) { return one.summary == kind; });
    if (use == result.comparisons.end()) continue;
    const bool has_baseline = result.baseline_count() > 0;
    const extent axes = axes_for(result, kind);
    html += filled(R"(<h3>{}{}</h3><div class="panels">)", heading_of(kind),
                   has_baseline ? filled("; dashed: {}", name_html(result, use->b)) : "");
    for (std::size_t i = 0; i < panels; ++i) {
      chart picture(axes.across, axes.up, {"", 250, 160});
      if (has_baseline && i != use->b) picture.line(line_of(result.inputs[use->b].curves(kind).mean), colour(1), "3 2");
      draw_mean(picture, result.inputs[i].curves(kind), colour(i < result.model_count ? 0 : 1));
      html += filled("<figure><figcaption>{}</figcaption>{}</figure>", name_html(result, i), picture.svg());
    }
    html += "</div>\n";
  }
  return html;
}

}  // namespace perdure::detail
