#include "app/export/probe_chart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/plot/range.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

std::string unit_of_probe(const Declaration& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.probes, name, &Probe::name);
  return found == scene.probes.end() ? "" : found->unit;
}

// The same for probes that share a panel. Those with no unit are alike only if the scene plots them together.
std::string panel_key(const Declaration& scene, const std::string& name) {
  if (const std::string unit = unit_of_probe(scene, name); !unit.empty()) return "unit " + unit;
  for (const Plot& plot : scene.plots) {
    if (std::ranges::count(plot.probes, name) > 0) return "plot " + plot.title;
  }
  return "probe " + name;
}

// Such as "spring = 200 N/m".
std::string setting_text(const Declaration& scene, const Assignment& setting) {
  const Parameter* parameter = scene.find(setting.name);
  const bool has_unit = parameter != nullptr && !parameter->unit.empty();
  return fmt::format("{} = {}{}", setting.name, setting.value, has_unit ? " " + parameter->unit : "");
}

// A name that all the others contain, as "theta_exact" does "theta", or else the title of a plot of them.
std::string quantity_of(const Declaration& scene, std::span<const std::string> names) {
  for (const std::string& part : names) {
    if (std::ranges::all_of(names,
                            [&](const std::string& name) { return name.find(part) != std::string::npos; }))
      return part;
  }
  for (const Plot& plot : scene.plots) {
    const auto is_plotted = [&](const std::string& name) {
      return std::ranges::count(plot.probes, name) > 0;
    };
    if (std::ranges::all_of(names, is_plotted)) return sim::lower_case(plot.title);
  }
  return "value";
}

// If every curve explodes there is nothing to flatten, and a logarithmic axis shows both the calm and how
// fast it ended.
Panel time_panel(std::string label, std::vector<Curve> curves) {
  Panel panel{{"time (s)"}, {std::move(label)}, std::move(curves)};
  if (!std::ranges::all_of(panel.curves, &Curve::has_diverged)) return panel;
  const Range calm = plot::steady_range(panel.curves, &Curve::y, false);
  const Range whole = plot::whole_range(panel.curves, &Curve::y, false, 0);
  if (whole.high - whole.low < 10 * (calm.high - calm.low)) return panel;
  panel.y.is_logarithmic = true;
  if (whole.low < 0) panel.y.label = "size of " + panel.y.label;
  for (Curve& curve : panel.curves) {
    for (double& value : curve.y) value = std::abs(value);
  }
  return panel;
}

}  // namespace

std::vector<std::string> default_probes(const Declaration& scene, bool is_sweep) {
  std::vector<std::string> names;
  for (const Plot& plot : scene.plots) {
    if (!plot.against.empty() || plot.probes.empty()) continue;
    for (const std::string& name : std::span(plot.probes).last(is_sweep ? 1 : plot.probes.size())) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty() && !scene.probes.empty()) names.push_back(scene.probes[0].name);
  return names;
}

std::string axis_label(const Declaration& scene, std::span<const std::string> names) {
  if (names.empty()) return "";
  const std::string unit = unit_of_probe(scene, names[0]);
  if (std::ranges::any_of(names, [&](const std::string& name) { return unit_of_probe(scene, name) != unit; }))
    return "mixed units";
  const std::string quantity = quantity_of(scene, names);
  return unit.empty() ? quantity : fmt::format("{} ({})", quantity, unit);
}

Chart titled_chart(const Settings& settings, std::span<const Assignment> varied) {
  const Declaration& scene = settings.declaration();
  std::vector<std::string> changes, names;
  for (const Assignment& setting : varied) names.push_back(setting.name);
  for (Assignment change : settings.changes()) {
    if (std::ranges::count(names, change.name) > 0) continue;
    if (const Parameter* parameter = scene.find(change.name); parameter->kind == Parameter::Kind::file)
      change.value = std::filesystem::path(change.value).filename().string();
    changes.push_back(setting_text(scene, change));
  }
  return {.title = fmt::format("{}{}{}", std::filesystem::path(scene.name).filename().string(),
                               names.empty() ? "" : ", by ", fmt::join(names, " and ")),
          .subtitle = fmt::format("{}", fmt::join(changes, ", "))};
}

ProbeLog::ProbeLog(const Simulation& start, std::vector<std::string> names, std::vector<Assignment> varied)
    : start_(start.settings()),
      names_(std::move(names)),
      varied_(std::move(varied)),
      values_(names_.size()) {}

// By name, since a scene that is given another file may have other probes.
void ProbeLog::add(const Simulation& simulation, double time) {
  const std::vector<Probe>& probes = simulation.declaration().probes;
  std::vector<double> readings;
  simulation.measure(readings);
  times_.push_back(time);
  for (std::size_t i = 0; i < names_.size(); ++i) {
    const auto probe = std::ranges::find(probes, names_[i], &Probe::name);
    values_[i].push_back(probe == probes.end() ? NAN : readings[probe - probes.begin()]);
  }
}

Curve ProbeLog::curve(std::size_t probe, std::string label) const {
  return {std::move(label), times_, values_[probe], times_.size() == 1 && !has_diverged_, has_diverged_};
}

// A choice, such as "rk4", or the name of a future speaks for itself.
std::string ProbeLog::run_label() const {
  const Declaration& scene = start_.declaration();
  std::vector<std::string> parts;
  for (const Assignment& setting : varied_) {
    const Parameter* parameter = scene.find(setting.name);
    parts.push_back(!parameter || !parameter->choices.empty() ? setting.value : setting_text(scene, setting));
  }
  return fmt::format("{}{}", fmt::join(parts, ", "), has_diverged_ ? " (diverged)" : "");
}

Chart ProbeLog::chart() const {
  const Declaration& scene = start_.declaration();
  Chart result = titled_chart(start_);
  if (has_diverged_)
    result.title += fmt::format(", diverged after {:.3g} s", times_.empty() ? 0 : times_.back());
  std::vector<std::string> keys;
  for (const std::string& name : names_) {
    if (std::ranges::count(keys, panel_key(scene, name)) == 0) keys.push_back(panel_key(scene, name));
  }
  for (const std::string& key : keys) {
    std::vector<std::string> names;
    std::vector<Curve> curves;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (panel_key(scene, names_[i]) == key) curves.push_back(curve(i, names.emplace_back(names_[i])));
    }
    result.panels.push_back(time_panel(axis_label(scene, names), std::move(curves)));
  }
  return result;
}

Chart ProbeLog::sweep_chart(std::span<const ProbeLog* const> runs) {
  const ProbeLog& first = *runs.front();
  Chart result = titled_chart(first.start_, first.varied_);
  for (std::size_t i = 0; i < first.names_.size(); ++i) {
    std::vector<Curve> curves;
    for (const ProbeLog* run : runs) curves.push_back(run->curve(i, run->run_label()));
    result.panels.push_back(
        time_panel(axis_label(first.start_.declaration(), {&first.names_[i], 1}), std::move(curves)));
  }
  return result;
}

}  // namespace kinelab::app
