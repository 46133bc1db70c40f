#include "app/scene_file/doubts.hpp"

#include <fmt/core.h>

#include <set>

#include "app/scene_file/clothes.hpp"
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/solid_shape.hpp"

namespace kinelab::app {

namespace {

constexpr std::size_t most_overlaps = 10;  // that are named

struct Placed {
  std::size_t part;
  SolidShape shape;
  float slack;  // m that it may start inside another thing, which contact undoes unseen
};

class Doubts {
 public:
  Doubts(const Settings& settings, std::span<const Part> parts, const sim::World& world)
      : settings_(settings), parts_(parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Part& part = parts[i];
      if (part.kind() == ThingKind::Id::pin)
        pinned_together_.insert(std::minmax(part.selects_from, part.held_by));
      if (part.character) std::ranges::copy(part.character->warnings(), std::back_inserter(found));
      if (!has_a_place(*part.thing->kind)) continue;
      const bool is_collider = part.kind() == ThingKind::Id::collider;
      SolidShape shape = is_collider ? SolidShape(world, part.collider)
                                     : SolidShape(world, part.body, part.kind() != ThingKind::Id::points);
      const float slack = 5e-4F + (part.kind() == ThingKind::Id::rope ? 0.5F : 0.02F) * shape.radius();
      const Placed& placed = placed_.emplace_back(Placed{i, std::move(shape), slack});
      if (part.mesh)
        found.insert(found.end(), part.mesh->surface.mesh.warnings.begin(),
                     part.mesh->surface.mesh.warnings.end());
      if (part.mesh || part.kind() == ThingKind::Id::cloth) check_size(placed);
      if (is_collider) check_idle_keys(i);
      if (part.kind() == ThingKind::Id::cloth) check_cloth(i, world);
      if (part.mesh && !is_collider && world.def().self_collision) check_itself(placed);
      if (!is_collider && world.def().ground) check_ground(placed);
    }
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      for (std::size_t j = 0; j < i && overlaps_ <= most_overlaps; ++j) check_pair(placed_[i], placed_[j]);
    }
    if (overlaps_ > most_overlaps) add(0, "", "more things than these start inside others");
  }

  std::vector<std::string> found;

 private:
  void add(std::size_t part, std::string_view key, const std::string& message) {
    found.push_back(ThingValues(settings_, *parts_[part].thing).located(key, message));
  }
  bool is_collider(const Placed& placed) const {
    return parts_[placed.part].kind() == ThingKind::Id::collider;
  }

  void check_size(const Placed& placed) {
    if (const auto doubt = doubt_about_unit(placed.shape.bounds(), is_collider(placed) ? 50 : 20))
      add(placed.part, "", *doubt);
  }

  void check_idle_keys(std::size_t collider) {
    const ThingValues values(settings_, *parts_[collider].thing);
    const std::string& shape = values.text("shape");
    if (shape != to_text(values.thing().values[values.thing().place_of("shape")]))
      return;  // one is being tried
    for (const FileKey& each : values.thing().kind->keys) {
      const std::string& key = each.parameter.name;
      if (is_for_other_shapes(key, shape) && values.is_written(key))
        add(collider, key, fmt::format("a {} has no use for this; change `shape`, or leave it out", shape));
    }
  }

  void check_cloth(std::size_t index, const sim::World& world) {
    const Part &cloth = parts_[index], &wearer = parts_[cloth.held_by];
    const ThingValues values(settings_, *cloth.thing);
    for (const std::string_view key : {"garment", "edge"}) {
      const std::size_t place = cloth.thing->place_of(key);
      if (cloth.mesh && values.all()[place] != cloth.thing->values[place])
        add(index, key, "this does nothing while there is a `mesh`");
    }
    if (!wearer.character) return;
    if (const auto doubt = doubt_about_fit(cloth, wearer, {settings_, *wearer.thing}, world))
      add(index, "", *doubt);
  }

  void check_itself(const Placed& placed) {
    if (placed.shape.crosses(SolidShape(placed.shape), 0))
      add(placed.part, "mesh",
          "it passes through itself as it was modelled, too deeply to be untangled, and will stay caught "
          "there");
  }

  void check_ground(const Placed& placed) {
    const float depth = -placed.shape.bounds().low.y;
    if (depth > placed.slack && ++overlaps_ <= most_overlaps) {
      add(placed.part, "",
          fmt::format("it starts {:.3g} m inside the ground; raise its `position`, or set `ground = false` "
                      "in [world]",
                      depth));
    }
  }

  // What is pinned to a thing may well start in it, as a rope that is tied to a ball's centre does.
  void check_pair(const Placed& later, const Placed& earlier) {
    const Placed& body = is_collider(later) ? earlier : later;
    const Placed& other = is_collider(later) ? later : earlier;
    if (is_collider(body) || pinned_together_.contains({earlier.part, later.part})) return;
    const char* const relation =
        body.shape.crosses(other.shape, body.slack + other.slack) ? "inside or across"
        : other.shape.encloses(body.shape)                        ? "inside"
        : !is_collider(other) && body.shape.encloses(other.shape) ? "with, inside it,"
                                                                  : nullptr;
    if (relation == nullptr || ++overlaps_ > most_overlaps) return;
    const Thing& thing = *parts_[other.part].thing;
    add(body.part, "",
        fmt::format("it starts {} the {} '{}', and may stay caught or be thrown out; move them apart",
                    relation, thing.kind->name, thing.name));
  }

  const Settings& settings_;
  std::span<const Part> parts_;
  std::vector<Placed> placed_;
  std::set<std::pair<std::size_t, std::size_t>> pinned_together_;
  std::size_t overlaps_ = 0;
};

}  // namespace

std::optional<std::string> doubt_about_unit(const render::Bounds& bounds, float too_large) {
  const glm::vec3 size = bounds.high - bounds.low;
  const float across = std::max({size.x, size.y, size.z});
  if (across < too_large) return {};
  const bool is_huge = across > 500;
  return fmt::format("it is {:.4g} m across; if its numbers are {}, add `scale = {}`", across,
                     is_huge ? "millimetres" : "centimetres", is_huge ? "0.001" : "0.01");
}

std::vector<std::string> doubts_about(const Settings& settings, std::span<const Part> parts,
                                      const sim::World& world) {
  return Doubts(settings, parts, world).found;
}

}  // namespace kinelab::app
