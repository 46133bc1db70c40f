#pragma once

#include <glm/gtc/quaternion.hpp>

#include "sim/contact/proxy.hpp"
#include "sim/core/packed.hpp"

namespace kinelab::sim {

// What a ball has beyond its particle.
struct Rotation {
  glm::quat orientation{1, 0, 0, 0};
  glm::vec3 spin{0};          // rad/s
  glm::vec3 ground_force{0};  // N, in the last substep
};

// A contact of a ball, a rope or a loose point, which is measured again at every substep.
struct TrackedContact {
  Pair pair;
  glm::vec3 force{0};  // N, on its first side in the last substep
};

// Ties a particle to another, or to a place on a ball. Each feels the other's pull.
struct Attachment {
  std::int32_t particle, anchor;
  glm::vec3 arm{0};         // from the anchor, in its ball's own frame
  float length = 0;         // m; above 0, the particle is on a rod, and free to swing round the anchor
  glm::vec3 force{0};       // N, on the particle in the last substep
  glm::vec3 impulse{0};     // N·s, the sum since the caller last cleared it
  glm::vec3 mean_force{0};  // N, for the caller to keep that in
};

// Holds tracked contacts, attachments and balls on the ground, by sequential impulses that start from the
// forces of the last substep (Catto, "Iterative Dynamics with Temporal Coherence", 2005).
//
// It runs after the bodies have moved by h·v, and an impulse moves its particles by h times the velocity that
// it gives them. So the result is that of a semi-implicit Euler step with the contact forces in it. It holds
// only working memory.
class ImpulseSolver {
 public:
  struct Substep {
    const Proxies& proxies;
    std::span<PackedParticle> particles;
    std::span<Rotation> rotations;  // for each proxy, up to the last that is a ball
    float h;                        // s
    float elapsed;                  // s, from when the colliders' vertices were placed to the substep's start
    float gravity;                  // m/s²
  };

  // It also turns the balls.
  void solve(const Substep& substep, std::span<TrackedContact> contacts, std::span<Attachment> attachments);

 private:
  // One constraint on the relative velocity of two points.
  struct Row {
    std::array<std::int32_t, 4> vertex;
    glm::vec4 weights, inverse_mass;
    glm::vec3 normal;
    struct Lever {
      glm::vec3* spin = nullptr;  // null unless the side is a ball
      glm::vec3 arm{0};           // negated on the second side
      float inverse_inertia = 0;
    } levers[2];
    glm::vec3 surface_velocity{0};  // of a collider, with the sign of its side
    float normal_mass = 0, tangent_mass = 0;
    float least_speed = 0;  // of parting; below 0 while there is a gap to close
    float friction = 0, elasticity = 0;
    bool can_pull = false;
    glm::vec3 impulse{0};
    glm::vec3* force = nullptr;  // where the result is kept
  };

  Row row_for(const std::array<std::int32_t, 4>& vertices, glm::vec4 weights, glm::vec3 normal) const;
  void add_lever(Row& row, int side, std::int32_t vertex, glm::vec3 arm) const;
  void add_row(Row row, float gap, glm::vec3& force);
  void add_contact(TrackedContact& contact);
  void add_ground(const Proxy& ball, Rotation& rotation);
  void add_attachment(Attachment& attachment);
  glm::vec3 start_of(std::int32_t vertex) const;
  glm::vec3 relative_velocity(const Row& row) const;
  void displace(const Row& row, glm::vec3 change);
  void apply(const Row& row, glm::vec3 impulse);
  void relax(Row& row);
  void bounce();

  const Substep* substep_ = nullptr;
  std::vector<Row> rows_;
  std::vector<const Row*> impacts_;
  std::vector<std::pair<std::int32_t, glm::vec4>> held_;  // each particle of a row, and its velocity before
  std::vector<std::uint8_t> is_held_;
};

}  // namespace kinelab::sim
