#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/rig/up_axis.hpp"
#include "sim/skin/mannequin.hpp"
#include "tests/sim/retarget/measures.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/process.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// The joints are the upper arm, forearm, hand, thigh, shin, foot and toes, with * for the side.
struct RealRig {
  std::string file, joints, left, right, up = "y";

  std::map<std::string, int> joints_in(const Skeleton& skeleton) const {
    std::map<std::string, int> found;
    const std::vector<std::string_view> names = split(joints, ' ');
    const std::array roles{"upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toes"};
    for (std::size_t i = 0; i < names.size(); ++i) {
      found["left_" + std::string(roles[i])] = skeleton.find(replaced(std::string(names[i]), "*", left));
      found["right_" + std::string(roles[i])] = skeleton.find(replaced(std::string(names[i]), "*", right));
    }
    return found;
  }
};

void PrintTo(const RealRig& rig, std::ostream* out) {
  *out << std::filesystem::path(rig.file).stem().string();
}

const std::string acclaim = "*humerus *radius *hand *femur *tibia *foot *toes";
const std::string motion_builder = "*Arm *ForeArm *Hand *UpLeg *Leg *Foot";
const std::string unreal = "upperarm* lowerarm* hand* thigh* calf* foot* ball*";

const RealRig real_clips[] = {
    {"mocap/bandai_run_6ch.bvh", "UpperArm* LowerArm* Hand* UpperLeg* LowerLeg* Foot* Toes*", "_L", "_R"},
    {"mocap/cmu_02_01_walk.amc", acclaim, "l", "r"},
    {"mocap/cmu_09_06_run.amc", acclaim, "l", "r"},
    {"mocap/hdm05_bd_hop.amc", acclaim, "l", "r"},
    {"mocap/cmu_12_01_walk.bvh", motion_builder + " *ToeBase", "Left", "Right"},
    {"mocap/fair_dab.bvh", motion_builder + " *ToeBase", "Left", "Right", "z"},
    {"mocap/makehuman_walk.bvh", "UpArm* LoArm* Hand* UpLeg* LoLeg* Foot* Toe*", "_L", "_R", "z"},
    {"mocap/mixamo_freebvh.bvh", motion_builder + " *ToeBase", "mixamorig:Left", "mixamorig:Right"},
    {"mocap/mixed_orders_crlf.bvh", motion_builder, "Left", "Right", "z"},
    {"characters/mannequiny.glb", unreal, ".l", ".r"}};

const RealRig real_characters[] = {
    {"", "*upper_arm *forearm *hand *thigh *shin *foot *toes", "left_", "right_"},
    {"characters/woman.glb", unreal, "_l", "_r"},
    {"characters/zombie.glb", unreal, "_l", "_r"},
    {"characters/mannequiny.glb", unreal, ".l", ".r"},
    {"gltf/CesiumMan_old_unnormalised.glb", "", "", ""}};

std::shared_ptr<const Character> real_character(const std::string& file) {
  if (file.empty()) return mannequin();
  return std::make_shared<Character>(read_gltf(read_file(reference_path(file)), file));
}

Take real_take(const std::string& file) {
  const std::string path = reference_path(file);
  if (file.ends_with(".glb")) return take_of(real_character(file), 9);  // its run
  const std::string asf = file.ends_with(".amc") ? find_asf(path).string() : "";
  return take_of(std::make_shared<MotionClip>(
      asf.empty() ? read_bvh(read_file(path), path)
                  : read_amc(read_file(path), path, read_asf(read_file(asf), asf))));
}

// Its nodes have no names, so these are their places in the skeleton.
std::map<std::string, int> joints_of_cesium_man() {
  return {{"left_upper_arm", 7}, {"left_forearm", 8}, {"left_hand", 9},   {"right_upper_arm", 10},
          {"right_forearm", 11}, {"right_hand", 12},  {"left_thigh", 13}, {"left_shin", 14},
          {"left_foot", 15},     {"right_thigh", 17}, {"right_shin", 18}, {"right_foot", 19}};
}

class RealClip : public testing::TestWithParam<RealRig> {};

