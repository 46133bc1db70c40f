#include "sim/springs/ball_world.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <optional>

#include "sim/core/contact_timer.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

using Ball = BallWorld::Ball;

struct Overlap {
  glm::dvec3 normal;  // toward the first
  double depth;
};

std::optional<Overlap> overlap_of(const Ball& a, const Ball& b) {
  const glm::dvec3 offset = a.position - b.position;
  const double distance = glm::length(offset);
  if (!(distance < a.radius + b.radius)) return {};
  return Overlap{distance > 0 ? offset / distance : glm::dvec3(0, 1, 0), a.radius + b.radius - distance};
}

// Off something that it cannot move.
void bounce(Ball& ball, const Overlap& overlap, glm::dvec3 surface_velocity) {
  ball.position += overlap.depth * overlap.normal;
  const double parting = glm::dot(ball.velocity - surface_velocity, overlap.normal);
  if (parting < 0) ball.velocity -= (1 + ball.elasticity) * parting * overlap.normal;
}

void fill(SphereGrid& grid, std::span<const Ball> balls, bool is_new) {
  if (is_new || grid.size() != balls.size()) {
    std::vector<double> radii;
    for (const Ball& ball : balls) radii.push_back(ball.radius);
    grid.reset(radii);
  }
  for (int i = 0; i < std::ssize(balls); ++i) grid.move(i, balls[i].position);
}

// Calls collide(other) in order for the spheres after `after`. Each collision moves the ball, so the search
// starts afresh from there, and the result is exactly that of trying them all.
template <class Collide>
void collide_in_order(const Ball& ball, SphereGrid& grid, int after, const Collide& collide) {
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (const int other : grid.near(ball.position, ball.radius, after)) {
      if ((has_moved = collide(after = other))) break;
    }
  }
}

}  // namespace

bool collide_balls(Ball& a, Ball& b) {
  const std::optional<Overlap> overlap = overlap_of(a, b);
  if (!overlap) return false;
  const glm::dvec3 way_of_a = b.mass / (a.mass + b.mass) * overlap->normal;
  const glm::dvec3 way_of_b = -a.mass / (a.mass + b.mass) * overlap->normal;
  a.position += overlap->depth * way_of_a;
  b.position += overlap->depth * way_of_b;
  const double closing = glm::dot(b.velocity - a.velocity, overlap->normal);
  if (closing > 0) {
    const double change = (1 + (a.elasticity + b.elasticity) / 2) * closing;
    a.velocity += change * way_of_a;
    b.velocity += change * way_of_b;
  }
  return true;
}

bool collide_with_anchor(Ball& ball, const Ball& anchor) {
  const std::optional<Overlap> overlap = overlap_of(ball, anchor);
  if (overlap) bounce(ball, *overlap, anchor.velocity);
  return overlap.has_value();
}

void BallWorld::update(double dt) {
  require_finite("the time step", dt);
  for (const Link& link : links) {
    require_index("ball", link.a, balls.size());
    require_index("ball", link.b, balls.size());
  }
  // The springs' force is a kick: inside the ½·dt² term it would add energy at every update.
  for (Ball& ball : balls) {
    ball.velocity += dt * ball.force / ball.mass;
    ball.position += dt * ball.velocity + dt * dt / 2 * gravity;
    ball.velocity += dt * gravity;
    ball.force = {};
    if (!std::isfinite(glm::dot(ball.position, ball.position))) {
      throw Diverged(
          "the balls flew apart without bound; lower `springconst`, or raise `subsample` or `mass`");
    }
  }
  for (Ball& anchor : anchors) anchor.position += dt * anchor.velocity;
  for (const Link& link : links) {
    const glm::dvec3 offset = balls[link.b].position - balls[link.a].position;
    const double length = glm::length(offset);
    if (length == 0) continue;
    const glm::dvec3 pull = link.constant * (length - link.rest) / length * offset;
    balls[link.a].force += pull;
    balls[link.b].force -= pull;
  }

  const ContactTimer timer;
  fill(grids->balls, balls, !grids->are_ready);
  fill(grids->anchors, anchors, !grids->are_ready);
  grids->are_ready = true;
  for (int i = 0; i < std::ssize(balls); ++i) {
    collide_in_order(balls[i], grids->balls, i, [&](int other) {
      if (!collide_balls(balls[i], balls[other])) return false;
      grids->balls.move(other, balls[other].position);
      return true;
    });
  }
  for (Ball& ball : balls) {
    collide_in_order(ball, grids->anchors, -1,
                     [&](int anchor) { return collide_with_anchor(ball, anchors[anchor]); });
    for (const glm::dvec4& wall : walls) {
      const double depth = ball.radius - glm::dot(wall, glm::dvec4(ball.position, 1));
      if (depth > 0) bounce(ball, {wall, depth}, {});
    }
  }
}

}  // namespace kinelab::sim
