// A scene file as a running scene.
#include <fmt/core.h>

#include "app/scene_file/character_outputs.hpp"
#include "app/scene_file/clothes.hpp"
#include "app/scene_file/columns.hpp"
#include "app/scene_file/doubts.hpp"
#include "app/scene_file/fabric_keys.hpp"
#include "app/scene_file/obj_groups.hpp"
#include "app/scene_file/pieces.hpp"
#include "app/scene_file/solid_shape.hpp"
#include "app/scene_file/view.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

constexpr float collider_top_speed = 3;  // m/s, on its way to a new position
constexpr int alarming_substeps = 20'000;

// What a scene keeps from its start, and shares with its copies.
struct Outset {
  Outset(const Settings& settings, sim::World& world)
      : parts(assemble(settings, world)),
        view(settings, parts, world),
        doubts(doubts_about(settings, parts, world)) {}

  std::vector<Part> parts;
  FileView view;
  std::vector<std::string> doubts;
};

class FileScene : public SceneOf<FileScene>,
                  public TakesKeys,
                  public Draggable,
                  public HasBody,
                  public HasMeshes,
                  public HasCharacters,
                  public HasJoints,
                  public PlaysMotion,
                  public WritesBvh {
 public:
  explicit FileScene(const Settings& settings)
      : outset_(std::make_shared<const Outset>(settings, world_)),
        applied_(std::make_shared<const Settings>(settings)) {
    framing(settings);  // which checks the camera
  }

  void refine(Declaration& scene) override {
    declare_columns(*applied_, scene);
    for (const Part& part : parts()) {
      const ThingValues values(*applied_, *part.thing);
      const auto parameter = [&](std::string_view key) -> Parameter& {
        return scene.parameters[part.thing->first_parameter + part.thing->place_of(key)];
      };
      if (part.kind() == ThingKind::Id::cloth) {
        for (const auto& [key, value] : fabric_keys(sim::fabric_named(values.text("fabric")))) {
          if (!values.is_written(key)) parameter(key).initial = value;
        }
      } else if (part.kind() == ThingKind::Id::collider) {
        parameter("position").needs_restart = !values.list("keys").empty();
      } else if (part.kind() == ThingKind::Id::force && !values.text("key").empty()) {
        const std::string key = sim::lower_case(values.text("key"));
        const auto shared = std::ranges::find(scene.keys, key, &Key::name);
        if (shared == scene.keys.end()) {
          scene.keys.push_back({key, "Apply " + part.thing->name});
        } else {
          shared->help += ", " + part.thing->name;
        }
      }
    }
  }

  void configure(const Settings& settings) override {
    for (std::size_t i = 0; i < parts().size(); ++i) {
      const Part& part = parts()[i];
      const ThingValues values(settings, *part.thing), before(*applied_, *part.thing);
      if (std::ranges::equal(values.all(), before.all())) continue;
      values.check();
      update(part, values, world_);
      if (part.kind() == ThingKind::Id::camera) framing(settings);
      if (part.kind() == ThingKind::Id::collider && values.vector("position") != before.vector("position"))
        journeys_.try_emplace(i, 0.0F).first->second += values.vector("position") - before.vector("position");
    }
    applied_ = std::make_shared<const Settings>(settings);
    world_.step(0);
  }

  void step(const Settings& settings) override {
    const double dt = ThingValues(settings, *parts()[0].thing).number("dt");
    move_colliders(settings, static_cast<float>(dt));
    move_skins(parts(), dt, world_);
    world_.step(dt);
    is_crawling_ |= world_.def().substeps == 0 && world_.substeps_taken() > alarming_substeps;
  }

  void press_key(std::string_view key, Settings& settings) override {
    for (const Part& part : parts()) {
      const ThingValues values(settings, *part.thing);
      if (part.kind() == ThingKind::Id::force && sim::equal_ignoring_case(values.text("key"), key))
        trigger(part, values, world_);
    }
  }

  bool grab(const Pointer& pointer, Settings& settings) override {
    std::optional<Grip> nearest;
    float least_depth = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < parts().size() && !pointer.secondary; ++i) {
      const std::optional<Grip> grip = grip_on(i, pointer, settings);
      if (!grip) continue;
      // Cloth that lies on a collider is meant before the collider.
      const float depth = distance(grip->target, pointer.origin) * (grip->particle ? 0.96F : 1);
      if (depth < least_depth) std::tie(nearest, least_depth) = std::pair(grip, depth);
    }
    if (!nearest) return false;
    grip_ = nearest;
    if (grip_->particle) world_.hold(parts()[grip_->part].body, *grip_->particle, grip_->target);
    return true;
  }

  void drag(const Pointer& pointer, Settings& settings) override {
    if (!grip_) return;
    const Part& part = parts()[grip_->part];
    grip_->target = pointer.on_plane(grip_->target, grip_->facing);
    if (grip_->particle) return world_.hold(part.body, *grip_->particle, grip_->target);
    // To the millimetre, since it may be written into the file.
    const glm::dvec3 position =
        clamp(round(1000.0 * glm::dvec3(grip_->target + grip_->offset)) / 1000.0 + 0.0, -1e6, 1e6);
    settings.set(part.thing->handle<Parameters::Vector>("position"), position);
  }

  void release() override {
    grip_.reset();
    world_.let_go();
  }

  Framing framing(const Settings& settings) const override {
    return outset_->view.framing(settings, parts(), world_);
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    for (std::size_t i = 0; i < parts().size(); ++i) {
      const Part& part = parts()[i];
      const ThingValues values(settings, *part.thing);
      outset_->view.draw(i, parts(), settings, world_, journeys_.contains(i) ? journeys_.at(i) : glm::vec3(0),
                         list);
      if (part.kind() == ThingKind::Id::pin && world_.time() < values.number("until"))
        outset_->view.draw_pin(part, parts(), world_, list);
    }
    if (!grip_ || !grip_->particle) return;
    const glm::vec3 held = world_.position(parts()[grip_->part].body, *grip_->particle);
    list.spheres.push_back({held, outset_->view.mark_radius(), render::palette::orange});
    list.lines.push_back({held, grip_->target, render::palette::orange, 2, true});
  }

  void measure(const Settings& settings, Readings& readings) const override {
    measure_columns(settings, parts(), world_, readings.all());
  }

  bool has_body() const override { return std::ranges::any_of(parts(), &Part::is_piece); }
  Body body(const Settings& settings) const override { return grouped_bodies(settings, parts(), world_); }
  std::vector<Piece> pieces() const override { return pieces_of(parts()); }
  std::vector<glm::vec3> positions(const Settings& settings, std::size_t piece) const override {
    return piece_positions(settings, piece_at(parts(), piece), world_);
  }
  std::vector<glm::uvec3> triangles(const Settings& /*settings*/, std::size_t piece) const override {
    return piece_triangles(piece_at(parts(), piece), world_);
  }
  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t piece) const override {
    return piece_velocities(piece_at(parts(), piece), world_);
  }
  std::vector<sim::MovingMesh> meshes(const Settings& settings) const override {
    render::DrawList drawn;
    draw(settings, drawn);
    return named_meshes(settings, parts(), world_, drawn);
  }

  std::vector<sim::PosedCharacter> characters(const Settings& /*settings*/) const override {
    return posed_characters(parts(), world_.time());
  }
  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return character_joints(parts(), world_.time());
  }
  std::vector<MotionStatus> motions() const override { return character_motions(parts(), world_.time()); }
  bool has_bvh() const override { return !retargeted_parts(parts()).empty(); }
  std::string bvh(std::optional<Clip> sampling) const override { return character_bvh(parts(), sampling); }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = outset_->doubts;
    if (world_.def().integrator != "auto" && has_only_cloth()) {
      all.push_back(ThingValues(*applied_, *parts()[0].thing)
                        .located("integrator",
                                 "cloth has its own solver, and ignores this; the textbook's "
                                 "mass-spring sheet is a [lattice]"));
    }
    std::ranges::copy(world_.warnings(), std::back_inserter(all));
    if (is_crawling_) {
      all.push_back(
          fmt::format("a step takes over {} substeps, so the scene is slow; the stiffest body needs to be "
                      "softer, or to have a weaker damper, more mass or fewer particles",
                      alarming_substeps));
    }
    return all;
  }

  std::size_t heap_bytes() const override { return world_.bytes() + sim::bytes_of(journeys_); }

 private:
  struct Grip {
    std::size_t part;
    std::optional<std::size_t> particle;  // none for a collider
    glm::vec3 target, facing;             // the target moves in a plane that faces this way
    glm::vec3 offset{0};                  // from the target to a collider's `position`
  };

  const std::vector<Part>& parts() const { return outset_->parts; }

  bool has_only_cloth() const {
    return !world_.bodies().empty() && std::ranges::none_of(parts(), [](const Part& part) {
      return part.thing->kind->is_body() && part.kind() != ThingKind::Id::cloth;
    });
  }

  std::optional<Grip> grip_on(std::size_t index, const Pointer& pointer, const Settings& settings) const {
    const Part& part = parts()[index];
    if (part.thing->kind->is_body()) {
      std::vector<glm::vec3> positions;
      world_.copy_positions(part.body, positions);
      const std::span<const sim::Spring> springs = world_.shape(part.body).springs;
      const float between =
          part.kind() == ThingKind::Id::points || springs.empty() ? 0 : 0.6F * springs[0].rest;
      const auto particle =
          pointer.pick(positions, std::max(outset_->view.particle_radius(part, world_), between));
      return particle ? std::optional(Grip{index, particle, positions[*particle], pointer.direction})
                      : std::nullopt;
    }
    const ThingValues values(settings, *part.thing);
    if (part.kind() != ThingKind::Id::collider || !values.list("keys").empty()) return {};
    const SolidShape shape(world_, part.collider);
    const glm::vec3 shift = journeys_.contains(index) ? journeys_.at(index) : glm::vec3(0);
    const glm::vec3 from = pointer.origin - shift;
    const float reach = distance(from, shape.bounds().center()) + shape.bounds().radius();
    const std::optional<double> hit = shape.first_hit(from, from + reach * pointer.direction);
    if (!hit || *hit < 0) return {};
    const glm::vec3 at = pointer.origin + static_cast<float>(*hit) * reach * pointer.direction;
    return Grip{index, {}, at, pointer.direction, values.vector("position") - at};
  }

  // A collider travels to a new position, and so pushes what is in its way.
  void move_colliders(const Settings& settings, float dt) {
    for (auto journey = journeys_.begin(); journey != journeys_.end();) {
      auto& [index, left] = *journey;
      const ThingValues values(settings, *parts()[index].thing);
      const bool has_arrived = left == glm::vec3(0);
      const glm::vec3 move =
          length(left) > collider_top_speed * dt ? collider_top_speed * dt * normalize(left) : left;
      world_.set_velocity(parts()[index].collider, values.vector("velocity") + move / dt,
                          values.vector("spin"));
      left -= move;
      journey = has_arrived ? journeys_.erase(journey) : std::next(journey);
    }
  }

  sim::World world_;
  std::shared_ptr<const Outset> outset_;
  std::shared_ptr<const Settings> applied_;  // that the world has been given
  std::map<std::size_t, glm::vec3>
      journeys_;  // how far each part that is a collider on its way has yet to go
  std::optional<Grip> grip_;
  bool is_crawling_ = false;
};

