// What is done to a mesh before it becomes cloth.
#include <kinelab/world.hpp>

#include "sim/contact/enclosing.hpp"
#include "sim/contact/untangling.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

TriangleMesh untangled(const TriangleMesh& mesh) {
  require_valid(Shape{mesh.positions, {}, mesh.triangles});
  TriangleMesh result = mesh;
  return untangle(result) ? result : mesh;
}

// The garments are simulated for a moment, as a limp and weightless net in a thick fluid. The skin pushes
// them out, and the same contact as ever keeps them from crossing.
std::vector<TriangleMesh> fitted_over(const SkinDef& skin, std::vector<TriangleMesh> garments) {
  constexpr int most_steps = 30;
  constexpr float settled = 2e-4F;  // m, in a step
  const FabricMaterial net{
      .warp = 1, .weft = 1, .shear = 0.5F, .bending = 0, .damping = 0, .air = 0, .stretch_limit = 0};
  World world({.gravity = 0, .drag = 300, .ground = false, .substeps = 20});
  world.add(skin);
  enclose_limbs(skin.mesh, garments);
  for (const TriangleMesh& garment : garments) world.add(FabricDef{garment, net});
  float farthest = settled;
  for (int step = 0; step < most_steps && farthest >= settled; ++step) {
    world.step(1 / 60.0);
    farthest = 0;
    for (const BodyId body : world.bodies()) {
      std::vector<glm::vec3>& positions = garments[static_cast<std::size_t>(body)].positions;
      for (std::size_t i = 0; i < positions.size(); ++i)
        farthest = std::max(farthest, glm::distance(positions[i], world.position(body, i)));
      world.copy_positions(body, positions);
    }
  }
  return garments;
}

}  // namespace kinelab::sim
