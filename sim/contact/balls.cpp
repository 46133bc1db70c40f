#include "sim/contact/balls.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/contact/closest.hpp"

namespace kinelab::sim {

namespace {

constexpr float ball_elasticity = 0.6F;  // against each other and the ground

// No ball and particle come together faster than this.
float closing_speed(std::span<const Ball> balls, const Particles& particles) {
  float ball_speed = 0;
  for (const Ball& ball : balls) ball_speed = std::max(ball_speed, glm::length(ball.velocity));
  std::array<float, max_lanes> components{};  // side by side, so that the compiler can use vectors
  const std::span<const float> values = particles.velocity.flat();
  for (std::size_t i = 0; i < values.size(); i += max_lanes) {
    for (std::size_t lane = 0; lane < max_lanes; ++lane)
      components[lane] = std::max(components[lane], std::abs(values[i + lane]));
  }
  return ball_speed + 1.74F * std::ranges::max(components);
}

float smallest_radius(std::span<const Ball> balls) {
  return std::ranges::min_element(balls, {}, &Ball::radius)->radius;
}

void bounce(Ball& a, Ball& b) {
  const float distance = glm::distance(a.position, b.position);
  if (distance >= a.radius + b.radius || distance == 0) return;
  const glm::vec3 normal = (a.position - b.position) / distance;
  const float depth = a.radius + b.radius - distance;
  const float rebound = (1 + ball_elasticity) * std::max(0.0F, dot(b.velocity - a.velocity, normal));
  const float share = b.mass / (a.mass + b.mass);
  a.position += share * depth * normal;
  a.velocity += share * rebound * normal;
  b.position -= (1 - share) * depth * normal;
  b.velocity -= (1 - share) * rebound * normal;
}

// An inelastic impulse: the bounce comes from the springs.
void press(Ball& ball, glm::uvec3 triangle, const Dynamics& dynamics, Particles& particles) {
  const Corners corners{ball.position, particles.position[triangle[0]], particles.position[triangle[1]],
                        particles.position[triangle[2]]};
  const Closest nearest = closest(PairKind::vertex_triangle, corners);
  if (nearest.distance >= ball.radius) return;
  const glm::vec3 normal = nearest.normal;
  const glm::vec3 weights(nearest.weights[1], nearest.weights[2], nearest.weights[3]);
  float mobility = 1 / ball.mass;
  float parting = dot(ball.velocity, normal);
  for (int i = 0; i < 3; ++i) {
    mobility += weights[i] * weights[i] * dynamics.is_free[triangle[i]] / dynamics.mass;
    parting += weights[i] * dot(particles.velocity[triangle[i]], normal);
  }
  const glm::vec3 shove = normal * static_cast<float>(ball.radius - nearest.distance) / mobility;
  const glm::vec3 impulse = normal * std::max(0.0F, -parting) / mobility;
  ball.position += shove / ball.mass;
  ball.velocity += impulse / ball.mass;
  for (int i = 0; i < 3; ++i) {
    const float share = weights[i] * dynamics.is_free[triangle[i]] / dynamics.mass;
    particles.position.add(triangle[i], share * shove);
    particles.velocity.add(triangle[i], share * impulse);
  }
}

}  // namespace

double BallContact::safe_step(std::span<const Ball> balls, const Dynamics& dynamics,
                              const Particles& particles, double dt) {
  return 0.25 * smallest_radius(balls) / (closing_speed(balls, particles) + dynamics.gravity * dt + 1e-9);
}

void BallContact::find_near(std::span<const Ball> balls, std::span<const glm::uvec3> triangles,
                            const Particles& particles) {
  slack_ = 0.3F * smallest_radius(balls);
  near_.clear();
  for (const glm::uvec3& triangle : triangles) {
    const glm::vec3 a = particles.position[triangle[0]];
    const glm::vec3 b = particles.position[triangle[1]];
    const glm::vec3 c = particles.position[triangle[2]];
    const glm::vec3 low = glm::min(a, glm::min(b, c));
    const glm::vec3 high = glm::max(a, glm::max(b, c));
    for (std::uint32_t i = 0; i < balls.size(); ++i) {
      const glm::vec3 offset = balls[i].position - glm::clamp(balls[i].position, low, high);
      const float reach = balls[i].radius + slack_;
      if (dot(offset, offset) < reach * reach) near_.emplace_back(i, triangle);
    }
  }
}

void BallContact::substep(std::span<Ball> balls, std::span<const glm::uvec3> triangles,
                          const Dynamics& dynamics, Particles& particles, float h) {
  for (Ball& ball : balls) {
    ball.velocity.y -= h * dynamics.gravity;
    ball.position += h * ball.velocity;
    if (dynamics.obstacles.ground && ball.position.y < ball.radius) {
      ball.position.y = ball.radius;
      ball.velocity.y = std::max(ball.velocity.y, -ball_elasticity * ball.velocity.y);
    }
  }
  for (std::size_t a = 0; a < balls.size(); ++a) {
    for (std::size_t b = a + 1; b < balls.size(); ++b) bounce(balls[a], balls[b]);
  }
  slack_ -= h * closing_speed(balls, particles);
  if (slack_ <= 0) find_near(balls, triangles, particles);
  for (const auto& [ball, triangle] : near_) press(balls[ball], triangle, dynamics, particles);
}

}  // namespace kinelab::sim
