// Cloth that is described as a textile laboratory measures it, and so behaves the same on any mesh.
#pragma once

#include <kinelab/geometry.hpp>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// The friction of a pair of things is the geometric mean of their two coefficients.
inline constexpr float default_friction = 0.5F;

// The defaults are cotton's.
struct FabricMaterial {
  float density = 0.150F;           // kg/m²; each particle gets its share by area
  float warp = 10350, weft = 3960;  // N/m: tension over strain, along each thread
  float shear = 65;                 // N/m: shear force per length, over the shear angle
  float bending = 2.3e-6F;          // N·m: moment per width, over curvature
  // s. It slows deformation, never a fall or a spin. Folds lose their speed at 400/s² times this.
  float damping = 0.01F;
  float thickness = 0;  // m, between layers that rest on each other; 0 takes what suits the mesh
  float air = 1;        // the drag coefficient of each triangle; 0 turns the air off
  // Threads lock: no particle gets further from the nearest fixed pin, or from the hand, than this strain
  // allows, and no thread stretches by much more. It never acts on a stretch that twice the cloth's own
  // weight would cause. 0 turns it off.
  float stretch_limit = 0.04F;
  float friction = default_friction;

  bool operator==(const FabricMaterial&) const = default;
};

// "cotton", "denim", "jersey", "polyester", "silk", "twill" and "wool".
std::vector<std::string> fabric_names();
// Throws InputError for any other name.
FabricMaterial fabric_named(std::string_view name);

// Any triangle mesh as fabric. Its particles are the mesh's positions, in order.
struct FabricDef {
  TriangleMesh mesh;
  FabricMaterial material;
  // The direction of the warp in the mesh's own space: one for all, or one for each triangle. It is laid onto
  // the triangle. With none it is x for a mesh that lies flat, and y for one that stands up.
  std::vector<glm::vec3> warp;
  bool keeps_curves = false;   // whether it rests as it was modelled, or wants to lie flat
  std::vector<glm::vec2> uvs;  // one for each position, or none; only kept for World::shape()
  Placement placement;
  glm::vec3 velocity{0};
};

// Contact keeps cloth from crossing, and so also keeps a mesh crossed that starts so. This moves the parts
// that pass through each other until they are apart. It gives the mesh as it was if none do, or if it finds
// no way. Throws InputError if a position is not finite, or a triangle names one that is not there.
TriangleMesh untangled(const TriangleMesh& mesh);

// Of one triangle.
struct FabricStrain {
  float warp, weft;  // length/rest − 1
  float shear;       // rad, by which the two threads are off square
};

}  // namespace kinelab::sim
