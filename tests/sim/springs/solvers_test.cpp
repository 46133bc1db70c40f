// Implicit Euler and XPBD, which both solve for the forces at the end of a step.
#include <numbers>
#include <numeric>

#include "sim/springs/implicit_chebyshev.hpp"
#include "sim/springs/implicit_newton.hpp"
#include "sim/springs/soft_body.hpp"
#include "sim/springs/spring_solver.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// A body of particles of about 10 g, a little out of shape and moving, with a pin and a push.
struct Shaken {
  Shaken(const Shape& shape, const Variation& variation, float spring_constant)
      : network(shape, {1, 0.5F, 0.1F}, variation),
        spring(spring_constant),
        state{Vec3Array(stride_for(network)), Vec3Array(stride_for(network))},
        push(stride_for(network)),
        is_free(padded_to_lanes(network.particles)) {
    Random random(4);
    for (std::size_t i = 0; i < network.particles; ++i) {
      state.position.set(i, 1.02F * shape.positions[i] + glm::vec3(random_vector(random, 5e-4)));
      state.velocity.set(i, glm::dvec3(0, shape.positions[i].x, 0) + random_vector(random, 0.05));
      is_free[i] = i == 1 ? 0 : network.mobility_of(i);
    }
    push.set(network.particles / 2, {0.1F, 0.2F, 0.3F});
  }

  Dynamics dynamics() const { return {network, spring, 0.05F, 0.01F, 9.81F, 2, is_free, &push, {}}; }

  // What is left of w = v + h·a(x + h·w, w), over the change w − v.
  double residual_share(const Vec3Array& w, double h) const {
    std::vector<glm::dvec3> force(network.particles);
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
      const auto& [a, b, rest, kind] = network.springs[i];
      const glm::dvec3 opening = glm::dvec3(w[b]) - glm::dvec3(w[a]);
      const glm::dvec3 line = glm::dvec3(state.position[b]) - glm::dvec3(state.position[a]) + h * opening;
      const glm::dvec3 pull = (network.stiffness_of(i) * spring * (length(line) - rest) +
                               network.damping_of(i) * 0.05 * dot(opening, normalize(line))) *
                              normalize(line);
      force[a] += pull;
      force[b] -= pull;
    }
    double residuals = 0, changes = 0;
    for (std::size_t i = 0; i < network.particles; ++i) {
      const glm::dvec3 change = glm::dvec3(w[i]) - glm::dvec3(state.velocity[i]);
      const glm::dvec3 acceleration = (force[i] + glm::dvec3(push[i])) * (is_free[i] / 0.01) -
                                      glm::dvec3(0, 9.81, 0) - 2.0 * glm::dvec3(w[i]);
      const glm::dvec3 residual = is_free[i] > 0 ? h * acceleration - change : change;
      residuals += dot(residual, residual);
      changes += dot(change, change);
    }
    return std::sqrt(residuals / changes);
  }

  Network network;
  float spring;
  Particles state;
  Vec3Array push;
  AlignedVector<float> is_free;
};

// A sheet, a solid, and a sheet whose particles and springs all differ.
std::vector<Shaken> shaken_bodies(float spring) {
  const Shape sheet = sheet_shape(11, 9, {0, 1, 0}, {1, 0, 0}, {0, 0, 1});
  Variation variation;
  Random random(5);
  for (std::vector<float>* list : {&variation.stiffness, &variation.damping, &variation.mobility}) {
    list->resize(list == &variation.mobility ? sheet.positions.size() : sheet.springs.size());
    for (float& value : *list) value = static_cast<float>(random.uniform(0.5, 1.5));
  }
  return {{sheet, {}, spring}, {cube_shape(4, 0.5F), {}, spring}, {sheet, variation, spring}};
}

// The largest error in a velocity, over the largest change that is wanted.
double error_share(const Shaken& body, const Vec3Array& velocity, const Vec3Array& wanted) {
  float error = 0, change = 0;
  for (std::size_t i = 0; i < body.network.particles; ++i) {
    error = std::max(error, distance(velocity[i], wanted[i]));
    change = std::max(change, distance(body.state.velocity[i], wanted[i]));
  }
  return error / change;
}

