#pragma once

#include "sim/skin/character.hpp"

namespace kinelab::sim {

// All that is declared here throws InputError for an index out of range, or arrays whose sizes do not match.

enum class SkinningMethod { linear, dual_quaternion };

// A skin in one pose. A vertex goes through a linear blend of the matrices, and then through a blend of the
// rigid motions if there are any. So dual quaternions carry the rotations, and matrices only the scales
// (Kavan, Collins, Žára and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending",
// 2008).
struct PosedSkin {
  struct Motion {
    glm::dquat real, dual;
  };

  PosedSkin(const Character::Skin& skin, std::span<const glm::dmat4> world, SkinningMethod method);
  glm::dvec3 deform(glm::dvec3 vertex, std::span<const Character::Influence> influences) const;

  std::vector<glm::dmat4> matrices;
  std::vector<Motion> motions;
};

// Sorts one vertex's influences, the heaviest first, and makes them sum to 1. If all are 0, the first gets it
// all.
void normalize_influences(std::span<Character::Influence> influences);

// Adds the part's morph targets, by these weights, to its positions and to its normals if there are any.
// Targets past the last weight have a weight of 0.
void apply_morphs(const Character::Part& part, std::span<const double> weights,
                  std::span<glm::vec3> positions, std::span<glm::vec3> normals);

// The part's vertices in world space. This is the plain version of what the vertex shader does.
std::vector<glm::vec3> posed_vertices(const Character& character, const Character::Part& part,
                                      const CharacterPose& pose, std::span<const glm::dmat4> world,
                                      SkinningMethod method);

// Whether the part is posed as its own mirror image, which turns its triangles inside out. A skinned part
// goes by most of its vertices.
bool is_mirrored(const Character& character, const Character::Part& part, std::span<const glm::dmat4> world);

}  // namespace kinelab::sim
