#include "app/scene_file/clothes.hpp"

#include <fmt/core.h>

#include "app/scene_file/file_character.hpp"
#include "sim/fabric/winding.hpp"
#include "sim/world/skin_collider.hpp"

namespace kinelab::app {

namespace {

const Thing* wearer_of(const Settings& settings, const Thing& thing) {
  const ThingValues cloth(settings, thing);
  if (cloth.kind() != ThingKind::Id::cloth || cloth.text("worn_by").empty()) return nullptr;
  return &cloth.named_by(
      "worn_by", [](const ThingKind& kind) { return kind.id == ThingKind::Id::character; }, "a character");
}

// A file's triangles may all face inward, and the volume that they enclose is then below 0.
sim::SkinDef skin_of(const FileCharacter& character, const ThingValues& values) {
  sim::SkinDef skin{{character.vertices_at(0), character.triangles()}, values.real("friction")};
  const auto at = [&](unsigned vertex) { return skin.mesh.positions[vertex] - character.bounds().center(); };
  double volume = 0;
  for (const glm::uvec3& t : skin.mesh.triangles) volume += dot(at(t.x), cross(at(t.y), at(t.z)));
  for (glm::uvec3& t : skin.mesh.triangles) t = volume < 0 ? glm::uvec3(t.x, t.z, t.y) : t;
  return skin;
}

void place_with(const FileCharacter& wearer, const ThingValues& cloth, sim::FabricDef& def) {
  const glm::mat4 to_world = wearer.placement();
  render::Bounds own;
  for (glm::vec3& position : def.mesh.positions)
    own.add(position = to_world * glm::vec4(def.placement.apply(position), 1));
  for (glm::vec3& warp : def.warp)
    warp = glm::mat3(to_world) * (def.placement.orientation() * (def.placement.scale * warp));
  def.placement = {};
  const render::Bounds& body = wearer.bounds();
  const float size = own.radius() / body.radius();
  if (all(lessThan(own.low, body.high + 0.1F * body.radius())) &&
      all(greaterThan(own.high, body.low - 0.1F * body.radius())) && size < 4 && size > 0.02F)
    return;
  const auto text = [](const render::Bounds& box) {
    return fmt::format("[{:.3g}, {:.3g}, {:.3g}] to [{:.3g}, {:.3g}, {:.3g}]", box.low.x, box.low.y,
                       box.low.z, box.high.x, box.high.y, box.high.z);
  };
  cloth.fail(
      cloth.text("mesh").empty() ? "garment" : "mesh",
      fmt::format("it goes from {}, and its wearer from {}; a garment must be modelled on the character's "
                  "rest pose, in the same coordinates, or be put there by `scale` and `position`",
                  text(own), text(body)));
}

}  // namespace

bool wears_cloth(const Settings& settings, const Thing& character) {
  return std::ranges::any_of(settings.declaration().scene_file->things,
                             [&](const Thing& thing) { return wearer_of(settings, thing) == &character; });
}

void add_skin(Part& character, const ThingValues& values, sim::World& world) {
  character.skin = values.blame("mesh", [&] { return world.add(skin_of(*character.character, values)); });
}

void move_skins(std::span<const Part> parts, double dt, sim::World& world) {
  for (const Part& part : parts) {
    if (part.skin) world.move(*part.skin, part.character->vertices_at(world.time() + dt));
  }
}

std::optional<std::string> doubt_about_fit(const Part& garment, const Part& wearer,
                                           const ThingValues& of_wearer, const sim::World& world) {
  constexpr std::size_t samples = 200;
  constexpr float depth = 0.005F;  // m
  const std::vector<glm::vec3>& all = world.shape(garment.body).positions;
  std::vector<glm::vec3> points;
  for (std::size_t i = 0; i < all.size(); i += all.size() / samples + 1) points.push_back(all[i]);
  const std::size_t inside =
      sim::SkinCollider(skin_of(*wearer.character, of_wearer)).count_under(points, depth);
  if (50 * inside < points.size()) return {};
  return fmt::format(
      "about {}% of it is too deep in its wearer to be pushed out; fit it by `scale` and `position`",
      100 * inside / points.size());
}

void put_on_clothes(const Settings& settings, std::span<Part> parts,
                    std::span<std::optional<sim::BodyDef>> defs) {
  for (std::size_t wearer = 0; wearer < parts.size(); ++wearer) {
    if (!parts[wearer].character) continue;
    std::vector<sim::FabricDef*> garments;
    std::vector<sim::TriangleMesh> meshes;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (wearer_of(settings, *parts[i].thing) != parts[wearer].thing) continue;
      parts[i].held_by = wearer;
      garments.push_back(&std::get<sim::FabricDef>(*defs[i]));
      place_with(*parts[wearer].character, {settings, *parts[i].thing}, *garments.back());
      sim::wind_alike(garments.back()->mesh.triangles);
      meshes.push_back(garments.back()->mesh);
    }
    if (garments.empty()) continue;
    const ThingValues values(settings, *parts[wearer].thing);
    meshes = values.blame(
        "", [&] { return fitted_over(skin_of(*parts[wearer].character, values), std::move(meshes)); });
    for (std::size_t i = 0; i < garments.size(); ++i) garments[i]->mesh = std::move(meshes[i]);
  }
}

}  // namespace kinelab::app
