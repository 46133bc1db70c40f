#include "sim/gltf/glb_writer.hpp"

#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr double fps = 10;

std::shared_ptr<const Character> sample_character(const std::string& name) {
  return std::make_shared<Character>(read_gltf(sample_text(name), name));
}

Character read_back(GlbWriter& writer) {
  const TemporaryFolder folder;
  OutputFile file(folder / "a.glb");
  writer.write(file);
  file.commit();
  return read_gltf(read_file(folder / "a.glb"), "a.glb");
}

std::vector<glm::vec3> all_vertices(const Character& character, const CharacterPose& pose,
                                    const glm::dmat4& placement = glm::dmat4(1),
                                    SkinningMethod method = SkinningMethod::linear) {
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  std::vector<glm::vec3> all;
  for (const Character::Part& part : character.parts) {
    for (const glm::vec3& vertex : posed_vertices(character, part, pose, world, method))
      all.emplace_back(placement * glm::dvec4(vertex, 1));
  }
  return all;
}

void expect_shown(const Character& read, double frame, const std::vector<glm::vec3>& wanted) {
  const auto shown = all_vertices(read, animate(read, &read.animations.at(0), frame / fps));
  ASSERT_EQ(shown.size(), wanted.size());
  for (std::size_t i = 0; i < shown.size(); ++i)
    ASSERT_TRUE(is_near(shown[i], wanted[i], 1e-5)) << "in frame " << frame;
}

// Plays the banner's clip while it is carried off and turned, and checks each frame.
Character round_trip(GlbWriter& writer, SkinningMethod method, const Transform& first_joint) {
  const auto banner = sample_character("gltf/banner.gltf");
  std::vector<std::vector<glm::vec3>> wanted;
  for (int frame = 0; frame < 9; ++frame) {
    const Transform placement{
        {frame, 0, 1}, glm::angleAxis(1.0 * frame, glm::dvec3(0, 1, 0)), scaling({-2, 2, 2})};
    PosedCharacter posed{"hero", banner, animate(*banner, banner->animations.data(), frame / fps),
                         placement.matrix(), method};
    posed.pose.joints[0] = first_joint;
    wanted.push_back(all_vertices(*banner, posed.pose, posed.placement, method));
    writer.add({.characters = {posed}});
  }
  Character read = read_back(writer);
  for (int frame = 0; frame < 9; ++frame) expect_shown(read, frame, wanted[frame]);
  return read;
}

MovingMesh triangle(float height) {
  return {"flap", {.positions = {{0, 0, 0}, {0, 0, 1}, {1, height, 0}}, .triangles = {{0, 1, 2}}}};
}

TEST(GlbWriter, ACharacterKeepsItsSkinAndGetsItsMotion) {
  GlbWriter writer(fps);
  const Character read =
      round_trip(writer, SkinningMethod::linear,
                 {.rotation = glm::angleAxis(0.5, glm::dvec3(0, 0, 1)), .origin = {1, 2, 0}});
  EXPECT_THAT(writer.warnings(), IsEmpty());
  EXPECT_THAT(read.skins.at(0).joints, SizeIs(5));
  EXPECT_EQ(read.skeleton.joints[read.skins[0].joints[3]].name, "bone3");
  ASSERT_THAT(read.parts.at(0).morphs, SizeIs(1));
  EXPECT_EQ(read.parts[0].morphs[0].name, "billow");
}

TEST(GlbWriter, ACharacterKeepsItsMaterialsAndTextures) {
  const auto banner = sample_character("gltf/banner.gltf");
  GlbWriter writer(fps);
  writer.add({.characters = {{"hero", banner, animate(*banner, nullptr, 0)}}});
  const Character read = read_back(writer);
  const Character::Part& part = read.parts.at(0);
  const Character::Material& m = part.material;
  EXPECT_EQ(m.name, "gilt");
  EXPECT_EQ(m.color, glm::vec4(1, 0.5, 0.25, 1));
  EXPECT_EQ(m.emission, glm::vec3(4, 2, 0));
  EXPECT_THAT((std::array{m.metallic, m.roughness_scale, m.occlusion_strength, m.normal_scale, m.cutout}),
              ElementsAre(0.75, 0.5, 0.5, 2, 0.25));
  EXPECT_TRUE(m.is_double_sided && m.is_blocky && m.wrap_u == Character::Material::Wrap::clamp &&
              m.wrap_v == Character::Material::Wrap::mirror);
  EXPECT_THAT((std::array{m.image, m.emission_texture.image, m.normal_texture.image,
                          m.metal_roughness_texture.image, m.occlusion_texture.image}),
              ElementsAre(0, 0, 1, 1, 1));
  EXPECT_THAT(read.image_files, ElementsAre(StartsWith("\xFF\xD8"), StartsWith("\x89PNG")));
  EXPECT_TRUE(read.image_files == banner->image_files);
  for (const auto* uvs : {&part.uvs, &part.normal_uvs, &part.metal_roughness_uvs})
    EXPECT_EQ(uvs->at(1), glm::vec2(1));
  for (const auto* uvs : {&part.emission_uvs, &part.occlusion_uvs}) EXPECT_EQ(uvs->at(1), glm::vec2(0.5));
}

