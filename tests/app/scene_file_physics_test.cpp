// Scene files against what mechanics says, through the command line and with the settings that a user would
// write.
#include <numbers>

#include "sim/io/obj_file.hpp"
#include "tests/app/scene_file_helpers.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using std::numbers::pi;
constexpr double g = 9.81;

class SceneFilePhysics : public testing::Test {
 protected:
  // The first frame, and the one after so many seconds.
  CsvTable after(double seconds, const std::string& text, std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"--frames", "2", "--fps", fmt::format("{}", 1 / seconds)});
    return table_of_run(folder_.write("a.toml", text), std::move(options));
  }

  const TemporaryFolder folder_;
};

TEST_F(SceneFilePhysics, UnequalPointsUnderRk4FollowAnIndependentSolution) {
  const CsvTable table = after(2, R"(
    world = {integrator = "rk4", ground = false}
    [points.chain]
    positions = [[0, 0, 0], [0.5, -0.2, 0], [0.7, -0.7, 0.2]]
    velocities = [[0, 0, 0], [0, 0, 1], [-0.5, 0, 0]]
    mass = [1, 2, 0.5]
    springs = [[0, 1], [1, 2]]
    spring = [200, 80]
    damper = [0.3, 0]
    rest = [0.5, 0.4]
    [pin.top]
    body = "chain"
    indices = [0]
    [probe.a]
    body = "chain"
    indices = [1]
    [probe.b]
    body = "chain"
    near = [0.7, -0.7, 0.2])");
  // The midpoint rule at a tiny step. The columns are the two positions and the two velocities.
  const auto rate = [](const glm::dmat4x3& s) {
    const glm::dvec3 upper = normalize(s[0]), lower = normalize(s[1] - s[0]), down(0, -g, 0);
    const glm::dvec3 first = (200 * (length(s[0]) - 0.5) + 0.3 * dot(s[2], upper)) * upper;
    const glm::dvec3 second = 80 * (distance(s[0], s[1]) - 0.4) * lower;
    return glm::dmat4x3(s[2], s[3], down + (second - first) / 2.0, down - second / 0.5);
  };
  glm::dmat4x3 state({0.5, -0.2, 0}, {0.7, -0.7, 0.2}, {0, 0, 1}, {-0.5, 0, 0});
  constexpr double h = 2e-5;
  for (int step = 0; step < 100'000; ++step) state += h * rate(state + h / 2 * rate(state));
  EXPECT_TRUE(is_near(last_vector(table, "a."), state[0], 1e-4));
  EXPECT_TRUE(is_near(last_vector(table, "b."), state[1], 1e-4));
}

TEST_F(SceneFilePhysics, ASlackRopeHangsInItsCatenary) {
  const CsvTable table = after(3, R"(
    world.drag = 2
    rope.line = {from = [-1, 2, 0], to = [1, 2, 0], length = 2.5, density = 0.2}
    pin.left = {body = "line", side = "start"}
    pin.right = {body = "line", side = "end"}
    probe.middle = {body = "line", indices = [20]})");
  constexpr double a = 0.845505;  // of y = a·cosh(x/a)
  ASSERT_NEAR(2 * a * std::sinh(1 / a), 2.5, 1e-5);
  const double sag = a * (std::cosh(1 / a) - 1), tension = 0.2 * g * (a + sag);
  EXPECT_NEAR(2 - column(table, "middle.y").back(), sag, 0.02 * sag);
  for (const char* pin : {"left.force", "right.force"})
    EXPECT_NEAR(column(table, pin).back(), tension, 0.03 * tension);
}

TEST_F(SceneFilePhysics, TwoBallsOverASmoothPegHaveAtwoodsAcceleration) {
  const CsvTable table = after(0.6, sim::read_file(scene_sample("atwood.toml")));
  const double fall = g * (1.5 - 1) / (1.5 + 1) * 0.6 * 0.6 / 2;
  EXPECT_NEAR((column(table, "light.y").back() - column(table, "heavy.y").back()) / 2, fall, 0.05 * fall);
}

TEST_F(SceneFilePhysics, ARopeOnARoughPegHoldsAsTheCapstanEquationSays) {
  // The pair's coefficient is the geometric mean of 0.18 and the rope's 0.5.
  const auto late_slide = [&](double share_of_limit) {
    const CsvTable table = table_of_run(
        scene_sample("atwood.toml"), {"--set", "peg.friction=0.18", "--frames", "3", "--fps", "2.5", "--set",
                                      fmt::format("heavy.mass={}", share_of_limit * std::exp(0.3 * pi))});
    return column(table, "light.y")[2] - column(table, "light.y")[1];
  };
  EXPECT_LT(late_slide(0.75), 0.01);
  EXPECT_GT(late_slide(1.25), 0.1);
}

TEST_F(SceneFilePhysics, ABallRollsDownARoughSlopeAsItsExactAnswerSays) {
  const double acceleration = 5 * g * std::sin(pi / 9) / 7, drop = acceleration * std::sin(pi / 9) / 2;
  const CsvTable table = after(1, fmt::format(R"(
    collider.slope = {{shape = "box", size = [4, 0.2, 1], position = [0, 1, 0], rotation = [0, 0, -20]}}
    ball.roller = {{radius = 0.1, position = [0.068404, 1.187939, 0]}}
    exact.theory = {{of = "roller.y", polynomial = [1.187939, 0, {}]}})",
                                              -drop));
  EXPECT_NEAR(length(last_vector(table, "roller.v")), acceleration, 0.03 * acceleration);
  EXPECT_NEAR(column(table, "theory.value").back(), 1.187939 - drop, 1e-9);
  EXPECT_NEAR(column(table, "theory.error").back(), column(table, "roller.y").back() - (1.187939 - drop),
              1e-9);
}

