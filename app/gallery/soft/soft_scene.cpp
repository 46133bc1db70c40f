#include "app/gallery/soft/soft_scene.hpp"

#include <fmt/core.h>

#include "app/cloth/surface.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

bool is_declared_and_on(const Settings& settings, std::optional<Handle<bool>> toggle) {
  return toggle && settings[*toggle];
}

// True if any kind is shown.
bool draw_springs(const sim::World& world, sim::BodyId body, const SoftParameters& shared,
                  const Settings& settings, render::DrawList& list) {
  using namespace render::palette;
  const char* names[] = {"structural", "shear", "bend"};
  const render::Color colors[] = {ink, green, violet};
  const bool is_shown[] = {settings[shared.show_structural], is_declared_and_on(settings, shared.show_shear),
                           is_declared_and_on(settings, shared.show_bend)};
  if (std::ranges::count(is_shown, true) == 0) return false;
  for (int kind = 0; kind < 3; ++kind) {
    if (is_shown[kind]) list.legend.add() = {names[kind], colors[kind]};
  }
  const float width = world.size(body) > 1000 ? 0.8F : 1.6F;
  for (const sim::Spring& spring : world.springs(body)) {
    const int kind = static_cast<int>(spring.kind);
    if (is_shown[kind])
      list.lines.push_back(
          {world.position(body, spring.a), world.position(body, spring.b), colors[kind], width});
  }
  return true;
}

}  // namespace

void SoftScene::declare(Declaration& scene, const std::string& force_help) {
  scene.mouse = "drag a particle to pull it; right-click or Ctrl-click one to pin or free it";
  scene.keys.push_back({"r", force_help});
  scene.probes = {
      {"kinetic_energy", "J", "Of all that moves"},
      {"potential_energy", "J", "Gravitational, zero at y = 0"},
      {"spring_energy", "J", "Stored in the springs or the fabric"},
      {"energy", "J", "The sum of those three"},
      {"mean_strain", "", "The mean of abs(length/rest - 1) over the structural springs or the threads"},
      {"max_strain", "", "The largest of them"},
      {"substeps_taken", "", "In the last step; 0 while asleep"}};
  scene.plots = {{"Energy", {"kinetic_energy", "potential_energy", "spring_energy", "energy"}},
                 {"Strain", {"mean_strain", "max_strain"}}};
}

SoftScene::SoftScene(const SoftParameters& shared, sim::BodyDef body)
    : body_(world_.add(std::move(body))),
      shared_(shared),
      pin_(world_.add(sim::PinDef{body_})),
      push_(world_.add(sim::ForceDef{body_})) {}

void SoftScene::configure(const Settings& settings) {
  std::vector<std::size_t> pinned;
  for (const double index : settings[shared_.pinned]) {
    if (index != std::floor(index) || index >= static_cast<double>(world_.size(body_))) {
      throw sim::InputError(fmt::format("pinned: there is no particle {}; they are numbered from 0 to {}",
                                        index, world_.size(body_) - 1));
    }
    pinned.push_back(static_cast<std::size_t>(index));
  }

  sim::WorldDef world{.gravity = settings.real(shared_.gravity),
                      .drag = is_fabric() ? 0 : settings.real(shared_.drag),
                      .ground_friction = settings.real(shared_.friction),
                      .self_collision = is_declared_and_on(settings, shared_.self_collision),
                      .integrator = is_fabric() ? "auto" : settings[shared_.integrator],
                      .substeps = settings[shared_.substeps],
                      .may_sleep = settings[shared_.sleep]};
  world.custom_integrator = settings.custom_integrator(world.integrator);

  sim::SpringMaterial material{.mass = settings.real(shared_.mass),
                               .spring = settings.real(shared_.spring),
                               .damper = settings.real(shared_.damper),
                               .shear = shared_.shear ? settings.real(*shared_.shear) : 1,
                               .bend = shared_.bend ? settings.real(*shared_.bend) : 1,
                               .friction = settings.real(shared_.friction)};
  adjust(settings, world, material);
  sim::World changed = world_;  // so that a value which is refused changes nothing
  changed.change(world);
  set_material(settings, material, changed);
  if (pinned != pinned_) changed.change(pin_, {body_, pinned});
  changed.step(0);
  world_ = std::move(changed);
  pinned_ = std::move(pinned);
}

