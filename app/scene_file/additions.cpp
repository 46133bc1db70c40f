#include "app/scene_file/additions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "app/scene_file/assembly.hpp"
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/solid_shape.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

using Numbers = std::vector<double>;

Numbers to_millimetres(glm::dvec3 point) {
  point = round(1000.0 * point) / 1000.0 + 0.0;
  return {point.x, point.y, point.z};
}

// A scene at its start.
struct Site {
  explicit Site(const Settings& settings) : parts(assemble(settings, world)) {}

  const Part& part(const std::string& name) const {
    const auto found = std::ranges::find_if(parts, [&](const Part& p) { return p.thing->name == name; });
    if (found == parts.end()) throw sim::InputError("nothing is named " + sim::in_quotes(name));
    return *found;
  }
  render::Bounds bounds(const Part& part) const {
    if (part.character) return part.character->bounds();
    return part.thing->kind->is_body() ? SolidShape(world, part.body, false).bounds()
                                       : SolidShape(world, part.collider).bounds();
  }

  sim::World world;
  std::vector<Part> parts;
};

// How far a thing must go along an axis for its box to be clear of all the others.
glm::vec3 way_out(const Site& site, const Part& part, int axis) {
  constexpr float too_near = 0.002F, gap = 0.15F;  // m
  const render::Bounds own = site.bounds(part);
  std::vector<render::Bounds> others;
  for (const Part& other : site.parts) {
    if (&other != &part && (has_a_place(*other.thing->kind) || other.character))
      others.push_back(site.bounds(other));
  }
  std::ranges::sort(others, {}, [&](const render::Bounds& box) { return box.low[axis]; });
  glm::vec3 shift(0);
  if (part.thing->kind->is_body() && site.world.def().ground && own.low.y < too_near)
    shift.y = gap - own.low.y;
  for (const render::Bounds& other : others) {
    if (all(lessThan(own.low + shift, other.high + too_near)) &&
        all(greaterThan(own.high + shift, other.low - too_near)))
      shift[axis] = other.high[axis] + gap - own.low[axis];
  }
  return shift;
}

void put(NewThing& thing, const std::string& key, Value value) {
  const auto found = std::ranges::find(thing.keys, key, &std::pair<std::string, Value>::first);
  (found == thing.keys.end() ? thing.keys.emplace_back(key, false) : *found).second = std::move(value);
}

// "top left", for a direction in the world.
std::string direction_words(glm::vec3 direction) {
  constexpr const char* words[3][2] = {{"left", "right"}, {"bottom", "top"}, {"back", "front"}};
  std::vector<const char*> parts;
  for (const int axis : {1, 2, 0}) {
    if (std::abs(direction[axis]) > 0.5F) parts.push_back(words[axis][direction[axis] > 0 ? 1 : 0]);
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

void add_sides(const sim::Shape& shape, const glm::quat& turn, std::vector<NamedSelection>& all) {
  for (const int axis : {0, 1, 2}) {
    for (const float sign : {-1.0F, 1.0F}) {
      glm::vec3 side(0);
      side[axis] = sign;
      const auto is_level = [&](glm::vec3 at) {
        return std::abs(dot(at - shape.positions[0], turn * side)) < 1e-3F;
      };
      if (!std::ranges::all_of(shape.positions, is_level))
        all.push_back({direction_words(turn * side) + " side", {{"side", direction_words(side)}}});
    }
  }
}

void add_corners(const Site& site, const Part& body, std::vector<NamedSelection>& all) {
  const render::Bounds box = site.bounds(body);
  const glm::vec3 half = (box.high - box.low) / 2.0F;
  std::set<std::size_t> taken;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const glm::vec3 signs(corner & 1U ? 1 : -1, corner & 4U ? -1 : 1, corner & 2U ? 1 : -1);
    const glm::vec3 direction = signs * glm::vec3(greaterThan(half, glm::vec3(1e-3F)));
    const std::size_t particle = site.world.nearest_particle(body.body, box.center() + direction * half);
    if (!taken.insert(particle).second) continue;
    all.push_back({direction_words(direction) + " corner",
                   {{"near", to_millimetres(site.world.position(body.body, particle))}}});
  }
}

}  // namespace