TEST(ImplicitEuler, SolvesItsEquationToTheToleranceOnEveryInstructionSet) {
  on_every_instruction_set([] {
    for (const Shaken& body : shaken_bodies(200)) {
      for (const double h : {1 / 600.0, 1 / 120.0}) {
        Vec3Array w = body.state.velocity;
        ASSERT_TRUE(ChebyshevSolver().solve(body.dynamics(), body.state.position.flat(), w.flat(), h));
        EXPECT_LT(body.residual_share(w, h), 1.1e-3) << h;  // with a little for rounding
      }
    }
  });
}

TEST(ImplicitEuler, AgreesWithNewtonsMethodInDoublesWhereFloatsLeaveAResidual) {
  for (const Shaken& body : shaken_bodies(2e5)) {
    Vec3Array w = body.state.velocity, wanted = w;
    ASSERT_TRUE(ChebyshevSolver().solve(body.dynamics(), body.state.position.flat(), w.flat(), 1 / 60.0));
    NewtonSolver().solve(body.dynamics(), body.state.position.flat(), wanted.flat(), 1 / 60.0);
    EXPECT_LT(error_share(body, w, wanted), 0.01);
  }
}

TEST(ImplicitEuler, TurnsToNewtonsMethodWhenTooStiffForFloats) {
  const Shaken body = shaken_bodies(2e7)[1];
  Vec3Array w = body.state.velocity;
  ASSERT_FALSE(ChebyshevSolver().solve(body.dynamics(), body.state.position.flat(), w.flat(), 1 / 60.0));
  ImplicitSolver().solve(body.dynamics(), body.state.position.flat(), w.flat(), 1 / 60.0);
  // Such springs take back all of their stretch in one step.
  const auto end_of = [&](std::size_t i) { return body.state.position[i] + w[i] / 60.0F; };
  for (const auto& [a, b, rest, kind] : body.network.springs)
    ASSERT_NEAR(distance(end_of(a), end_of(b)), rest, 1e-5);
}

// XPBD leaves out how the springs turn during a step, and otherwise converges to implicit Euler.
TEST(Xpbd, SolvesImplicitEulersEquationAtShortStepsOnEveryInstructionSet) {
  on_every_instruction_set([] {
    for (const Shaken& body : shaken_bodies(2000)) {
      Particles next = body.state;
      XpbdSolver().step(body.dynamics(), next, 1e-3F);
      EXPECT_LT(body.residual_share(next.velocity, 1e-3), 0.01);
    }
  });
}

