// Hangs a rope with kinelab's solver, and checks its sag against Hooke's law.
#include <cmath>
#include <cstdio>
#include <vector>

#include "sim/springs/soft_body.hpp"

int main() {
  using namespace kinelab::sim;
  constexpr int nodes = 20;
  constexpr float spring = 500;  // N/m
  constexpr float mass = 1;      // kg

  SoftBody rope(rope_shape(nodes, {0, 0, 0}, {0, -1, 0}));
  rope.configure({.spring = spring, .mass = mass, .drag = 4});
  rope.pin(std::vector<std::size_t>{0});
  for (int step = 0; step < 600; ++step) rope.step(1.0 / 60);

  // The springs carry 1, 2, … nodes − 1 particles.
  const double expected = mass * 9.81 * (nodes - 1) / 2 / spring;
  const double sag = -rope.position(nodes - 1).y - 1;
  std::printf("The rope sags by %.4f m. Hooke's law says %.4f m.\n", sag, expected);
  return std::abs(sag / expected - 1) < 0.01 ? 0 : 1;
}
