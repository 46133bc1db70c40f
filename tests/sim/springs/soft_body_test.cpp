#include "sim/springs/soft_body.hpp"

#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

constexpr double frame_time = 1 / 60.0;
const std::vector<std::size_t> first_particle{0};

void take_steps(SoftBody& body, int steps) {
  for (int i = 0; i < steps; ++i) body.step(frame_time);
}

glm::dvec3 mean_velocity(const SoftBody& body) {
  glm::dvec3 sum(0);
  for (std::size_t i = 0; i < body.size(); ++i) sum += body.velocity(i);
  return sum / static_cast<double>(body.size());
}

SoftBody cube_on_ground(float friction) {
  SoftBody cube(cube_shape(2, 0.5F));
  cube.configure(
      {.spring = 2000, .damper = 5, .mass = 2, .obstacles = {.ground = true, .friction = friction}});
  take_steps(cube, 60);
  return cube;
}

class EachScheme : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Springs, EachScheme,
                         testing::Values("auto", "explicit-euler", "semi-implicit-euler", "verlet",
                                         "midpoint", "rk4", "implicit-euler", "xpbd"));

TEST_P(EachScheme, OneSpringHasThePeriodAndDecayOfTheClosedForm) {
  SoftBody body(rope_shape(2, {-1, 0, 0}, {0, 0, 0}));
  body.configure({.spring = 40,
                  .damper = 0.6F,
                  .mass = 2,
                  .gravity = 0,
                  .drag = 0.2F,
                  .scheme = Scheme::named(GetParam()),
                  .substeps = 40});
  body.pin(first_particle);
  body.set_motion(1, {0.2F, 0, 0}, {0, 0, 0});
  const double decay = (0.6 + 0.2) / 2;
  const double omega = std::sqrt(40 - decay * decay);
  for (int step = 1; step <= 180; ++step) {
    body.step(frame_time);
    const double t = step * frame_time;
    const double wanted =
        0.2 * std::exp(-decay * t) * (std::cos(omega * t) + decay / omega * std::sin(omega * t));
    ASSERT_NEAR(body.position(1).x, wanted, 2e-3) << "at " << t << " s";
  }
}

TEST_P(EachScheme, ARopeSagsAsHookeSays) {
  const Scheme scheme = Scheme::named(GetParam());
  for (const float spring : {20.0F, 2000.0F}) {
    SoftBody rope(rope_shape(10, {0, 0, 0}, {0, -1, 0}));
    // Heavy damping and short steps keep even explicit Euler stable.
    const bool is_fragile = scheme.is(Method::explicit_euler) || scheme.is(Method::midpoint);
    rope.configure({.spring = spring,
                    .damper = spring / 500,
                    .mass = 1,
                    .drag = 4,
                    .scheme = scheme,
                    .substeps = is_fragile ? 50 : 0});
    rope.pin(first_particle);
    take_steps(rope, 420);
    const double sag = 0.1 * 9.81 * 45 / spring;  // the springs carry 9, 8, … 1 particles
    EXPECT_NEAR(-rope.position(9).y - 1, sag, 0.01 * sag) << spring;
  }
}

TEST(SoftBody, APushGivesItsMomentumWithNoFriction) {
  SoftBody cube = cube_on_ground(0);
  cube.push(6, {3, 0, 0}, 20);
  take_steps(cube, 60);
  EXPECT_NEAR(2 * mean_velocity(cube).x, 3 * 20 * frame_time, 1e-3);
}

TEST(SoftBody, SlidesToAStopAtFrictionTimesGravity) {
  SoftBody cube = cube_on_ground(0.3F);
  for (std::size_t i = 0; i < cube.size(); ++i) cube.set_motion(i, cube.position(i), {3, 0, 4});
  take_steps(cube, 30);
  const double speed = glm::length(mean_velocity(cube));
  take_steps(cube, 30);
  EXPECT_NEAR((speed - glm::length(mean_velocity(cube))) / (30 * frame_time), 0.3 * 9.81, 0.02);
  take_steps(cube, 120);
  EXPECT_LT(glm::length(mean_velocity(cube)), 1e-3);
}

TEST(SoftBody, SticksBelowTheFrictionLimitAndSlipsAboveIt) {
  const auto travel = [](float share_of_limit) {
    SoftBody cube = cube_on_ground(0.5F);
    cube.push(0, share_of_limit * 0.5F * 2 * 9.81F * glm::normalize(glm::vec3(1, 0, 1)), 1000);
    take_steps(cube, 60);
    const glm::vec3 settled = cube.position(0);
    take_steps(cube, 120);
    return glm::distance(cube.position(0), settled);
  };
  EXPECT_LT(travel(0.85F), 1e-4);
  EXPECT_GT(travel(1.1F), 0.5);
}

