#include <algorithm>
#include <glm/common.hpp>

#include "sim/contact/balls.hpp"
#include "sim/contact/impulse_solver.hpp"
#include "sim/contact/solid.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

namespace {

void require_valid(std::span<const Ball> balls) {
  for (const Ball& ball : balls) {
    require_finite("a ball's position and velocity", ball.position, ball.velocity);
    require_positive("a ball's radius", ball.radius);
    require_positive("a ball's mass", ball.mass);
  }
}

// Each ball with the later ones and the triangles that it is near. The balls' particles come first.
void list_contacts(std::span<const Ball> balls, std::span<const glm::uvec3> triangles,
                   const Particles& particles, std::vector<TrackedContact>& contacts) {
  const auto count = static_cast<std::int32_t>(balls.size());
  contacts.clear();
  for (std::int32_t a = 0; a < count; ++a) {
    for (std::int32_t b = a + 1; b < count; ++b) contacts.push_back({{{a, a, b, b}, PairKind::edge_edge}});
  }
  for (const glm::ivec3 t : triangles) {
    const glm::vec3 p = particles.position[t.x], q = particles.position[t.y], r = particles.position[t.z];
    const glm::vec3 low = glm::min(p, glm::min(q, r)), high = glm::max(p, glm::max(q, r));
    for (std::int32_t a = 0; a < count; ++a) {
      if (glm::distance(balls[a].position, glm::clamp(balls[a].position, low, high)) < balls[a].radius)
        contacts.push_back({{{a, count + t.x, count + t.y, count + t.z}, PairKind::vertex_triangle}});
    }
  }
}

}  // namespace

struct BallContact::Workspace {
  Proxies proxies;
  PackedParticles particles;
  std::vector<Rotation> rotations;
  std::vector<TrackedContact> contacts;
  ImpulseSolver solver;
};

double BallContact::safe_step(std::span<const Ball> balls, const Dynamics& dynamics,
                              const Particles& particles, double dt) {
  require_valid(balls);
  float radius = std::numeric_limits<float>::infinity(), ball_speed = 0, component = 0;
  for (const Ball& ball : balls) {
    radius = std::min(radius, ball.radius);
    ball_speed = std::max(ball_speed, glm::length(ball.velocity));
  }
  for (const float value : particles.velocity.flat()) component = std::max(component, std::abs(value));
  return 0.25 * radius / (ball_speed + 1.74 * component + std::abs(dynamics.gravity * dt) + 1e-9);
}

void BallContact::substep(std::span<Ball> balls, std::span<const glm::uvec3> triangles,
                          const Dynamics& dynamics, Particles& particles, float h) {
  const std::size_t count = dynamics.network.particles;
  require_valid(balls);
  require_valid(dynamics, particles);
  require_step(h);
  for (const glm::uvec3& t : triangles) require_index("particle", std::max({t.x, t.y, t.z}), count);
  if (h == 0) return;

  Workspace& work = *workspace_;
  work.proxies.reset(balls.size() + count);
  work.particles.resize(balls.size() + count);
  work.rotations.assign(balls.size(), {});
  for (std::int32_t i = 0; Ball & ball : balls) {
    ball.velocity.y -= h * dynamics.gravity;
    Move move{ball.position, ball.position + h * ball.velocity};
    if (std::optional<RoundedBox> grown = dynamics.obstacles.solid) {
      grown->radius += ball.radius;
      stop_at_solid({.solid = grown}, move, ball.velocity);
    }
    ball.position = move.to;
    work.particles[i] = {{ball.position, 0}, {ball.velocity, 0}};
    work.proxies.inverse_mass[i] = 1 / ball.mass;
    work.proxies.add({.first = i++,
                      .count = 1,
                      .radius = ball.radius,
                      .elasticity = elasticity,
                      .inverse_inertia = 1,
                      .obstacles = {.ground = dynamics.obstacles.ground}});
  }
  const std::span<PackedParticle> body = std::span(work.particles).subspan(balls.size());
  work.proxies.add(
      {.first = static_cast<std::int32_t>(balls.size()), .count = static_cast<std::int32_t>(count)});
  for (std::size_t i = 0; i < count; ++i)
    work.proxies.inverse_mass[balls.size() + i] = dynamics.is_free[i] / dynamics.mass;
  pack(particles.position, particles.velocity, body);
  list_contacts(balls, triangles, particles, work.contacts);
  work.solver.solve({work.proxies, work.particles, work.rotations, h, 0, dynamics.gravity}, work.contacts,
                    {});
  unpack(body, particles.position, particles.velocity);
  for (std::size_t i = 0; i < balls.size(); ++i)
    balls[i] = {work.particles[i].position, work.particles[i].velocity, balls[i].radius, balls[i].mass};
}

}  // namespace kinelab::sim