// A slider reaches at least a little past what the file says.
void widen_slider(Parameter& parameter, const FileKey& key) {
  const auto* list = std::get_if<std::vector<double>>(&parameter.initial);
  const double* value =
      list != nullptr && list->size() == 1 ? list->data() : std::get_if<double>(&parameter.initial);
  if (value == nullptr || parameter.initial == key.parameter.initial) return;
  if (*value > parameter.slider_max) parameter.slider_max = std::min(2 * *value, parameter.highest);
  if (*value < parameter.slider_min)
    parameter.slider_min = std::max(*value > 0 ? *value / 2 : 2 * *value, parameter.lowest);
}

}  // namespace

SceneType scene_type_of(std::shared_ptr<const SceneFile> file) {
  Declaration scene{.name = file->path.string(),
                    .summary = file->title.empty() ? "A scene file" : file->title,
                    .advice = file->advice,
                    .mouse = "drag a particle or a ball to pull it, or a collider to move it"};
  for (const Thing& thing : file->things) {
    for (std::size_t i = 0; i < thing.values.size(); ++i) {
      Parameter& parameter = scene.parameters.emplace_back(thing.kind->keys[i].parameter);
      parameter.name = thing.name + "." + parameter.name;
      parameter.group = thing.name;
      parameter.initial = thing.values[i];
      widen_slider(parameter, thing.kind->keys[i]);
    }
  }
  scene.dt = file->things[0].handle<Parameters::Number>("dt");
  scene.scene_file = std::move(file);
  return {std::move(scene), create_scene<FileScene>};
}

}  // namespace kinelab::app