// Each column of a sheet with no diagonals is a chain with free ends, whose nth mode is cos(n·π·(i + ½)/rows)
// with ω² = 4·(k/m)·sin²(n·π/(2·rows)). A step of implicit Euler divides its phasor by 1 − i·ω·h.
TEST(EndOfStepSolvers, DampAModeOfASheetAsImplicitEulerMust) {
  constexpr int columns = 18, rows = 20, mode = 2;
  constexpr double spring = 30, mass = 0.01, amplitude = 0.01, dt = 1 / 60.0;
  const double omega = 2 * std::sqrt(spring / mass) * std::sin(mode * std::numbers::pi / (2 * rows));
  const Shape shape = sheet_shape(columns, rows, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  for (const auto& [scheme, substeps] : {std::pair("implicit-euler", 1), {"xpbd", 2}}) {
    SoftBody sheet(shape);
    sheet.configure({.spring = spring,
                     .mass = mass * columns * rows,
                     .gravity = 0,
                     .scales = {1, 0, 0},
                     .scheme = Scheme::named(scheme),
                     .substeps = substeps});
    const auto profile = [](std::size_t particle) {
      const std::size_t row = particle / columns;
      return amplitude * std::cos(mode * std::numbers::pi * (static_cast<double>(row) + 0.5) / rows);
    };
    for (std::size_t i = 0; i < sheet.size(); ++i)
      sheet.set_motion(i, shape.positions[i] + glm::vec3(0, 0, profile(i)), {0, 0, 0});
    const double turn = omega * dt / substeps;
    for (int step = 1; step <= 30; ++step) {
      sheet.step(dt);
      const int taken = step * substeps;
      const double left = std::pow(1 + turn * turn, -taken / 2.0) * std::cos(taken * std::atan(turn));
      for (std::size_t i = 0; i < sheet.size(); ++i) {
        ASSERT_NEAR(sheet.position(i).z - shape.positions[i].z, left * profile(i), 0.004 * amplitude)
            << scheme << ", step " << step;
      }
    }
  }
}

// The softer sheet grows to ten times its length.
TEST(EndOfStepSolvers, LetASheetSagAsHookeSays) {
  constexpr std::size_t columns = 8, rows = 12;
  std::vector<std::size_t> top_row(columns);
  std::iota(top_row.begin(), top_row.end(), 0);
  for (const char* scheme : {"implicit-euler", "xpbd"}) {
    for (const float spring : {0.7F, 300.0F}) {
      SoftBody sheet(sheet_shape(columns, rows, {0, -0.5F, 0}, {1, 0, 0}, {0, -1, 0}));
      sheet.configure({.spring = spring,
                       .mass = 0.01F * columns * rows,
                       .drag = 2.5F,
                       .scales = {1, 0, 0},
                       .scheme = Scheme::named(scheme)});
      sheet.pin(top_row);
      for (int step = 0; step < 300; ++step) sheet.step(1 / 30.0);
      const double sag = 0.01 * 9.81 * 66 / spring;  // the springs carry 11, 10, … 1 particles
      EXPECT_NEAR(-sheet.position(sheet.size() - 1).y - 1, sag, 0.005 * sag) << scheme << ", " << spring;
    }
  }
}

TEST(EndOfStepSolvers, ChangeTheMomentumOfAFreeBodyOnlyByTheOutsideForces) {
  constexpr float h = 1 / 60.0F;
  for (Shaken& body : shaken_bodies(200)) {
    body.is_free[1] = body.network.mobility_of(1);
    const auto sum_over_masses = [&](const auto& value_of) {
      glm::dvec3 sum(0);
      for (std::size_t i = 0; i < body.network.particles; ++i)
        sum += 0.01 / body.is_free[i] * glm::dvec3(value_of(i));
      return sum;
    };
    const glm::dvec3 falling =
        sum_over_masses([&](std::size_t i) { return body.state.velocity[i] - glm::vec3(0, h * 9.81F, 0); });
    const glm::dvec3 wanted = (falling + glm::dvec3(0.1, 0.2, 0.3) * double{h}) / (1 + 2.0 * h);
    for (const char* scheme : {"implicit-euler", "xpbd"}) {
      Particles next = body.state;
      Stepper().advance(body.dynamics(), Scheme::named(scheme), next, h, 1);
      EXPECT_TRUE(is_near(sum_over_masses([&](std::size_t i) { return next.velocity[i]; }), wanted, 2e-6))
          << scheme;
    }
  }
}

// With one step a frame, the ground would stop the lowest row while the rest drove on into it.
TEST(ImplicitEuler, TakesEnoughSubstepsNotToCrushClothThatLands) {
  const auto worst_squeeze = [](int substeps) {
    SoftBody sheet(sheet_shape(12, 12, {0, 0.15F, 0}, {0.2F, 0, 0}, {0, 0.2F, 0.02F}));
    sheet.configure({.spring = 40,
                     .damper = 0.008F,
                     .mass = 0.008F,
                     .scales = {1, 0.02F, 1},
                     .scheme = Scheme::named("implicit-euler"),
                     .substeps = substeps,
                     .obstacles = {.ground = true}});
    double strain = 0;
    for (int step = 0; step < 20; ++step) {
      sheet.step(1 / 60.0);
      strain = std::max(strain, sheet.measure().max_strain);
    }
    return strain;
  };
  EXPECT_LT(worst_squeeze(0), 0.1);
  EXPECT_GT(worst_squeeze(1), 0.3);
}

}  // namespace
}  // namespace kinelab::sim
