#include "sim/skin/skinning.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/rig/euler.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// One triangle on two joints, which tests/samples/README.md describes.
std::string fin_file() { return sample_text("fin.gltf"); }

std::vector<glm::vec3> vertices_at(const std::string& clip, double time,
                                   SkinningMethod method = SkinningMethod::linear) {
  const Character character = read_gltf(fin_file(), "a.gltf");
  const auto found = std::ranges::find(character.animations, clip, &Character::Animation::name);
  const CharacterPose pose =
      animate(character, found == character.animations.end() ? nullptr : &*found, time);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  return posed_vertices(character, character.parts.at(0), pose, world, method);
}

TEST(Skinning, TheBindPoseGivesTheMeshBack) {
  for (const SkinningMethod method : {SkinningMethod::linear, SkinningMethod::dual_quaternion}) {
    const std::vector<glm::vec3> vertices = vertices_at("", 0, method);
    EXPECT_TRUE(is_near(vertices[1], {1, 0, 0}, 1e-6));
    EXPECT_TRUE(is_near(vertices[2], {0, 2, 0}, 1e-6));
  }
}

TEST(Skinning, ATwistKeepsItsRadiusOnlyUnderDualQuaternions) {
  const Character::Skin skin{{0, 1}, {glm::dmat4(1), glm::dmat4(1)}};
  const std::vector<glm::dmat4> world{glm::dmat4(1), glm::mat4_cast(turn_about(1, 2))};
  const std::vector<Character::Influence> halves{{0, 0.5F}, {1, 0.5F}};
  const glm::dvec3 turned(std::cos(1), 0, -std::sin(1));
  EXPECT_TRUE(
      is_near(PosedSkin(skin, world, SkinningMethod::dual_quaternion).deform({1, 0, 0}, halves), turned));
  EXPECT_TRUE(is_near(PosedSkin(skin, world, SkinningMethod::linear).deform({1, 0, 0}, halves),
                      std::cos(1) * turned));
}

TEST(Gltf, InterpolatesAsTheSpecificationSays) {
  EXPECT_TRUE(is_near(vertices_at("step", 0.9)[2], {0, 2, 0}, 1e-6));
  EXPECT_TRUE(is_near(vertices_at("step", 1)[2], {4, 2, 0}, 1e-6));
  EXPECT_TRUE(is_near(vertices_at("turn", 1 / 3.0)[2], {-1, std::sqrt(3), 0}, 1e-4));
  // Hermite's basis at a half is 1/2, 1/8, 1/2, -1/8, and the tangents are scaled by the 2 s between keys.
  EXPECT_TRUE(is_near(vertices_at("spline", 1)[2], {2 + 2 * 3 / 8.0, 2, 0}, 1e-6));
  EXPECT_TRUE(is_near(vertices_at("morph", 0.5)[0], {0, 0, 1.5}, 1e-6));
}

TEST(Gltf, UsesEveryInfluenceAndMakesThemSumToOne) {
  EXPECT_TRUE(is_near(vertices_at("step", 1)[1], {1 + 4 * 0.75, 0, 0}, 1e-6));
}

TEST(Gltf, RefusesWhatItCannotTrust) {
  const auto error = [](std::string_view from, std::string_view to) {
    return error_of([&] { read_gltf(replaced(fin_file(), from, to), "a.gltf"); });
  };
  EXPECT_THAT(error(R"("asset")", R"("extensionsRequired": ["ACME_mesh_packing"], "asset")"),
              HasSubstr("ACME_mesh_packing"));
  for (const auto& [from, to] : {std::pair{R"("count": 3)", R"("count": 3000)"},
                                 {R"("POSITION": 0)", R"("POSITION": 99)"},
                                 {R"("joints": [1, 2])", R"("joints": [1])"},
                                 {R"("children": [2])", R"("children": [1])"},
                                 {R"("byteStride": 16)", R"("byteStride": 252)"}}) {
    EXPECT_THAT(error(from, to), StartsWith("a.gltf")) << to;
  }
}

}  // namespace
}  // namespace kinelab::sim
