#include "app/scene_file/view.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "app/cloth/surface.hpp"
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/geometries.hpp"

namespace kinelab::app {

namespace {

glm::mat4 matrix_of(const sim::RigidPose& pose, float scale = 1) {
  return glm::scale(glm::translate(glm::mat4(1), pose.position) * glm::mat4_cast(pose.orientation),
                    glm::vec3(scale));
}

// Every other eighth of a sphere has the second colour, so that a spin about any axis shows.
void draw_chequered_sphere(const sim::RigidPose& pose, float radius,
                           const std::array<render::Color, 2>& colors, render::DrawList& list) {
  static const auto halves = [] {
    const render::Geometry sphere = sphere_geometry(24);
    std::array<std::shared_ptr<render::Geometry>, 2> both;
    for (int half = 0; half < 2; ++half) {
      both[half] = std::make_shared<render::Geometry>(sphere);
      std::erase_if(both[half]->triangles, [&](glm::uvec3 t) {
        const glm::vec3 middle = sphere.positions[t.x] + sphere.positions[t.y] + sphere.positions[t.z];
        return (middle.x * middle.y * middle.z > 0) == (half == 1);
      });
    }
    return both;
  }();
  for (int half = 0; half < 2; ++half) {
    render::Mesh& mesh = list.meshes.add();
    mesh.shared_geometry = halves[half];
    mesh.transform = matrix_of(pose, radius);
    mesh.material.color = colors[half];
  }
}

render::Material material_of(const sim::Shape& shape, const ThingValues& body) {
  const render::Color color = body.color();
  if (shape.uvs.empty()) return {.color = color, .faceted = true};  // a block
  const bool is_plain = body.thing().kind->id == ThingKind::Id::cloth && body.text("pattern") == "plain";
  return cloth_material(color, is_plain ? render::Pattern::plain : render::Pattern::woven);
}

// A mesh shows its own colours until it is given one.
bool is_dyed(const ThingValues& values) {
  const std::size_t key = values.thing().place_of("color");
  return values.is_written("color") || values.all()[key] != values.thing().values[key];
}

void draw_shadow(const Part& shadow, float height, const sim::World& world, render::DrawList& list) {
  constexpr float above_ground = 2e-4F;  // m, so that the ground does not hide it
  render::Mesh& mesh = draw_surface(
      world, shadow.body, {.color = render::palette::grey, .casts_shadow = false, .is_unlit = true}, list);
  for (glm::vec3& position : mesh.geometry.positions) position.y = height + above_ground;
}

void draw_curve(const ThingValues& exact, render::DrawList& list) {
  const std::vector<glm::vec3> points = exact.points("curve");
  if (!points.empty()) list.legend.add() = {exact.thing().name, exact.color()};
  for (std::size_t i = 1; i < points.size(); ++i)
    list.lines.push_back({points[i - 1], points[i], exact.color(), 2.5F});
}

void draw_rope(const Part& part, const render::Color& color, float radius, const sim::World& world,
               render::DrawList& list) {
  std::vector<glm::vec3> points;
  world.copy_positions(part.body, points);
  render::Mesh& mesh = list.meshes.add();
  make_tube(points, radius, mesh.geometry);
  mesh.material = {.color = color, .roughness = 0.67F};
  for (const glm::vec3& end : {points.front(), points.back()}) list.spheres.push_back({end, radius, color});
}

void draw_coil(glm::vec3 from, glm::vec3 to, float radius, render::DrawList& list) {
  constexpr int turns = 10, pieces = 12 * turns;
  if (distance(from, to) < 1e-6F) return;
  const glm::vec3 axis = normalize(to - from);
  const glm::vec3 side =
      normalize(cross(axis, std::abs(axis.z) < 0.9F ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0)));
  glm::vec3 last = from;
  for (int i = 0; i <= pieces + 2; ++i) {
    const float share = static_cast<float>(i - 1) / pieces, angle = glm::radians(360.0F) * turns * share;
    const glm::vec3 out = i == 0 || i == pieces + 2
                              ? glm::vec3(0)
                              : std::cos(angle) * side + std::sin(angle) * cross(axis, side);
    const glm::vec3 next = mix(from, to, 0.15F + 0.7F * share) + radius * out;
    list.rods.push_back({std::exchange(last, next), next, 0.16F * radius, render::palette::grey});
  }
  list.rods.push_back({last, to, 0.16F * radius, render::palette::grey});
}

void draw_any_shape(const sim::ColliderShape& shape, const sim::RigidPose& pose, const render::Color& color,
                    render::DrawList& list) {
  for (const glm::vec3& point : shape.points)
    list.spheres.push_back({pose.apply(point), shape.radius, color});
  for (const glm::uvec2 ends : shape.segments) {
    const glm::vec3 from = shape.points[ends.x], to = shape.points[ends.y];
    if (from != to) list.rods.push_back({pose.apply(from), pose.apply(to), shape.radius, color});
  }
  if (shape.triangles.empty()) return;
  render::Mesh& mesh = list.meshes.add();
  mesh.geometry.positions = shape.points;
  mesh.geometry.triangles = shape.triangles;
  mesh.transform = matrix_of(pose);
  mesh.material = {.color = color, .faceted = true};
}

void draw_collider(const Part& part, const ThingValues& values, const sim::RigidPose& pose,
                   const sim::ColliderShape& shape, const std::shared_ptr<const render::Geometry>& geometry,
                   render::DrawList& list) {
  const render::Color color = values.color();
  if (part.mesh) {
    render::Mesh& mesh = list.meshes.add();
    mesh.shared_geometry = geometry;
    mesh.transform = matrix_of(pose);
    if (!is_dyed(values) && geometry->triangles.size() == part.mesh->surface.mesh.triangles.size())
      mesh.print = part.mesh->colors;
    if (!mesh.print) mesh.material.color = color;
  } else if (values.text("shape") == "box") {
    list.boxes.push_back({pose.position, abs(shape.points[0]) + shape.radius, color, pose.orientation});
  } else if (values.text("shape") == "sphere" && values.vector("spin") != glm::vec3(0)) {
    draw_chequered_sphere(pose, shape.radius, {color, mix(color, render::palette::cream, 0.3F)}, list);
  } else {
    draw_any_shape(shape, pose, color, list);
  }
}

}  // namespace

