#include "sim/world/body.hpp"

#include <algorithm>
#include <numeric>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/fabric.hpp"

namespace kinelab::sim {

namespace {

// A list with a number for each of `count` things, from one that may have a single number for all.
std::vector<float> one_each(std::string_view what, const std::vector<float>& list, std::size_t count) {
  require(list.size() == 1 || list.size() == count, "{} must have 1 or {} numbers, not {}", what, count,
          list.size());
  for (const float value : list) require_amount(what, value);
  return list.size() == 1 ? std::vector<float>(count, list[0]) : list;
}

// Divides the list by its largest number, and gives that.
float normalise(std::vector<float>& list) {
  const float largest = list.empty() ? 0 : std::ranges::max(list);
  for (float& value : list) value = largest > 0 ? value / largest : 0;
  return largest;
}

NewBody make(ShapeDef def) {
  require_room_for(static_cast<double>(def.shape.positions.size()));
  NewBody made{{.shape = std::make_shared<Shape>(std::move(def.shape))}, {def.velocity}};
  made.body.set_material(def.material);
  return made;
}

NewBody make(ClothDef def) {
  require_valid(def.placement);
  require(!def.mesh.triangles.empty(), "a cloth needs at least one triangle");
  for (glm::vec3& position : def.mesh.positions) position = def.placement.apply(position);
  return make(ShapeDef{mesh_shape(std::move(def.mesh.positions), std::move(def.mesh.triangles)), def.material,
                       def.velocity});
}

NewBody make(const LatticeDef& def) {
  require_valid(def.placement);
  const glm::vec3 size = def.size * def.placement.scale;
  std::vector<int> counts;
  std::vector<glm::vec3> sides;
  for (int axis = 0; axis < 3; ++axis) {
    require(def.count[axis] >= 1, "each count must be at least 1, not {}", def.count[axis]);
    if (def.count[axis] == 1) continue;
    require_positive("the size along a count above 1", size[axis]);
    counts.push_back(def.count[axis]);
    sides.emplace_back(0.0F)[axis] = size[axis];
  }
  require(!counts.empty(), "a lattice needs a count above 1");
  Shape shape = counts.size() == 1   ? rope_shape(counts[0], -sides[0] / 2.0F, sides[0] / 2.0F)
                : counts.size() == 2 ? sheet_shape(counts[0], counts[1], glm::vec3(0), sides[0], sides[1])
                                     : block_shape(def.count, -size / 2.0F, size);
  const RigidPose pose{def.placement.position, def.placement.orientation()};
  for (glm::vec3& position : shape.positions) position = pose.apply(position);
  return make(ShapeDef{std::move(shape), def.material, def.velocity});
}

NewBody make(const PointsDef& def) {
  const std::size_t count = def.positions.size();
  require(count > 0, "there must be at least one position");
  require_room_for(static_cast<double>(count));
  require_valid(def.placement);
  require(def.velocities.empty() || def.velocities.size() == count,
          "there are {} positions but {} velocities", count, def.velocities.size());
  Shape shape;
  std::vector<glm::vec3> velocities(count, def.velocity);
  for (std::size_t i = 0; i < count; ++i) {
    shape.positions.push_back(def.placement.apply(def.positions[i]));
    if (!def.velocities.empty()) velocities[i] += def.placement.orientation() * def.velocities[i];
  }
  const std::vector<float> rests =
      def.rest.empty() ? def.rest : one_each("rest", def.rest, def.springs.size());
  for (const glm::uvec2 ends : def.springs) {
    const auto [a, b] = std::minmax({ends.x, ends.y});
    require_index("point", b, count);
    require(a != b, "a spring joins point {} to itself", a);
    const float rest =
        rests.empty() ? glm::distance(shape.positions[a], shape.positions[b]) : rests[shape.springs.size()];
    shape.springs.push_back({a, b, rest, SpringKind::structural});
  }

  const std::vector<float> masses = one_each("mass", def.mass, count);
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  Variation variation{one_each("spring", def.spring, def.springs.size()),
                      one_each("damper", def.damper, def.springs.size())};
  for (const float mass : masses) {
    require_positive("mass", mass);
    variation.mobility.push_back(static_cast<float>(total / static_cast<double>(count) / mass));
  }
  const SpringMaterial material{.mass = static_cast<float>(total),
                                .spring = normalise(variation.stiffness),
                                .damper = normalise(variation.damping),
                                .friction = def.friction};
  const auto network = std::make_shared<Network>(shape, KindScales{1, 1, 1}, variation);
  return {{.kind = Body::Kind::points,
           .shape = std::make_shared<Shape>(std::move(shape)),
           .network = network,
           .material = material},
          velocities};
}

NewBody make(const RopeDef& def) { return make_rope(def); }
NewBody make(FabricDef def) { return make_fabric(std::move(def)); }

NewBody make(const BallDef& def) {
  require_positive("radius", def.radius);
  require(def.elasticity >= 0 && def.elasticity <= 1, "elasticity must be from 0 to 1, not {:g}",
          def.elasticity);
  require_finite("spin", def.spin);
  if (def.drag) require_amount("drag", *def.drag);
  NewBody made = make(ShapeDef{{.positions = {def.position}},
                               {.mass = def.mass, .spring = 0, .damper = 0, .friction = def.friction},
                               def.velocity});
  made.body.kind = Body::Kind::ball;
  made.body.radius = def.radius;
  made.body.elasticity = def.elasticity;
  made.body.drag = def.drag;
  made.spin = glm::radians(def.spin);
  return made;
}

void require_valid(const SpringMaterial& material) {
  require_positive("mass", material.mass);
  require_amount("spring", material.spring);
  require_amount("damper", material.damper);
  require_amount("structural", material.structural);
  require_amount("shear", material.shear);
  require_amount("bend", material.bend);
  require_amount("friction", material.friction);
}

}  // namespace

void Body::set_material(const SpringMaterial& wanted) {
  require(kind == Kind::springs, "only a lattice, a cloth or a shape has a SpringMaterial");
  require_valid(wanted);
  const KindScales scales{wanted.structural, wanted.shear, wanted.bend};
  if (!network || scales != network->scales) network = std::make_shared<Network>(*shape, scales);
  material = wanted;
}

NewBody make_body(BodyDef def) {
  NewBody made = std::visit([](auto& kind) { return make(std::move(kind)); }, def);
  require_valid(made.body.material);
  for (const glm::vec3& velocity : made.velocities) require_finite("a velocity", velocity);
  return made;
}

}  // namespace kinelab::sim
