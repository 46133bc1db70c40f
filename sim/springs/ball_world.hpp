#pragma once

#include <glm/vec4.hpp>

#include "sim/contact/sphere_grid.hpp"
#include "sim/core/scratch.hpp"

namespace kinelab::sim {

// The balls, anchors, walls and springs of the springs language. Time is in frames.
struct BallWorld {
  struct Ball {
    glm::dvec3 position, velocity;
    double radius, mass, elasticity;
    glm::dvec3 force{0};  // of the springs, for the next update
  };
  struct Link {
    int a, b;  // balls
    double rest, constant;
  };

  std::vector<Ball> balls;
  std::vector<Ball> anchors;      // which keep their velocity
  std::vector<glm::dvec4> walls;  // a unit normal and an offset
  std::vector<Link> links;
  glm::dvec3 gravity{0};

  // Moves everything, and then collides pairs of balls in their order, balls with anchors, and balls with
  // walls. Throws Diverged if a position is no longer finite, and InputError if a link names no ball.
  void update(double dt);

  struct Grids {
    SphereGrid balls, anchors;
    bool are_ready = false;
  };
  Scratch<Grids> grids;  // so a ball's radius must not change after an update
};

// Parts two balls, the lighter moving more, and bounces them if they approach. False if they do not touch.
bool collide_balls(BallWorld::Ball& a, BallWorld::Ball& b);
bool collide_with_anchor(BallWorld::Ball& ball, const BallWorld::Ball& anchor);

}  // namespace kinelab::sim
