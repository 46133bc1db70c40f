#include "sim/contact/self_contact.hpp"

#include "sim/springs/shape.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

TEST(Crossings, AreCountedWhereATrianglePiercesAnother) {
  std::vector<glm::vec3> at{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}, {0, -0.1, 0}, {0.1, 1, 0}, {-0.1, 1, 0}};
  const std::vector<glm::uvec3> triangles{{0, 1, 2}, {3, 4, 5}};
  EXPECT_EQ(count_crossings(at, triangles), 2);
  at[3].y = 0.1F;
  EXPECT_EQ(count_crossings(at, triangles), 0);
}

TEST(SelfContact, NoRandomMovesEverCross) {
  const Shape sheet = sheet_shape(9, 9, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  Surface surface;
  surface.add(sheet.positions, sheet.triangles);
  const std::vector<float> is_free(sheet.positions.size(), 1);
  const Obstacles obstacles{.friction = 0.3F};
  int would_cross = 0;
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::vector<glm::vec3> at = sheet.positions;
    for (int round = 0; round < 30; ++round) {
      std::vector<Move> moves;
      for (glm::vec3& point : at) {
        moves.push_back({point, 0.97F * point + glm::vec3(random_vector(random, 0.01 * (1 + seed)))});
        point = moves.back().to;
      }
      would_cross += count_crossings(at, sheet.triangles);
      std::vector<Touch> touches;
      SelfContact().resolve({{moves, is_free, obstacles, 0.01F}, surface}, touches);
      for (std::size_t i = 0; i < at.size(); ++i) at[i] = moves[i].to;
      ASSERT_EQ(count_crossings(at, sheet.triangles), 0) << "seed " << seed << ", round " << round;
    }
  }
  EXPECT_GT(would_cross, 1000);
}

}  // namespace
}  // namespace kinelab::sim
