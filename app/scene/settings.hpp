#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <span>

#include "app/scene/declaration.hpp"

namespace kinelab::app {

// The present value of each parameter of a declaration. A scene reads them through its handles.
class Settings {
 public:
  Settings(std::shared_ptr<const Declaration> declaration, std::uint64_t seed);

  double operator[](Handle<double> handle) const { return get<double>(handle); }
  int operator[](Handle<int> handle) const { return static_cast<int>(get<double>(handle)); }
  bool operator[](Handle<bool> handle) const { return get<bool>(handle); }
  // Of a choice, text or file.
  const std::string& operator[](Handle<std::string> handle) const { return get<std::string>(handle); }
  const std::vector<double>& operator[](Handle<std::vector<double>> handle) const {
    return get<std::vector<double>>(handle);
  }
  glm::dvec3 operator[](Handle<glm::dvec3> handle) const;
  // A number in single precision.
  float real(Handle<double> handle) const { return static_cast<float>(get<double>(handle)); }
  // A choice's place among its choices.
  int index(ChoiceHandle handle) const;
  // For a name that a user gave and that is known to be declared; if it is not, it throws std::logic_error.
  const Value& named(std::string_view name) const;
  // The user's own integrator if this choice names it, and else null.
  std::shared_ptr<const sim::CustomIntegrator> custom_integrator(std::string_view choice) const;
  std::uint64_t seed() const { return seed_; }

  // For a scene that changes its own setting. The value is not checked.
  template <class T>
  void set(Handle<T> handle, const std::type_identity_t<T>& value) {
    Value& stored = values_.at(handle.place());
    if constexpr (std::is_same_v<T, glm::dvec3>) {
      stored = std::vector{value.x, value.y, value.z};
    } else if constexpr (std::is_same_v<T, int>) {
      stored = static_cast<double>(value);
    } else {
      stored = value;
    }
  }
  // Takes what a user typed. Throws sim::InputError for an unknown name or a value that is not valid.
  void assign(const Assignment& assignment);

  const Declaration& declaration() const { return *declaration_; }
  // In the order of declaration().parameters.
  std::span<const Value> values() const { return values_; }
  // The parameters that are not at their defaults.
  std::vector<Assignment> changes() const;

  // The memory that a copy takes, beside its own size.
  std::size_t heap_bytes() const;

 private:
  template <class T>
  const T& get(AnyHandle handle) const {
    return std::get<T>(values_.at(handle.place()));
  }
  std::size_t place(std::string_view name) const;

  std::shared_ptr<const Declaration> declaration_;
  std::vector<Value> values_;
  std::uint64_t seed_;
};

}  // namespace kinelab::app
