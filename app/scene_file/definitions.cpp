#include "app/scene_file/definitions.hpp"

#include <fmt/core.h>

#include <numbers>
#include <utility>

#include "app/cloth/weave.hpp"
#include "app/scene_file/fabric_keys.hpp"
#include "sim/fabric/wardrobe.hpp"

namespace kinelab::app {

namespace {

bool is_disc(const ThingValues& cloth) { return cloth.number("radius") > 0; }

double edge_of(const ThingValues& cloth) {
  constexpr double edges_along_longest_side = 40;
  const double longest = is_disc(cloth) ? 2 * cloth.number("radius") : std::ranges::max(cloth.list("size"));
  return cloth.number("edge") > 0 ? cloth.number("edge") : longest / edges_along_longest_side;
}

double edges_along(const ThingValues& cloth, double length) {
  return std::max(std::round(length / edge_of(cloth)), 1.0);
}

bool is_built_in(const ThingValues& cloth) { return cloth.text("garment") != "none"; }

sim::TriangleMesh built_in_mesh(const ThingValues& cloth) {
  constexpr float usual_edge = 0.017F;  // m
  return sim::garment_named(cloth.text("garment"),
                            cloth.number("edge") > 0 ? cloth.real("edge") : usual_edge);
}

// A hexagon of equilateral triangles, pushed out into a circle. Ring r has 6·r points.
sim::TriangleMesh disc_mesh(double radius, unsigned rings) {
  sim::TriangleMesh mesh{{glm::vec3(0)}};
  const auto point = [](unsigned ring, unsigned i) {
    return ring == 0 ? 0 : 1 + 3 * ring * (ring - 1) + i % (6 * ring);
  };
  for (unsigned ring = 1; ring <= rings; ++ring) {
    for (unsigned i = 0; i < 6 * ring; ++i) {
      const double angle = std::numbers::pi * i / (3 * ring);
      mesh.positions.emplace_back(radius * ring / rings * glm::dvec3(std::cos(angle), 0, -std::sin(angle)));
      const unsigned inner = i - i / ring;
      mesh.triangles.emplace_back(point(ring - 1, inner), point(ring, i), point(ring, i + 1));
      if (i % ring + 1 < ring)
        mesh.triangles.emplace_back(point(ring - 1, inner), point(ring, i + 1), point(ring - 1, inner + 1));
    }
  }
  return mesh;
}

sim::TriangleMesh rectangle_mesh(const ThingValues& cloth) {
  const std::vector<double>& size = cloth.list("size");
  sim::Shape sheet = sim::sheet_shape(static_cast<int>(edges_along(cloth, size[0])) + 1,
                                      static_cast<int>(edges_along(cloth, size[1])) + 1, glm::vec3(0),
                                      {size[0], 0, 0}, {0, 0, size[1]});
  return {std::move(sheet.positions), std::move(sheet.triangles)};
}

std::vector<glm::vec3> warp_of(const ThingValues& cloth, const MeshFile* mesh) {
  if (cloth.list("warp").empty())
    return mesh != nullptr ? texture_warp(mesh->surface, mesh->surface.mesh.positions)
                           : std::vector{is_built_in(cloth) ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)};
  const glm::vec3 warp = cloth.vector("warp");
  if (warp == glm::vec3(0)) cloth.fail("warp", "it takes a direction, such as [1, 0, 1]");
  if (mesh == nullptr && !is_built_in(cloth) && warp.x == 0 && warp.z == 0)
    cloth.fail("warp", "the cloth is level before it is placed, so its threads run along x and z");
  return {warp};
}

sim::FabricDef cloth_def(const ThingValues& cloth, const MeshFile* mesh) {
  sim::FabricDef def{.material = fabric_material(cloth),
                     .warp = warp_of(cloth, mesh),
                     .keeps_curves = cloth.text("rest") == "mesh",
                     .placement = cloth.placement(),
                     .velocity = cloth.vector("velocity")};
  const double radius = cloth.number("radius");
  def.mesh = cloth.blame("", [&] {
    return mesh != nullptr      ? sim::untangled(mesh->surface.mesh)
           : is_built_in(cloth) ? built_in_mesh(cloth)
           : is_disc(cloth)     ? disc_mesh(radius, static_cast<unsigned>(edges_along(cloth, radius)))
                                : rectangle_mesh(cloth);
  });
  def.uvs = weave_uvs(def.mesh.positions, def.warp, def.placement.scale);
  return def;
}

sim::PointsDef points_def(const ThingValues& points) {
  sim::PointsDef def{.positions = points.points("positions"),
                     .velocities = points.points("velocities"),
                     .mass = points.reals("mass"),
                     .spring = points.reals("spring"),
                     .damper = points.reals("damper"),
                     .rest = points.reals("rest"),
                     .friction = points.real("friction"),
                     .placement = points.placement(),
                     .velocity = points.vector("velocity")};
  const std::size_t count = def.positions.size();
  if (count == 0) points.fail("positions", "there must be at least one, such as [[0, 1, 0]]");
  if (!def.velocities.empty() && def.velocities.size() != count)
    points.fail("velocities", fmt::format("there are {} for {} positions", def.velocities.size(), count));
  const std::vector<double>& ends = points.list("springs");
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    const double last = std::max(ends[i], ends[i + 1]);
    if (last >= static_cast<double>(count))
      points.fail("springs",
                  fmt::format("there is no point {}; they are numbered from 0 to {}", last, count - 1));
    if (ends[i] == ends[i + 1]) points.fail("springs", fmt::format("one joins point {} to itself", last));
    def.springs.emplace_back(ends[i], ends[i + 1]);
  }
  for (const std::string_view key : {"mass", "spring", "damper", "rest"}) {
    const std::size_t given = points.list(key).size(), wanted = key == "mass" ? count : def.springs.size();
    if (given == 1 || given == wanted || (given == 0 && key == "rest")) continue;
    points.fail(key, fmt::format("it takes one number, or one for each of the {} {}, not {}", wanted,
                                 key == "mass" ? "points" : "springs", given));
  }
  return def;
}