TEST(GlbWriter, APoseThatGltfCannotHoldBecomesMorphTargets) {
  GlbWriter blended(fps);
  const Character read = round_trip(blended, SkinningMethod::dual_quaternion, {});
  EXPECT_THAT(blended.warnings(), ElementsAre(HasSubstr("dual-quaternion")));
  EXPECT_THAT(read.parts.at(0).morphs, SizeIs(9));
  EXPECT_THAT(read.images, SizeIs(2));

  GlbWriter sheared(fps);
  round_trip(sheared, SkinningMethod::linear, {.stretch = {1, 0, 0, 0.5, 1, 0, 0, 0, 1}});
  EXPECT_THAT(sheared.warnings(), ElementsAre(HasSubstr("shear")));
}

TEST(GlbWriter, AMeshHasATargetForEachFrameWithItsNormals) {
  GlbWriter writer(fps);
  for (const float height : {0.0F, 1.0F, -3.0F}) writer.add({{triangle(height)}});
  const Character read = read_back(writer);
  const Character::Part& part = read.parts.at(0);
  ASSERT_THAT(part.morphs, SizeIs(3));
  for (const auto& [frame, height] : {std::pair{0.0, 0.0F}, {1, 1}, {1.5, -1}, {2, -3}})
    expect_shown(read, frame, triangle(height).part.positions);
  EXPECT_TRUE(
      is_near(part.normals[0] + part.morphs[1].normals[0], glm::normalize(glm::dvec3(-1, 1, 0)), 1e-6));
}

TEST(GlbWriter, AMeshThatIsReplacedIsShownOnlyInItsOwnFrames) {
  MovingMesh turned = triangle(5);
  turned.part.triangles = {{2, 1, 0}};
  GlbWriter writer(fps);
  for (const MovingMesh& mesh : {triangle(1), triangle(2), turned}) writer.add({{mesh}});
  const Character read = read_back(writer);
  const glm::vec3 none(0);
  expect_shown(read, 1, {{0, 0, 0}, {0, 0, 1}, {1, 2, 0}, none, none, none});
  expect_shown(read, 2, {none, none, none, {0, 0, 0}, {0, 0, 1}, {1, 5, 0}});
}

TEST(GlbWriter, RefusesTooMuchBeforeAnyFrameAndWhatIsNotFinite) {
  const auto refusal = [](const Subjects& frame, int frames) {
    return error_of([&] { GlbWriter::require_room(frame, frames); });
  };
  EXPECT_EQ(refusal({{triangle(0)}}, 8192), "(no error)");
  EXPECT_THAT(refusal({{triangle(0)}}, 8193), HasSubstr("8192 frames"));
  MovingMesh large = triangle(0);
  large.part.positions.resize(1 << 16);  // 1.5 MiB a frame, with its normals
  EXPECT_EQ(refusal({{large}}, 680), "(no error)");
  EXPECT_THAT(refusal({{large}}, 700), HasSubstr("1052 MiB"));
  const auto banner = sample_character("gltf/banner.gltf");
  const Subjects character{.characters = {{"hero", banner, animate(*banner, nullptr, 0)}}};
  EXPECT_EQ(refusal(character, 100'000), "(no error)");
  EXPECT_THAT(refusal(character, 1'000'001), HasSubstr("1000000 frames"));

  GlbWriter writer(fps);
  writer.add({{triangle(0)}});
  EXPECT_THROW(writer.add({{triangle(std::nanf(""))}}), Diverged);
}

}  // namespace
}  // namespace kinelab::sim
