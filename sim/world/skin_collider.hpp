#pragma once

#include <kinelab/colliders.hpp>
#include <memory>

#include "sim/contact/skin_contact.hpp"

namespace kinelab::sim {

// A point that a triangle of a skin carries with it.
struct SkinPlace {
  glm::uvec3 corner;
  glm::vec3 weights;  // of the corners, for the nearest point of the triangle
  glm::uvec3 frame;   // three points of the skin round that
  glm::vec3 offset;   // from it, in their frame
};

// A mesh whose points are told where to go. Through a step they go there in straight lines.
struct SkinCollider {
  // These three throw InputError, and then change nothing.
  explicit SkinCollider(const SkinDef& def);
  void aim_at(std::span<const glm::vec3> positions);
  void set_friction(float coefficient);

  bool is_moving() const { return !to.empty(); }
  void start_step(double time, double dt);
  void finish_step();

  // From one time of this step to another.
  SkinContact::Skin moving_between(double begin, double end, std::vector<Move>& moves) const;
  // Between steps.
  std::vector<SkinPlace> places_of(std::span<const glm::vec3> points) const;
  // Likewise: how many are behind the nearest triangle, by more than this.
  std::size_t count_under(std::span<const glm::vec3> points, float depth) const;
  glm::vec3 position_of(const SkinPlace& place, double time) const;

  std::shared_ptr<const Surface> surface;
  std::vector<glm::vec3> from, to;      // the second is empty if it stays still
  double start_time = 0, duration = 1;  // s, of the step
  float friction = 0;
  // These two are for SkinContact.
  std::vector<std::int32_t> nearest;
  std::vector<std::shared_ptr<const Wearing>> worn;
};

}  // namespace kinelab::sim