sim::RopeDef rope_def(const ThingValues& rope) {
  if (rope.list("path").size() == 3) rope.fail("path", "it takes at least two points");
  const sim::Placement placement = rope.placement();
  return {.from = rope.vector("from"),
          .to = rope.vector("to"),
          .length = rope.real("length") * std::max({placement.scale.x, placement.scale.y, placement.scale.z}),
          .path = rope.points("path"),
          .segments = static_cast<int>(rope.number("segments")),
          .radius = rope.real("radius"),
          .density = rope.real("density"),
          .stretch = rope.real("stretch"),
          .bending = rope.real("bending"),
          .damping = rope.real("damping"),
          .friction = rope.real("friction"),
          .placement = placement,
          .velocity = rope.vector("velocity")};
}

float even_scale(const ThingValues& values) {
  const glm::vec3 scale = values.placement().scale;
  if (scale != glm::vec3(scale.x)) values.fail("scale", "what is round needs the same scale along each axis");
  return scale.x;
}

}  // namespace

std::shared_ptr<const MeshFile> mesh_of(const ThingValues& values) {
  const bool can_have_one = values.kind() == ThingKind::Id::cloth || values.kind() == ThingKind::Id::collider;
  if (!can_have_one || values.text("mesh").empty()) return {};
  for (const auto& [written, mesh] : values.file().meshes) {
    if (values.file().resolve(written) == values.text("mesh")) return mesh;
  }
  return values.blame("mesh", [&] { return read_mesh_file(values.text("mesh")); });
}

