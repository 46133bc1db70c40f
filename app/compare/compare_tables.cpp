#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/compare/cells.hpp"
#include "app/compare/compare.hpp"
#include "app/export/csv.hpp"
#include "app/scene/registry.hpp"
#include "app/scene_file/kinds.hpp"
#include "sim/io/input_file.hpp"

namespace kinelab::app {

namespace {

using Row = std::vector<std::string>;

std::optional<std::size_t> column_named(const Row& header, std::string_view name) {
  const auto found = std::ranges::find_if(
      header, [&](const std::string& cell) { return sim::equal_ignoring_case(cell, name); });
  if (found == header.end()) return {};
  return found - header.begin();
}

CsvTable read_table(const std::filesystem::path& path) {
  CsvTable table = parse_csv(sim::read_file(path), path.string());
  for (std::size_t i = 0; i < table.header.size(); ++i) {
    if (!table.header[i].empty() && column_named(table.header, table.header[i]) != i) {
      throw sim::InputError(fmt::format("{}: two columns are named {}; rename or remove one", path.string(),
                                        sim::in_quotes(table.header[i])));
    }
  }
  return table;
}

// True for what `run` and `sweep` echo beside their results.
bool is_parameter(const std::string& column) {
  const std::string name = sim::lower_case(column);
  bool is_found = false;
  for (const SceneType& type : scene_types()) {
    if (std::ranges::count(type.declaration.probes, name, &Probe::name) > 0) return false;
    is_found |= type.declaration.find(name) != nullptr;
  }
  // A scene file's is NAME.KEY, but a pin's NAME.force is a result.
  const std::size_t dot = name.find('.');
  if (dot != std::string::npos && !name.ends_with(".force")) {
    for (const ThingKind& kind : thing_kinds()) is_found |= kind.find(name.substr(dot + 1)) != nullptr;
  }
  return is_found;
}

bool is_constant(const CsvTable& table, std::size_t column) {
  return std::ranges::all_of(table.rows, [&](const Row& row) {
    return compare_cells(table.rows[0][column], row[column], {}).is_allowed;
  });
}

class TableComparer {
 public:
  explicit TableComparer(const CompareOptions& options)
      : options_(options), tables_{read_table(options.first), read_table(options.second)} {}

  Comparison compare() {
    find_keys();
    find_skipped();
    choose_columns();
    set_tolerances();
    match_rows();
    return result_;
  }

 private:
  std::optional<std::size_t> place(int side, std::string_view name) const {
    return name.empty() ? std::nullopt : column_named(tables_[side].header, name);
  }
  bool is_shared(std::string_view name) const { return place(0, name) && place(1, name); }
  std::string file(int side) const { return (side == 0 ? options_.first : options_.second).string(); }

  // A sweep puts the parameters that it varies before `frame`, and has `status`.
  void find_keys() {
    for (const std::string& name : tables_[0].header) {
      const auto is_varied = [&](int side) {
        return place(side, "status") && place(side, name) < place(side, "frame");
      };
      if (is_shared(name) && is_varied(0) && is_varied(1)) keys_.push_back(name);
    }
    for (const char* key : {"frame", "joint"}) {
      if (is_shared(key) && !column_named(keys_, key)) keys_.emplace_back(key);
    }
  }

  void find_skipped() {
    for (const int side : {0, 1}) {
      const CsvTable& table = tables_[side];
      for (std::size_t i = 0; i < table.header.size(); ++i) {
        const std::string& name = table.header[i];
        const bool is_blank =
            name.empty() && std::ranges::all_of(table.rows, [&](const Row& row) { return row[i].empty(); });
        if (!is_shared(name) && !is_blank)
          result_.skipped[side].push_back(name.empty() ? fmt::format("(column {})", i + 1) : name);
      }
    }
  }

  // Agreement on what the student was given, or on a constant while the answers go by other names, proves
  // nothing.
  bool is_result(const std::string& name) const {
    if (column_named({"time", "status"}, name)) return false;
    const std::vector<Row>& rows = tables_[0].rows;
    const std::size_t column = *place(0, name);
    if (!rows.empty() && std::ranges::all_of(rows, [&](const Row& row) { return row[column].empty(); }))
      return false;
    const bool stays = is_constant(tables_[0], column);
    const int sides_with_more = !result_.skipped[0].empty() + !result_.skipped[1].empty();
    if (is_parameter(name)) return !stays && sides_with_more == 0;
    return !(stays && rows.size() > 1 && sides_with_more == 2);
  }

  // False, and a fault, if one table lacks a column that an option names.
  bool demand(const std::string& name) {
    if (!place(0, name) && !place(1, name)) {
      throw sim::InputError(fmt::format("neither file has a column {}{}", sim::in_quotes(name),
                                        sim::suggestion(name, tables_[0].header)));
    }
    if (column_named(keys_, name))
      throw sim::InputError(
          fmt::format("rows are matched by {}, so it is no column to compare", sim::in_quotes(name)));
    if (is_shared(name)) return true;
    const std::string fault =
        fmt::format("{} has no column {}.", file(place(0, name) ? 1 : 0), sim::in_quotes(name));
    if (std::ranges::count(result_.faults, fault) == 0) result_.faults.push_back(fault);
    return false;
  }

