#pragma once

#include <kinelab/colliders.hpp>
#include <memory>

#include "sim/contact/contact_mesh.hpp"
#include "sim/contact/proxy.hpp"
#include "sim/core/packed.hpp"

namespace kinelab::sim {

// A rigid shape whose motion is given. Its points are among the world's particles, where nothing else moves
// them.
struct Collider {
  // It is at the description's placement at this time. Throws InputError if that makes no sense.
  Collider(const ColliderDef& def, double time);

  RigidPose pose_at(double time) const;
  // Nothing if it is still all that while.
  std::optional<RigidMotion> motion_between(double begin, double end) const;
  // In rad/s, over that while.
  float turning_rate(double begin, double end) const;
  // Puts its points where they are at this time.
  void place(double time, PackedParticles& particles) const;

  // These throw InputError, and then change nothing.
  void set_friction(float coefficient, bool is_sticky);
  void set_velocity(glm::vec3 new_velocity, glm::vec3 degrees_a_second, double time);

  std::size_t first = 0;                       // in the world's particles
  std::shared_ptr<const ColliderShape> shape;  // at its scale
  std::shared_ptr<const ContactMesh> contact_mesh;
  float friction = 0;

  // It moves steadily from this pose at this time...
  RigidPose start;
  double start_time = 0;
  glm::vec3 velocity{0}, spin{0};  // m/s and rad/s
  // ...unless it has keys.
  std::shared_ptr<const std::vector<ColliderKey>> keys;
};

}  // namespace kinelab::sim
