#include "sim/springs/kernels.hpp"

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

// Under gravity, for particles of 0.5 kg on springs of 70 N/m and 0.3 N·s/m.
template <class Vectors>
std::vector<glm::dvec3> plain_accelerations(const Network& network, const Vectors& position,
                                            const Vectors& velocity) {
  std::vector<glm::dvec3> result(network.particles, {0, -9.81, 0});
  for (const Spring& spring : network.springs) {
    const glm::dvec3 d = glm::dvec3(position[spring.b]) - glm::dvec3(position[spring.a]);
    const glm::dvec3 u = glm::normalize(d);
    const double closing = dot(glm::dvec3(velocity[spring.b] - velocity[spring.a]), u);
    const glm::dvec3 force =
        network.scale_of(spring) * (70 * (glm::length(d) - spring.rest) + 0.3 * closing) * u;
    result[spring.a] += force / 0.5;
    result[spring.b] -= force / 0.5;
  }
  return result;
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
  const std::vector<glm::dvec3> wanted = plain_accelerations(network, state.position, state.velocity);

  const AlignedVector<float> is_free(count, 1);
  Vec3Array acceleration(stride);
  kernels::ForceRing ring;
  kernels::accelerate({network, 70, 0.3F, 0.5F, 9.81F, 0, is_free, nullptr, {}},
                      {state.position.flat().data(), state.velocity.flat().data(), stride}, 0, count,
                      acceleration.flat().data(), ring);
  for (std::size_t i = 0; i < wanted.size(); ++i) ASSERT_TRUE(is_near(acceleration[i], wanted[i], 5e-4)) << i;
}

TEST(SpringKernels, MatchThePlainFormulaOnEveryInstructionSet) {
  on_every_instruction_set([] {
    for (const Shape& shape : shapes_of_each_kind(21)) expect_plain_formula(shape);
  });
}

// With drag, a push and two pins, for enough substeps that the slabs of a sheet must meet.
void expect_plain_steps(const Shape& shape, KindScales scales) {
  constexpr int substeps = 9;
  constexpr double h = 2e-3;
  const std::size_t count = shape.positions.size();
  SoftBody body(shape);
  body.configure({.spring = 70,
                  .damper = 0.3F,
                  .mass = 0.5F * static_cast<float>(count),
                  .drag = 2,
                  .scales = scales,
                  .substeps = substeps});
  Random random(3);
  for (std::size_t i = 0; i < count; ++i)
    body.set_motion(i, shape.positions[i] + glm::vec3(random_vector(random, 0.002)),
                    random_vector(random, 0.1));
  const std::vector<std::size_t> pinned{count / 3, count - 1};
  body.pin(pinned);
  body.push(count / 2, {1, 2, 3}, 1);
  std::vector<glm::dvec3> position, velocity;
  for (std::size_t i = 0; i < count; ++i) {
    position.emplace_back(body.position(i));
    velocity.emplace_back(body.velocity(i));
  }

  body.step(substeps * h);
  const Network network(shape, scales);
  for (int step = 0; step < substeps; ++step) {
    std::vector<glm::dvec3> acceleration = plain_accelerations(network, position, velocity);
    acceleration[count / 2] += glm::dvec3(1, 2, 3) / 0.5;
    for (const std::size_t pin : pinned) acceleration[pin] = {};
    for (std::size_t i = 0; i < count; ++i)
      position[i] += h * (velocity[i] += h * (acceleration[i] - 2.0 * velocity[i]));
  }
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_TRUE(is_near(body.velocity(i), velocity[i], 2e-5)) << i;
    ASSERT_TRUE(is_near(body.position(i), position[i], 1e-5)) << i;
  }
}

TEST(SpringKernels, StepAsThePlainLoopDoesOnEveryInstructionSet) {
  on_every_instruction_set([] {
    for (const Shape& shape : shapes_of_each_kind(21)) expect_plain_steps(shape, {1, 0.5F, 0.1F});
    // Rows that fill their cells, spill one particle over, and are too few for a bend spring.
    for (const glm::ivec2 size : {glm::ivec2(16, 9), {17, 70}, {32, 2}, {33, 3}, {48, 51}, {49, 45}}) {
      for (const KindScales scales : {KindScales{1, 0.5F, 0.1F}, {1, 1, 0}, {1, 0, 0.3F}, {1, 0, 0}}) {
        SCOPED_TRACE(testing::Message()
                     << size.x << " x " << size.y << ", " << scales[1] << ", " << scales[2]);
        expect_plain_steps(sheet_shape(size.x, size.y, {0, 0, 0}, {1, 0, 0}, {0, 0, 1.3}), scales);
      }
    }
  });
}

TEST(SpringKernels, GiveTheSameBitsWithAnyNumberOfThreads) {
  for (const Shape& shape : shapes_of_each_kind(70)) {
    for (const char* scheme : {"auto", "rk4", "implicit-euler", "xpbd"}) {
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
