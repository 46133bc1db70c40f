#include "app/scene/parameter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// The solvers work in single precision, where the square of anything larger overflows, and that of anything
// smaller is 0.
constexpr double largest_magnitude = 1e18, smallest_magnitude = 1e-18;

bool is_tiny(double value) { return value != 0 && std::abs(value) < smallest_magnitude; }

std::string number_text(double value) { return fmt::format("{}", is_tiny(value) ? 0 : value); }

double parse_valid_number(const Parameter& parameter, std::string_view text) {
  const double value = parameter.kind == Parameter::Kind::integer
                           ? static_cast<double>(sim::parse_integer(text))
                           : sim::parse_number(text);
  const auto require = [&](bool holds, std::string_view relation, double bound) {
    if (!holds) throw sim::InputError(fmt::format("it must be {} {}, not {}", relation, bound, value));
  };
  const double largest =
      parameter.kind == Parameter::Kind::integer ? std::numeric_limits<int>::max() : largest_magnitude;
  const double lowest = std::max(parameter.lowest, -largest);
  const double highest = std::min(parameter.highest, largest);
  if (parameter.lowest_is_excluded) require(value > lowest, "more than", lowest);
  require(value >= lowest, "at least", lowest);
  require(value <= highest, "at most", highest);
  if (is_tiny(value))
    throw sim::InputError(
        fmt::format("{} is too small to work with; the least size but 0 is {}", value, smallest_magnitude));
  return value;
}

bool parse_toggle(std::string_view text) {
  const std::string word = sim::lower_case(text);
  if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "off" || word == "no" || word == "0") return false;
  throw sim::InputError(fmt::format("it takes true or false, not {}", sim::in_quotes(text)));
}

std::string parse_choice(const Parameter& parameter, std::string_view text) {
  for (const std::string& choice : parameter.choices) {
    if (sim::equal_ignoring_case(choice, text)) return choice;
  }
  if (const auto alias = parameter.aliases.find(sim::lower_case(text)); alias != parameter.aliases.end())
    return alias->second;
  throw sim::InputError(fmt::format("{} is not one of {}{}", sim::in_quotes(text),
                                    fmt::join(parameter.choices, ", "),
                                    sim::suggestion(text, parameter.choices)));
}

std::vector<double> parse_list(const Parameter& parameter, std::string_view text) {
  std::string bare(text);  // a list may be typed as a scene file writes it
  std::erase_if(bare, [](char c) { return c == '[' || c == ']'; });
  std::vector<double> numbers;
  for (const std::string_view item : sim::split(bare, ','))
    numbers.push_back(parse_valid_number(parameter, item));
  if (parameter.list_length != 0 && numbers.size() != parameter.list_length) {
    throw sim::InputError(fmt::format("it takes {} numbers with commas between, not {}",
                                      parameter.list_length, numbers.size()));
  }
  return numbers;
}

double nudged_number(const Parameter& parameter, double value, int direction) {
  double next = 0;
  if (parameter.is_logarithmic) {
    constexpr double factor = 1.15;
    // A factor can neither leave zero nor reach it, so the last step is from and to this value.
    const double smallest = parameter.slider_min > 0 ? parameter.slider_min : parameter.slider_max * 1e-4;
    next = direction > 0 ? std::max(value * factor, smallest) : value <= smallest ? 0 : value / factor;
  } else {
    next = value + direction * (parameter.slider_max - parameter.slider_min) / 60;
  }
  next = sim::parse_number(fmt::format("{:.4g}", next));
  if (parameter.kind == Parameter::Kind::integer) next = direction > 0 ? std::ceil(next) : std::floor(next);
  // A value set beyond the slider may come back toward it, but go no further out.
  return std::clamp(next, std::min(value, parameter.slider_min), std::max(value, parameter.slider_max));
}

}  // namespace

Assignment parse_assignment(std::string_view text, std::string_view option) {
  const std::size_t equals = text.find('=', 1);  // a joint's name may begin with one
  if (equals == std::string_view::npos) {
    throw sim::InputError(fmt::format("{} takes NAME=VALUE, not {}", option, sim::in_quotes(text)));
  }
  return {std::string(sim::trimmed(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

Variation parse_variation(std::string_view text) {
  const auto [name, values] = parse_assignment(text, "--vary");
  Variation variation{name};
  for (const std::string_view value : sim::split(values, values.find(';') == std::string::npos ? ',' : ';'))
    variation.values.emplace_back(value);
  if (variation.values.empty())
    throw sim::InputError(fmt::format("give {0} some values to take, as in {0}=1,2,3", name));
  return variation;
}

std::vector<std::vector<Assignment>> combinations_of(const std::vector<Variation>& variations) {
  double count = 1;
  for (const Variation& variation : variations) {
    count *= static_cast<double>(variation.values.size());
    if (std::ranges::count(variations, variation.name, &Variation::name) > 1) {
      throw sim::InputError(
          fmt::format("--vary names {} twice; give all its values at once", sim::in_quotes(variation.name)));
    }
  }
  sim::limits::require_within(count, sim::limits::sweep_runs, "runs in a sweep");
  std::vector<std::vector<Assignment>> combinations(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < combinations.size(); ++i) {
    std::size_t period = combinations.size();
    for (const auto& [name, values] : variations) {
      period /= values.size();
      combinations[i].push_back({name, values[i / period % values.size()]});
    }
  }
  return combinations;
}

Value Parameter::parse(std::string_view text) const {
  try {
    switch (kind) {
      case Kind::number:
      case Kind::integer:
        return parse_valid_number(*this, sim::trimmed(text));
      case Kind::toggle:
        return parse_toggle(sim::trimmed(text));
      case Kind::choice:
        return parse_choice(*this, sim::trimmed(text));
      case Kind::list:
        return parse_list(*this, text);
      default:
        return std::string(text);
    }
  } catch (const sim::InputError& error) {
    throw sim::InputError(fmt::format("{}: {}", name, error.what()));
  }
}

std::optional<std::string> Parameter::without_tiny_numbers(std::string_view text) const {
  if (kind != Kind::number && kind != Kind::list) return {};
  std::vector<double> numbers;
  try {
    for (const std::string_view item : sim::split(text, ',')) numbers.push_back(sim::parse_number(item));
  } catch (const sim::InputError&) {  // which parse() reports
    return {};
  }
  if (lowest > 0 || std::ranges::none_of(numbers, is_tiny)) return {};
  std::ranges::replace_if(numbers, is_tiny, lowest_is_excluded ? smallest_magnitude : 0);
  return to_text(numbers);
}

Value Parameter::nudged(const Value& value, int direction) const {
  if (kind == Kind::toggle) return !std::get<bool>(value);
  if (kind != Kind::choice) return nudged_number(*this, std::get<double>(value), direction);
  const auto index =
      std::find(choices.begin(), choices.end(), std::get<std::string>(value)) - choices.begin();
  return choices[(index + choices.size() + direction) % choices.size()];
}

std::string to_text(const Value& value) {
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    std::vector<std::string> items;
    for (const double number : *list) items.push_back(number_text(number));
    return fmt::format("{}", fmt::join(items, ","));
  }
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* toggle = std::get_if<bool>(&value)) return *toggle ? "true" : "false";
  return std::get<std::string>(value);
}

}  // namespace kinelab::app