TEST_F(SceneFilePhysics, AMassOnASpringFollowsItsExactWave) {
  const CsvTable table = after(1, R"(
    world = {gravity = 0, ground = false, integrator = "rk4"}
    points.bob = {positions = [[0, 0, 0], [1, 0, 0]], velocities = [[0, 0, 0], [1, 0, 0]], springs = [[0, 1]]}
    pin.wall = {body = "bob", side = "start"}
    probe.end = {body = "bob", side = "end"}
    exact.theory = {of = "end.x", polynomial = 1, waves = [[0.1, 10, -90]]})");
  EXPECT_NEAR(column(table, "theory.value").back(), 1 + 0.1 * std::sin(10), 1e-9);
  EXPECT_NEAR(column(table, "theory.error").back(), 0, 1e-5);
}

TEST_F(SceneFilePhysics, TwoSheetsOnATableFromAnObjCrossNothingAndComeToRest) {
  const CsvTable table =
      table_of_run(scene_sample("sheets.toml"), {"--fps", "5", "--frames", "26", "--obj", folder_.path()});
  const std::string furniture = sim::read_file(scene_sample("table.obj"));
  const sim::ObjFile wood = sim::read_obj_file(furniture, "table");
  std::vector<std::vector<glm::vec3>> frames;
  const auto crossings = [](std::initializer_list<const sim::ObjFile*> files) {
    std::vector<glm::vec3> points;
    std::vector<glm::uvec3> triangles;
    for (const sim::ObjFile* file : files) {
      for (const auto& face : file->faces) {
        for (std::size_t i = 2; i < face.size(); ++i)
          triangles.push_back(glm::uvec3(face[0].vertex, face[i - 1].vertex, face[i].vertex) +
                              glm::uvec3(points.size()));
      }
      points.insert(points.end(), file->vertices.begin(), file->vertices.end());
    }
    return count_crossings(points, triangles);
  };
  for (const int frame : {1, 2, 3, 5, 23, 25}) {
    const sim::ObjFile sheets =
        sim::read_obj_file(sim::read_file(folder_ / fmt::format("{:04}.obj", frame)), "sheets");
    EXPECT_EQ(crossings({&sheets, &wood}), crossings({&wood})) << frame;
    frames.emplace_back(sheets.vertices.begin(), sheets.vertices.end());
  }
  float farthest = 0, highest = 0;
  for (std::size_t i = 0; i < frames[0].size(); ++i) {
    farthest = std::max(farthest, distance(frames[4][i], frames[5][i]));
    highest = std::max(highest, frames[5][i].y);
  }
  EXPECT_LT(farthest, 0.004);
  EXPECT_NEAR(highest, 0.42, 0.02);
  EXPECT_LT(frames[5][0].y, 0.3) << "a corner hangs";
}

TEST_F(SceneFilePhysics, FreeThingsThatCollideKeepTheirMomentum) {
  const CsvTable table = after(1, R"(
    world = {gravity = 0, ground = false}
    cloth.sheet = {size = [0.6, 0.6], edge = 0.05, density = 0.5, air = 0}
    ball.stone = {position = [0.05, 0.2, 0], velocity = [0.2, -1, 0], mass = 0.2, radius = 0.08}
    rope.line = {from = [-0.4, -0.1, 0.1], to = [0.4, -0.1, 0.1], segments = 16, stretch = 500, velocity = [0, 0.5, 0]}
    lattice.jelly = {size = [0.1, 0.1, 0.1], count = [3, 3, 3], position = [-0.1, -0.3, -0.1], velocity = [0, 0.3, 0.1]})");
  EXPECT_TRUE(is_near(last_vector(table, "momentum_"), {0.04, -0.2 + 0.02 + 0.06, 0.02}, 2e-4));
  EXPECT_GT(column(table, "stone.vy").back(), -0.8) << "they must have met";
}

TEST_F(SceneFilePhysics, DampingSlowsNeitherAFallNorASpin) {
  const std::string text = R"(
    world.ground = false
    cloth.sheet = {size = [0.2, 0.2], edge = 0.05, damping = 0.03, air = 0, shear = 1000, bending = 1e-4}
    force.left = {body = "sheet", side = "left", force = [0, 0, 0.01], until = 0.1}
    force.right = {body = "sheet", side = "right", force = [0, 0, -0.01], until = 0.1})";
  EXPECT_NEAR(column(after(1, text), "momentum_y").back(), -0.15 * 0.04 * g, 1e-4);
  const double inertia = 0.15 * 0.04 * 2 * 0.00375, turning = 0.01 * 0.2 * 0.1;
  const double energy = turning * turning / inertia / 2;
  EXPECT_NEAR(column(after(1, text, {"--set", "world.gravity=0"}), "kinetic_energy").back(), energy,
              0.03 * energy);
}

TEST_F(SceneFilePhysics, StifferFabricsReachFurtherAndWeighWhatTheyShould) {
  const std::string text = R"(
    world.drag = 8
    cloth.disc = {radius = 0.15, edge = 0.015, position = [0, 1, 0]}
    pin.middle = {body = "disc", box = [[-0.06, 0, -0.06], [0.06, 2, 0.06]]}
    probe.all = {body = "disc"})";
  const CsvTable silk = after(1.5, text, {"--set", "disc.fabric=silk"}),
                 twill = after(1.5, text, {"--set", "disc.fabric=twill"});
  EXPECT_LT(column(silk, "all.y").back(), column(twill, "all.y").back() - 0.002);
  EXPECT_NEAR(column(twill, "potential_energy")[0], 0.22 * pi * 0.15 * 0.15 * g, 0.001);
}

}  // namespace
}  // namespace kinelab::app
