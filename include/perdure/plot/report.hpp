#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "perdure/plot/detail/report_curves.hpp"
#include "perdure/plot/detail/report_tables.hpp"

namespace perdure {
namespace detail {

inline constexpr std::string_view report_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1040px; margin: 1.5em auto; padding: 0 1em }
h1 { font-size: 1.5em } h2 { font-size: 1.2em; margin: 1.4em 0 .3em } h3 { font-size: 1em; margin: .8em 0 .3em }
h1, h2, h3, p, figcaption, .name, .heat th { overflow-wrap: anywhere }
p { margin: .5em 0 } small, .aside { color: #555 } .aside { font-size: .9em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
.wide { overflow-x: auto; max-width: 100% }
.ranking td, .ranking th { padding: .2em .6em; text-align: right; border-bottom: 1px solid #e8e8e8; white-space: nowrap }
.ranking .name, .ranking .words { text-align: left } .ranking .name { white-space: normal; min-width: 8em }
.ranking svg { vertical-align: middle }
.heat td, .heat th { padding: .2em .7em; border: 1px solid #fff; font-size: .9em; text-align: center }
.heat td { white-space: nowrap } .heat th { min-width: 1.5em } .heat th:not(.name, [colspan]) { white-space: nowrap }
.heat .name { text-align: right; font-weight: normal; min-width: 9em; max-width: 24em }
.dense td, .dense th { padding: .1em .2em; font-size: .72em } .dense sup { display: block; height: .6em; line-height: 1 }
.panels { display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: end } .panels svg { display: block; max-width: 100% }
figure { margin: 0; width: 250px } figcaption { font-size: .9em; margin-left: 20px }
.legend span { margin-right: 1.2em; display: inline-block } .legend i { display: inline-block; width: 22px; margin: 0 6px 4px 0 }
)";

inline std::string report_rankings(const study& result) {
  std::string html;
  for (std::size_t index = 0; index < result.ranking_count(); ++index) {
    const std::string heading = result.baseline_count() == 0
                                    ? "Closest pairs"
                                    : filled("Closest to {}", name_html(result, result.model_count + index));
    html += filled("<h2>{} <small>by {}</small></h2><p>{}</p>\n{}", heading, name_of(result.ranking(index)[0].summary),
                   escaped(ranking_in_words(result, index)), ranking_tables(result, index));
  }
  html +=
      R"(<p class="aside">A distance of 0 means the same shape. Whiskers span two standard errors either way, and ≈ )"
      "marks a tie with the row above. Stars mark an adjusted p of at most 0.05 (*), 0.01 (**) or 0.001 (***). ";
  html += question_in_words(result.design.method);
  for (const std::string& note : result.notes) html += filled(" {}", escaped(note));
  return html + "</p>\n";
}

}  // namespace detail

namespace plot {

struct report_options {
  std::string title = "Comparison of shapes";
};

/// One HTML page, with no script and no outside file: the rankings, mean curves with bands, and heat maps of the
/// distances. Set `compare_options::all_distances` to get all three distances. Names stay text, whatever they hold.
inline std::string report_html(const study& result, const report_options& options = {}) {
  if (result.comparisons.empty())
    detail::fail("the study is empty; give the result of compare_to_baselines or compare_all_pairs");
  const std::string title = detail::escaped(options.title);
  std::string html = detail::filled(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
      R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
      "\n<title>{}</title>\n<style>{}</style></head>\n<body><h1>{}</h1>\n{}<h2>Mean curves</h2>\n",
      title, detail::report_style, title, detail::report_rankings(result));
  const bool fit_one_panel = result.inputs.size() <= detail::palette.size();
  if (fit_one_panel) html += detail::curves_together(result);
  html += detail::curves_apart(result, fit_one_panel ? result.model_count : result.inputs.size());
  html += R"(<p class="aside">Lines are means over subsamples. A band holds 95% of the subsamples at each place, and )"
          "the paler one around it holds 95% of their whole curves.</p>\n<h2>Heat maps</h2>\n";
  html += result.baseline_count() > 0 ? detail::baseline_heat_map(result) : detail::pair_heat_maps(result);
  return html + detail::filled(
                    R"(<p class="aside">Darker is farther. Each distance has its own scale and its own adjustment, by )"
                    "Benjamini and Yekutieli; the ranking follows the energy distance. {}</p>\n</body></html>\n",
                    design_in_words(result.design));
}

}  // namespace plot
}  // namespace perdure