std::span<const Addition> additions() {
  using namespace std::string_literals;
  static const std::vector<Addition> all{
      {"Bodies",
       "Cloth, level",
       "A square of fabric to drop on something",
       {"cloth", "sheet", {{"size", Numbers{0.9, 0.9}}, {"position", Numbers{0, 0.8, 0}}}}},
      {"Bodies",
       "Cloth, upright",
       "A flag or a curtain. Add a pin to hold it up",
       {"cloth",
        "flag",
        {{"size", Numbers{0.9, 0.6}},
         {"fabric", "polyester"s},
         {"edge", 0.02},
         {"position", Numbers{0, 1.5, 0}},
         {"rotation", Numbers{90, 0, 0}}}}},
      {"Bodies",
       "Rope",
       "A slack rope. Add a pin to hold its ends",
       {"rope",
        "rope",
        {{"from", Numbers{-0.6, 0, 0}},
         {"to", Numbers{0.6, 0, 0}},
         {"length", 1.4},
         {"radius", 0.008},
         {"position", Numbers{0, 1.2, 0}}}}},
      {"Bodies",
       "Ball",
       "A solid sphere that spins and rolls",
       {"ball",
        "ball",
        {{"radius", 0.1}, {"mass", 0.2}, {"elasticity", 0.5}, {"position", Numbers{0, 1, 0}}}}},
      {"Bodies",
       "Block of springs",
       "A lattice of masses and springs, like jelly",
       {"lattice",
        "jelly",
        {{"size", Numbers{0.3, 0.3, 0.3}},
         {"count", Numbers{5, 5, 5}},
         {"mass", 0.5},
         {"position", Numbers{0, 0.9, 0}}}}},
      {"Bodies",
       "Masses and springs",
       "Two point masses and a spring. List more in its keys",
       {"points",
        "masses",
        {{"positions", Numbers{0, 0, 0, 0.3, -0.3, 0}},
         {"springs", Numbers{0, 1}},
         {"spring", Numbers{40}},
         {"position", Numbers{0, 1.5, 0}}}}},
      {"Colliders",
       "Pole",
       "A capsule that stands on the ground",
       {"collider",
        "pole",
        {{"shape", "capsule"s},
         {"from", Numbers{0, 0, 0}},
         {"to", Numbers{0, 1.85, 0}},
         {"radius", 0.015},
         {"position", Numbers{-0.47, 0, 0}}}}},
      {"Colliders",
       "Box",
       "A box on the ground",
       {"collider",
        "box",
        {{"shape", "box"s}, {"size", Numbers{0.5, 0.5, 0.5}}, {"position", Numbers{0, 0.25, 0}}}}},
      {"Colliders",
       "Sphere",
       "A sphere on the ground",
       {"collider", "sphere", {{"shape", "sphere"s}, {"radius", 0.25}, {"position", Numbers{0, 0.25, 0}}}}},
      {"On a body", "Pin…", "Holds a part of a body", {"pin", "pin"}},
      {"On a body", "Force…", "Pushes a part of a body when you press f", {"force", "push", {{"key", "f"s}}}},
      {"On a body", "Probe…", "Plots where a part of a body is", {"probe", "probe"}},
      {"More",
       "Character",
       "A mannequin. Drop a .bvh or .amc clip on the window for it to play",
       {"character", "mannequin"}},
      {"More",
       "Exact answer",
       "A formula to plot beside a result. At first it says that energy is kept",
       {"exact", "theory", {{"of", "energy"s}}}}};
  return all;
}

NewThing thing_of_mesh(const std::string& kind, const std::filesystem::path& mesh) {
  std::string name = mesh.stem().string();
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '-'; });
  return {kind, name.empty() ? "mesh" : name.substr(0, 40), {{"mesh", mesh.string()}}};
}

NewThing fitted_into(const Draft& draft, NewThing thing) {
  const SceneType trial = scene_type_of(read_scene_text(draft.file().path, draft.text_with({&thing, 1})));
  const Settings settings(std::make_shared<const Declaration>(trial.declaration), 1);
  const Site site(settings);
  const Part& part = site.part(draft.free_name(thing.name));
  const auto three_digits = [](double value) { return sim::parse_number(fmt::format("{:.3g}", value)); };
  if (site.parts[part.held_by].character) return thing;
  if (has_a_place(*part.thing->kind) || part.character) {
    const glm::vec3 shift = way_out(site, part, part.thing->kind->is_body() ? 1 : 0);
    if (shift != glm::vec3(0))
      put(thing, "position", to_millimetres(ThingValues(settings, *part.thing).vector("position") + shift));
  } else if (part.kind() == ThingKind::Id::force) {
    constexpr double acceleration = 15;  // m/s²: enough to lift the whole body
    put(thing, "force", Numbers{0, three_digits(acceleration * site.world.measure(part.body).mass), 0});
  } else if (part.kind() == ThingKind::Id::exact) {
    const sim::Measures all = site.world.measure();
    put(thing, "polynomial",
        Numbers{three_digits(all.kinetic_energy + all.potential_energy + all.spring_energy)});
  }
  return thing;
}

std::vector<NamedSelection> selections_of(const Draft& draft, const std::string& body) {
  using namespace std::string_literals;
  constexpr std::size_t most_points = 12;  // that are offered one by one
  const Site site(draft.settings());
  const Part& part = site.part(body);
  const sim::Shape& shape = site.world.shape(part.body);
  std::vector<NamedSelection> all;
  if (!shape.triangles.empty()) {
    add_sides(shape, ThingValues(draft.settings(), *part.thing).placement().orientation(), all);
    add_corners(site, part, all);
    all.push_back({"middle", {{"near", to_millimetres(site.bounds(part).center())}}});
  } else if (part.kind() == ThingKind::Id::points) {
    for (std::size_t i = 0; i < std::min(shape.positions.size(), most_points); ++i)
      all.push_back({fmt::format("point {}", i), {{"indices", Numbers{static_cast<double>(i)}}}});
  } else if (part.kind() != ThingKind::Id::ball) {
    all = {{"start", {{"side", "start"s}}},
           {"end", {{"side", "end"s}}},
           {"middle", {{"near", to_millimetres(shape.positions[shape.positions.size() / 2])}}}};
  }
  all.push_back({"all of it", {}});
  return all;
}

}  // namespace kinelab::app
