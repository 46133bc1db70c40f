#include "check.hpp"
#include "sim/rig/aim.hpp"
#include "sim/rig/constraint_graph.hpp"
#include "sim/rig/euler.hpp"
#include "sim/rig/fabrik.hpp"
#include "sim/rig/jacobian.hpp"
#include "sim/rig/skeleton.hpp"
#include "sim/skin/character.hpp"
#include "sim/skin/skinning.hpp"

namespace user {
namespace {

glm::dvec3 moved(const glm::dmat4& matrix, glm::dvec3 point) {
  return glm::dvec3(matrix * glm::dvec4(point, 1));
}

// Two links of 1 m along x.
Skeleton arm() {
  Skeleton skeleton;
  const int elbow = skeleton.add("elbow", skeleton.add("shoulder", -1), {.translation = {1, 0, 0}});
  skeleton.joints.push_back(Joint{"hand", elbow, {{1, 0, 0}}});
  return skeleton;
}

void use_transforms() {
  const EulerOrder order = parse_euler_order("XYZ").value();
  CHECK(!parse_euler_order("xyw") &&
        near(euler_rotation(order, {pi / 2, pi / 2, 0}) * unit_axis(1), {1, 0, 0}));
  const Transform transform{{1, 0, 0}, turn_about(2, pi / 2), scaling({2, 1, 1}), {0, 0, 3}};
  CHECK(near(moved(transform.matrix(), {1, 0, 3}), {1, 2, 3}) && transform.origin.z == 3);
  CHECK(near(rotation_vector(rotation_between({1, 0, 0}, {0, 2, 0})), {0, 0, pi / 2}));

  const Skeleton skeleton = arm();
  const Joint& hand = skeleton.joints[skeleton.find("hand")];
  CHECK(skeleton.size() == 3 && hand.name == "hand" && hand.parent == 1 && hand.rest.translation.x == 1);
  Pose pose = skeleton.rest_pose();
  pose[1].rotation = turn_about(2, pi / 2);
  std::vector<glm::dmat4> world;
  forward_kinematics(skeleton, pose, world);
  CHECK(near(position_of(world[2]), {1, 1, 0}) && world_matrix(1, pose[2], world) == world[2]);

  Transform tracking, rolling, stretching;
  track(tracking, 1, {5, 0, 0});
  track_roll(rolling, 1, {5, 0, 0}, {0, 1, 0}, {0, 0, 7});
  track_scale(stretching, 1, {4, 0, 0}, true);
  CHECK(near(moved(tracking.matrix(), {0, 0, 1}), {1, 0, 0}) &&
        near(moved(rolling.matrix(), {0, 1, 0}), {0, 0, 1}));
  CHECK(near(moved(stretching.matrix(), {0, 0, 1}), {4, 0, 0}) && near(stretching.stretch[0][0], 0.5));
}

void use_inverse_kinematics() {
  const Skeleton skeleton = arm();
  const glm::dvec3 target(1, 1, 0);
  Pose pose = skeleton.rest_pose();
  Fabrik fabrik(glm::dmat4(1), std::span(pose).first(2), {1, 0, 0});
  for (int i = 0; i < 20; ++i) fabrik.iterate(target);
  fabrik.iterate(target, 3);
  fabrik.pose(std::span(pose).first(2));
  JacobianIk solver(skeleton, 2, {Hinge{0, {0, 0, 1}}, {.joint = 1, .axis = {0, 0, 1}}});
  CHECK(near(fabrik.joints().back(), target) && near(solver.tip(pose), target));

  pose = skeleton.rest_pose();
  CHECK(near(solver.jacobian(pose)[0], {0, 2, 0}));
  solver.turn(pose, std::vector{0.0, 0.5});
  CHECK(near(solver.tip(pose), {1 + std::cos(0.5), std::sin(0.5), 0}));
  for (int i = 0; i < 30; ++i) solver.approach(pose, target);
  solver.approach(pose, target, 3);
  solver.prefer(pose, skeleton.rest_pose(), 0.5);  // two hinges in a plane have no freedom left
  CHECK(near(solver.tip(pose), target));

  using Constraint = ConstraintGraph::Constraint;
  using Kind = Constraint::Kind;
  for (const Kind kind :
       {Kind::track, Kind::track_roll, Kind::track_scale, Kind::track_stretch, Kind::fabrik}) {
    ConstraintGraph graph;
    graph.objects = {ConstraintGraph::Object{-1, {}, 2.0},
                     {.parent = -1, .transform = {{2, 0, 0}}, .bone_length = {}}};
    graph.constraints = {{kind, 0, 1, 1, {0, 1, 0}, 3}};
    graph.solve();
    CHECK(near(moved(graph.world(0), {0, 0, 2}), {2, 0, 0}));
  }
  ConstraintGraph circle;
  circle.objects = {{-1, {}, 1.0}, {0}};
  circle.constraints = {{.kind = Kind::track, .bone = 0, .target = 1, .up = 0, .axis = {}, .iterations = 0}};
  ConstraintGraph::Cycle found{-1, true};
  try {
    circle.solve();
  } catch (const ConstraintGraph::Cycle& cycle) {
    found = cycle;
  }
  CHECK(found.constraint == 0 && !found.is_only_too_deep);
}

// One vertex, shared equally by a joint that is still and one that twists a quarter turn about x in a second.
Character twister() {
  using Track = Character::Track;
  using Wrap = Character::Material::Wrap;
  const Character::Material material{{1, 0, 0, 1}, -1, Wrap::clamp, Wrap::mirror, false, 0};
  const Character::Part part{0,
                             0,
                             {{0, 1, 0}},
                             {{0, 1, 0}},
                             {},
                             {},
                             {},
                             2,
                             {{0, 0.5F}, {1, 0.5F}},
                             {Character::Morph{{{2, 0, 0}}, {}}},
                             material};
  const double half = std::sqrt(0.5);
  const Character::Animation twist{
      "twist",
      {{1, Track::Path::rotation, Track::Interpolation::linear, {0, 1}, {0, 0, 0, 1, half, 0, 0, half}},
       {0, Track::Path::weights, Track::Interpolation::step, {0, 1}, {0, 0.5}},
       {0, Track::Path::scale, Track::Interpolation::step, {0}, {1, 1, 1}},
       {.joint = 2,
        .path = Track::Path::translation,
        .interpolation = Track::Interpolation::cubic_spline,
        .times = {0, 1},
        .values = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 0, 0, 0, 0}}},
      1};
  Skeleton skeleton;
  for (const char* name : {"still", "twisting", "sliding"}) skeleton.add(name, -1);
  return {
      skeleton, {{0}, {}, {}}, {part}, {Character::Skin{{0, 1}, {glm::dmat4(1), glm::dmat4(1)}}}, {twist}, {},
      {}};
}

void use_skins() {
  const Character character = twister();
  const Character::Part& part = character.parts[0];
  CHECK(part.joint == 0 && part.skin == 0 && part.influences_per_vertex == 2 &&
        part.morphs[0].normals.empty());
  CHECK(part.material.wrap_u != Character::Material::Wrap::repeat &&
        part.material.wrap_v != part.material.wrap_u);
  CHECK(character.skins[0].joints.size() == character.skins[0].inverse_binds.size());
  CHECK(animate(character, nullptr, 0).morph_weights == character.morph_weights);
  const Character::Animation& twist = character.animations[0];
  CHECK(twist.name == "twist" && twist.tracks.size() == 4);
  CHECK(near(animate(character, &twist, 0.25).joints[2].translation.x, 5));  // 32·(3t² − 2t³)

  const CharacterPose pose = animate(character, &twist, twist.duration);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  CHECK(near(posed_vertices(character, part, pose, world, SkinningMethod::linear)[0], {1, 0.5, 0.5}));
  const PosedSkin skin(character.skins[0], world, SkinningMethod::dual_quaternion);
  CHECK(near(skin.deform({0, 1, 0}, part.influences), {0, std::sqrt(0.5), std::sqrt(0.5)}));
  const PosedSkin::Motion& motion = skin.motions[1];
  CHECK(skin.matrices.size() == 2 && near(std::abs(motion.real.x), std::sqrt(0.5)) && near(motion.dual.x, 0));

  std::vector<glm::vec3> positions = part.positions, normals = part.normals;
  apply_morphs(part, std::vector{0.25}, positions, normals);
  CHECK(near(positions[0], 0.25F * part.morphs[0].positions[0] + part.positions[0]));
  Character::Influence influences[] = {{.joint = 0, .weight = 1}, {.joint = 1, .weight = 3}};
  normalize_influences(influences);
  CHECK(influences[0].joint == 1 && near(influences[0].weight, 0.75));
}

}  // namespace

void use_rigs() {
  use_transforms();
  use_inverse_kinematics();
  use_skins();
}

}  // namespace user
