#include "app/compare/compare.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"

namespace kinelab::app {

void Differences::add(const std::string& where, const std::string& what, double size) {
  if (count_++ == 0) first_ = where + ": " + what;
  if (size <= largest_size_) return;
  largest_size_ = size;
  largest_ = where + ": " + what;
}

std::string Differences::report(std::string_view items, double tolerance) const {
  if (!any()) return fmt::format("All {} {} agree within {}.\n", compared_, items, tolerance);
  std::string text = fmt::format("{} of {} {} differ by more than {}.\nThe first is {}.\n", count_, compared_,
                                 items, tolerance, first_);
  if (!largest_.empty() && largest_ != first_) text += fmt::format("The largest is {}.\n", largest_);
  return text;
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
  const Differences differences = are_folders ? compare_frames(options) : compare_tables(options);
  fmt::print("{}", differences.report(are_folders ? "frames" : "rows", options.tolerance));
  return !differences.any();
}

}  // namespace kinelab::app