  void choose_columns() {
    for (const std::string& name : options_.columns) demand(name);
    Row names;
    for (const std::string& name : tables_[0].header) {
      const bool is_named = column_named(options_.columns, name).has_value();
      if (!is_shared(name) || column_named(keys_, name) || !(is_named || options_.columns.empty())) continue;
      result_.columns.push_back({name, options_.tolerance, is_named || is_result(name)});
      places_.push_back({*place(0, name), *place(1, name)});
      names.push_back(name);
    }
    if (!options_.columns.empty() || std::ranges::any_of(result_.columns, &Comparison::Column::is_result))
      return;
    if (names.size() == (column_named(names, "time") ? 1 : 0)) {
      throw sim::InputError(fmt::format("the files share no column of results: one has {}, and the other {}",
                                        fmt::join(tables_[0].header, ", "),
                                        fmt::join(tables_[1].header, ", ")));
    }
    result_.faults.push_back(
        fmt::format("No result was compared: the files share only {}. Give the results the same names, or "
                    "name them with --columns.",
                    fmt::join(names, ", ")));
  }

  void set_tolerances() {
    for (const auto& own : options_.column_tolerances) {
      if (!demand(own.column)) continue;
      const auto column = std::ranges::find_if(result_.columns, [&](const Comparison::Column& candidate) {
        return sim::equal_ignoring_case(candidate.name, own.column);
      });
      if (column == result_.columns.end())
        throw sim::InputError(
            fmt::format("{} has a tolerance, but --columns leaves it out", sim::in_quotes(own.column)));
      column->tolerance.*own.part = own.value;
    }
  }

  // Such as "frame 3, joint lhand". Rows are matched by this, so their order does not matter.
  std::string name_of_row(int side, std::size_t row) const {
    std::vector<std::string> parts;
    for (const std::string& key : keys_) {
      const std::string& cell = tables_[side].rows[row][*place(side, key)];
      const std::optional<double> number = as_number(cell);
      parts.push_back(number ? fmt::format("{} {}", key, *number) : key + " " + cell);
    }
    return parts.empty() ? fmt::format("row {}", row + 1) : fmt::format("{}", fmt::join(parts, ", "));
  }

  void match_rows() {
    std::map<std::string, std::array<std::vector<std::size_t>, 2>> rows;  // of each name, on each side
    std::vector<std::string> names;                                       // in the files' order
    for (const int side : {0, 1}) {
      for (std::size_t row = 0; row < tables_[side].rows.size(); ++row) {
        const auto [entry, is_new] = rows.try_emplace(name_of_row(side, row));
        entry->second[side].push_back(row);
        if (is_new) names.push_back(entry->first);
      }
    }
    bool has_repeat = false;
    for (const std::string& name : names) {
      const auto& [first, second] = rows[name];
      const std::size_t shared = std::min(first.size(), second.size());
      for (std::size_t i = 0; i < shared; ++i)
        compare_rows(name, tables_[0].rows[first[i]], tables_[1].rows[second[i]]);
      const int longer = first.size() > shared ? 0 : 1;
      for (std::size_t i = shared; i < rows[name][longer].size(); ++i) result_.add_unmatched(longer, name);
      // Or else --rows would let a second, wrong answer for a frame go unseen.
      if (shared > 0 && first.size() != second.size() && !std::exchange(has_repeat, true))
        result_.faults.push_back(
            fmt::format("{} has more rows for {} than {} has.", file(longer), name, file(1 - longer)));
    }
  }

  void compare_rows(const std::string& name, const Row& first, const Row& second) {
    ++result_.compared;
    double worst = 0;
    std::string what;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      Comparison::Column& column = result_.columns[i];
      const std::string& a = first[places_[i][0]];
      const std::string& b = second[places_[i][1]];
      const auto [distance, is_allowed] = compare_cells(a, b, column.tolerance);
      if (std::isfinite(distance) && as_number(a)) {
        ++column.numbers;
        column.sum_of_squares += distance * distance;
      }
      if (distance > column.largest) {
        column.largest = distance;
        column.largest_at = name;
      }
      if (is_allowed) continue;
      ++column.differing;
      if (distance <= worst) continue;
      worst = distance;
      what = std::isfinite(distance)
                 ? fmt::format("{} is {} and {}, {:.3g} apart", column.name, a, b, distance)
                 : fmt::format("{} is {} and {}", column.name, sim::in_quotes(a), sim::in_quotes(b));
    }
    if (!what.empty()) result_.add_difference(name, what, worst);
  }

  const CompareOptions& options_;
  std::array<CsvTable, 2> tables_;
  Row keys_;
  std::vector<std::array<std::size_t, 2>> places_;  // of each of result_.columns, in the two tables
  Comparison result_{"rows"};
};

}  // namespace

Comparison compare_tables(const CompareOptions& options) { return TableComparer(options).compare(); }

}  // namespace kinelab::app
