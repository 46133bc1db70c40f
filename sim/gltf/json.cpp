#include "sim/gltf/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim::gltf {

namespace {

void check_depth(const nlohmann::json& value, int depth) {
  limits::require_within(depth, limits::nesting_depth / 5, "levels of nested JSON");
  if (!value.is_structured()) return;
  for (const nlohmann::json& inner : value) check_depth(inner, depth + 1);
}

bool has_key_within(const nlohmann::json& value, std::string_view key) {
  if (!value.is_structured()) return false;
  return value.contains(key) || std::any_of(value.begin(), value.end(),
                                            [key](const auto& inner) { return has_key_within(inner, key); });
}

}  // namespace

Json Json::parse(std::string_view text) {
  Json root;
  try {
    root.value_ = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text.begin(), text.end()));
  } catch (const nlohmann::json::exception& error) {
    std::string_view message = error.what();
    message = message.substr(0, message.find("; last read"));  // which may be a whole buffer
    throw InputError(fmt::format("this is not valid glTF:{}", message.substr(message.find(']') + 1, 200)));
  }
  if (!root.value_->is_object()) throw InputError("this is not valid glTF: it is no JSON object");
  check_depth(*root.value_, 0);
  return root;
}

InputError Json::error(std::string_view cause) const {
  return InputError(fmt::format("{} {}", place_, *this ? cause : "is missing"));
}

Json Json::inner(const nlohmann::json* value, std::string place) const {
  Json result;
  if (value != nullptr && !value->is_null()) result.value_ = {value_, value};
  result.place_ = std::move(place);
  return result;
}

Json Json::operator[](std::string_view key) const {
  if (*this && !value_->is_object()) throw error("must be an object");
  return inner(*this && value_->contains(key) ? &value_->at(key) : nullptr,
               fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

bool Json::mentions(std::string_view key) const { return *this && has_key_within(*value_, key); }

std::size_t Json::size() const {
  if (*this && !value_->is_array()) throw error("must be a list");
  return *this ? value_->size() : 0;
}

Json Json::item(std::size_t index) const {
  return inner(index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", place_, index));
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i));
  return all;
}

bool Json::flag(bool otherwise) const {
  if (*this && !value_->is_boolean()) throw error("must be true or false");
  return *this ? value_->get<bool>() : otherwise;
}

std::string_view Json::text() const {
  if (!*this || !value_->is_string()) throw error("must be text");
  return value_->get_ref<const std::string&>();
}

double Json::number() const {
  if (!*this || !value_->is_number() || !(std::abs(value_->get<double>()) <= limits::coordinate))
    throw error("must be a number of a usable size");
  return value_->get<double>();
}

std::size_t Json::count() const {
  const double value = number();
  if (value < 0 || value != std::floor(value)) throw error("must be a whole number, 0 or more");
  return static_cast<std::size_t>(value);
}

int Json::choice(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    throw error(fmt::format("is {}, and must be one of {}", in_quotes(text()), fmt::join(choices, ", ")));
  return static_cast<int>(found - choices.begin());
}

int Json::index_in(const Json& list) const {
  if (count() >= list.size())
    throw error(fmt::format("refers to {}[{}], and there are {}", list.place_, count(), list.size()));
  return static_cast<int>(count());
}

std::vector<double> Json::numbers() const {
  std::vector<double> all;
  for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i).number());
  return all;
}

}  // namespace kinelab::sim::gltf
