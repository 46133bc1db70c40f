#include "app/scene_file/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace kinelab::app {

namespace {

std::vector<std::size_t> select_indices(const ThingValues& selector, const Part& body,
                                        const sim::World& world) {
  const std::vector<int>* const of_mesh = body.mesh ? &body.mesh->surface.point_of_vertex : nullptr;
  const std::size_t count = of_mesh != nullptr ? of_mesh->size() : world.size(body.body);
  std::set<std::size_t> particles;
  for (const double number : selector.list("indices")) {
    if (number >= static_cast<double>(count)) {
      selector.fail("indices", fmt::format("{} has no particle {}; they are numbered from 0 to {}",
                                           body.thing->name, number, count - 1));
    }
    const auto index = static_cast<std::size_t>(number);
    if (of_mesh != nullptr && (*of_mesh)[index] < 0)
      selector.fail("indices", fmt::format("no face of {} uses its vertex {}", body.thing->name, index));
    particles.insert(of_mesh != nullptr ? (*of_mesh)[index] : index);
  }
  return {particles.begin(), particles.end()};
}

std::vector<std::size_t> select_near(const ThingValues& selector, const Part& body, const sim::World& world) {
  const glm::vec3 point = selector.vector("near");
  const std::size_t nearest = world.nearest_particle(body.body, point);
  if (selector.number("within") == 0) return {nearest};
  // A particle that is meant to be on the rim must not be lost to rounding.
  const float reach = 1.0001F * selector.real("within");
  const auto distance_of = [&](std::size_t i) { return distance(world.position(body.body, i), point); };
  if (distance_of(nearest) > reach)
    selector.fail("within",
                  fmt::format("this selects nothing; the nearest is {:.4g} m away", distance_of(nearest)));
  std::vector<std::size_t> particles = world.all_particles(body.body);
  std::erase_if(particles, [&](std::size_t i) { return distance_of(i) > reach; });
  return particles;
}

std::vector<std::size_t> select_box(const ThingValues& selector, const Part& body, const sim::World& world) {
  const std::vector<glm::vec3> corners = selector.points("box");
  if (corners.size() != 2)
    selector.fail("box", "it takes two opposite corners, such as [[0, 0, 0], [1, 1, 1]]");
  std::vector<std::size_t> particles = world.particles_within(body.body, corners[0], corners[1]);
  if (!particles.empty()) return particles;
  render::Bounds all;
  for (const glm::vec3& position : world.shape(body.body).positions) all.add(position);
  selector.fail(
      "box",
      fmt::format(
          "this selects nothing; {} starts within [[{:.4g}, {:.4g}, {:.4g}], [{:.4g}, {:.4g}, {:.4g}]]",
          body.thing->name, all.low.x, all.low.y, all.low.z, all.high.x, all.high.y, all.high.z));
}

std::vector<std::size_t> select_side(const ThingValues& selector, const Part& body,
                                     const sim::Placement& placement, const sim::World& world) {
  const sim::Shape& shape = world.shape(body.body);
  const std::string& side = selector.text("side");
  const bool is_end = side == "start" || side == "end";
  if (is_end && selector.number("within") > 0)
    selector.fail("within", "an end is one particle; to take more, use `near`");
  if (is_end && shape.triangles.empty()) return {side == "start" ? 0 : shape.positions.size() - 1};
  if (is_end || body.kind() == ThingKind::Id::rope) {
    selector.fail("side", fmt::format("{} has no side '{}'; it has {}", body.thing->name, side,
                                      is_end ? "left, right, back and front" : "start and end"));
  }
  static const std::map<std::string, glm::vec3> directions{{"left", {-1, 0, 0}},   {"right", {1, 0, 0}},
                                                           {"bottom", {0, -1, 0}}, {"top", {0, 1, 0}},
                                                           {"back", {0, 0, -1}},   {"front", {0, 0, 1}}};
  const glm::vec3 outward = placement.orientation() * directions.at(side);
  std::vector<float> reach;
  for (const glm::vec3& position : shape.positions)
    reach.push_back(dot(position - placement.position, outward));
  // A mesh's side need not be quite straight.
  float shortest = shape.springs.empty() ? 1e-3F : std::numeric_limits<float>::max();
  for (const sim::Spring& spring : shape.springs) shortest = std::min(shortest, spring.rest);
  const float limit = std::ranges::max(reach) - std::max(0.25F * shortest, selector.real("within"));
  std::vector<std::size_t> particles = world.all_particles(body.body);
  std::erase_if(particles, [&](std::size_t i) { return reach[i] < limit; });
  if (particles.size() == reach.size() && reach.size() > 1 && selector.number("within") == 0) {
    selector.fail(
        "side",
        fmt::format("{} is flat that way before it is placed, so all of it is its '{}'; a level sheet has "
                    "left, right, back and front",
                    body.thing->name, side));
  }
  return particles;
}

}  // namespace

std::vector<std::size_t> select_particles(const ThingValues& selector, const Part& body,
                                          const ThingValues& body_values, const sim::World& world) {
  std::vector<std::string_view> given;
  for (const std::string_view key : {"indices", "near", "box"}) {
    if (!selector.list(key).empty()) given.push_back(key);
  }
  if (selector.text("side") != "none") given.emplace_back("side");
  if (selector.number("within") > 0 && selector.list("near").empty() && selector.text("side") == "none")
    selector.fail("within", "it needs a point to be `near`, or a `side`");
  if (given.empty()) return world.all_particles(body.body);
  if (given.size() > 1)
    selector.fail(given.back(),
                  fmt::format("it selects by `{}`; keep just one", fmt::join(given, "` and `")));
  if (given[0] == "indices") return select_indices(selector, body, world);
  if (given[0] == "near") return select_near(selector, body, world);
  if (given[0] == "box") return select_box(selector, body, world);
  // A garment is turned with its wearer too, and its top is what is uppermost then.
  return select_side(selector, body, body.held_by > 0 ? sim::Placement() : body_values.placement(), world);
}

}  // namespace kinelab::app