double particles_of(const ThingValues& values, const MeshFile* mesh) {
  using enum ThingKind::Id;
  if (mesh != nullptr) return static_cast<double>(mesh->surface.mesh.positions.size());
  switch (values.kind()) {
    case points:
      return static_cast<double>(values.list("positions").size()) / 3;
    case lattice:
      return values.list("count")[0] * values.list("count")[1] * values.list("count")[2];
    case cloth: {
      if (is_built_in(values))
        return static_cast<double>(
            values.blame("edge", [&] { return built_in_mesh(values); }).positions.size());
      const double rings = edges_along(values, values.number("radius"));
      if (is_disc(values)) return 1 + 3 * rings * (rings + 1);
      return (edges_along(values, values.list("size")[0]) + 1) *
             (edges_along(values, values.list("size")[1]) + 1);
    }
    case rope:
      return values.number("segments") + 1;
    default:
      return has_a_place(*values.thing().kind) ? 1 : 0;
  }
}

double count_particles(const Settings& settings) {
  double count = 0;
  for (const Thing& thing : settings.declaration().scene_file->things) {
    const ThingValues values(settings, thing);
    count += particles_of(values, mesh_of(values).get());
  }
  return count;
}

sim::WorldDef world_def(const ThingValues& values) {
  return {.gravity = values.real("gravity"),
          .wind = values.vector("wind"),
          .gusts = values.real("gusts"),
          .drag = values.real("drag"),
          .ground = values.on("ground"),
          .ground_friction = values.real("friction"),
          .self_collision = values.on("self_collision"),
          .integrator = values.text("integrator"),
          .substeps = static_cast<int>(values.number("substeps")),
          .may_sleep = values.on("sleep"),
          .prefers_accuracy = true,
          .custom_integrator = values.settings().custom_integrator(values.text("integrator"))};
}

sim::BodyDef body_def(const ThingValues& values, const MeshFile* mesh) {
  using enum ThingKind::Id;
  switch (values.kind()) {
    case points:
      return points_def(values);
    case lattice: {
      const std::vector<double>& count = values.list("count");
      return sim::LatticeDef{values.vector("size"), glm::ivec3(count[0], count[1], count[2]),
                             lattice_material(values), values.placement(), values.vector("velocity")};
    }
    case cloth:
      return cloth_def(values, mesh);
    case rope:
      return rope_def(values);
    default:
      return sim::BallDef{values.vector("position"), values.vector("velocity"),
                          values.vector("spin"),     even_scale(values) * values.real("radius"),
                          values.real("mass"),       values.real("elasticity"),
                          values.real("friction")};
  }
}

sim::SpringMaterial lattice_material(const ThingValues& values) {
  return {.mass = values.real("mass"),
          .spring = values.real("spring"),
          .damper = values.real("damper"),
          .shear = values.real("shear"),
          .bend = values.real("bend"),
          .friction = values.real("friction")};
}

sim::ColliderDef collider_def(const ThingValues& values, const MeshFile* mesh) {
  sim::ColliderDef def{.placement = values.placement(),
                       .velocity = values.vector("velocity"),
                       .spin = values.vector("spin"),
                       .friction = values.real("friction")};
  const std::string& shape = values.text("shape");
  if (mesh != nullptr) {
    def.shape = sim::mesh_collider(mesh->surface.mesh);
  } else if (shape == "mesh") {
    values.fail("mesh", "this is missing; it takes the path of an OBJ or glTF file");
  } else if (shape == "box") {
    const glm::vec3 size = values.vector("size") * std::exchange(def.placement.scale, glm::vec3(1));
    def.shape = values.blame("size", [&] { return sim::box_collider(size); });
  } else if (shape == "sphere") {
    even_scale(values);
    def.shape = sim::sphere_collider(values.real("radius"));
  } else if (shape == "capsule") {
    even_scale(values);
    def.shape = sim::capsule_collider(values.vector("from"), values.vector("to"), values.real("radius"));
  }
  const std::vector<double>& poses = values.list("keys");
  for (std::size_t i = 0; i < poses.size(); i += 7) {
    if (poses[i] < 0 || (i > 0 && poses[i] <= poses[i - 7]))
      values.fail("keys", fmt::format("the times must rise from 0, and {} does not", poses[i]));
    def.keys.push_back({poses[i], values.vector("keys", i + 1), values.vector("keys", i + 4)});
  }
  return def;
}

}  // namespace kinelab::app
