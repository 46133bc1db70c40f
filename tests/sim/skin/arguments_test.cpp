// Wrong arguments to the installed functions of skins and images throw.
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/skin/skinning.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using Influences = std::vector<Character::Influence>;

// Poses the sample after a change to it.
void pose_after(void (*change)(Character&)) {
  Character character = read_gltf(read_file(test::sample_path("fin.gltf")), "a.gltf");
  change(character);
  for (const Character::Animation& clip : character.animations) {
    const CharacterPose pose = animate(character, &clip, 0.5);
    std::vector<glm::dmat4> world;
    forward_kinematics(character.skeleton, pose.joints, world);
    posed_vertices(character, character.parts[0], pose, world, SkinningMethod::dual_quaternion);
  }
}

TEST(SkinArguments, ACharacterWhosePartsDoNotFitThrows) {
  EXPECT_NO_THROW(pose_after([](Character& c) { c.morph_weights.clear(); }));
  void (*const changes[])(Character&) = {[](Character& c) { c.animations[0].tracks[0].joint = 3; },
                                         [](Character& c) { c.animations[0].tracks[0].times.clear(); },
                                         [](Character& c) { c.animations[1].tracks[0].values.pop_back(); },
                                         [](Character& c) { c.parts[0].skin = 1; },
                                         [](Character& c) { c.parts[0].joint = -1; },
                                         [](Character& c) { c.parts[0].influences.pop_back(); },
                                         [](Character& c) { c.parts[0].influences_per_vertex = 0; },
                                         [](Character& c) { c.parts[0].influences[0].joint = 2; },
                                         [](Character& c) { c.parts[0].morphs[0].positions.emplace_back(); },
                                         [](Character& c) {
                                           c.morph_weights[0] = {0, 1};
                                         },
                                         [](Character& c) { c.skins[0].joints[1] = 9; },
                                         [](Character& c) { c.skins[0].inverse_binds.pop_back(); }};
  for (const auto& change : changes) EXPECT_THROW(pose_after(change), InputError) << &change - changes;
  EXPECT_THROW(animate({}, nullptr, NAN), InputError);
}

TEST(SkinArguments, InfluencesMustBeThereAndBeWeights) {
  for (Influences influences : {Influences{}, Influences{{0, -1}}, Influences{{0, NAN}}})
    EXPECT_THROW(normalize_influences(influences), InputError);
  EXPECT_THROW(PosedSkin({}, {}, SkinningMethod::linear).deform({}, {}), InputError);
}

TEST(ImageArguments, SizesMustMakeSense) {
  EXPECT_THROW(Image(-1, -1, 3), InputError);
  EXPECT_THROW(Image(1, 1, 5), InputError);
  EXPECT_THROW(Image(1 << 30, 1 << 30, 4), InputError);
  EXPECT_THROW(encode_png({}), InputError);
  Image image(2, 2, 3);
  image.height = 2000;
  EXPECT_THROW(encode_png(image), InputError);
  for (const std::string_view bytes : {"", "RIFF1234WEBPVP8 "})
    EXPECT_THAT(test::error_of([&] { decode_image(bytes, "a.webp"); }), test::StartsWith("a.webp"));
}

}  // namespace
}  // namespace kinelab::sim
