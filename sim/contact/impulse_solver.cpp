#include "sim/contact/impulse_solver.hpp"

#include <algorithm>
#include <utility>

#include "sim/contact/push_apart.hpp"

namespace kinelab::sim {

// Where a particle was before this substep moved it.
glm::vec3 ImpulseSolver::start_of(std::int32_t vertex) const {
  const PackedParticle& particle = substep_->particles[vertex];
  return particle.position - substep_->h * particle.velocity;
}

ImpulseSolver::Row ImpulseSolver::row_for(const std::array<std::int32_t, 4>& vertices, glm::vec4 weights,
                                          glm::vec3 normal) const {
  Row row{.vertex = vertices, .weights = weights, .normal = normal};
  for (int c = 0; c < 4; ++c)
    row.inverse_mass[c] = weights[c] == 0 ? 0 : substep_->proxies.inverse_mass[vertices[c]];
  row.normal_mass = row.tangent_mass = effective_mass(weights, row.inverse_mass);
  return row;
}

// The arm lies along the row's normal, so only the friction turns the ball.
void ImpulseSolver::add_lever(Row& row, int side, std::int32_t vertex, glm::vec3 arm) const {
  const Proxies& proxies = substep_->proxies;
  const float inverse_inertia = proxies.of(vertex).inverse_inertia;
  if (inverse_inertia == 0) return;
  row.levers[side] = {&substep_->rotations[proxies.owner[vertex]].spin, side == 0 ? arm : -arm,
                      inverse_inertia};
  row.tangent_mass = 1 / (1 / row.tangent_mass + inverse_inertia * dot(arm, arm));
}

glm::vec3 ImpulseSolver::relative_velocity(const Row& row) const {
  glm::vec4 sum(row.surface_velocity, 0);
  for (int c = 0; c < 4; ++c) sum += row.weights[c] * substep_->particles[row.vertex[c]].velocity;
  for (const Row::Lever& lever : row.levers) {
    if (lever.spin != nullptr) sum += glm::vec4(cross(*lever.spin, lever.arm), 0);
  }
  return sum;
}

// Changes the line between the two points, and leaves their velocities and their centre of mass alone.
void ImpulseSolver::displace(const Row& row, glm::vec3 change) {
  for (int c = 0; c < 4; ++c)
    substep_->particles[row.vertex[c]].position +=
        row.weights[c] * row.inverse_mass[c] * row.normal_mass * glm::vec4(change, 0);
}

void ImpulseSolver::apply(const Row& row, glm::vec3 impulse) {
  for (int c = 0; c < 4; ++c)
    substep_->particles[row.vertex[c]].velocity +=
        row.weights[c] * row.inverse_mass[c] * glm::vec4(impulse, 0);
  for (const Row::Lever& lever : row.levers) {
    if (lever.spin != nullptr) *lever.spin += lever.inverse_inertia * cross(lever.arm, impulse);
  }
}

// Corrects the row's impulse so that it holds, within Coulomb's cone.
void ImpulseSolver::relax(Row& row) {
  const glm::vec3 velocity = relative_velocity(row);
  const float parting = dot(velocity, row.normal);
  const float old_push = dot(row.impulse, row.normal);
  float push = old_push + (row.least_speed - parting) * row.normal_mass;
  if (!row.can_pull) push = std::max(push, 0.0F);
  glm::vec3 drag = row.impulse - old_push * row.normal - (velocity - parting * row.normal) * row.tangent_mass;
  if (!row.can_pull || row.friction == 0)
    drag *= share_within(dot(drag, drag), row.friction * std::abs(push));
  const glm::vec3 impulse = push * row.normal + drag;
  apply(row, impulse - row.impulse);
  row.impulse = impulse;
}

// The gap is that at the start of the substep. The two may close it, and no more.
void ImpulseSolver::add_row(Row row, float gap, glm::vec3& force) {
  const float h = substep_->h;
  if (std::abs(gap) < tolerances.rounding) gap = 0;
  if (gap < 0) displace(row, std::min(-gap, tolerances.parting_speed * h) * row.normal);
  row.least_speed = -std::max(gap, 0.0F) / h;
  row.force = &force;
  rows_.push_back(row);
  for (int c = 0; c < 4; ++c) {
    if (row.inverse_mass[c] > 0 && !std::exchange(is_held_[row.vertex[c]], 1))
      held_.push_back({row.vertex[c], substep_->particles[row.vertex[c]].velocity});
  }
}

void ImpulseSolver::add_contact(TrackedContact& contact) {
  const Proxies& proxies = substep_->proxies;
  const auto& vertices = contact.pair.vertex;
  const Proxy* const sides[] = {&proxies.of(vertices[0]), &proxies.of(vertices[3])};
  Corners corners;
  for (int c = 0; c < 4; ++c) {
    const glm::vec3 start = start_of(vertices[c]);
    const std::optional<RigidMotion>& motion = proxies.of(vertices[c]).motion;
    corners[c] = motion ? start + substep_->elapsed * motion->velocity_at(start) : start;
  }
  const Closest nearest = closest(contact.pair.kind, corners);
  const auto gap =
      static_cast<float>(nearest.distance - spacing_of(*sides[0], *sides[1], contact.pair.kind).rest);
  Row row{.vertex = vertices, .weights = nearest.weights, .normal = nearest.normal};
  for (int side = 0; side < 2; ++side) {
    if (!sides[side]->motion) continue;
    const float sign = side == 0 ? 1 : -1;
    glm::dvec3 point = -sign * sides[side]->radius * row.normal;
    for (int c = 0; c < 4; ++c) point += std::max(sign * nearest.weights[c], 0.0) * corners[c];
    row.surface_velocity = sign * sides[side]->motion->velocity_at(
                                      glm::vec3(point) - substep_->elapsed * sides[side]->motion->velocity);
  }
  const bool is_clear =
      contact.force == glm::vec3(0) && gap + substep_->h * dot(relative_velocity(row), row.normal) > 0;
  if (is_clear || nearest.distance < 1e-9) return;

  const glm::vec3 surface_velocity = row.surface_velocity;
  row = row_for(vertices, row.weights, row.normal);
  row.surface_velocity = surface_velocity;
  add_lever(row, 0, vertices[0], -sides[0]->radius * row.normal);
  add_lever(row, 1, vertices[3], sides[1]->radius * row.normal);
  row.friction = proxies.friction_of(vertices);
  row.elasticity = std::sqrt(sides[0]->elasticity * sides[1]->elasticity);
  if (sides[0]->is_collider || sides[1]->is_collider)
    row.elasticity = std::max(sides[0]->elasticity, sides[1]->elasticity);
  add_row(row, gap, contact.force);
}

void ImpulseSolver::add_ground(const Proxy& ball, Rotation& rotation) {
  if (rotation.ground_force == glm::vec3(0) && substep_->particles[ball.first].position.y > ball.radius)
    return;
  Row row = row_for({ball.first, ball.first, ball.first, ball.first}, {1, 0, 0, 0}, {0, 1, 0});
  add_lever(row, 0, ball.first, {0, -ball.radius, 0});
  row.friction = ball.obstacles.friction;
  row.elasticity = ball.elasticity;
  add_row(row, start_of(ball.first).y - ball.radius, rotation.ground_force);
}

void ImpulseSolver::add_attachment(Attachment& attachment) {
  const Proxies& proxies = substep_->proxies;
  const bool has_arm = attachment.arm != glm::vec3(0);
  const glm::vec3 arm =
      has_arm ? substep_->rotations[proxies.owner[attachment.anchor]].orientation * attachment.arm
              : glm::vec3(0);
  const glm::vec3 line = start_of(attachment.particle) - start_of(attachment.anchor) - arm;
  const bool is_rod = attachment.length > 0 && line != glm::vec3(0);
  const glm::vec3 normal = is_rod ? normalize(line) : has_arm ? normalize(arm) : glm::vec3(0, 1, 0);
  Row row = row_for({attachment.particle, attachment.particle, attachment.anchor, attachment.anchor},
                    {1, 0, 0, -1}, normal);
  if (has_arm) add_lever(row, 1, attachment.anchor, arm);
  row.can_pull = true;
  row.friction = is_rod ? 0 : sticking_friction;
  displace(row, attachment.length * normal - line);
  add_row(row, 0, attachment.force);
}

// A ball's impacts are taken one at a time. The nearest goes first, or a ball would glance off the edge of
// the triangle beside the one that it lands on. They go back and forth, so that one runs through a row of
// balls as in Newton's cradle.
void ImpulseSolver::bounce() {
  const float resting_speed = tolerances.resting_substeps * std::abs(substep_->gravity) * substep_->h;
  impacts_.clear();
  for (Row& row : rows_) {
    const bool is_new = *row.force == glm::vec3(0) && !row.can_pull;
    if (row.elasticity > 0 || (is_new && (row.levers[0].spin != nullptr || row.levers[1].spin != nullptr)))
      impacts_.push_back(&row);
  }
  std::ranges::sort(impacts_, {}, [](const Row* row) { return std::pair(-row->least_speed, row); });
  bool has_bounced = true;
  for (int sweep = 0; has_bounced && sweep < tolerances.bouncing_sweeps; ++sweep) {
    has_bounced = false;
    for (const Row* row : impacts_) {
      const float closing = -dot(relative_velocity(*row), row->normal);
      if (closing <= std::max(resting_speed, -row->least_speed) || (sweep > 0 && row->elasticity == 0))
        continue;
      Row impact = *row;
      if (row->elasticity > 0) impact.least_speed = row->elasticity * closing;
      relax(impact);
      has_bounced = true;
    }
    std::ranges::reverse(impacts_);
  }
}

void ImpulseSolver::solve(const Substep& substep, std::span<TrackedContact> contacts,
                          std::span<Attachment> attachments) {
  substep_ = &substep;
  rows_.clear();
  held_.clear();
  is_held_.resize(substep.particles.size());
  for (Attachment& attachment : attachments) add_attachment(attachment);
  for (TrackedContact& contact : contacts) add_contact(contact);
  for (std::size_t i = 0; i < substep.rotations.size(); ++i) {
    const Proxy& proxy = substep.proxies.list[i];
    if (proxy.inverse_inertia > 0 && proxy.obstacles.ground) add_ground(proxy, substep.rotations[i]);
  }

  bounce();
  for (Row& row : rows_) apply(row, row.impulse = substep.h * *row.force);
  for (int pass = 0; pass < tolerances.impulse_passes; ++pass) {
    for (Row& row : rows_) relax(row);
  }
  for (const Row& row : rows_) *row.force = row.impulse / substep.h;
  for (Attachment& attachment : attachments) attachment.impulse += substep.h * attachment.force;

  for (const auto& [vertex, old_velocity] : held_) {
    is_held_[vertex] = 0;
    // In one addition, so that a particle that is stopped goes back to just where it was, and rounding does
    // not make it creep.
    PackedParticle& particle = substep.particles[vertex];
    particle.position += substep.h * (particle.velocity - old_velocity);
    // A ball must not press what lies under it into the ground.
    const Proxy& proxy = substep.proxies.of(vertex);
    if (proxy.obstacles.ground && proxy.inverse_inertia == 0)
      particle.position.y = std::max(particle.position.y, proxy.obstacles.clearance);
  }
  for (Rotation& rotation : substep.rotations) {
    if (rotation.spin == glm::vec3(0)) continue;
    rotation.orientation =
        normalize(rotation.orientation + glm::quat(0, substep.h / 2 * rotation.spin) * rotation.orientation);
  }
}

}  // namespace kinelab::sim
