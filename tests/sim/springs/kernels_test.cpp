#include "sim/springs/kernels.hpp"

#include <hwy/targets.h>

#include "sim/springs/soft_body.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

std::vector<Shape> shapes_of_each_kind(int side) {
  const Shape sheet = sheet_shape(side, side + 2, {0, 1, 0}, {1, 0, 0}, {0, 0, 1});
  Shape crumpled = sheet;
  Random random(1);
  for (glm::vec3& position : crumpled.positions) position += random_vector(random, 0.2 / side);
  return {sheet, rope_shape(side * side, {0, 1, 0}, {side, 1, 0}), cube_shape(side / 4, 1),
          mesh_shape(crumpled.positions, crumpled.triangles)};
}

void expect_plain_formula(const Shape& shape) {
  const Network network(shape, {1, 0.5F, 0.1F});
  const std::size_t count = padded_to_lanes(shape.positions.size());
  const std::size_t stride = count + network.reach + max_lanes;
  Particles state{Vec3Array(stride), Vec3Array(stride)};
  Random random(2);
  for (std::size_t i = 0; i < shape.positions.size(); ++i) {
    state.position.set(i, shape.positions[i] + glm::vec3(random_vector(random, 0.01)));
    state.velocity.set(i, random_vector(random));
  }
  std::vector<glm::dvec3> wanted(shape.positions.size(), {0, -9.81, 0});
  for (const Spring& spring : shape.springs) {
    const glm::dvec3 d = glm::dvec3(state.position[spring.b]) - glm::dvec3(state.position[spring.a]);
    const glm::dvec3 u = glm::normalize(d);
    const double closing = dot(glm::dvec3(state.velocity[spring.b] - state.velocity[spring.a]), u);
    const glm::dvec3 force =
        network.scale_of(spring) * (70 * (glm::length(d) - spring.rest) + 0.3 * closing) * u;
    wanted[spring.a] += force / 0.5;
    wanted[spring.b] -= force / 0.5;
  }

  const AlignedVector<float> is_free(count, 1);
  Vec3Array acceleration(stride);
  kernels::ForceRing ring;
  kernels::accelerate({network, 70, 0.3F, 0.5F, 9.81F, 0, is_free, nullptr, {}},
                      {state.position.flat().data(), state.velocity.flat().data(), stride}, 0, count,
                      acceleration.flat().data(), ring);
  for (std::size_t i = 0; i < wanted.size(); ++i) ASSERT_TRUE(is_near(acceleration[i], wanted[i], 5e-4)) << i;
}

TEST(SpringKernels, MatchThePlainFormulaOnEveryInstructionSet) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    SCOPED_TRACE(hwy::TargetName(target));
    for (const Shape& shape : shapes_of_each_kind(21)) expect_plain_formula(shape);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SpringKernels, GiveTheSameBitsWithAnyNumberOfThreads) {
  for (const Shape& shape : shapes_of_each_kind(70)) {
    for (const char* scheme : {"auto", "rk4", "xpbd"}) {
      const auto fall = [&] {
        SoftBody body(shape);
        body.configure(
            {.spring = 50, .damper = 0.01F, .scheme = Scheme::named(scheme), .obstacles = {.ground = true}});
        body.pin(std::vector<std::size_t>{body.size() - 1});
        for (int step = 0; step < 4; ++step) body.step(1 / 60.0);
        std::vector<glm::vec3> positions;
        body.copy_positions(positions);
        return positions;
      };
      const auto alone = with_threads(1, fall);
      for (const int threads : {2, 3, 8})
        EXPECT_TRUE(with_threads(threads, fall) == alone) << scheme << threads;
    }
  }
}

}  // namespace
}  // namespace kinelab::sim
