#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <span>

#include "app/scene/declaration.hpp"

namespace kinelab::app {

// The present value of each parameter of a declaration. Asking for one that was not declared is a
// programming error and throws std::logic_error.
class Settings {
 public:
  Settings(std::shared_ptr<const Declaration> declaration, std::uint64_t seed);

  const Value& operator[](std::string_view name) const;
  double number(std::string_view name) const { return std::get<double>((*this)[name]); }
  float real(std::string_view name) const { return static_cast<float>(number(name)); }
  int integer(std::string_view name) const { return static_cast<int>(number(name)); }
  bool on(std::string_view name) const { return std::get<bool>((*this)[name]); }
  // Of a choice, text or file.
  const std::string& text(std::string_view name) const { return std::get<std::string>((*this)[name]); }
  // A choice's place among its choices.
  int index(std::string_view name) const;
  const std::vector<double>& list(std::string_view name) const {
    return std::get<std::vector<double>>((*this)[name]);
  }
  // Of a list of three.
  glm::dvec3 vector(std::string_view name) const {
    return {list(name).at(0), list(name).at(1), list(name).at(2)};
  }
  std::uint64_t seed() const { return seed_; }

  void set(std::string_view name, Value value);
  // Takes what a user typed. Throws sim::InputError for an unknown name or a value that is not valid.
  void assign(const Assignment& assignment);

  const Declaration& declaration() const { return *declaration_; }
  // In the order of declaration().parameters.
  std::span<const Value> values() const { return values_; }
  // The parameters that are not at their defaults.
  std::vector<Assignment> changes() const;

 private:
  std::size_t place(std::string_view name) const;

  std::shared_ptr<const Declaration> declaration_;
  std::vector<Value> values_;
  std::uint64_t seed_;
};

}  // namespace kinelab::app
