#include "sim/world/fabric.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/fabric/material.hpp"
#include "sim/springs/air.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/forces.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

// x if the mesh's shadow on the ground is over half its area, and else y.
glm::vec3 default_warp(const TriangleMesh& mesh) {
  double area = 0, shadow = 0;
  for (const glm::uvec3& t : mesh.triangles) {
    const glm::dvec3 normal = cross(glm::dvec3(mesh.positions[t.y] - mesh.positions[t.x]),
                                    glm::dvec3(mesh.positions[t.z] - mesh.positions[t.x]));
    area += length(normal);
    shadow += std::abs(normal.y);
  }
  return shadow > area / 2 ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
}

bool fixes(const Pin& pin, std::size_t body) {
  return !pin.has_let_go && static_cast<std::size_t>(pin.def.body) == body &&
         !std::holds_alternative<BodyId>(pin.def.to);
}

}  // namespace

NewBody make_fabric(FabricDef def) {
  require_valid(def.placement);
  require_room_for(static_cast<double>(def.mesh.positions.size()));
  const std::size_t count = def.mesh.positions.size(), triangles = def.mesh.triangles.size();
  require(triangles > 0, "fabric needs at least one triangle");
  require(def.warp.size() <= 1 || def.warp.size() == triangles,
          "there are {} triangles but {} directions of the warp", triangles, def.warp.size());
  require(def.uvs.empty() || def.uvs.size() == count, "there are {} positions but {} uvs", count,
          def.uvs.size());
  require_valid(Shape{def.mesh.positions, {}, def.mesh.triangles});
  if (def.warp.empty()) def.warp = {default_warp(def.mesh)};
  for (glm::vec3& warp : def.warp) {
    require(is_finite(warp) && warp != glm::vec3(0), "the warp must be a direction");
    warp = def.placement.orientation() * (def.placement.scale * warp);
  }
  for (glm::vec3& position : def.mesh.positions) position = def.placement.apply(position);
  Shape shape = mesh_shape(std::move(def.mesh.positions), std::move(def.mesh.triangles));
  std::erase_if(shape.springs, [](const Spring& spring) { return spring.kind != SpringKind::structural; });
  shape.uvs = std::move(def.uvs);

  const auto mesh =
      std::make_shared<FabricMesh>(shape.positions, shape.triangles, def.warp, def.keeps_curves);
  Variation masses;
  for (const float area : mesh->particle_area)
    masses.mobility.push_back(static_cast<float>(mesh->area / static_cast<double>(count) / area));
  const auto network = std::make_shared<Network>(shape, KindScales{0, 0, 0}, masses);
  NewBody made{{.kind = Body::Kind::fabric,
                .shape = std::make_shared<Shape>(std::move(shape)),
                .network = network,
                .fabric = {.mesh = mesh}},
               {def.velocity}};
  made.body.set_material(def.material);
  return made;
}

void Body::set_material(const FabricMaterial& wanted) {
  require(kind == Kind::fabric, "only fabric has a FabricMaterial");
  require_valid(wanted);
  const auto mass = static_cast<float>(wanted.density * fabric.mesh->area);
  require_positive("the fabric's mass", mass);
  fabric.material = fabric.wanted = wanted;
  // The rest of the world sees a typical thread as a spring.
  const double spring =
      std::min<double>(std::max(wanted.warp, wanted.weft), fabric.stiffness_cap(fabric.thread_substep(0, 0)));
  material = {.mass = mass, .spring = static_cast<float>(spring), .friction = wanted.friction};
}

void ease_toward(Body& body, FabricMaterial wanted, double seconds) {
  body.set_material(eased(body.fabric.material, wanted, seconds));
  body.fabric.wanted = wanted;
}

void ease_fabrics(WorldState& world, double dt) {
  for (Body& body : world.bodies) {
    if (body.fabric.material == body.fabric.wanted) continue;
    ease_toward(body, body.fabric.wanted, dt);
    note_change(world);
  }
}

