#include "app/converge/converge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/export/csv.hpp"
#include "app/export/file_plan.hpp"
#include "app/export/sweep.hpp"
#include "app/simulation/input_files.hpp"
#include "app/terminal/progress.hpp"
#include "app/terminal/streams.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

std::string with_unit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : fmt::format("{} ({})", name, unit);
}

std::string order_text(const Order& order, int decimals) {
  return std::isnan(order.value) ? "unknown" : fmt::format("{:.{}f}", order.value, decimals);
}

std::string runs_table(const Convergence& result) {
  std::string text = fmt::format("{}, against {}\n  {:>10}  {:>12}  {}\n", result.label,
                                 result.reference + result.reference_detail, "step (s)",
                                 with_unit("error", result.unit), with_unit("cost", result.cost_unit));
  for (std::size_t i = 0; i < result.steps.size(); ++i) {
    text += std::isnan(result.errors[i])
                ? fmt::format("  {:>10.3e}  {:>12}\n", result.steps[i], "diverged")
                : fmt::format("  {:>10.3e}  {:>12.3e}  {:g}\n", result.steps[i], result.errors[i],
                              std::round(100 * result.costs[i]) / 100);
  }
  return text;
}

std::string convergence_csv(std::span<const Convergence> results) {
  CsvText csv;
  csv.text("method").text("step").text("error").text("cost").text("order").end_row();
  for (const Convergence& result : results) {
    for (std::size_t i = 0; i < result.steps.size(); ++i) {
      csv.text(result.label);
      for (const double value : {result.steps[i], result.errors[i], result.costs[i], result.order.value})
        std::isnan(value) ? csv.text("") : csv.number(value);
      csv.end_row();
    }
  }
  return csv.take();
}

// The integrator goes without saying its name.
std::string label_of(std::span<const Assignment> varied, const Simulation& start) {
  std::vector<std::string> words;
  for (const auto& [name, value] : varied) {
    words.push_back(name == start.declaration().solver_name("integrator")
                        ? to_text(start.settings().named(name))
                        : name + " = " + value);
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace

std::string convergence_report(std::span<const Convergence> results, double duration) {
  std::string text =
      fmt::format("The error is the largest in {} over the first {:g} s.\n\n", results[0].quantity, duration);
  for (const Convergence& result : results) text += runs_table(result) + "\n";
  for (const Convergence& result : results) {
    text += fmt::format("{}: order {}{}{}\n", result.label, order_text(result.order, 2),
                        result.order.remark.empty() ? "" : "; ", result.order.remark);
  }
  return text;
}

Chart convergence_chart(std::span<const Convergence> results, const std::string& scene, double duration) {
  const Convergence& first = results[0];
  const Axis error{with_unit("error", first.unit), true};
  Panel by_step{{"step (s)", true}, error}, by_cost{{with_unit("cost", first.cost_unit), true}, error};
  for (const Convergence& result : results) {
    const std::string label = fmt::format("{} (order {})", result.label, order_text(result.order, 1));
    by_step.curves.push_back({.label = label, .x = result.steps, .y = result.errors, .has_markers = true});
    by_cost.curves.push_back({.label = label, .x = result.costs, .y = result.errors, .has_markers = true});
  }
  return {.title = "Convergence of " + std::filesystem::path(scene).filename().string(),
          .subtitle = fmt::format("The largest error in {} over {:g} s, against {}", first.quantity, duration,
                                  first.reference),
          .panels = {std::move(by_step), std::move(by_cost)},
          .is_side_by_side = true};
}

void converge_command(const Recording& start, const std::vector<Variation>& variations,
                      const StudyOptions& options, const ConvergeOutputs& outputs) {
  if (!outputs.plot.empty()) check_chart_name(outputs.plot);
  FilePlan files;
  std::vector<std::pair<std::string, Recording>> cases;  // all are tried before any is run
  for (auto& [own, varied] : varied_runs(start, variations)) {
    const Simulation first = Player(own).simulation;
    files.reads(input_files(own, first));
    cases.emplace_back(label_of(varied, first), std::move(own));
  }
  files.writes("--plot", outputs.plot);
  files.writes("--csv", outputs.csv);
  files.check_command();

  Study study(options);
  std::vector<Convergence> results;
  for (const auto& [label, recording] : cases) {
    results.push_back(study.measure(recording));
    if (!label.empty()) results.back().label = label;
  }
  const bool csv_takes_output = !outputs.csv.empty() && sim::Destination(outputs.csv).descriptor == 1;
  (csv_takes_output ? tell : print)(convergence_report(results, options.duration));
  if (!outputs.csv.empty()) sim::write_file(outputs.csv, convergence_csv(results));
  if (outputs.plot.empty()) return;
  Chart chart = convergence_chart(results, start.scene, options.duration);
  chart.width = outputs.width;
  chart.height = outputs.height;
  sim::write_file(outputs.plot, chart_file(chart, outputs.plot));
}

}  // namespace kinelab::app