void SoftScene::push(const Settings& settings, std::size_t particle, glm::vec3 direction) {
  const double now = world_.time();
  const double usual_mass = std::get<double>(settings.declaration()[shared_.mass].initial);
  if (is_fabric()) direction *= world_.measure(body_).mass / usual_mass;
  world_.change(push_, {body_,
                        {particle},
                        settings.real(shared_.force) * direction,
                        now,
                        now + settings[shared_.force_steps] * settings[shared_.dt]});
}

bool SoftScene::grab(const Pointer& pointer, Settings& settings) {
  std::vector<glm::vec3> positions;
  world_.copy_positions(body_, positions);
  const std::optional<std::size_t> particle = pointer.pick(
      positions, world_.shape(body_).springs.empty() ? 0 : world_.shape(body_).springs[0].rest * 0.4F);
  if (!particle) return false;
  if (pointer.secondary) {
    std::vector<double> pinned = settings[shared_.pinned];
    if (std::erase(pinned, static_cast<double>(*particle)) == 0)
      pinned.push_back(static_cast<double>(*particle));
    settings.set(shared_.pinned, pinned);
  } else {
    grip_ = {*particle, positions[*particle], pointer.direction};
    world_.hold(body_, grip_->particle, grip_->target);
  }
  return true;
}

void SoftScene::drag(const Pointer& pointer, Settings& /*settings*/) {
  if (!grip_) return;
  grip_->target = pointer.on_plane(grip_->target, grip_->facing);
  world_.hold(body_, grip_->particle, grip_->target);
}

void SoftScene::release() {
  grip_.reset();
  world_.let_go();
}

void SoftScene::measure(const Settings& /*settings*/, Readings& readings) const {
  const sim::Measures m = world_.measure();
  readings.set("kinetic_energy", m.kinetic_energy);
  readings.set("potential_energy", m.potential_energy);
  readings.set("spring_energy", m.spring_energy);
  readings.set("energy", m.kinetic_energy + m.potential_energy + m.spring_energy);
  readings.set("mean_strain", m.mean_strain);
  readings.set("max_strain", m.max_strain);
  readings.set("substeps_taken", world_.substeps_taken());
}

Body SoftScene::body(const Settings& /*settings*/) const {
  Body result{.triangles = world_.shape(body_).triangles};
  world_.copy_positions(body_, result.vertices);
  if (result.triangles.empty()) {
    for (const sim::Spring& spring : world_.springs(body_)) result.lines.emplace_back(spring.a, spring.b);
  }
  return result;
}

std::vector<glm::vec3> SoftScene::positions(const Settings& /*settings*/, std::size_t /*piece*/) const {
  std::vector<glm::vec3> result;
  world_.copy_positions(body_, result);
  return result;
}

std::optional<std::vector<glm::vec3>> SoftScene::velocities(const Settings& /*settings*/,
                                                            std::size_t /*piece*/) const {
  std::vector<glm::vec3> result;
  world_.copy_velocities(body_, result);
  return result;
}

render::Bounds SoftScene::bounds() const {
  render::Bounds result;
  for (std::size_t i = 0; i < world_.size(body_); ++i) result.add(world_.position(body_, i));
  return result;
}

void SoftScene::draw_body(const Settings& settings, const render::Material& material, float pin_radius,
                          render::DrawList& list, const MeshLook* look) const {
  // The surface would hide the springs that lie in it or behind it.
  const bool shows_springs = !is_fabric() && draw_springs(world_, body_, shared_, settings, list);
  if (!shows_springs && !world_.shape(body_).triangles.empty()) {
    render::Mesh& mesh = draw_surface(world_, body_, material, list);
    if (look != nullptr) look->apply(world_.shape(body_), true, mesh);
    mesh.material.wireframe = settings[shared_.wireframe];
    if (settings[shared_.show_strain])
      (is_fabric() ? color_by_thread_strain : color_by_spring_strain)(world_, body_, mesh, list.color_bar);
  }
  for (const std::size_t particle : pinned_)
    list.spheres.push_back({world_.position(body_, particle), pin_radius, render::palette::ink});
  if (grip_) {
    list.spheres.push_back({world_.position(body_, grip_->particle), pin_radius, render::palette::orange});
    list.lines.push_back(
        {world_.position(body_, grip_->particle), grip_->target, render::palette::orange, 2, true});
  }
}

}  // namespace kinelab::app