TEST(SoftBody, AStiffSheetStaysFlatInFreeFall) {
  for (const int side : {2, 9, 33, 80}) {
    SoftBody sheet(sheet_shape(side, side, {0, 5, 0}, {1, 0, 0}, {0, 0, 1}));
    sheet.configure({.spring = 2000, .damper = 0.01F, .self_collision = true});
    take_steps(sheet, 30);
    for (std::size_t i = 0; i < sheet.size(); ++i)
      ASSERT_EQ(sheet.position(i).y, sheet.position(0).y) << side;
    EXPECT_NEAR(sheet.position(0).y, 5 - 9.81 / 8, 0.005);
    EXPECT_LT(sheet.measure().max_strain, 1e-3);
  }
}

TEST(SoftBody, ImplicitEulerHoldsStiffClothAtOneStepAFrame) {
  SoftBody sheet(sheet_shape(12, 12, {0, 2, 0}, {1, 0, 0}, {0, 0, 1}));
  sheet.configure(
      {.spring = 1e4, .mass = 0.2F, .scales = {1, 0.1F, 0.01F}, .scheme = Scheme::named("implicit-euler")});
  sheet.pin(std::vector<std::size_t>{0, 11});
  take_steps(sheet, 30);
  EXPECT_EQ(sheet.substeps_taken(), 1);
  EXPECT_LT(sheet.measure().max_strain, 0.01);
  EXPECT_LT(sheet.position(140).y, 1.4);
}

TEST(SoftBody, ADivergenceNamesAStepThatIsStable) {
  const auto swing = [](double h) {
    SoftBody rope(rope_shape(20, {0, 0, 0}, {1, 0, 0}));
    rope.configure(
        {.spring = 5000, .damper = 0.5F, .scheme = Scheme::named("semi-implicit-euler"), .substeps = 1});
    rope.pin(first_particle);
    for (int i = 0; i < 1000; ++i) rope.step(h);
  };
  const std::string message = error_of<Diverged>([&] { swing(frame_time); });
  ASSERT_THAT(message, HasSubstr("largest stable step here is "));
  const double stable = std::stod(message.substr(message.find("here is ") + 8));
  EXPECT_NO_THROW(swing(0.97 * stable));
  EXPECT_THROW(swing(1.15 * stable), Diverged);
}

TEST(SoftBody, FallsFreelyWithEverySpringRemoved) {
  for (const char* scheme : {"auto", "rk4", "implicit-euler", "xpbd"}) {
    SoftBody body(sheet_shape(20, 20, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}));
    body.configure({.scales = {0, 0, 0}, .scheme = Scheme::named(scheme)});
    body.step(0.1);
    EXPECT_TRUE(is_near(body.velocity(30), {0, -0.981, 0}, 1e-4)) << scheme;
  }
}

TEST(SoftBody, ACopyStepsAlikeAfterAKindOfSpringIsSwitched) {
  for (const char* scheme : {"auto", "verlet", "implicit-euler", "xpbd"}) {
    SoftBody body(sheet_shape(48, 48, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}));
    body.pin(std::vector<std::size_t>{0, 47});
    body.add_ball({{0, 1.1F, 0}, {0, -1, 0}, 0.08F, 0.2F});
    for (const float bend : {1.0F, 0.0F, 1.0F}) {
      body.configure({.scales = {1, 1, bend}, .scheme = Scheme::named(scheme)});
      SoftBody copy = body;
      for (int step = 0; step < 3; ++step) {
        body.step(1 / 60.0);
        copy.step(1 / 60.0);
      }
      for (std::size_t i = 0; i < body.size(); ++i) ASSERT_EQ(body.position(i), copy.position(i)) << scheme;
    }
  }
}

TEST(SoftBody, ClothAndBallsKeepTheirMomentum) {
  SoftBody sheet(sheet_shape(15, 15, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}));
  sheet.configure({.spring = 500, .damper = 0.05F, .mass = 0.3F, .gravity = 0});
  sheet.add_ball({{0.1F, 0.3F, 0}, {0.2F, -3, 0}, 0.1F, 0.5F});
  take_steps(sheet, 30);
  EXPECT_LT(mean_velocity(sheet).y, -0.5);
  EXPECT_TRUE(is_near(0.3 * mean_velocity(sheet) + 0.5 * glm::dvec3(sheet.balls()[0].velocity),
                      {0.1, -1.5, 0}, 2e-3));
}

}  // namespace
}  // namespace kinelab::sim
