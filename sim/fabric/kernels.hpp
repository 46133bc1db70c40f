#pragma once

#include "sim/contact/obstacles.hpp"
#include "sim/fabric/bending.hpp"

// The vector kernels of fabric. In a batch or a block, the lanes from `size` on repeat the last one in use,
// and so write the same result again.
namespace kinelab::sim::fabric_kernels {

// Triangles that share no particle. The fields are those of FabricMesh::Triangle.
struct alignas(64) TriangleBatch {
  std::uint32_t corner[3][max_lanes];
  float warp[2][max_lanes], weft[2][max_lanes], area[max_lanes];
  float sheared_area[max_lanes];     // the area, or 0 for a sliver
  float inverse_mass[3][max_lanes];  // 1/kg, or 0 if it is fixed
  std::size_t size;
};

struct alignas(64) ParticleBlock {
  std::uint32_t particle[max_lanes];
  float inverse_mass[max_lanes];
  std::uint32_t anchor[max_lanes];
  float to_anchor[max_lanes], to_hand[max_lanes];  // m: the lengths of its two tethers
  float pull[max_lanes];                           // m, by which the first drew it back in the last substep
  std::size_t size;
};

struct Stiffness {
  float warp, weft, shear;  // N/m
  float buckling;           // N·m, from buckling_moment()
  float slack;              // the strain at which a thread starts to pull
  float limit;              // that at which it is overstretched
};

// One pass over the triangles, which changes the velocities for a substep of h seconds. If there are
// `impulses`, what each particle is given, in N·s, is added to them. A batch that has an overstretched thread
// is added to that list.
void pull_threads(std::span<const TriangleBatch> batches, const Stiffness& stiffness, float h,
                  PackedParticle* particles, glm::vec4* impulses,
                  std::vector<const TriangleBatch*>& overstretched);

struct Air {
  glm::vec3 velocity;
  float coefficient;
  float density;   // kg/m², of the fabric
  float duration;  // s, for which the force will be held
};
void add_air_drag(std::span<const TriangleBatch> batches, const Air& air, const PackedParticle* particles,
                  glm::vec4* forces);

// Sets the force on each chosen particle to its outside force, plus that of bending.
void bend(std::span<const std::uint32_t> chosen, const Bending& bending, float stiffness,
          const glm::vec4* positions, const glm::vec4* normals, const glm::vec4* outside_forces,
          glm::vec4* forces);

// Adds its kick to each chosen particle's velocity.
void kick(std::span<const std::uint32_t> chosen, const glm::vec4* kicks, PackedParticle* particles);

struct Flight {
  float h;     // s
  float drag;  // 1/s
  Obstacles obstacles;
  const PackedParticle *anchors, *hand;  // as the substep starts; null if there are none
};
void move(std::span<ParticleBlock> blocks, const Flight& flight, PackedParticle* particles);

}  // namespace kinelab::sim::fabric_kernels
