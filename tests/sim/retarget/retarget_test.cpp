#include "sim/retarget/retarget.hpp"

#include "sim/mocap/bvh.hpp"
#include "sim/rig/two_bone.hpp"
#include "sim/skin/mannequin.hpp"
#include "tests/sim/retarget/measures.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/humanoids.hpp"
#include "tests/support/process.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

Film film_of(const GeneratedHumanoid& rig, const Take& take) {
  return {take.skeleton, rig.joints, glm::conjugate(rig.to_file), take.frames, take.find_pose};
}

Film film_of(const GeneratedHumanoid& rig, const RetargetedMotion& motion, int rounds = 1) {
  return {rig.character->skeleton, rig.joints, glm::conjugate(rig.to_file), rounds * motion.take().frames,
          [&](double frame, Pose& pose) { motion.find_pose(frame, pose); }};
}

std::string name_in(const GeneratedHumanoid& rig, const std::string& role) {
  return rig.character->skeleton.joints[rig.joints.at(role)].name;
}

// How a joint has turned from the T-pose, with y up.
glm::dquat turn_from_t_pose(const GeneratedHumanoid& rig, const Film& film, const std::string& role,
                            int frame) {
  return glm::conjugate(rig.to_file) * orientation_of(film.worlds[frame][rig.joints.at(role)]) *
         glm::conjugate(rig.t_pose_axes[rig.joints.at(role)]);
}

class GeneratedRigs : public testing::TestWithParam<int> {
 protected:
  Naming naming() const { return static_cast<Naming>(GetParam()); }
};

TEST_P(GeneratedRigs, AreMatchedAsCharactersAndAsClips) {
  for (int seed = 0; seed < (is_sanitized ? 2 : naming() == Naming::numbered ? 40 : 10); ++seed) {
    const GeneratedHumanoid rig = generate_humanoid(naming(), seed);
    for (const Armature& armature : {armature_of(*rig.character), armature_of(rig.walk(0.9, 6))}) {
      const Cast cast = find_humanoid(armature).cast;
      for (const auto& [name, joint] : rig.joints) {
        const std::optional<Role> role = find_role(name);
        // Rigify's arms hang from no joint of the spine, and a head shows itself by its name or its skin.
        if (!role || (role->bone == Bone::chest && naming() == Naming::rigify)) continue;
        EXPECT_EQ(cast[*role], joint)
            << "seed " << seed << ", " << name << (armature.flesh.empty() ? " of the clip is " : " is ")
            << (cast[*role] < 0 ? "missing" : armature.names[cast[*role]]);
      }
    }
  }
}

TEST_P(GeneratedRigs, WalkAsEachOtherDo) {
  for (int seed = 0; seed < (is_sanitized ? 1 : 3); ++seed) {
    SCOPED_TRACE(seed);
    const GeneratedHumanoid from =
        generate_humanoid(static_cast<Naming>((GetParam() + seed) % naming_count), 100 + seed);
    const GeneratedHumanoid to = generate_humanoid(naming(), seed);
    const Take walk = from.walk(1.5, 30, 1.2);
    const Film source = film_of(from, walk), loose = film_of(to, {walk, *to.character, {.foot_lock = false}});
    EXPECT_LT(degrees_off(source, loose), 0.01);
    for (const char* role :
         {"left_upper_arm", "right_hand", "left_hand", "head", "right_thigh", "left_foot"}) {
      for (const int frame : {0, 7, 22}) {
        const glm::dquat error = turn_from_t_pose(to, loose, role, frame) *
                                 glm::conjugate(turn_from_t_pose(from, source, role, frame));
        EXPECT_LT(glm::degrees(glm::length(rotation_vector(error))), 8) << role << " at frame " << frame;
      }
    }

    const Film locked = film_of(to, {walk, *to.character, {}});
    EXPECT_LT(stretch_of(locked), 1e-5);
    EXPECT_NEAR(travel_of(locked), 1.1 * 1.5, 1e-3);
    EXPECT_LT(slide_of(source, locked, walk.rate), 0.001);
    EXPECT_NEAR(clearance_of(locked, *to.character, 20), 0, 0.001);
    EXPECT_LT(knee_jerk_of(locked), 1.5 * knee_jerk_of(source));
  }
}

INSTANTIATE_TEST_SUITE_P(Retargeting, GeneratedRigs, testing::Range(0, naming_count));

class TwoRigs : public testing::Test {
 protected:
  GeneratedHumanoid from = generate_humanoid(Naming::mixamo, 1), to = generate_humanoid(Naming::unreal, 2);
  Take walk = from.walk(2.6, 30);
};

