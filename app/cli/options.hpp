#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/scene/in_range.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"

// How every option that takes a value is declared.
namespace kinelab::app {

inline std::string needs_value(std::string_view option, std::string_view value_name) {
  return fmt::format("{0} needs {1}, as in {0} {2}", option,
                     value_name == "DIR"    ? "a folder"
                     : value_name == "FILE" ? "a file"
                                            : "a value",
                     value_name);
}

inline void warn_of_repeat(std::string_view option, std::string_view earlier_value) {
  warn(fmt::format("{0} {1} has no effect, since a later {0} replaces it", option, earlier_value));
}

// An option whose values, each as it comes, go to take(). So a later one overrides an earlier one.
inline CLI::Option* add_option(CLI::App& command, const std::string& name, const std::string& value_name,
                               const std::string& help, const std::function<void(const std::string&)>& take) {
  const auto checked = [name, value_name, take](const std::string& value) {
    // CLI11 takes the next word as the value, whatever it is.
    if (value.empty() || value.starts_with("--") || value == "-h")
      throw sim::InputError(needs_value(name, value_name));
    try {
      take(value);
    } catch (const sim::InputError& error) {
      throw sim::InputError(std::string_view(error.what()).starts_with(name) ? error.what()
                                                                             : name + ": " + error.what());
    }
  };
  return command.add_option_function<std::string>(name, checked, help)
      ->type_name(value_name)
      ->trigger_on_parse();
}

// `value_name` is DIR or FILE.
template <class Path>
CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& value_name,
                      const std::string& help, Path& path) {
  return add_option(command, name, value_name, help, [=, &path, initial = path](const std::string& value) {
    if (value == "-" && value_name == "DIR")
      throw sim::InputError(name + " needs a folder, and - is standard output");
    if (path != initial && path != Path(value)) warn_of_repeat(name, std::filesystem::path(path).string());
    path = value;
  });
}

}  // namespace kinelab::app
