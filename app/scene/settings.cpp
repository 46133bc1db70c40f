#include "app/scene/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

Settings::Settings(std::shared_ptr<const Declaration> declaration, std::uint64_t seed)
    : declaration_(std::move(declaration)), seed_(seed) {
  for (const Parameter& parameter : declaration_->parameters) values_.push_back(parameter.initial);
}

std::size_t Settings::place(std::string_view name) const {
  const Parameter* parameter = declaration_->find(name);
  if (parameter == nullptr) {
    throw std::logic_error(fmt::format("{} declares no parameter {}", declaration_->name, name));
  }
  return parameter - declaration_->parameters.data();
}

const Value& Settings::operator[](std::string_view name) const { return values_[place(name)]; }

int Settings::index(std::string_view name) const {
  const auto& choices = declaration_->parameters[place(name)].choices;
  return static_cast<int>(std::find(choices.begin(), choices.end(), text(name)) - choices.begin());
}

void Settings::set(std::string_view name, Value value) { values_[place(name)] = std::move(value); }

void Settings::assign(const Assignment& assignment) {
  const Parameter* parameter = declaration_->find(assignment.name);
  if (parameter == nullptr) {
    std::vector<std::string> names;
    for (const Parameter& known : declaration_->parameters) names.push_back(known.name);
    throw sim::InputError(fmt::format("{0} has no parameter {1}{2} 'kinelab list {0}' shows them all",
                                      declaration_->name, sim::in_quotes(assignment.name),
                                      sim::suggestion(assignment.name, names)));
  }
  set(assignment.name, parameter->parse(assignment.value));
  if (!parameter->switches_off.empty()) set(parameter->switches_off, false);
}

std::vector<Assignment> Settings::changes() const {
  std::vector<Assignment> changed;
  std::string switched_off;  // by a change so far, and so to be named even at its default
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Parameter& parameter = declaration_->parameters[i];
    if (values_[i] == parameter.initial && parameter.name != switched_off) continue;
    changed.push_back({parameter.name, to_text(values_[i])});
    if (!parameter.switches_off.empty()) switched_off = parameter.switches_off;
  }
  return changed;
}

}  // namespace kinelab::app