TEST_F(TwoRigs, FeetSlideWithoutTheLockAndFootfallsAreWhereTheWalkHasThem) {
  const RetargetedMotion loose(walk, *to.character, {.foot_lock = false});
  EXPECT_GT(slide_of(film_of(from, walk), film_of(to, loose), walk.rate), 0.003);
  ASSERT_EQ(loose.footfalls()[0].size(), 3U);
  EXPECT_NEAR(loose.footfalls()[0][1].first, 30, 1);
  EXPECT_NEAR(loose.footfalls()[0][1].last, 46, 1);
}

TEST_F(TwoRigs, ALoopWalksOnWithItsFeetPlantedAcrossTheSeam) {
  for (const std::vector<double>& trim : {std::vector<double>{}, {0.2, 1.3}, {0.3, 2.0}}) {
    const RetargetedMotion loop(walk, *to.character, {.trim = trim, .loop = true});
    const int frames = loop.take().frames;
    if (trim.empty()) {
      EXPECT_EQ(frames % 30, 0);
    }
    const Film film = film_of(to, loop, 3);
    EXPECT_LT(seam_ratio(film_of(to, loop, 2), frames), 1.5);
    EXPECT_NEAR(travel_of(film), 1.1 * (3 * frames - 1) / 30, 0.02);
    EXPECT_LT(slide_of(film, film, walk.rate), 0.005);
    EXPECT_NEAR(clearance_of(film, *to.character, 40), 0, 0.001);
  }
}

TEST_F(TwoRigs, ALeadInStartsFromTheBindPoseAndStaysOnTheGround) {
  const RetargetedMotion plain(walk, *to.character, {.trim = {0.7, 2}}),
      eased(walk, *to.character, {.trim = {0.7, 2}, .lead_in = 1});
  const Film film = film_of(to, eased), without = film_of(to, plain);
  const Film bound(to.character->skeleton, to.joints, glm::conjugate(to.to_file), 1,
                   [&](double, Pose& pose) { pose = bind_pose(*to.character); });
  ASSERT_EQ(film.frames(), without.frames() + 30);
  for (const auto& [role, joint] : to.joints) {
    EXPECT_TRUE(is_near(film.at(role, 0), bound.at(role, 0), 1e-5 * to.unit)) << role;
    EXPECT_TRUE(is_near(film.at(role, 35), without.at(role, 5), 1e-5 * to.unit)) << role;
  }
  EXPECT_LT(glm::length(across(film.center(30) - film.center(0), {0, 1, 0})), 1e-5 * to.unit);
  EXPECT_LT(seam_ratio(film, 30), 1);
  EXPECT_NEAR(clearance_of(film, *to.character, 60), 0, 0.001);
}

TEST_F(TwoRigs, TheMapOverrulesTheMatch) {
  const RetargetedMotion crossed(
      walk, *to.character, {.map = name_in(from, "left_upper_arm") + "=" + name_in(to, "right_upper_arm")});
  const Film source = film_of(from, walk), film = film_of(to, crossed);
  EXPECT_LT(
      angle_between(source.bone("left_forearm", "left_hand", 9), film.bone("right_forearm", "right_hand", 9)),
      1e-4);

  const RetargetedMotion stiff(walk, *to.character, {.map = "=head"});
  EXPECT_EQ(stiff.puppet().body().cast(Bone::head), -1);
  const std::string map = with_role_given("a=b;@head=x", {Bone::head}, "y", false);
  EXPECT_EQ(with_role_given(map, {Bone::head}, "z", true), "a=b,@head=y,z=@head");
}

