#include "app/scenes/soft/soft_scene.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

bool is_declared_and_on(const Settings& settings, std::string_view name) {
  return settings.declaration().find(name) != nullptr && settings.on(name);
}

void color_by_strain(const sim::SoftBody& body, render::Mesh& mesh, render::ColorBar& bar) {
  using render::srgb;
  constexpr float most = 0.05F;
  bar.title = "strain, %";
  bar.low = -100 * most;
  bar.high = 100 * most;
  bar.colors = {srgb(0x1f4fb8), srgb(0x6fb1e8), srgb(0xf2f0e8), srgb(0xf5a13c), srgb(0xc4261d)};
  // Until the last loop, each colour's first channel holds the particle's strongest strain.
  std::vector<render::Color>& colors = mesh.geometry.colors;
  colors.assign(body.size(), render::Color(0));
  for (const sim::Spring& spring : body.springs()) {
    const float strain = spring.kind == sim::SpringKind::structural ? body.strain(spring) : 0;
    for (const std::uint32_t end : {spring.a, spring.b}) {
      if (std::abs(strain) > std::abs(colors[end].r)) colors[end].r = strain;
    }
  }
  for (render::Color& color : colors) color = render::color_at(bar.colors, (color.r / most + 1) / 2);
  mesh.material = {.faceted = mesh.material.faceted, .wireframe = mesh.material.wireframe};
}

// True if any kind is shown.
bool draw_springs(const sim::SoftBody& body, const Settings& settings, render::DrawList& list) {
  using namespace render::palette;
  const char* names[] = {"structural", "shear", "bend"};
  const render::Color colors[] = {ink, green, violet};
  const bool is_shown[] = {settings.on("show_structural"), is_declared_and_on(settings, "show_shear"),
                           is_declared_and_on(settings, "show_bend")};
  if (std::ranges::count(is_shown, true) == 0) return false;
  for (int kind = 0; kind < 3; ++kind) {
    if (is_shown[kind]) list.legend.add() = {names[kind], colors[kind]};
  }
  const float width = body.size() > 1000 ? 0.8F : 1.6F;
  for (const sim::Spring& spring : body.springs()) {
    const int kind = static_cast<int>(spring.kind);
    if (is_shown[kind])
      list.lines.push_back({body.position(spring.a), body.position(spring.b), colors[kind], width});
  }
  return true;
}

}  // namespace

sim::Shape SoftScene::level_sheet(const Settings& settings, float height) {
  return sim::sheet_shape(settings.integer("columns"), settings.integer("rows"), {0, height, 0},
                          {settings.real("width"), 0, 0}, {0, 0, settings.real("depth")});
}

std::size_t SoftScene::middle_of_sheet(const Settings& settings) {
  return settings.integer("rows") / 2 * settings.integer("columns") + settings.integer("columns") / 2;
}

void SoftScene::configure(const Settings& settings) {
  std::vector<std::size_t> pinned;
  for (const double index : settings.list("pinned")) {
    if (index != std::floor(index) || index >= static_cast<double>(body_.size())) {
      throw sim::InputError(fmt::format("pinned: there is no particle {}; they are numbered from 0 to {}",
                                        index, body_.size() - 1));
    }
    pinned.push_back(static_cast<std::size_t>(index));
  }
  if (pinned != pinned_) body_.pin(pinned_ = pinned);

  sim::SoftBody::Constants constants{.spring = settings.real("spring"),
                                     .damper = settings.real("damper"),
                                     .mass = settings.real("mass"),
                                     .gravity = settings.real("gravity"),
                                     .drag = settings.real("drag"),
                                     .scheme = sim::Scheme::named(settings.text("integrator")),
                                     .substeps = settings.integer("substeps"),
                                     .obstacles = {.ground = true, .friction = settings.real("friction")},
                                     .self_collision = is_declared_and_on(settings, "self_collision"),
                                     .may_sleep = settings.on("sleep")};
  if (settings.declaration().find("shear") != nullptr)
    constants.scales = {1, settings.real("shear"), settings.real("bend")};
  adjust(settings, constants);
  body_.configure(constants);
}

void SoftScene::push(const Settings& settings, std::size_t particle, glm::vec3 direction) {
  body_.push(particle, settings.real("force") * direction, settings.integer("force_steps"));
}

bool SoftScene::grab(const Pointer& pointer, Settings& settings) {
  std::vector<glm::vec3> positions;
  body_.copy_positions(positions);
  const std::optional<std::size_t> particle =
      pointer.pick(positions, body_.shape().springs.empty() ? 0 : body_.shape().springs[0].rest * 0.4F);
  if (!particle) return false;
  if (pointer.secondary) {
    std::vector<double> pinned = settings.list("pinned");
    if (std::erase(pinned, static_cast<double>(*particle)) == 0)
      pinned.push_back(static_cast<double>(*particle));
    settings.set("pinned", pinned);
  } else {
    grip_ = {*particle, positions[*particle], pointer.direction};
    body_.hold(grip_->particle, grip_->target);
  }
  return true;
}

void SoftScene::drag(const Pointer& pointer, Settings& /*settings*/) {
  if (!grip_) return;
  grip_->target = pointer.on_plane(grip_->target, grip_->facing);
  body_.hold(grip_->particle, grip_->target);
}

void SoftScene::release() {
  grip_.reset();
  body_.let_go();
}

void SoftScene::measure(const Settings& /*settings*/, Readings& readings) const {
  const sim::SoftBody::Measures m = body_.measure();
  readings.set("kinetic_energy", m.kinetic_energy);
  readings.set("potential_energy", m.potential_energy);
  readings.set("spring_energy", m.spring_energy);
  readings.set("energy", m.kinetic_energy + m.potential_energy + m.spring_energy);
  readings.set("mean_strain", m.mean_strain);
  readings.set("max_strain", m.max_strain);
  readings.set("substeps_taken", body_.substeps_taken());
}

std::optional<Body> SoftScene::body(const Settings& /*settings*/) const {
  Body result{.triangles = body_.shape().triangles};
  body_.copy_positions(result.vertices);
  if (result.triangles.empty()) {
    for (const sim::Spring& spring : body_.springs()) result.lines.emplace_back(spring.a, spring.b);
  }
  return result;
}

glm::vec3 SoftScene::center() const {
  render::Bounds bounds;
  for (std::size_t i = 0; i < body_.size(); ++i) bounds.add(body_.position(i));
  return bounds.center();
}

void SoftScene::draw_body(const Settings& settings, const render::Material& material, float pin_radius,
                          render::DrawList& list) const {
  // The surface would hide the springs that lie in it or behind it.
  const bool shows_springs = draw_springs(body_, settings, list);
  if (!shows_springs && !body_.shape().triangles.empty()) {
    render::Mesh& mesh = list.meshes.add();
    body_.copy_positions(mesh.geometry.positions);
    mesh.geometry.triangles = body_.shape().triangles;
    constexpr float checks_per_metre = 8;
    for (const glm::vec2 uv : body_.shape().uvs) mesh.geometry.uvs.push_back(checks_per_metre * uv);
    mesh.material = material;
    mesh.material.wireframe = settings.on("wireframe");
    if (settings.on("show_strain")) color_by_strain(body_, mesh, list.color_bar);
  }
  for (const std::size_t particle : pinned_)
    list.spheres.push_back({body_.position(particle), pin_radius, render::palette::ink});
  if (grip_) {
    list.spheres.push_back({body_.position(grip_->particle), pin_radius, render::palette::orange});
    list.lines.push_back({body_.position(grip_->particle), grip_->target, render::palette::orange, 2, true});
  }
}

}  // namespace kinelab::app
