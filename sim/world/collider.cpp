#include "sim/world/collider.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/body.hpp"

namespace kinelab::sim {

namespace {

ColliderShape scaled(ColliderShape shape, glm::vec3 scale) {
  require(!shape.points.empty(), "a collider's shape needs at least one point");
  require_room_for(static_cast<double>(shape.points.size()));
  require_amount("radius", shape.radius);
  require(shape.radius > 0 || !shape.triangles.empty(),
          "a collider with no triangles needs a radius above 0");
  require(shape.radius == 0 || (scale.x == scale.y && scale.y == scale.z),
          "a sphere, a box or a capsule needs the same scale along each axis; change its size instead");
  for (const glm::uvec2 ends : shape.segments)
    require_index("point", std::max(ends.x, ends.y), shape.points.size());
  for (glm::vec3& point : shape.points) point *= scale;
  shape.radius *= scale.x;
  return shape;
}

// The description's keys, after one for its placement if they start later.
std::vector<ColliderKey> keys_from(const ColliderDef& def, double time) {
  require(def.velocity == glm::vec3(0) && def.spin == glm::vec3(0),
          "a collider moves by keys or by velocity and spin, not both");
  std::vector<ColliderKey> keys;
  if (def.keys[0].time > time) keys.push_back({time, def.placement.position, def.placement.rotation});
  for (const ColliderKey& key : def.keys) {
    require_finite("a key", key.time, key.position, key.rotation);
    require(keys.empty() || key.time > keys.back().time, "the keys' times must rise, and {:g} does not",
            key.time);
    keys.push_back(key);
  }
  return keys;
}

Placement between(const std::vector<ColliderKey>& keys, double time) {
  const auto next = std::ranges::upper_bound(keys, time, {}, &ColliderKey::time);
  const ColliderKey& a = next == keys.begin() ? *next : next[-1];
  if (next == keys.begin() || next == keys.end()) return {a.position, a.rotation};
  const auto share = static_cast<float>((time - a.time) / (next->time - a.time));
  return {a.position + share * (next->position - a.position),
          a.rotation + share * (next->rotation - a.rotation)};
}

}  // namespace

Collider::Collider(const ColliderDef& def, double time) {
  require_valid(def.placement);
  shape = std::make_shared<ColliderShape>(scaled(def.shape, def.placement.scale));
  start = {def.placement.position, def.placement.orientation()};
  start_time = time;
  set_friction(def.friction, def.is_sticky);
  set_velocity(def.velocity, def.spin, time);
  if (!def.keys.empty()) keys = std::make_shared<std::vector<ColliderKey>>(keys_from(def, time));
  const RigidPose pose = pose_at(time);
  std::vector<glm::vec3> points;
  for (const glm::vec3& point : shape->points) points.push_back(pose.apply(point));
  contact_mesh = std::make_shared<ContactMesh>(points, shape->segments, shape->triangles, true);
}

void Collider::set_friction(float coefficient, bool is_sticky) {
  require_amount("friction", coefficient);
  friction = is_sticky ? sticking_friction : coefficient;
}

void Collider::set_velocity(glm::vec3 new_velocity, glm::vec3 degrees_a_second, double time) {
  require_finite("velocity and spin", new_velocity, degrees_a_second);
  start = pose_at(time);
  start_time = time;
  velocity = new_velocity;
  spin = glm::radians(degrees_a_second);
  keys.reset();
}

RigidPose Collider::pose_at(double time) const {
  if (keys) {
    const Placement placement = between(*keys, time);
    return {placement.position, placement.orientation()};
  }
  const double elapsed = time - start_time;
  RigidPose pose{glm::dvec3(start.position) + elapsed * glm::dvec3(velocity), start.orientation};
  if (spin == glm::vec3(0)) return pose;
  pose.orientation =
      glm::quat(glm::angleAxis(elapsed * glm::length(spin), glm::normalize(glm::dvec3(spin)))) *
      start.orientation;
  return pose;
}

std::optional<RigidMotion> Collider::motion_between(double begin, double end) const {
  const RigidPose from = pose_at(begin), to = pose_at(end);
  if (from.position == to.position && from.orientation == to.orientation && spin == glm::vec3(0)) return {};
  const auto duration = static_cast<float>(end - begin);
  const glm::quat turn = to.orientation * conjugate(from.orientation);
  const glm::vec3 shift = to.position - from.position;
  // A round is short, so the quaternion's vector is half the angle along the axis.
  const glm::vec3 turning =
      keys ? (turn.w < 0 ? -2 : 2) / duration * glm::vec3(turn.x, turn.y, turn.z) : spin;
  return RigidMotion{from.position, shift / duration, turning, shift, glm::mat3_cast(turn)};
}

float Collider::turning_rate(double begin, double end) const {
  if (!keys) return glm::length(spin);
  return glm::radians(glm::distance(between(*keys, begin).rotation, between(*keys, end).rotation)) /
         static_cast<float>(end - begin);
}

void Collider::place(double time, PackedParticles& particles) const {
  const RigidPose pose = pose_at(time);
  for (std::size_t i = 0; i < shape->points.size(); ++i)
    particles[first + i].position = {pose.apply(shape->points[i]), 0};
}

}  // namespace kinelab::sim