TEST_F(TwoRigs, MistakesAreNamed) {
  const auto error = [&](const RetargetDef& def) {
    return error_of([&] { RetargetedMotion(walk, *to.character, def); });
  };
  EXPECT_THAT(error({.map = "LeftArm"}), HasSubstr("write SOURCE=TARGET"));
  EXPECT_THAT(error({.map = "LeftArm=uperarm_l"}),
              HasSubstr("the character has no joint 'uperarm_l'; did you mean 'upperarm_l'"));
  EXPECT_THAT(error({.map = "@left_hnd=hand_l"}), HasSubstr("did you mean '@left_hand'"));
  EXPECT_THAT(error({.map = "@head=foot_l"}), HasSubstr("'foot_l' cannot be the head"));
  EXPECT_THAT(error({.map = "=thigh_l"}), HasSubstr("cannot go unmatched"));
  EXPECT_THAT(error({.trim = {1, 9}}), HasSubstr("past the end of the clip, which is at 2.6 s"));
  EXPECT_THAT(error({.trim = {2, 1}}), HasSubstr("before the end"));
  EXPECT_THAT(error({.lead_in = -1}), HasSubstr("lead_in"));

  Character statue = *to.character;
  statue.parts[0] = {.positions = statue.parts[0].positions};
  EXPECT_THAT(error_of([&] { RetargetedMotion(walk, statue, {}); }), HasSubstr("has no skin"));
  Take rope{.find_pose = [](double, Pose& pose) { pose.assign(30, {{0, 1, 0}}); }};
  for (int i = 0; i < 30; ++i) rope.skeleton.add("link", i - 1, {{0, 1, 0}});
  EXPECT_THAT(error_of([&] { RetargetedMotion(rope, *to.character, {}); }),
              AllOf(HasSubstr("the clip is not a humanoid"), HasSubstr("set map")));
}

TEST_F(TwoRigs, TheResultIsTheSameOnAnyNumberOfThreads) {
  const auto last_ankle = [&] {
    return film_of(to, {from.walk(5, 60), *to.character, {.loop = true}}).at("left_foot", 50);
  };
  EXPECT_EQ(with_threads(1, last_ankle), with_threads(3, last_ankle));
}

TEST_F(TwoRigs, ThePlainSkeletonWritesTheSameMotionAsBvh) {
  const RetargetedMotion motion(walk, *to.character, {});
  const Take& take = motion.take();
  const MotionClip read =
      read_bvh(write_bvh(take.skeleton, take.frames, take.rate, [&](int frame) { return take.pose(frame); }),
               "out.bvh");
  std::vector<glm::dmat4> world;
  forward_kinematics(read.skeleton, read.pose(20), world);
  const Film film = film_of(to, motion);
  for (const auto& [from_role, role] : limb_bones)
    EXPECT_TRUE(is_near(position_of(world.at(read.skeleton.find(name_in(to, role)))),
                        to.to_file * film.at(role, 20), 1e-6 * to.unit));
}

TEST(TwoBoneIk, ReachesWhatItCanAndKeepsItsLengths) {
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    const glm::dvec3 upper = random_vector(random),
                     hinge = glm::normalize(across(random_vector(random), glm::normalize(upper)));
    const glm::dvec3 lower = glm::angleAxis(random.uniform(-0.2, 2), hinge) * upper * 0.9,
                     target = random_vector(random, 1.5);
    const TwoBoneIk limb(upper, lower, hinge);
    EXPECT_NEAR(limb.reach(), 1.9 * glm::length(upper), 1e-9);
    const TwoBoneIk::Turns turns = limb.solve(target);
    const double reached = std::clamp(glm::length(target), 0.1 * glm::length(upper), limb.reach());
    EXPECT_TRUE(is_near(turns.upper * upper + turns.lower * lower, reached * glm::normalize(target), 1e-6));
    EXPECT_GE(glm::dot(glm::cross(turns.upper * upper, turns.lower * lower), turns.upper * hinge), -1e-6);
  }
}

TEST(Mannequin, IsOneClosedSurfaceOfAPersonsSize) {
  const Character::Part& part = mannequin()->parts.at(0);
  std::map<std::pair<unsigned, unsigned>, int> edges;
  double volume = 0, top = 0, bottom = 1;
  for (const glm::uvec3& t : part.triangles) {
    for (int corner = 0; corner < 3; ++corner) ++edges[{t[corner], t[(corner + 1) % 3]}];
    const glm::dvec3 a = part.positions[t.x], b = part.positions[t.y], c = part.positions[t.z];
    volume += glm::determinant(glm::dmat3(a, b, c)) / 6;
    top = std::max(top, a.y);
    bottom = std::min(bottom, a.y);
  }
  int loose_edges = 0;
  for (const auto& [edge, count] : edges)
    loose_edges += count != 1 || !edges.contains({edge.second, edge.first});
  EXPECT_EQ(loose_edges, 0);
  EXPECT_EQ(std::ssize(part.positions) - std::ssize(edges) / 2 + std::ssize(part.triangles),
            2);                       // a sphere's Euler number
  EXPECT_NEAR(volume, 0.064, 0.012);  // m³, of a person of 52 to 76 kg
  EXPECT_NEAR(top, 1.75, 0.005);
  EXPECT_NEAR(bottom, 0, 0.001);
}

}  // namespace
}  // namespace kinelab::sim
