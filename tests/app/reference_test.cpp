// Other people's real files, against values that other programs computed.
#include <fmt/core.h>

#include <filesystem>

#include "sim/mocap/bvh.hpp"
#include "sim/script/fluid_script.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

class Reference : public testing::TestWithParam<std::string> {
  void SetUp() override { SKIP_WITHOUT_REFERENCE_FILES(); }
};
class MocapReference : public Reference {};
class GltfReference : public Reference {};
class FluidReference : public Reference {};

std::string values_for(const std::string& path) {
  return std::filesystem::path(path).replace_extension(".csv");
}

glm::dvec3 last_three(const std::vector<std::string>& row) {
  return {std::stod(row.end()[-3]), std::stod(row.end()[-2]), std::stod(row.end()[-1])};
}

TEST(BonesReference, EveryAnimationMatchesItsPictures) {
  SKIP_WITHOUT_REFERENCE_FILES();
  double sum = 0;
  int count = 0;
  for (const std::string& name : file_names(reference_path("bones"))) {
    if (!name.ends_with(".txt")) continue;
    const TemporaryFolder folder;
    ASSERT_TRUE(runs({"bones", reference_path("bones/" + name), "--out", folder.path()}));
    std::vector<std::uint8_t> ours;
    for (const std::string& frame : file_names(folder.path()))
      std::ranges::copy(read_image(folder / frame).bytes, std::back_inserter(ours));
    const std::vector<std::uint8_t> theirs =
        read_image(reference_path("bones/" + replaced(name, ".txt", ".png"))).bytes;
    ASSERT_EQ(ours.size(), theirs.size()) << name;
    double covered = 0, different = 0;
    for (std::size_t i = 0; i < ours.size(); i += 4) {
      if (ours[i + 3] == 0 && theirs[i + 3] == 0) continue;
      ++covered;
      different +=
          std::equal(&ours[i], &ours[i] + 4, &theirs[i], [](int a, int b) { return std::abs(a - b) <= 2; })
              ? 0
              : 1;
    }
    fmt::print("{}: {:.2f}% differ\n", name, 100 * different / covered);
    EXPECT_LE(different / covered, 0.02) << name;
    sum += different / covered;
    ++count;
  }
  EXPECT_EQ(count, 17);
  EXPECT_LE(sum / count, 0.006);
}

INSTANTIATE_TEST_SUITE_P(, MocapReference,
                         testing::Values("cmu_02_01_walk.amc", "cmu_09_06_run.amc", "hdm05_bd_hop.amc",
                                         "cmu_12_01_walk.bvh", "bandai_run_6ch.bvh", "mixed_orders_crlf.bvh",
                                         "mixamo_freebvh.bvh"),
                         test_name);

TEST_P(MocapReference, JointsMatch) {
  const std::string path = reference_path("mocap/" + GetParam());
  const TemporaryFolder folder;
  ASSERT_TRUE(runs({"run", path, "--joints", folder / "joints.csv"}));
  std::map<std::string, glm::dvec3> ours;
  for (const auto& row : read_table(folder / "joints.csv").rows)
    ours[row[0] + " " + row[1]] = last_three(row);
  for (const auto& row : read_table(values_for(path)).rows)
    ASSERT_TRUE(is_near(ours.at(row[0] + " " + row[1]), last_three(row), 1e-3)) << row[0] << " " << row[1];
}

TEST_P(MocapReference, JointsMatchAfterSavingAsBvh) {
  const std::string path = reference_path("mocap/" + GetParam());
  const TemporaryFolder folder;
  ASSERT_TRUE(runs({"run", path, "--bvh", folder / "saved.bvh"}));
  const sim::MotionClip saved = sim::read_bvh(sim::read_file(folder / "saved.bvh"), "saved.bvh");
  std::vector<glm::dmat4> world;
  for (const auto& row : read_table(values_for(path)).rows) {
    sim::forward_kinematics(saved.skeleton, saved.pose(std::stod(row[0])), world);
    // The values for an Acclaim bone are of its far end, where the next joint of the BVH file is.
    const int joint = saved.skeleton.find(row[1]) + (path.ends_with(".amc") && row[1] != "root" ? 1 : 0);
    ASSERT_TRUE(is_near(sim::position_of(world.at(joint)), last_three(row), 1e-3)) << row[0] << " " << row[1];
  }
}

