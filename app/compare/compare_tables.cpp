#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/compare/cells.hpp"
#include "app/compare/compare.hpp"
#include "app/export/csv.hpp"
#include "app/terminal/progress.hpp"
#include "sim/io/input_file.hpp"

namespace kinelab::app {

namespace {

using Row = std::vector<std::string>;
// Places of the same column in the two tables.
using ColumnPair = std::pair<std::size_t, std::size_t>;

std::optional<std::size_t> column_named(const Row& header, std::string_view name) {
  const auto found = std::ranges::find_if(
      header, [&](const std::string& cell) { return sim::equal_ignoring_case(cell, name); });
  if (found == header.end()) return {};
  return found - header.begin();
}

// Such as "frame 3, joint lhand". Rows are matched by this, so their order does not matter.
std::string name_of_row(const CsvTable& table, std::size_t row, const Row& keys) {
  std::vector<std::string> parts;
  for (const std::string& key : keys) {
    const std::string& cell = table.rows[row][*column_named(table.header, key)];
    const std::optional<double> number = as_number(cell);
    parts.push_back(number ? fmt::format("{} {}", key, *number) : key + " " + cell);
  }
  return parts.empty() ? fmt::format("row {}", row + 1) : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<ColumnPair> shared_columns(const CsvTable& a, const CsvTable& b, const Row& keys) {
  std::vector<ColumnPair> pairs;
  for (std::size_t i = 0; i < a.header.size(); ++i) {
    const std::optional<std::size_t> other = column_named(b.header, a.header[i]);
    if (other && !column_named(keys, a.header[i])) pairs.emplace_back(i, *other);
  }
  const auto is_measured = [&](const ColumnPair& pair) {
    return !sim::equal_ignoring_case(a.header[pair.first], "time");
  };
  if (std::ranges::none_of(pairs, is_measured)) {
    throw sim::InputError(fmt::format("the files share no column of results: one has {}, and the other {}",
                                      fmt::join(a.header, ", "), fmt::join(b.header, ", ")));
  }
  Row skipped;
  for (const CsvTable* table : {&a, &b}) {
    for (const std::string& name : table->header) {
      if (!column_named(a.header, name) || !column_named(b.header, name)) skipped.push_back(name);
    }
  }
  if (!skipped.empty())
    warn(fmt::format("skipping the columns that only one file has: {}", fmt::join(skipped, ", ")));
  return pairs;
}

}  // namespace

Differences compare_tables(const CompareOptions& options) {
  const CsvTable a = parse_csv(sim::read_file(options.first), options.first);
  const CsvTable b = parse_csv(sim::read_file(options.second), options.second);
  Row keys;
  for (const char* key : {"frame", "joint"}) {
    if (column_named(a.header, key) && column_named(b.header, key)) keys.emplace_back(key);
  }
  const std::vector<ColumnPair> columns = shared_columns(a, b, keys);
  // Rows of one name, as a sweep has, are matched in their order.
  std::multimap<std::string, std::size_t> unmatched;
  for (std::size_t row = 0; row < b.rows.size(); ++row) unmatched.emplace(name_of_row(b, row, keys), row);

  Differences differences;
  for (std::size_t row = 0; row < a.rows.size(); ++row) {
    differences.count_comparison();
    const std::string name = name_of_row(a, row, keys);
    const auto match = unmatched.lower_bound(name);
    if (match == unmatched.end() || match->first != name) {
      differences.add(name, fmt::format("{} lacks it", options.second.string()), 0);
      continue;
    }
    const Row& first = a.rows[row];
    const Row& second = b.rows[match->second];
    unmatched.erase(match);
    const auto distance = [&](const ColumnPair& pair) {
      return cell_distance(first[pair.first], second[pair.second]);
    };
    const ColumnPair worst = std::ranges::max(columns, {}, distance);
    if (distance(worst) <= options.tolerance) continue;
    differences.add(name,
                    fmt::format("{} is {} and {}, {:.3g} apart", a.header[worst.first], first[worst.first],
                                second[worst.second], distance(worst)),
                    distance(worst));
  }
  std::map<std::size_t, std::string> extra;
  for (const auto& [name, row] : unmatched) extra[row] = name;
  for (const auto& [row, name] : extra) {
    differences.count_comparison();
    differences.add(name, fmt::format("{} lacks it", options.first.string()), 0);
  }
  return differences;
}

}  // namespace kinelab::app
