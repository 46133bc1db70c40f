#include <random>

#include "app/simulation/player.hpp"
#include "app/simulation/target.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

// By a linear blend. A skin of dual quaternions is left at rest.
glm::vec4 skinned(const render::Mesh& mesh, const render::Geometry& shape, std::size_t vertex) {
  const glm::vec4 rest(shape.positions[vertex], 1);
  if (shape.influences.empty() || !mesh.joint_motions.empty()) return rest;
  glm::vec4 sum(0);
  const std::size_t count = shape.influences_per_vertex;
  for (const auto [joint, weight] : std::span(shape.influences).subspan(vertex * count, count))
    sum += weight * mesh.joint_matrices[joint] * rest;
  return sum;
}

// How far out the solid things are drawn: 1 is the picture's edge.
float reach_in_picture(const Simulation& simulation, float aspect) {
  render::DrawList list;
  simulation.scene().draw(simulation.settings(), list);
  const render::Camera camera = Orbit().camera(simulation.scene().framing(simulation.settings()), aspect);
  float reach = 0;
  const auto add = [&](glm::vec3 point, float radius = 0) {
    const glm::vec4 clip = camera.projection * camera.view * glm::vec4(point, 1);
    for (const int axis : {0, 1})
      reach =
          std::max(reach, (std::abs(clip[axis]) + radius * camera.projection[axis][axis]) / std::abs(clip.w));
  };
  for (const render::Mesh& mesh : list.meshes) {
    if (!list.lights.empty()) break;  // a script's planes have no end
    const render::Geometry& shape = mesh.shared_geometry ? *mesh.shared_geometry : mesh.geometry;
    for (std::size_t i = 0; i < shape.positions.size(); ++i) add(mesh.transform * skinned(mesh, shape, i));
  }
  for (const render::Sphere& sphere : list.spheres) add(sphere.center, sphere.radius);
  for (const render::Rod& rod : list.rods) {
    for (const glm::vec3 end : {rod.from, rod.to}) add(end, rod.radius);
  }
  for (const render::Bone& bone : list.bones) {
    for (const glm::vec3 end : {bone.from, bone.to}) add(end);
  }
  for (const render::Box& box : list.boxes) {
    for (int corner = 0; corner < 8; ++corner)
      add(box.center + box.rotation * (box.half_size * glm::vec3((corner & 1) * 2 - 1, (corner & 2) - 1,
                                                                 (corner & 4) / 2 - 1)));
  }
  return reach;
}

class Camera : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Camera, testing::ValuesIn(catalogue_names("")), test_name);

TEST_P(Camera, FramesTheSceneAndItsPresetsWhole) {
  constexpr float narrowest = 4.0F / 3;
  const Recording start = resolve_target(GetParam());
  Simulation simulation = Player(start).simulation;
  for (const Preset& preset : simulation.declaration().presets)
    EXPECT_LE(reach_in_picture(Simulation(start.type(), preset.assignments), narrowest), 1) << preset.name;
  float reach = 0;
  for (; simulation.time() < 2; simulation.step()) {
    if (simulation.steps() % 6 == 0) reach = std::max(reach, reach_in_picture(simulation, narrowest));
  }
  EXPECT_LE(reach, 1);
}

TEST(Orbit, StaysAboveAFloorAndGoesUnderWhereThereIsNone) {
  std::mt19937 engine(1);
  const auto any = [&](float size) { return std::uniform_real_distribution(-size, size)(engine); };
  const auto height = [](const Orbit& orbit, const Framing& framing, float aspect) {
    return inverse(orbit.camera(framing, aspect).view)[3].y;
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Framing framing{.center = {any(2), any(2), any(2)}, .radius = 1.1F + any(1), .pitch = any(1)};
    Orbit orbit;
    for (int move = 0; move < 20; ++move) {
      orbit.turn({any(0.3F), any(0.3F)}, framing);
      orbit.slide({any(0.3F), any(0.3F)});
      orbit.zoom_in(any(5));
      ASSERT_GT(height(orbit, framing, 1.3F + any(1)), 0);
    }
  }
  Framing framing{.center = {0, 0.3F, 0}};
  Orbit orbit;
  orbit.turn({0, 1}, framing);
  const float lowest = height(orbit, framing, 1);
  EXPECT_LT(lowest, 0.15F);
  orbit.turn({0, -0.01F}, framing);
  EXPECT_GT(height(orbit, framing, 1), lowest + 0.1F) << "it must answer the way back at once";
  framing.has_floor = false;
  orbit.turn({0, 1}, framing);
  EXPECT_LT(height(orbit, framing, 1), -2);
}

}  // namespace
}  // namespace kinelab::app
