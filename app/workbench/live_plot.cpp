#include "app/workbench/live_plot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/export/probe_chart.hpp"
#include "app/plot/range.hpp"

namespace kinelab::app {

namespace {

// A choice, such as "rk4", needs no "integrator = " before it.
std::string swept_label(const Display& display, const Display::View& view) {
  const Parameter* parameter = display.settings->declaration().find(display.swept);
  const bool is_choice = parameter != nullptr && !parameter->choices.empty();
  return is_choice ? view.label.substr((display.swept + " = ").size()) : view.label;
}

// The rows from `first` up to `end`.
struct RowSpan {
  std::size_t first, end;
};

// With one more at each end, so that a curve reaches the sides of its plot.
RowSpan rows_between(const Display::View& view, const Display& display, Range seconds) {
  const History& history = view.history;
  const std::size_t before = std::max<std::size_t>(history.row_at(display.restart_time + seconds.low), 1) - 1;
  const std::size_t end = std::min(history.row_after(display.restart_time + seconds.high) + 1, view.end_row);
  return {std::min(std::max(before, view.first_row), end), end};
}

// The lowest and highest of each stretch. These start at multiples of their length, or the curve would
// shimmer as it scrolls.
std::vector<std::size_t> extreme_rows(const History& history, std::size_t probe, RowSpan span,
                                      std::size_t most) {
  const std::size_t stride = 2 * (span.end - span.first) / most + 1;
  std::vector<std::size_t> rows;
  for (std::size_t start = span.first, stop = 0; start < span.end; start = stop) {
    stop = std::min((start / stride + 1) * stride, span.end);
    std::size_t lowest = start, highest = start;
    for (std::size_t row = start + 1; row < stop; ++row) {
      if (history.value(row, probe) < history.value(lowest, probe)) lowest = row;
      if (history.value(row, probe) > history.value(highest, probe)) highest = row;
    }
    if (start == span.first) rows.push_back(start);
    rows.insert(rows.end(), {std::min(lowest, highest), std::max(lowest, highest)});
    if (stop == span.end) rows.push_back(stop - 1);
  }
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

// For a curve against another probe, whose loops would turn into chords if only the extremes were kept.
std::vector<std::size_t> even_rows(RowSpan span) {
  constexpr std::size_t most = 8192;
  const std::size_t stride = (span.end - span.first) / most + 1;
  std::vector<std::size_t> rows;
  for (std::size_t row = span.first; row < span.end; ++row) {
    if (row % stride == 0 || row + 1 == span.end) rows.push_back(row);
  }
  return rows;
}

}  // namespace

LivePlot::Contents LivePlot::contents(const Display& display, std::size_t most_points) const {
  const Declaration& scene = display.settings->declaration();
  const auto place_of = [&](const std::string& name) -> std::size_t {
    return std::ranges::find(scene.probes, name, &Probe::name) - scene.probes.begin();
  };
  const bool is_sweep = display.mode == Workbench::Mode::sweep;
  std::vector<std::string> names = plot.probes;
  std::erase_if(names, [&](const std::string& name) { return place_of(name) == scene.probes.size(); });
  if (is_sweep && !names.empty()) names = {names.back()};

  const double now = display.time - display.restart_time;
  const double start = std::max(now - recent_seconds, 0.0);
  const Range followed = shows_whole_run ? Range{0, now > 0 ? now : 1} : Range{start, start + recent_seconds};
  const bool is_against_time = plot.against.empty();
  const std::size_t against = place_of(plot.against);
  const Range seconds = is_against_time ? x.value_or(followed) : followed;

  Contents result;
  Panel& panel = result.panel;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t run = 0; run < display.views.size(); ++run) {
      const Display::View& view = display.views[run];
      const Source source{run, place_of(names[i]), is_sweep ? run : i, !is_sweep && run > 0};
      Curve curve{.label = is_sweep ? swept_label(display, view)
                                    : names[i] + (source.is_original ? ", original" : ""),
                  .has_diverged = !view.failure.empty()};
      const RowSpan span = rows_between(view, display, seconds);
      for (const std::size_t row :
           is_against_time ? extreme_rows(view.history, source.probe, span, most_points) : even_rows(span)) {
        curve.x.push_back(is_against_time ? view.history.time(row) - display.restart_time
                                          : view.history.value(row, against));
        curve.y.push_back(view.history.value(row, source.probe));
      }
      panel.curves.push_back(std::move(curve));
      result.sources.push_back(source);
    }
  }
  panel.x = {is_against_time ? "time (s)" : axis_label(scene, {&plot.against, 1})};
  panel.x.range = is_against_time ? seconds : x ? *x : plot::steady_range(panel.curves, &Curve::x, false);
  panel.y = {axis_label(scene, names)};
  panel.y.range = y ? *y : plot::steady_range(panel.curves, &Curve::y, false);
  return result;
}

Chart LivePlot::chart(const Display& display) const {
  constexpr std::size_t every_row = std::numeric_limits<std::size_t>::max();
  std::vector<Assignment> varied;
  if (display.mode == Workbench::Mode::sweep) varied.push_back({display.swept});
  Chart result = titled_chart(*display.settings, varied);
  Panel& panel = result.panels.emplace_back(contents(display, every_row).panel);
  for (Curve& curve : panel.curves) {
    if (curve.has_diverged && display.views.size() > 1) curve.label += " (diverged)";
  }
  // The window keeps room for seconds that are yet to come, which a file does not need.
  if (plot.against.empty() && !x && display.time - display.restart_time < recent_seconds)
    panel.x.range.reset();
  if (!display.differences.empty()) result.subtitle = fmt::format("{}", fmt::join(display.differences, ", "));
  return result;
}

Range zoomed(Range range, double share, double factor) {
  const double width = range.high - range.low, fixed = range.low + share * width;
  const double wanted = width * factor;
  if (wanted > 1e300 || wanted < std::max(1e-11 * std::abs(fixed), 1e-290)) return range;
  return {fixed - share * wanted, fixed + (1 - share) * wanted};
}

Range slid(Range range, double share) {
  const double way = share * (range.high - range.low);
  return {range.low + way, range.high + way};
}

}  // namespace kinelab::app