void support_fabrics(WorldState& world) {
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    if (world.bodies[i].kind != Body::Kind::fabric) continue;
    std::vector<std::uint32_t> fixed;
    for (const Pin& pin : world.pins) {
      if (fixes(pin, i)) fixed.insert(fixed.end(), pin.def.particles.begin(), pin.def.particles.end());
    }
    std::ranges::sort(fixed);
    fixed.erase(std::unique(fixed.begin(), fixed.end()), fixed.end());
    world.bodies[i].fabric.pins_can_part =
        std::ranges::any_of(world.pins, [&](const Pin& pin) { return fixes(pin, i) && pin.skin_places; });
    world.bodies[i].fabric.fix(std::move(fixed));
    world.workspace->bodies[i].fabric_solver.forget();
  }
}

double substep_rate_of_fabric(const WorldState& world, std::size_t body) {
  // Steps of a sixtieth of a second, and its half and quarter, then have just the same substep.
  constexpr double multiple = 240;
  // With fewer, even a coarse mesh would lose some of its spin.
  constexpr double least = 2400;
  // A small world can afford threads that are nearer their true stiffness. Both are for a second.
  constexpr double affordable_particle_steps = 1e7, most_worthwhile = 14400;
  double load = 0;  // N
  for (const Body& other : world.bodies) {
    if (other.kind != Body::Kind::fabric) load += other.material.mass * std::abs(world.def.gravity);
  }
  // The hand can bring the whole cloth to its speed in about a tenth of a second.
  double point_load = world.bodies[body].material.mass * hand_speed_on(world, body) / 0.1;  // N
  for (const ForceDef& force : world.forces) {
    const bool acts = static_cast<std::size_t>(force.body) == body && !force.particles.empty();
    if (!acts || force.until <= world.time) continue;
    load += 2 * length(force.force);  // a weight has two sides to carry it
    point_load = std::max(point_load, length(force.force) / static_cast<double>(force.particles.size()));
  }
  const Fabric& fabric = world.bodies[body].fabric;
  const double longest = std::min({fabric.thread_substep(world.def.gravity, load),
                                   fabric.substep_for_point_load(point_load), fabric.bending_period()});
  const double affordable = affordable_particle_steps / static_cast<double>(world.workspace->body_particles);
  const double worthwhile = std::min({affordable, 2 / fabric.exact_substep(), most_worthwhile});
  return multiple * std::ceil(std::max({least, worthwhile, 1 / longest}) / multiple);
}

void start_fabrics(WorldState& world, float h, int substeps, bool ends_step) {
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    if (world.bodies[i].kind != Body::Kind::fabric) continue;
    const Dynamics dynamics = dynamics_of(world, i);
    std::optional<std::uint32_t> held;
    if (world.hand && static_cast<std::size_t>(world.hand->body) == i) held = world.hand->particle;
    world.workspace->bodies[i].fabric_solver.start(
        world.bodies[i].fabric,
        {h, substeps, dynamics.gravity, dynamics.drag, gusty(world.def.wind, world.def.gusts, world.time),
         dynamics.obstacles, dynamics.outside_force, held, ends_step});
  }
}

void note_loads_of_fabrics(WorldState& world) {
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const Body& body = world.bodies[i];
    if (body.kind != Body::Kind::fabric || body.fabric.support->fixed.empty()) continue;
    const std::vector<std::uint32_t>& fixed = body.fabric.support->fixed;
    const std::vector<glm::vec3> loads =
        world.workspace->bodies[i].fabric_solver.loads(world.particles_of(body));
    for (Pin& pin : world.pins) {
      if (!fixes(pin, i)) continue;
      pin.fabric_load = glm::vec3(0);
      for (const std::size_t particle : pin.def.particles)
        pin.fabric_load += loads[std::ranges::lower_bound(fixed, particle) - fixed.begin()];
    }
  }
}

void add_warnings_of_fabrics(const WorldState& world, std::vector<std::string>& warnings) {
  const auto is_starved = [&](const Body& body) {
    return body.fabric.support &&
           world.substep > 1.001 * std::min(body.fabric.thread_substep(0, 0), body.fabric.bending_period());
  };
  if (std::ranges::any_of(world.bodies, is_starved))
    warnings.emplace_back(
        "there are too few substeps for the fabric, so it is softer than it should be; set substeps to 0");
}

}  // namespace kinelab::sim