TEST_P(RealClip, PlaysOnEveryRealCharacter) {
  SKIP_WITHOUT_REFERENCE_FILES();
  const Take take = real_take(GetParam().file);
  const Film source(take.skeleton, GetParam().joints_in(take.skeleton),
                    glm::quat_cast(upright_turn(GetParam().up)), take.frames, take.find_pose);
  for (const RealRig& rig : std::span(real_characters).last(is_sanitized ? 1 : std::size(real_characters))) {
    SCOPED_TRACE(rig.file);
    const auto character = real_character(rig.file);
    const glm::dquat facing =
        rig.joints.empty() ? rotation_between({1, 0, 0}, {0, 0, 1}) : no_turn;  // CesiumMan's is +x
    const auto film_of = [&](const RetargetedMotion& played, int frames) {
      return Film(character->skeleton,
                  rig.joints.empty() ? joints_of_cesium_man() : rig.joints_in(character->skeleton), facing,
                  frames, [&](double frame, Pose& pose) { played.find_pose(frame, pose); });
    };
    const Film loose = film_of({take, *character, {.foot_lock = false}}, take.frames);
    EXPECT_LT(degrees_off(source, loose), 0.5);

    const RetargetedMotion motion(take, *character, {});
    const Film locked = film_of(motion, take.frames);
    EXPECT_LT(stretch_of(locked), 1e-3);
    EXPECT_NEAR(travel_of(locked), travel_of(source), 0.01 * travel_of(source) + 1e-6);
    EXPECT_LT(slide_of(source, locked, take.rate), 0.01);
    EXPECT_NEAR(clearance_of(locked, *character, take.frames < 50 ? take.frames : 6), 0, 0.01);
    EXPECT_LT(creep_of(locked, motion.footfalls()), 0.01);
    EXPECT_LT(knee_jerk_of(locked), 1.5 * knee_jerk_of(source) + 0.03);

    const RetargetedMotion loop(take, *character, {.loop = true});
    EXPECT_LT(seam_ratio(film_of(loop, 2 * loop.take().frames), loop.take().frames), 1.5);
  }
}

TEST_P(RealClip, IsMatchedTheSameWithoutItsNames) {
  SKIP_WITHOUT_REFERENCE_FILES();
  Take take = real_take(GetParam().file);
  const std::map<std::string, int> wanted = GetParam().joints_in(take.skeleton);
  const Armature named = armature_of(take);
  for (Joint& joint : take.skeleton.joints) joint.name = joint.name.empty() ? "" : "7";
  const Cast cast = find_humanoid(armature_of(take)).cast;
  for (const auto& [role, joint] : wanted) {
    const int found = cast[find_role(role).value()];
    ASSERT_GE(found, 0) << role;
    if (GetParam().file.ends_with(".amc") && named.names[found].ends_with("wrist"))
      continue;  // the thumb's parent
    EXPECT_LT(named.distance(found, joint), 1e-6) << role << " is " << named.names[found];
  }
}

INSTANTIATE_TEST_SUITE_P(Retargeting, RealClip, testing::ValuesIn(real_clips));

TEST(Retargeting, MatchesRealCharactersTheSameWithoutTheirNames) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (const RealRig& rig : real_characters) {
    Character character = *real_character(rig.file);
    const Humanoid named = find_humanoid(armature_of(character));
    for (Joint& joint : character.skeleton.joints) joint.name = "7";
    const Cast cast = find_humanoid(armature_of(character)).cast;
    for (const Role role : all_roles()) {
      // Two of them have the skull's skin on a joint above the one named head, which then does as well.
      if (role.bone == Bone::head && named.armature.tree.parent(cast[role]) == named.cast[role]) continue;
      if (role.bone < Bone::first_finger || rig.file.ends_with("woman.glb")) {
        EXPECT_EQ(cast[role], named.cast[role]) << rig.file << ": " << role.name();
      }
    }
  }
}

TEST(Retargeting, RefusesAFoxUntilItIsMapped) {
  SKIP_WITHOUT_REFERENCE_FILES();
  const Take walk = real_take("mocap/cmu_02_01_walk.amc");
  const auto fox = real_character("gltf/Fox.glb");
  EXPECT_THAT(error_of([&] { RetargetedMotion(walk, *fox, {}); }),
              AllOf(HasSubstr("not a humanoid: it stands on all fours"), HasSubstr("@left_thigh=JOINT")));
  EXPECT_THAT(error_of([&] { RetargetedMotion(take_of(fox, 1), *mannequin(), {}); }),
              HasSubstr("JOINT=@left_thigh"));
  const RetargetedMotion mapped(walk, *fox, {.map = "lfemur=b_LeftLeg01_015"});
  EXPECT_EQ(mapped.puppet().body().cast(Bone::shin, 1), fox->skeleton.find("b_RightLeg02_020"));
}

}  // namespace
}  // namespace kinelab::sim
