#include "tests/sim/world/helpers.hpp"

namespace kinelab::test {
namespace {

using namespace sim;

constexpr std::size_t tethered_side = 34;

World hung_by_corners(bool has_tethers, int threads = 0) {
  World world({.drag = 3, .ground = false, .self_collision = false, .threads = threads});
  const BodyId body =
      world.add(LatticeDef{.size = {1, 0, 0.7F},
                           .count = {tethered_side, 1, 70},
                           .material = {.spring = 8, .damper = 0.001F, .tethers = has_tethers}});
  world.add(PinDef{body, {0, tethered_side - 1}});
  run(world, 0.6);
  return world;
}

// In metres, beyond its distance at rest from the last pin.
double farthest_excess(const World& world) {
  const std::vector<glm::vec3>&rest = world.shape(BodyId{0}).positions, now = positions_in(world);
  double most = 0;
  for (std::size_t i = 0; i < now.size(); ++i)
    most = std::max<double>(
        most, distance(now[i], now[tethered_side - 1]) - distance(rest[i], rest[tethered_side - 1]));
  return most;
}

TEST(Tethers, KeepEachParticleWithinItsRestDistanceOfAPin) {
  EXPECT_GT(farthest_excess(hung_by_corners(false)), 0.05);
  on_every_instruction_set([] {
    const World world = hung_by_corners(true);
    EXPECT_LT(farthest_excess(world), 1e-5);
    EXPECT_LT(world.measure().potential_energy / (world.measure().mass * g), -0.25);
    EXPECT_THAT(world.warnings(), testing::IsEmpty());
  });
}

TEST(Tethers, GiveTheSameBitsWithAnyThreads) {
  EXPECT_EQ(with_threads(3, [] { return positions_in(hung_by_corners(true)); }),
            positions_in(hung_by_corners(true, 1)));
}

TEST(Tethers, SayWhenTheyCannotAct) {
  World world = hung_by_corners(true);
  world.change(PinId{0}, {BodyId{0}, {0, 1, 2, 3, 4}});
  EXPECT_THAT(world.warnings(), testing::ElementsAre(HasSubstr("tethers do nothing")));
}

}  // namespace
}  // namespace kinelab::test
