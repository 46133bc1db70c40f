#include <algorithm>

#include "check.hpp"
#include "sim/contact/balls.hpp"
#include "sim/contact/closest.hpp"
#include "sim/contact/layers.hpp"
#include "sim/contact/obstacles.hpp"
#include "sim/contact/pair_search.hpp"
#include "sim/contact/self_contact.hpp"
#include "sim/contact/sphere_grid.hpp"
#include "sim/contact/surface.hpp"
#include "sim/contact/touch.hpp"

namespace user {
namespace {

// A level triangle, and then an upright one whose lowest corner is 10 cm above it.
const std::vector<glm::vec3> points{{0, 0, 0},          {0, 0, 1},       {1, 0, 0},
                                    {0.25, 0.1F, 0.25}, {0.25, 1, 0.75}, {0.75, 1, 0.25}};
const std::vector<glm::uvec3> triangles{{0, 1, 2}, {3, 4, 5}};
const std::vector<float> only_upper_is_free{0, 0, 0, 1, 1, 1};

std::vector<Move> upper_falls_by(float drop) {
  std::vector<Move> moves;
  for (std::size_t i = 0; i < points.size(); ++i)
    moves.push_back({points[i], points[i] - glm::vec3(0, drop * only_upper_is_free[i], 0)});
  return moves;
}

void use_closest_points() {
  const Corners above{glm::dvec3(0.25, 2, 0.25), {0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
  const Closest nearest = closest(PairKind::vertex_triangle, above);
  CHECK(near(nearest.distance, 2) && near(nearest.normal, {0, 1, 0}));
  CHECK(near(glm::dvec3(nearest.weights), {1, -0.5, -0.25}));
  const Corners crossed{glm::dvec3(-1, 3, 0), {1, 3, 0}, {0, 0, -1}, {0, 0, 1}};
  CHECK(near(closest(PairKind::edge_edge, crossed).distance, 3));
  CHECK(near(gap_along(PairKind::edge_edge, crossed, {0, 1, 0}), 3));

  Corners below = above;
  below[0].y = -2;
  CHECK(first_approach(PairKind::vertex_triangle, above, below, 0.01).value().distance < 0.01);
  CHECK(!first_approach(PairKind::vertex_triangle, above, above, 0.01));
}

void use_searches() {
  Surface surface;
  surface.add(points, triangles);
  CHECK(surface.rest == points && surface.thickness > 0 && !surface.has_tight_spots);
  const Block<3>& block = surface.triangles[0];
  CHECK(block.used == 0b11 && block.vertex[0][Block<3>::size - 1] == block.vertex[0][0]);
  CHECK(surface.vertices[0].used == 0b111111 && surface.edges[0].used == 0b111111);

  const std::vector<std::uint8_t> is_changed(points.size(), 1);
  const std::vector<Move> through = upper_falls_by(0.2F), clear = upper_falls_by(0.01F);
  std::vector<Pair> pairs;
  PairSearch search;
  CHECK(search.find(PairSearch::Query{surface, clear, is_changed, 0.01F, 0.01F, 100, 0}, pairs) &&
        pairs.empty());
  CHECK(search.find({.surface = surface,
                     .moves = through,
                     .is_changed = is_changed,
                     .vertex_reach = 0.01F,
                     .edge_reach = 0.01F,
                     .most_pairs = 100,
                     .foresight = 0},
                    pairs));
  CHECK(std::ranges::any_of(
      pairs, [](const Pair& pair) { return pair.kind == PairKind::vertex_triangle && pair.vertex[0] == 3; }));

  // These are only storage.
  SweptBlocks<2> swept;
  swept.paths.push_back(SweptBlocks<2>::Paths{.from = {}, .to = {}});
  swept.changed = {1};
  swept.levels = {{Boxes{.low = {}, .high = {}}}};
  swept.changed_lanes = {{1}};
  [[maybe_unused]] const PairSearch::NodePair nodes{.first = 0, .second = 1};

  SphereGrid grid;
  grid.reset(std::vector<double>{1, 1, 1});
  for (int i = 0; i < 3; ++i) grid.move(i, {i, 0, 0});
  CHECK(grid.near({1, 0, 0}, 1, 0) == std::vector<int>{1, 2});

  std::vector<Move> moves = through;
  std::vector<Touch> touches;
  const Obstacles none;
  CHECK(SelfContact().resolve(SelfContact::Problem{{moves, only_upper_is_free, none, 0.01F}, surface},
                              touches));
  CHECK(moves[3].to.y > 0 && moves[3].to.y < 0.1F && moves[0].to == points[0]);
}

void use_touches() {
  const Touch touch{{3, 0, 1, 2}, {1, -0.5F, -0.25F, -0.25F}, {0, 1, 0}, 0.05F};
  CHECK(touch.vertex[0] == 3 && touch.weights.x == 1 && touch.normal.y == 1 && touch.rest_gap == 0.05F);
  const Obstacles none;
  std::vector<Move> moves = upper_falls_by(0.08F);
  std::vector<glm::vec4> speeds(points.size(), glm::vec4(0));
  speeds[3].y = -0.08F;
  const Moving motion{.moves = moves, .is_free = only_upper_is_free, .obstacles = none, .duration = 1};
  push_apart({&touch, 1}, motion, 1, speeds);
  push_apart({&touch, 1}, motion, 1);
  CHECK(near(moves[3].to, {0.25, 0.05, 0.25}) && near(speeds[3].y, 0));

  Layers layers;
  layers.start({&touch, 1}, upper_falls_by(0), points.size());
  Vec3Array positions(max_lanes), velocities(max_lanes);
  moves = upper_falls_by(0.08F);
  for (std::size_t i = 0; i < points.size(); ++i) positions.set(i, moves[i].to);
  velocities.set(3, {0, -0.08F, 0});
  layers.hold_apart(positions, velocities, only_upper_is_free, none, 1);
  CHECK(near(positions[3], {0.25, 0.05, 0.25}, 1e-4) && near(velocities[3].y, 0, 1e-4));

  const Obstacles obstacles{true, RoundedBox{{0, 5, 0}, {1, 1, 1}, 0.5F}, false, 0};
  CHECK(obstacles ==
        Obstacles{.ground = true,
                  .solid = RoundedBox{.center = {0, 5, 0}, .half_size = {1, 1, 1}, .radius = 0.5F},
                  .revert = false,
                  .friction = 0});
  Move into_box{.from = {0, 7, 0}, .to = {0, 6.25F, 0}}, into_ground{{9, 1, 0}, {9, -1, 0}};
  keep_out(obstacles, into_box);
  keep_out(obstacles, into_ground);
  CHECK(near(into_box.to, {0, 6.5, 0}) && near(into_ground.to, {9, 0, 0}));
}

// A ball comes to rest on a fixed triangle.
void use_balls() {
  const Network network(mesh_shape(points, triangles), {1, 1, 1});
  const std::size_t stride = 2 * max_lanes + network.reach;
  Particles particles{.position = Vec3Array(stride), .velocity = Vec3Array(stride)};
  for (std::size_t i = 0; i < points.size(); ++i) particles.position.set(i, points[i]);
  const AlignedVector<float> none_is_free(stride);
  const Dynamics dynamics{network, 1, 0, 1, 10, 0, none_is_free, nullptr, {}};
  Ball balls[] = {{.position = {0.25F, 0.2F, 0.25F}, .velocity = {0, -1, 0}, .radius = 0.1F, .mass = 1}};
  const double longest = BallContact::safe_step(balls, dynamics, particles, 0.01);
  CHECK(longest > 0 && longest < 0.1);
  BallContact contact;
  contact.forget();
  for (int i = 0; i < 500; ++i) contact.substep(balls, {triangles.data(), 1}, dynamics, particles, 1e-3F);
  CHECK(near(balls[0].position, {0.25, 0.1, 0.25}, 1e-3));
}

}  // namespace

void use_contact() {
  use_closest_points();
  use_searches();
  use_touches();
  use_balls();
}

}  // namespace user
