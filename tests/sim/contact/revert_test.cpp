#include "sim/springs/soft_body.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// Where a free particle is a second after it is dropped from 0.2 m above the side of a slippery unit sphere.
glm::vec3 dropped_on_sphere(const char* scheme, bool revert) {
  SoftBody body(Shape{.positions = {{0.6F, 1, 0}}});
  body.configure({.spring = 0,
                  .scheme = Scheme::named(scheme),
                  .substeps = 20,
                  .obstacles = {.solid = RoundedBox{.radius = 1}, .revert = revert}});
  for (int step = 0; step < 60; ++step) body.step(1 / 60.0);
  return body.position(0);
}

// It rests 3 mm off the sphere.
TEST(Revert, StopsAParticleWhereItLandsWhenItWouldOtherwiseSlideOff) {
  on_every_instruction_set([] {
    for (const char* scheme : {"auto", "rk4", "xpbd"}) {
      EXPECT_TRUE(is_near(dropped_on_sphere(scheme, true), {0.6, 0.804, 0}, 3e-3)) << scheme;
      EXPECT_GT(dropped_on_sphere(scheme, false).x, 1) << scheme;
    }
  });
}

}  // namespace
}  // namespace kinelab::sim
