// Hangs a rope with kinelab's solver, and checks how far it stretches against Hooke's law.
#include <cmath>
#include <cstdio>
#include <kinelab/world.hpp>

int main() {
  using namespace kinelab::sim;
  const RopeDef def{.from = {0, 0, 0}, .to = {0, -1, 0}, .density = 1, .stretch = 100};

  World world({.drag = 4, .ground = false});
  const BodyId rope = world.add(def);
  world.add(PinDef{.body = rope, .particles = {0}});
  while (world.time() < 6) world.step(1.0 / 60);

  // Its mean tension is half its weight.
  const double expected = def.density * 9.81 / 2 / def.stretch;
  const double stretched = -world.position(rope, def.segments).y - 1;
  std::printf("The rope stretches by %.4f m. Hooke's law says %.4f m.\n", stretched, expected);
  return std::abs(stretched / expected - 1) < 0.01 ? 0 : 1;
}
