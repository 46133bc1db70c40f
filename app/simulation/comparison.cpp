#include "app/simulation/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace kinelab::app {

namespace {

std::string brief_value(const Settings& settings, const std::string& name) {
  const Value& value = settings.named(name);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.6g}", *number);
  if (settings.declaration().find(name)->kind == Parameter::Kind::file)
    return std::filesystem::path(to_text(value)).filename().string();
  return to_text(value);
}

}  // namespace

std::vector<ComparedRun> runs_of(const Recording& recording) {
  Recording first = recording;
  first.arrangement = Arrangement::none;
  first.swept.clear();
  first.others.clear();
  std::vector<ComparedRun> runs(1 + recording.others.size(), {first});
  for (std::size_t i = 0; i < runs.size() && recording.arrangement != Arrangement::none; ++i) {
    Recording& own = runs[i].recording;
    if (i > 0) {
      own.assignments = recording.others[i - 1].assignments;
      own.events = recording.others[i - 1].events;
      own.source = recording.others[i - 1].source;
    }
    if (recording.arrangement != Arrangement::sweep) runs[i].varied = {{"future", future_name(i)}};
    for (const Assignment& assignment : own.assignments) {
      if (assignment.name == recording.swept) runs[i].varied = {assignment};  // the last one stands
    }
  }
  return runs;
}

std::string future_name(std::size_t run) { return run == 0 ? "changed" : "original"; }

// Another file may have taken the parameter away.
std::string setting_label(const Settings& settings, const std::string& name) {
  return settings.declaration().find(name) ? name + " = " + brief_value(settings, name) : "no " + name;
}

std::string settings_label(const Settings& settings, const std::vector<std::string>& names) {
  std::vector<std::string> labels;
  for (const std::string& name : names) labels.push_back(setting_label(settings, name));
  return fmt::format("{}", fmt::join(labels, ", "));
}

std::string future_label(std::size_t run, const Settings& changed, const Settings& original) {
  const std::vector<std::string> names = names_that_differ(original, changed);
  return future_name(run) + (names.empty() ? "" : ": ") +
         settings_label(run == 0 ? changed : original, names);
}

std::vector<std::string> names_that_differ(const Settings& before, const Settings& now) {
  std::vector<std::string> names;
  const std::vector<Parameter>& parameters = now.declaration().parameters;
  const bool is_in_same_order = &before.declaration() == &now.declaration();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string& name = parameters[i].name;
    if (!is_in_same_order && before.declaration().find(name) == nullptr) continue;
    if ((is_in_same_order ? before.values()[i] : before.named(name)) != now.values()[i])
      names.push_back(name);
  }
  return names;
}

std::vector<std::string> differences_between(const Settings& before, const Settings& now) {
  std::vector<std::string> lines;
  for (const std::string& name : names_that_differ(before, now)) {
    const std::string& unit = now.declaration().find(name)->unit;
    lines.push_back(fmt::format("{}: {} → {}{}", name, brief_value(before, name), brief_value(now, name),
                                unit.empty() ? "" : " " + unit));
  }
  return lines;
}

std::size_t columns_for(std::size_t cells) {
  return cells <= 3 ? cells : static_cast<std::size_t>(std::ceil(std::sqrt(cells)));
}

}  // namespace kinelab::app