float FileView::particle_radius(const Part& body, const sim::World& world) const {
  const std::span<const sim::Spring> springs = world.shape(body.body).springs;
  switch (body.kind()) {
    case ThingKind::Id::ball:
      return world.radius(body.body);
    case ThingKind::Id::rope:
      return std::max(world.radius(body.body), 0.25F * mark_radius());
    case ThingKind::Id::points:
      return mark_radius() *
             std::clamp(12 / std::sqrt(static_cast<float>(world.size(body.body))), 0.5F, 3.5F);
    default:
      return std::min(1.5F * mark_radius(), 0.4F * springs[0].rest);
  }
}

// A point's volume goes with its mass, within reason.
void FileView::draw_points(const Part& part, const render::Color& color, const sim::World& world,
                           render::DrawList& list) const {
  constexpr std::size_t most_coils = 60;
  const float radius = particle_radius(part, world);
  float heaviest = 0;
  for (std::size_t i = 0; i < world.size(part.body); ++i)
    heaviest = std::max(heaviest, world.mass(part.body, i));
  for (std::size_t i = 0; i < world.size(part.body); ++i)
    list.spheres.push_back({world.position(part.body, i),
                            radius * std::max(std::cbrt(world.mass(part.body, i) / heaviest), 0.5F), color});
  const std::span<const sim::Spring> springs = world.shape(part.body).springs;
  for (const sim::Spring& spring : springs) {
    const glm::vec3 from = world.position(part.body, spring.a), to = world.position(part.body, spring.b);
    if (part.kind() == ThingKind::Id::points && springs.size() <= most_coils) {
      draw_coil(from, to, 0.55F * radius, list);
    } else if (from != to) {
      list.rods.push_back({from, to, 0.35F * radius, render::palette::grey});
    }
  }
}

// A ball and a character show no pin, and what is tied to a ball or a body is joined to it by a thread.
void FileView::draw_pin(const Part& pin, std::span<const Part> parts, const sim::World& world,
                        render::DrawList& list) const {
  const Part &body = parts[pin.selects_from], &holder = parts[pin.held_by];
  if (holder.character) return;
  const float own = particle_radius(body, world);
  const float radius = body.kind() == ThingKind::Id::points ? 1.02F * own
                       : body.kind() == ThingKind::Id::rope ? 1.8F * own
                       : pin.particles.size() > 8           ? 0.5F * own
                                                            : std::max(own, mark_radius());
  for (const std::size_t particle : pin.particles) {
    const glm::vec3 at = world.position(pin.body, particle);
    if (body.kind() != ThingKind::Id::ball) list.spheres.push_back({at, radius, render::palette::ink});
    if (holder.thing->kind->is_body() && pin.particles.size() <= 8)
      list.lines.push_back(
          {at, world.position(holder.body, world.nearest_particle(holder.body, at)), render::palette::ink});
  }
}

void FileView::draw(std::size_t index, std::span<const Part> parts, const Settings& settings,
                    const sim::World& world, glm::vec3 shift, render::DrawList& list) const {
  using Kind = ThingKind::Id;
  const Part& part = parts[index];
  const ThingValues values(settings, *part.thing);
  if (part.kind() == Kind::world) {
    list.stage.ground = world.def().ground;
    list.stage.grid_spacing *= std::exp2(std::round(std::log2(bounds_.radius())));
  } else if (part.kind() == Kind::collider) {
    const sim::RigidPose pose = world.pose(part.collider);
    draw_collider(part, values, {pose.position + shift, pose.orientation}, world.shape(part.collider),
                  meshes_[index], list);
  } else if (part.character) {
    part.character->draw(world.time(), values.on("show_source"), list);
  } else if (part.kind() == Kind::ball) {
    draw_chequered_sphere(
        {world.position(part.body), world.orientation(part.body) * values.placement().orientation()},
        world.radius(part.body), {values.color(), mix(values.color(), render::palette::cream, 0.75F)}, list);
  } else if (part.kind() == Kind::rope) {
    draw_rope(part, values.color(), particle_radius(part, world), world, list);
  } else if (part.thing->kind->is_body() && world.shape(part.body).triangles.empty()) {
    draw_points(part, values.color(), world, list);
  } else if (part.thing->kind->is_body()) {
    render::Mesh& mesh = draw_surface(world, part.body, material_of(world.shape(part.body), values), list);
    if (looks_[index]) looks_[index]->apply(world.shape(part.body), !is_dyed(values), mesh);
    if (part.kind() == Kind::cloth && ThingValues(settings, *parts.back().thing).on("show_strain"))
      color_by_thread_strain(world, part.body, mesh, list.color_bar);
  } else if (part.kind() == Kind::shadow) {
    draw_shadow(part, values.real("height"), world, list);
  } else if (part.kind() == Kind::exact) {
    draw_curve(values, list);
  } else if (part.kind() == Kind::label) {
    list.labels.add() = {values.text("text").empty() ? part.thing->name : values.text("text"),
                         values.vector("position"), values.color()};
  }
}

}  // namespace kinelab::app
