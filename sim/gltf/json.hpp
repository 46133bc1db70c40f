#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.hpp"

namespace kinelab::sim::gltf {

// A place in a file's JSON, such as meshes[2].primitives, where there may be nothing. Reading what is of
// another type, or absent with no default, throws an InputError that names the place.
class Json {
 public:
  static Json parse(std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  const std::string& place() const { return place_; }
  InputError error(std::string_view cause) const;

  Json operator[](std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  // Whether anything at or under this place has the key.
  bool mentions(std::string_view key) const;

  // An absent list is empty.
  std::size_t size() const;
  Json item(std::size_t index) const;
  std::vector<Json> items() const;

  bool flag(bool otherwise) const;
  std::string_view text() const;
  std::string_view text(std::string_view otherwise) const { return *this ? text() : otherwise; }
  double number() const;
  double number(double otherwise) const { return *this ? number() : otherwise; }
  // A whole number, 0 or more.
  std::size_t count() const;
  std::size_t count(std::size_t otherwise) const { return *this ? count() : otherwise; }
  // The place of this text among the choices.
  int choice(std::span<const std::string_view> choices) const;
  // False if this is absent, or the -1 that some exporters write for none.
  bool is_index() const { return number(-1) != -1; }
  // This as an index into a list.
  int index_in(const Json& list) const;

  std::vector<double> numbers() const;
  // As many numbers as a glm vector has.
  template <class Vector>
  Vector vector(Vector otherwise) const {
    if (size() == 0) return otherwise;
    const std::vector<double> all = numbers();
    if (std::ssize(all) != Vector::length())
      throw error("must be " + std::to_string(Vector::length()) + " numbers");
    for (int i = 0; i < Vector::length(); ++i) otherwise[i] = all[i];
    return otherwise;
  }

 private:
  Json inner(const nlohmann::json* value, std::string place) const;

  std::shared_ptr<const nlohmann::json> value_;  // keeps the whole tree alive
  std::string place_;
};

}  // namespace kinelab::sim::gltf
