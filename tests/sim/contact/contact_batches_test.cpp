#include "sim/contact/contact_batches.hpp"

#include "sim/contact/push_apart.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

constexpr float push_interval = 1e-3F;

// Vertices of unequal masses that lie within a few millimetres, and move at about 1 m/s.
struct Huddle {
  std::vector<Move> moves;
  std::vector<Contact> contacts;
  Proxies proxies;
  Random random{5};

  Huddle(std::int32_t count, const Obstacles& ground) {
    proxies.reset(count);
    proxies.add({.count = count, .friction = ground.friction, .obstacles = ground});
    for (float& inverse_mass : proxies.inverse_mass) {
      const glm::vec3 from = random_vector(random, 0.003) + glm::dvec3(0, 0.003, 0);
      moves.push_back({from, from + push_interval * glm::vec3(random_vector(random))});
      inverse_mass = static_cast<float>(random.uniform(1, 4));
    }
  }

  // It starts just at its rest gap, so there is no overlap to undo.
  void add_contact(std::array<std::int32_t, 4> vertices) {
    const auto s = static_cast<float>(random.uniform(0, 1)), t = static_cast<float>(random.uniform(0, 1));
    Contact contact{vertices, {1 - s, s, t - 1, -t}};
    glm::vec3 line(0);
    for (int c = 0; c < 4; ++c) line += contact.weights[c] * moves[vertices[c]].from;
    contacts.push_back({vertices, contact.weights, glm::normalize(line), glm::length(line)});
  }

  glm::vec3 velocity_of(std::size_t i) const { return (moves[i].to - moves[i].from) / push_interval; }

  PackedParticles held_apart() const {
    PackedParticles particles;
    for (const Move& move : moves) particles.push_back({.position = {move.from, 0}});
    ContactBatches batches;
    batches.start(proxies, contacts, {}, particles);
    for (std::size_t i = 0; i < moves.size(); ++i) particles[i] = {{moves[i].to, 0}, {velocity_of(i), 0}};
    batches.hold_apart(particles, push_interval);
    return particles;
  }
};

TEST(ContactBatches, PushSeparateContactsAsThePlainLoopDoesOnEveryInstructionSet) {
  const Obstacles ground{.ground = true, .friction = 0.4F};
  Huddle huddle(2804, ground);
  for (std::int32_t i = 0; i < 701; ++i) huddle.add_contact({i, i + 701, i + 1402, i + 2103});
  for (std::size_t i = 0; i < 500; i += 7) huddle.proxies.inverse_mass[i] = 0;
  Huddle plain = huddle;
  push_apart(plain.contacts, {plain.moves, plain.proxies.inverse_mass, ground, push_interval}, 1);
  int pushed = 0;
  for (std::size_t i = 0; i < plain.moves.size(); ++i) {
    if (plain.proxies.inverse_mass[i] != 0) keep_out(ground, plain.moves[i]);
    pushed += plain.moves[i].to != huddle.moves[i].to ? 1 : 0;
  }
  ASSERT_GT(pushed, 1000);
  on_every_instruction_set([&] {
    const PackedParticles particles = huddle.held_apart();
    for (std::size_t i = 0; i < plain.moves.size(); ++i) {
      ASSERT_TRUE(is_near(glm::vec3(particles[i].position), plain.moves[i].to, 5e-6)) << i;
      ASSERT_TRUE(is_near(glm::vec3(particles[i].velocity), plain.velocity_of(i), 5e-3)) << i;
    }
  });
}

// A push that another in the same vector overwrote would lose momentum.
TEST(ContactBatches, ContactsThatShareVerticesKeepMomentumAndOnlyLoseEnergy) {
  Huddle huddle(400, {.friction = 0.4F});
  for (std::int32_t i = 0; i < 3000; ++i) {
    const auto first = static_cast<std::int32_t>(huddle.random.uniform(1, 380));
    huddle.add_contact({i % 30 == 0 ? 0 : first, first + 1, first + 2 + i % 9, first + 12});
  }
  const PackedParticles particles = huddle.held_apart();
  glm::dvec3 gained_momentum(0);
  double gained_energy = 0;
  for (std::size_t i = 0; i < huddle.moves.size(); ++i) {
    const glm::vec3 before = huddle.velocity_of(i), after = particles[i].velocity;
    gained_momentum += (after - before) / huddle.proxies.inverse_mass[i];
    gained_energy += (dot(after, after) - dot(before, before)) / huddle.proxies.inverse_mass[i];
  }
  EXPECT_TRUE(is_near(gained_momentum, {0, 0, 0}, 1e-3));
  EXPECT_LT(gained_energy, -50);
}

}  // namespace
}  // namespace kinelab::sim
