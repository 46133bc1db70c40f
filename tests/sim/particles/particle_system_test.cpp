#include "sim/particles/particle_system.hpp"

#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

TEST(Particles, NumberRateTimesLifespanAndFlyOnParabolas) {
  test::on_every_instruction_set([] {
    const Emitter emitter{.rate = 6000, .velocity = {1, 3, 0}, .lifespan = 0.5F, .acceleration = {0, -10, 0}};
    ParticleSystem system(1);
    for (int i = 0; i < 1000; ++i) system.step(emitter, 0.001F);
    EXPECT_NEAR(system.size(), 3000, 10);
    for (std::size_t i = 0; i < system.size(); ++i) {
      const double t = system.age(i);
      ASSERT_TRUE(test::is_near(system.position(i), {t, 3 * t - 5 * t * t, 0}, 0.005));
    }
  });
}

TEST(Particles, TooManyAreRefused) {
  EXPECT_THAT(test::error_of([] { ParticleSystem::check({.rate = 1e9}); }), testing::HasSubstr("limit"));
}

}  // namespace
}  // namespace kinelab::sim
