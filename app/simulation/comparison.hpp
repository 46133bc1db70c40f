#pragma once

#include "app/simulation/recording.hpp"

// Runs that are shown together: what they are called, and how they are arranged. The window and the exports
// share this, so that they agree.
namespace kinelab::app {

struct ComparedRun {
  Recording recording;             // of this run alone
  std::vector<Assignment> varied;  // what sets it apart, as the first columns of a table
};

// The first is the user's own. A recording of one run gives that, with nothing varied.
std::vector<ComparedRun> runs_of(const Recording& recording);

// "changed" or "original".
std::string future_name(std::size_t run);
// Such as "spring = 200".
std::string setting_label(const Settings& settings, const std::string& name);
// The same for several, with commas.
std::string settings_label(const Settings& settings, const std::vector<std::string>& names);
// Such as "changed: fabric = silk".
std::string future_label(std::size_t run, const Settings& changed, const Settings& original);
// The parameters that both have, with different values.
std::vector<std::string> names_that_differ(const Settings& before, const Settings& now);
// One for each of those, such as "spring: 60 → 200 N/m".
std::vector<std::string> differences_between(const Settings& before, const Settings& now);

// Of a grid with so many cells.
std::size_t columns_for(std::size_t cells);

}  // namespace kinelab::app