INSTANTIATE_TEST_SUITE_P(, GltfReference,
                         testing::Values("SimpleSkin.gltf", "RiggedSimple.glb", "Fox.glb",
                                         "CesiumMan_old_unnormalised.glb"),
                         test_name);

TEST_P(GltfReference, SkinnedVerticesMatch) {
  const std::string path = reference_path("gltf/" + GetParam());
  Simulation skinning("skinning", {{"file", path}});
  render::Bounds bounds;
  for (const glm::vec3& vertex : body_of(skinning).vertices) bounds.add(vertex);
  for (const auto& row : read_table(values_for(path)).rows) {
    skinning.apply(Assignment{"animation", row[0]});
    skinning.sample(std::stod(row[1]) / 60);
    ASSERT_TRUE(
        is_near(body_of(skinning).vertices.at(std::stoi(row[2])), last_three(row), 1e-3 * bounds.radius()))
        << row[1] << " " << row[2];
  }
}

TEST(GltfInterpolationReference, EachOfTheNineClipsMovesSomething) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (int clip = 0; clip < 9; ++clip) {
    Simulation model("skinning", {{"file", reference_path("gltf/InterpolationTest.glb")},
                                  {"animation", std::to_string(clip)}});
    const Body start = body_of(model);
    run_steps(model, 40);
    EXPECT_FALSE(body_of(model).vertices == start.vertices) << clip;
  }
}

INSTANTIATE_TEST_SUITE_P(, FluidReference, testing::Values("basic", "basic2", "diffuse", "viscosity"),
                         test_name);

// Over the second half: the RMS temperature, its mean step across, and its mean change between images.
glm::dvec3 fluid_statistics(const sim::FluidScript& script, int seed) {
  sim::Fluid fluid(script.header.width, script.header.height, script.noise, seed);
  glm::dvec4 sums(0);
  for (int image = 0; image < script.header.frames; ++image) {
    const sim::Field before = fluid.temperature();
    for (int i = 0; i < script.steps_per_image; ++i) fluid.step(script.constants);
    if (image < script.header.frames / 2) continue;
    const sim::Field& now = fluid.temperature();
    for (int y = 0; y < now.height(); ++y) {
      for (int x = 1; x < now.width(); ++x) {
        const double t = now(x, y);
        sums += glm::dvec4(t * t, std::abs(t - now(x - 1, y)), std::abs(t - before(x, y)), 1);
      }
    }
  }
  return {std::sqrt(sums.x / sums.w), sums.y / sums.w, sums.z / sums.w};
}

// Each of the course's figures is of one chaotic run, so it lies off the method's mean, here by up to twice
// the scatter between seeds. A tolerance is that distance, from 48 seeds, and three standard errors of 12.
TEST_P(FluidReference, HasTheStatisticsOfTheCoursesAnimation) {
  struct Expected {
    glm::dvec3 course, tolerance;
  };
  const std::map<std::string, Expected> all{{"basic", {{0.387, 0.097, 0.085}, {0.07, 0.17, 0.14}}},
                                            {"basic2", {{0.189, 0.053, 0.051}, {0.11, 0.11, 0.13}}},
                                            {"diffuse", {{0.429, 0.024, 0.016}, {0.12, 0.35, 0.67}}},
                                            {"viscosity", {{0.266, 0.060, 0.032}, {0.07, 0.19, 0.49}}}};
  const Expected& expected = all.at(GetParam());
  const std::string path = reference_path("fluid/" + GetParam() + ".txt");
  const sim::FluidScript script(sim::read_file(path), path);
  constexpr int seeds = 12;
  glm::dvec3 ratio(0);
  for (int seed = 1; seed <= seeds; ++seed)
    ratio += fluid_statistics(script, seed) / expected.course / double{seeds};
  fmt::print("ratios to the course's: {:.2f}, {:.2f}, {:.2f}\n", ratio.x, ratio.y, ratio.z);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(ratio[i], 1, expected.tolerance[i]) << i;
}

}  // namespace
}  // namespace kinelab::app
