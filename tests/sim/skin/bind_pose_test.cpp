#include "sim/skin/bind_pose.hpp"

#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/skin/skinning.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

const Transform z_up_in_centimetres{.rotation = glm::angleAxis(glm::radians(-90.0), glm::dvec3(1, 0, 0)),
                                    .stretch = glm::dmat3(0.01)};

// Three bones under a node that is no bone, with a vertex on each. `mesh_to_world` is how they were bound.
Character bound_chain(const Transform& mesh_to_world) {
  Character chain;
  chain.skeleton.add("armature", -1, z_up_in_centimetres);
  for (int i = 0; i < 3; ++i)
    chain.skeleton.add("bone", i, {{0, 5, 30}, glm::angleAxis(0.3 * i, glm::dvec3(0, 1, 0))});
  std::vector<glm::dmat4> world;
  forward_kinematics(chain.skeleton, chain.skeleton.rest_pose(), world);
  chain.skins = {{{3, 1, 2}, {}}};
  for (const int joint : chain.skins[0].joints)
    chain.skins[0].inverse_binds.push_back(glm::inverse(world[joint]) * mesh_to_world.matrix());
  chain.parts = {{.joint = chain.skeleton.add("mesh", -1),
                  .skin = 0,
                  .positions = {{1, 0, 0}, {0, 2, 0}, {1, 1, 3}},
                  .influences_per_vertex = 1,
                  .influences = {{0, 1}, {1, 1}, {2, 1}}}};
  return chain;
}

void bend(Character& chain, int joint) {
  Transform& saved = chain.skeleton.joints[joint].rest;
  saved.rotation *= glm::angleAxis(0.6, glm::dvec3(0.6, 0, 0.8));
  saved.translation.z += 40;
}

void expect_undeformed(const Character& character, const glm::dmat4& mesh_to_world, double tolerance = 1e-5) {
  const CharacterPose pose = pose_of(character, nullptr, 0);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  for (const Character::Part& part : character.parts) {
    const auto posed = posed_vertices(character, part, pose, world, SkinningMethod::linear);
    for (std::size_t i = 0; i < posed.size(); ++i)
      ASSERT_TRUE(is_near(posed[i], mesh_to_world * glm::dvec4(part.positions[i], 1), tolerance));
  }
}

TEST(BindPose, UndoesThePoseThatTheNodesWereSavedIn) {
  for (const Transform& space : {Transform{}, z_up_in_centimetres}) {
    Character chain = bound_chain(space);
    for (const int joint : {1, 2, 3}) bend(chain, joint);
    expect_undeformed(chain, space.matrix());
  }
}

TEST(BindPose, KeepsTheFirstBoneWhereVerticesAreInASpaceOfTheirOwn) {
  const Transform quantised{.translation = {0, 1, 0}, .stretch = glm::dmat3(0.2)};
  Character chain = bound_chain(quantised);
  bend(chain, 2);
  expect_undeformed(chain, quantised.matrix());
}

TEST(BindPose, LeavesACharacterThatWasOnlyMovedWhereItIs) {
  Character chain = bound_chain({});
  chain.skeleton.joints[0].rest.translation = {7, 0, 0};
  expect_undeformed(chain, Transform{{7, 0, 0}}.matrix());
}

TEST(BindPose, StandsUpACharacterThatWasSavedInMidJump) {
  SKIP_WITHOUT_REFERENCE_FILES();
  const std::string path = reference_path("characters/mannequiny.glb");
  expect_undeformed(read_gltf(read_file(path), path), glm::dmat4(1), 2e-4);
}

}  // namespace
}  // namespace kinelab::sim
