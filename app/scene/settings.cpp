#include "app/scene/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/bytes.hpp"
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

const Value& Settings::named(std::string_view name) const { return values_[place(name)]; }

glm::dvec3 Settings::operator[](Handle<glm::dvec3> handle) const {
  const auto& list = get<std::vector<double>>(handle);
  return {list.at(0), list.at(1), list.at(2)};
}

int Settings::index(ChoiceHandle handle) const {
  const std::vector<std::string>& choices = declaration()[handle].choices;
  return static_cast<int>(std::ranges::find(choices, (*this)[handle]) - choices.begin());
}

std::shared_ptr<const sim::CustomIntegrator> Settings::custom_integrator(std::string_view choice) const {
  const auto& offered = declaration_->custom_integrator;
  return offered && offered->name() == choice ? offered : nullptr;
}

std::size_t Settings::heap_bytes() const {
  std::size_t sum = sim::bytes_of(values_);
  for (const Value& value : values_) {
    if (const auto* list = std::get_if<std::vector<double>>(&value)) sum += sim::bytes_of(*list);
    if (const auto* text = std::get_if<std::string>(&value)) sum += text->size();
  }
  return sum;
}

void Settings::assign(const Assignment& assignment) {
  const Parameter* parameter = declaration_->find(assignment.name);
  if (parameter == nullptr) {
    std::vector<std::string> names;
    for (const Parameter& known : declaration_->parameters) names.push_back(known.name);
    throw sim::InputError(fmt::format("{0} has no parameter {1}{2} 'kinelab list {0}' shows them all",
                                      declaration_->name, sim::in_quotes(assignment.name),
                                      sim::suggestion(assignment.name, names)));
  }
  values_[place(assignment.name)] = parameter->parse(assignment.value);
  if (!parameter->switches_off.empty()) values_[place(parameter->switches_off)] = false;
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
