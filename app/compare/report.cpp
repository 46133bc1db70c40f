#include "app/compare/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace kinelab::app {

namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Tolerance& tolerance) {
  if (tolerance.relative == 0) return fmt::format("{}", tolerance.absolute);
  const std::string share = fmt::format("{:.6g}%", 100 * tolerance.relative);
  return tolerance.absolute == 0 ? share : fmt::format("{} + {}", tolerance.absolute, share);
}

// NaN if no two numbers were compared.
double root_mean_square(const Comparison::Column& column) {
  return std::sqrt(column.sum_of_squares / static_cast<double>(column.numbers));
}

std::string verdict(const Comparison& c, const CompareOptions& options) {
  if (c.compared == 0) return fmt::format("No {} could be compared.\n", c.items);
  if (c.items == "rows" && std::ranges::none_of(c.columns, &Comparison::Column::is_result) &&
      c.differing == 0)
    return "";
  std::vector<std::string> names;
  for (const Comparison::Column& column : c.columns) names.push_back(column.name);
  const std::string columns = names.empty() ? "" : fmt::format(", comparing {}", fmt::join(names, ", "));
  const std::string allowed =
      options.column_tolerances.empty() ? text_of(options.tolerance) : "their tolerances";
  if (c.differing == 0) {
    const bool is_whole = c.unmatched[0].count + c.unmatched[1].count == 0 && c.faults.empty();
    return fmt::format(is_whole ? fmt::runtime("All {} {} agree within {}{}.\n")
                                : fmt::runtime("The {} shared {} are within {}{}.\n"),
                       c.compared, c.items, allowed, columns);
  }
  std::string text = fmt::format("{} of {} {} differ by more than {}{}.\nThe first is {}.\n", c.differing,
                                 c.compared, c.items, allowed, columns, c.first_difference);
  if (!c.largest_difference.empty() && c.largest_difference != c.first_difference)
    text += fmt::format("The largest is {}.\n", c.largest_difference);
  return text;
}

std::string column_table(const std::vector<Comparison::Column>& columns) {
  std::vector<std::array<std::string, 6>> rows{
      {"column", "tolerance", "rows beyond", "rms", "largest", "at"}};
  for (const Comparison::Column& column : columns) {
    rows.push_back({column.name, text_of(column.tolerance), std::to_string(column.differing),
                    column.numbers == 0 ? "-" : fmt::format("{:.3g}", root_mean_square(column)),
                    fmt::format("{:.3g}", column.largest), column.largest_at});
  }
  std::array<std::size_t, 6> widths{};
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  std::string text = "\n";
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:<{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace

std::string text_report(const Comparison& comparison, const CompareOptions& options) {
  const std::string names[] = {options.first.string(), options.second.string()};
  std::string text;
  for (const std::string& fault : comparison.faults) text += fault + "\n";
  text += verdict(comparison, options);
  for (const int side : {0, 1}) {
    const auto& [count, first] = comparison.unmatched[side];
    if (count == 0) continue;
    text += fmt::format("{} lacks {} of the {} of {}, starting with {}{}.\n", names[1 - side], count,
                        comparison.items, names[side], first,
                        options.needs_all[side] ? "" : "; --rows allows that");
  }
  for (const int side : {0, 1}) {
    if (!comparison.skipped[side].empty())
      text += fmt::format("Not compared, being only in {}: {}.\n", names[side],
                          fmt::join(comparison.skipped[side], ", "));
  }
  if (comparison.compared > 0 && !comparison.columns.empty()) text += column_table(comparison.columns);
  return text;
}

// nlohmann/json writes a number that is not finite as null.
std::string json_report(const Comparison& comparison, const CompareOptions& options) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{{"pass", comparison.passes(options)},
            {"compared", comparison.compared},
            {"differing", comparison.differing},
            {"first_difference", or_null(comparison.first_difference)},
            {"largest_difference", or_null(comparison.largest_difference)},
            {"only_in_first", comparison.unmatched[0].count},
            {"only_in_second", comparison.unmatched[1].count},
            {"skipped_in_first", comparison.skipped[0]},
            {"skipped_in_second", comparison.skipped[1]},
            {"faults", comparison.faults},
            {"columns", Json::array()}};
  for (const Comparison::Column& column : comparison.columns) {
    json["columns"].push_back({{"name", column.name},
                               {"is_result", column.is_result},
                               {"tolerance", column.tolerance.absolute},
                               {"relative", column.tolerance.relative},
                               {"differing", column.differing},
                               {"rms", root_mean_square(column)},
                               {"largest", column.largest},
                               {"largest_at", or_null(column.largest_at)}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace kinelab::app
