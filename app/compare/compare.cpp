#include "app/compare/compare.hpp"

#include <fmt/core.h>

#include "app/compare/report.hpp"
#include "app/terminal/progress.hpp"
#include "app/terminal/streams.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

void Comparison::add_difference(const std::string& where, const std::string& what, double size) {
  if (differing++ == 0) first_difference = where + ": " + what;
  if (size <= largest_size) return;
  largest_size = size;
  largest_difference = where + ": " + what;
}

void Comparison::add_unmatched(int side, const std::string& where) {
  if (unmatched[side].count++ == 0) unmatched[side].first = where;
}

bool Comparison::passes(const CompareOptions& options) const {
  const auto is_missed = [&](int side) { return options.needs_all[side] && unmatched[side].count > 0; };
  return compared > 0 && differing == 0 && faults.empty() && !is_missed(0) && !is_missed(1);
}

bool compare_command(const CompareOptions& options) {
  for (const auto& path : {options.first, options.second}) {
    if (!std::filesystem::exists(path))
      throw sim::InputError(fmt::format("{}: there is no such file or folder", path.string()));
  }
  const bool are_folders = std::filesystem::is_directory(options.first);
  if (are_folders != std::filesystem::is_directory(options.second)) {
    throw sim::InputError("compare takes two folders of frames or two CSV files, not one of each");
  }
  const Comparison comparison = are_folders ? compare_frames(options) : compare_tables(options);
  for (const std::string& option : options.picture_options) {
    if (!comparison.has_pictures) warn(option + " has no effect, since no pictures were compared");
  }
  print(options.json ? json_report(comparison, options) : text_report(comparison, options));
  return comparison.passes(options);
}

}  // namespace kinelab::app
