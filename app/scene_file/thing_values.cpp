#include "app/scene_file/thing_values.hpp"

#include <fmt/core.h>

#include "app/scene_file/colors.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

glm::vec3 ThingValues::vector(std::string_view key, std::size_t first) const {
  const std::vector<double>& numbers = list(key);
  return {numbers.at(first), numbers.at(first + 1), numbers.at(first + 2)};
}

std::vector<glm::vec3> ThingValues::points(std::string_view key) const {
  std::vector<glm::vec3> result;
  for (std::size_t first = 0; first < list(key).size(); first += 3) result.push_back(vector(key, first));
  return result;
}

sim::Placement ThingValues::placement() const {
  const std::vector<float> scale = reals("scale");
  if (scale.size() != 1 && scale.size() != 3)
    fail("scale", fmt::format("it takes 1 or 3 numbers, not {}", scale.size()));
  return {vector("position"), vector("rotation"), scale.size() == 1 ? glm::vec3(scale[0]) : vector("scale")};
}

render::Color ThingValues::color() const {
  return blame("color", [&] { return parse_color(text("color")); });
}

const Thing& ThingValues::named_by(std::string_view key, bool (*accepts)(const ThingKind&),
                                   std::string_view wanted) const {
  const std::string& name = text(key);
  const Thing* const found = file().find(name);
  if (found != nullptr && accepts(*found->kind)) return *found;
  if (found != nullptr)
    fail(key, fmt::format("{} is a {}, and this takes {}", sim::in_quotes(name), found->kind->name, wanted));
  if (name.empty()) fail(key, fmt::format("this is missing; it takes the name of {}", wanted));
  std::vector<std::string> names;
  for (const Thing& other : file().things) {
    if (accepts(*other.kind)) names.push_back(other.name);
  }
  fail(key, fmt::format("nothing is named {}{}", sim::in_quotes(name), sim::suggestion(name, names)));
}

void ThingValues::check() const {
  for (const FileKey& key : thing_.kind->keys) {
    const std::string& name = key.parameter.name;
    if (key.form == FileKey::Form::color) color();
    if (key.parameter.kind != Parameter::Kind::list) continue;
    const std::size_t count = list(name).size();
    if (key.most != 0 && count > key.most)
      fail(name, fmt::format("it takes at most {} numbers, not {}", key.most, count));
    if (key.row != 0 && count % key.row != 0)
      fail(name, fmt::format("it takes {} numbers{}, not {}", key.row,
                             key.most == key.row ? "" : " at a time", count));
    for (const double value : list(name)) {
      if (key.is_whole && value != std::floor(value))
        fail(name, fmt::format("{} is not a whole number", value));
    }
  }
}

std::string ThingValues::located(std::string_view key, std::string_view message) const {
  const int line =
      !key.empty() && is_written(key) ? thing_.lines[thing_.place_of(key)] : std::max(thing_.line, 1);
  return fmt::format("{}:{}: {}{}{}: {}", file().path.string(), line, thing_.name, key.empty() ? "" : ".",
                     key, message);
}

}  // namespace kinelab::app
