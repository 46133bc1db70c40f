#include "sim/contact/layers.hpp"

#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

constexpr float duration = 1e-3F;

// Vertices that lie within a few millimetres, and move at about 1 m/s.
struct Huddle {
  std::vector<Move> moves;
  std::vector<glm::vec4> velocities;
  std::vector<float> is_free;
  std::vector<Touch> touches;
  Obstacles obstacles{.friction = 0.4F};
  Random random{5};

  explicit Huddle(std::size_t count) : is_free(count, 1) {
    for (std::size_t i = 0; i < count; ++i) {
      const glm::vec3 from = random_vector(random, 0.003);
      velocities.emplace_back(random_vector(random), 0);
      moves.push_back({from, from + duration * glm::vec3(velocities.back())});
    }
  }

  void add_touch(std::array<std::int32_t, 4> vertices) {
    const auto s = static_cast<float>(random.uniform(0, 1)), t = static_cast<float>(random.uniform(0, 1));
    touches.push_back({vertices, {1 - s, s, t - 1, -t}, glm::normalize(random_vector(random)), 0.0015F});
  }

  std::pair<Vec3Array, Vec3Array> held_apart() const {
    std::vector<Move> at_start = moves;
    Vec3Array position(padded_to_lanes(moves.size())), velocity = position;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      at_start[i].to = moves[i].from;
      position.set(i, moves[i].to);
      velocity.set(i, velocities[i]);
    }
    Layers layers;
    layers.start(touches, at_start, moves.size());
    layers.hold_apart(position, velocity, is_free, obstacles, duration);
    return {position, velocity};
  }
};

TEST(Layers, PushSeparateTouchesAsThePlainLoopDoesOnEveryInstructionSet) {
  Huddle huddle(2804);
  for (std::int32_t i = 0; i < 701; ++i) huddle.add_touch({i, i + 701, i + 1402, i + 2103});
  for (std::size_t i = 0; i < 500; i += 7) huddle.is_free[i] = 0;
  huddle.obstacles.ground = true;
  huddle.obstacles.solid = RoundedBox{{0.011F, 0, 0}, {}, 0.01F};
  Huddle plain = huddle;
  push_apart(plain.touches, {plain.moves, plain.is_free, plain.obstacles, duration}, 1 * duration,
             plain.velocities);
  for (std::size_t i = 0; i < plain.moves.size(); ++i) {
    if (plain.is_free[i] != 0) keep_out(plain.obstacles, plain.moves[i]);
  }
  ASSERT_NE(plain.velocities, huddle.velocities);
  on_every_instruction_set([&] {
    const auto [position, velocity] = huddle.held_apart();
    for (std::size_t i = 0; i < plain.moves.size(); ++i) {
      ASSERT_TRUE(is_near(position[i], plain.moves[i].to, 5e-6)) << i;
      ASSERT_TRUE(is_near(velocity[i], glm::vec3(plain.velocities[i]), 5e-3)) << i;
    }
  });
}

// A push that another in the same vector overwrote would lose momentum.
TEST(Layers, TouchesThatShareVerticesKeepMomentumAndOnlyLoseEnergy) {
  Huddle huddle(400);
  for (std::int32_t i = 0; i < 3000; ++i) {
    const auto first = static_cast<std::int32_t>(huddle.random.uniform(1, 380));
    huddle.add_touch({i % 30 == 0 ? 0 : first, first + 1, first + 2 + i % 9, first + 12});
  }
  const auto [position, velocity] = huddle.held_apart();
  glm::dvec3 gained_momentum(0);
  double gained_energy = 0;
  for (std::size_t i = 0; i < huddle.moves.size(); ++i) {
    const glm::vec3 before = huddle.velocities[i];
    gained_momentum += velocity[i] - before;
    gained_energy += dot(velocity[i], velocity[i]) - dot(before, before);
  }
  EXPECT_TRUE(is_near(gained_momentum, {0, 0, 0}, 1e-4));
  EXPECT_LT(gained_energy, -100);
}

}  // namespace
}  // namespace kinelab::sim
