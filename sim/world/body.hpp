#pragma once

#include <kinelab/bodies.hpp>
#include <memory>

#include "sim/contact/contact_mesh.hpp"
#include "sim/fabric/fabric_body.hpp"
#include "sim/springs/network.hpp"

namespace kinelab::sim {

// A range of a world's particles, and the material that moves them. It knows nothing of what it may hit.
struct Body {
  enum class Kind { springs, points, rope, ball, fabric };

  std::size_t size() const { return shape->positions.size(); }
  // With the padding that the kernels need.
  std::size_t room() const { return kind == Kind::ball ? 1 : padded_to_lanes(size()); }
  float mean_mass() const { return material.mass / std::max(static_cast<float>(size()), 1.0F); }
  float mass_of(std::size_t particle) const { return mean_mass() / network->mobility_of(particle); }

  // A rope's segments and fabric's edges are not the springs that move them.
  std::span<const Spring> visible_springs() const {
    return kind == Kind::rope || kind == Kind::fabric ? shape->springs : network->springs;
  }

  // For the kinds `springs` and `fabric`. They throw InputError, and then change nothing.
  void set_material(const SpringMaterial& wanted);
  void set_material(const FabricMaterial& wanted);

  Kind kind = Kind::springs;
  std::size_t first = 0;  // in the world's particles
  std::shared_ptr<const Shape> shape;
  std::shared_ptr<const Network> network;
  std::shared_ptr<const ContactMesh> contact_mesh;  // made when there is first something to meet
  SpringMaterial material;
  Fabric fabric;
  float radius = 0, elasticity = 0;
  std::optional<float> drag;
  double rest_energy = 0;  // J, that the network holds even when the body is relaxed
};

struct NewBody {
  Body body;
  std::vector<glm::vec3> velocities;  // one for each particle, or one for all
  glm::vec3 spin{0};                  // rad/s
};

// Throws InputError if the description makes no sense.
NewBody make_body(BodyDef def);
NewBody make_rope(const RopeDef& def);

// Throws InputError unless every number is finite, and every scale above 0.
void require_valid(const Placement& placement);

}  // namespace kinelab::sim
