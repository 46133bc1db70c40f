#include "sim/contact/closest.hpp"

#include "sim/contact/screen.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// The least over a grid of points on both parts, which is within 0.04 of the truth for corners in a box 2
// wide.
double distance_by_search(PairKind kind, const Corners& c) {
  constexpr int steps = 100;
  double least = 1e9;
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; j <= (kind == PairKind::edge_edge ? steps : steps - i); ++j) {
      const double s = 1.0 * i / steps, t = 1.0 * j / steps;
      const glm::dvec3 line = kind == PairKind::edge_edge
                                  ? glm::mix(c[0], c[1], s) - glm::mix(c[2], c[3], t)
                                  : c[0] - c[1] - s * (c[2] - c[1]) - t * (c[3] - c[1]);
      least = std::min(least, glm::length(line));
    }
  }
  return least;
}

// Every so often it has parallel edges, an edge of no length or a triangle of no area.
Corners random_corners(Random& random, int turn) {
  Corners c;
  for (glm::dvec3& corner : c) corner = glm::vec3(random_vector(random));
  if (turn % 7 == 1) c[3] = c[2];
  if (turn % 7 == 2) c[3] = c[2] = c[1];
  if (turn % 7 == 3) c[3] = glm::vec3(c[2] + 0.5 * (c[1] - c[0]));
  return c;
}

TEST(Closest, IsTheShortestLineBetweenThePartsInDoublesAndInVectors) {
  Random random(8);
  for (int turn = 0; turn < 140; ++turn) {
    const PairKind kind = turn % 2 == 0 ? PairKind::vertex_triangle : PairKind::edge_edge;
    const Corners corners = random_corners(random, turn);
    const Closest nearest = closest(kind, corners);
    const double searched = distance_by_search(kind, corners);
    ASSERT_LE(nearest.distance, searched + 1e-9) << turn;
    ASSERT_GE(nearest.distance, searched - 0.04) << turn;
    glm::dvec3 line(0);
    for (int c = 0; c < 4; ++c) line += nearest.weights[c] * corners[c];
    ASSERT_TRUE(is_near(line, nearest.distance * nearest.normal)) << turn;
    // Only the shortest line has a plane square to it that parts the two by its whole length.
    ASSERT_NEAR(gap_along(kind, corners, nearest.normal), nearest.distance, 1e-6) << turn;

    std::vector<Move> moves;
    for (const glm::dvec3& corner : corners) moves.push_back({corner, corner});
    on_every_instruction_set([&] {
      Screened screened;
      screen(moves, std::vector<Pair>{{{0, 1, 2, 3}, kind}}, std::vector<std::uint32_t>{0}, &screened);
      EXPECT_NEAR(screened.distance, nearest.distance, 1e-4) << turn;
    });
  }
}

TEST(Closest, FirstApproachMissesNoMomentThatIsTooNear) {
  Random random(9);
  int approaches = 0;
  for (int turn = 0; turn < 300; ++turn) {
    const PairKind kind = turn % 2 == 0 ? PairKind::vertex_triangle : PairKind::edge_edge;
    const Corners from = random_corners(random, turn), to = random_corners(random, turn);
    double least = 1e9;
    for (int moment = 0; moment <= 100; ++moment) {
      Corners now;
      for (int c = 0; c < 4; ++c) now[c] = glm::mix(from[c], to[c], moment / 100.0);
      least = std::min(least, closest(kind, now).distance);
    }
    const bool approaches_it = first_approach(kind, from, to, 0.2, 0.15).has_value();
    approaches += approaches_it ? 1 : 0;
    ASSERT_TRUE(approaches_it ? least < 0.23 : least >= 0.15) << turn << ": " << least;
  }
  EXPECT_GT(approaches, 50);
}

}  // namespace
}  // namespace kinelab::sim
