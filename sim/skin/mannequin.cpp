// The body is a signed distance, made of simple solids that melt into each other. Only its left half is
// described, and lengths are in metres.
#include "sim/skin/mannequin.hpp"

#include "sim/skin/skinning.hpp"
#include "sim/skin/surface_net.hpp"

namespace kinelab::sim {

namespace {

constexpr float cell_size = 0.0125F;

// The left arm's line, and the way that its palm faces.
const glm::vec3 shoulder(0.175, 1.415, -0.015), along_arm = glm::normalize(glm::vec3(1, -0.9, 0));
const glm::vec3 palmward(along_arm.y, -along_arm.x, 0), frontward(0, 0, 1);
const glm::vec3 elbow = shoulder + 0.29F * along_arm, wrist = elbow + 0.25F * along_arm + 0.02F * frontward;
const glm::vec3 hip(0.09, 0.92, 0), knee(0.108, 0.5, 0.005), ankle(0.12, 0.08, -0.025),
    ball(0.128, 0.024, 0.11);

// A cone with round ends, which may be flattened. Its skin moves with one joint.
struct Solid {
  std::string_view joint;
  glm::vec3 from, to;
  float from_radius, to_radius;
  float melt;             // how far it runs into the solids before it
  glm::vec3 thin_way{0};  // a direction, times how many more times as thin it is that way

  float distance(glm::vec3 point) const {
    const auto stretched = [&](glm::vec3 v) {
      return v + thin_way * (glm::dot(v, thin_way) / (glm::length(thin_way) + 1e-9F));
    };
    const glm::vec3 axis = stretched(to - from), offset = stretched(point - from);
    const float along = glm::clamp(glm::dot(offset, axis) / (glm::dot(axis, axis) + 1e-12F), 0.0F, 1.0F);
    const glm::vec3 outward = offset - along * axis;
    const float length = glm::length(outward) + 1e-9F;
    return (length - glm::mix(from_radius, to_radius, along)) * length /
           (glm::length(stretched(outward)) + 1e-9F);
  }
};

std::vector<Solid> trunk_solids() {
  return {{"hips", {0, 0.95, -0.005}, {0.05, 0.945, -0.005}, 0.105F, 0.103F, 0, 0.1F * frontward},
          {"hips", {0.062, 0.915, -0.04}, {0.066, 0.9, -0.04}, 0.078F, 0.075F, 0.03F},
          {"spine", {0, 1.04, 0.002}, {0, 1.15, 0.004}, 0.118F, 0.116F, 0.05F, 0.36F * frontward},
          {"chest", {0.022, 1.25, 0.006}, {0.045, 1.335, 0}, 0.108F, 0.112F, 0.05F, 0.1F * frontward},
          {"left_clavicle", {0.02, 1.44, -0.028}, {0.15, 1.42, -0.018}, 0.052F, 0.042F, 0.04F},
          {"neck", {0, 1.46, -0.022}, {0, 1.58, -0.004}, 0.05F, 0.044F, 0.03F},
          {"head", {0, 1.662, -0.004}, {0, 1.664, 0.016}, 0.086F, 0.084F, 0.015F, {0.14, 0, 0}},
          {"head", {0, 1.635, 0.03}, {0, 1.568, 0.056}, 0.068F, 0.036F, 0.025F, {0.1, 0, 0}},
          {"head", {0, 1.652, 0.092}, {0, 1.618, 0.103}, 0.006F, 0.011F, 0.02F}};
}

std::vector<Solid> arm_solids() {
  const glm::vec3 forearm = glm::mix(elbow, wrist, 0.25F),
                  knuckles = wrist + 0.09F * along_arm + 0.006F * frontward;
  return {{"left_upper_arm", shoulder, elbow, 0.052F, 0.035F, 0},
          {"left_forearm", elbow, forearm, 0.035F, 0.039F, 0},
          {"left_forearm", forearm, wrist, 0.039F, 0.023F, 0},
          {"left_hand", wrist + 0.04F * along_arm, knuckles, 0.034F, 0.042F, 0.015F, 1.0F * palmward},
          {"left_hand", knuckles, knuckles + 0.06F * along_arm + 0.02F * palmward, 0.04F, 0.034F, 0.006F,
           1.0F * palmward},
          {"left_hand", wrist + 0.035F * along_arm + 0.022F * frontward + 0.006F * palmward,
           wrist + 0.085F * along_arm + 0.072F * frontward + 0.022F * palmward, 0.018F, 0.0125F, 0.01F}};
}

std::vector<Solid> leg_solids() {
  const glm::vec3 calf = glm::mix(knee, ankle, 0.27F) - 0.014F * frontward, heel(0.12, 0.03, -0.045);
  return {{"left_thigh", hip + glm::vec3(0, -0.04, 0.002), knee, 0.08F, 0.049F, 0},
          {"left_shin", knee, calf, 0.046F, 0.053F, 0.01F},
          {"left_shin", calf, ankle, 0.053F, 0.028F, 0.004F},
          {"left_foot", ankle - glm::vec3(0, 0.015, 0), ball, 0.033F, 0.027F, 0.012F},
          {"left_foot", heel, ball - glm::vec3(0, 0.006, 0), 0.034F, 0.042F, 0.02F, {0, 0.45, 0}},
          {"left_toes",
           ball - glm::vec3(0, 0.006, 0),
           ball + glm::vec3(-0.003, -0.009, 0.045),
           0.042F,
           0.034F,
           0.004F,
           {0, 0.8, 0}}};
}

float melted(float a, float b, float melt) {
  const float overlap = std::max(melt - std::abs(a - b), 0.0F);
  return std::min(a, b) - overlap * overlap / (4 * melt + 1e-9F);
}

class Sculpture {
 public:
  float distance(glm::vec3 point) const {
    // Rounded across the middle, so that the halves meet with no crease.
    point.x = std::sqrt(point.x * point.x + 1e-4F);
    float result = point.y > 0.65F ? distance_to(groups_[0], point) : 0.1F;
    if (point.y > 0.8F) result = melted(result, distance_to(groups_[1], point), 0.025F);
    if (point.y < 1.1F) result = melted(result, distance_to(groups_[2], point), 0.03F);
    return -melted(-result, point.y, 0.008F);  // the soles are cut flat
  }

  std::string joint_at(glm::vec3 point) const {
    std::pair<float, std::string_view> nearest{1e9F, ""};
    for (const std::vector<Solid>& group : groups_) {
      for (const Solid& solid : group)
        nearest = std::min(nearest, {solid.distance({std::abs(point.x), point.y, point.z}), solid.joint});
    }
    std::string joint(nearest.second);
    // Skin folds at a joint, wherever the solids happen to meet.
    const glm::vec3 left(std::abs(point.x), point.y, point.z);
    if (joint == "hips" && glm::dot(left - hip, glm::vec3(-0.55, 1, -0.35)) < 0.01F) joint = "left_thigh";
    if (joint == "left_thigh" && point.y < knee.y) joint = "left_shin";
    if (joint == "left_shin" && point.y > knee.y) joint = "left_thigh";
    if (joint == "left_upper_arm" || joint == "left_forearm")
      joint = glm::dot(left - elbow, along_arm) > 0 ? "left_forearm" : "left_upper_arm";
    if (joint == "left_foot" || joint == "left_toes") joint = point.z > ball.z ? "left_toes" : "left_foot";
    return point.x < 0 && joint.starts_with("left") ? "right" + joint.substr(4) : joint;
  }

 private:
  static float distance_to(const std::vector<Solid>& group, glm::vec3 point) {
    float result = 1e3F;
    for (const Solid& solid : group) result = melted(result, solid.distance(point), solid.melt);
    return result;
  }

  std::array<std::vector<Solid>, 3> groups_{trunk_solids(), arm_solids(), leg_solids()};
};

void add_skeleton(Character& character) {
  Character::Skin& skin = character.skins.emplace_back();
  const auto chain = [&](int parent, const std::string& side,
                         std::initializer_list<std::pair<const char*, glm::vec3>> joints) {
    for (const auto& [name, left] : joints) {
      const glm::dvec3 place(side == "right_" ? -left.x : left.x, left.y, left.z);
      parent = character.skeleton.add(
          side + name, parent,
          {place + (parent < 0 ? glm::dvec3(0) : position_of(skin.inverse_binds[parent]))});
      skin.joints.push_back(parent);
      skin.inverse_binds.push_back(Transform{-place}.matrix());
    }
  };
  chain(-1, "",
        {{"hips", {0, 0.96, 0}},
         {"spine", {0, 1.05, -0.01}},
         {"chest", {0, 1.2, -0.015}},
         {"neck", {0, 1.48, -0.025}},
         {"head", {0, 1.59, -0.005}}});
  for (const char* side : {"left_", "right_"}) {
    chain(
        character.skeleton.find("chest"), side,
        {{"clavicle", {0.025, 1.43, -0.005}}, {"upper_arm", shoulder}, {"forearm", elbow}, {"hand", wrist}});
    chain(0, side, {{"thigh", hip}, {"shin", knee}, {"foot", ankle}, {"toes", ball}});
  }
}

// Each vertex starts with one joint. The weights then spread along the surface, as heat would, so that none
// jumps the gap between the legs. They spread farther where the body is thicker.
void add_weights(const Sculpture& sculpture, const Skeleton& skeleton, Character::Part& part) {
  constexpr int joints = 24, most_rounds = 48;
  using Weights = std::array<float, joints>;
  std::vector<Weights> weights(part.positions.size());
  std::vector<int> rounds;
  for (std::size_t v = 0; v < weights.size(); ++v) {
    const glm::vec3 point = part.positions[v];
    weights[v].at(skeleton.find(sculpture.joint_at(point))) = 1;
    const float thickness = glm::smoothstep(0.0F, 0.9F, point.y) *
                            (1 - 0.85F * glm::smoothstep(0.2F, 0.45F, std::abs(point.x))) *
                            (1 - 0.85F * glm::smoothstep(1.42F, 1.55F, point.y));
    rounds.push_back(static_cast<int>(glm::mix(4.0F, float{most_rounds}, thickness * thickness)));
  }
  std::vector<std::vector<unsigned>> neighbours(weights.size());
  for (const glm::uvec3& t : part.triangles) {
    for (int corner = 0; corner < 3; ++corner) neighbours[t[corner]].push_back(t[(corner + 1) % 3]);
  }
  std::vector<Weights> before;
  for (int round = 0; round < most_rounds; ++round) {
    before = weights;
    for (std::size_t v = 0; v < weights.size(); ++v) {
      const float share =
          static_cast<float>(rounds[v]) / (most_rounds * static_cast<float>(neighbours[v].size() + 1));
      Weights change{};
      for (const unsigned other : neighbours[v]) {
        for (int j = 0; j < joints; ++j) change[j] += before[other][j] - before[v][j];
      }
      for (int j = 0; j < joints; ++j) weights[v][j] += share * change[j];
    }
  }
  part.influences_per_vertex = 4;
  for (const Weights& of_vertex : weights) {
    std::vector<Character::Influence> all;
    for (std::uint32_t j = 0; j < skeleton.joints.size(); ++j)
      all.push_back({j, of_vertex[j] < 0.002F ? 0 : of_vertex[j]});
    normalize_influences(all);
    all.resize(part.influences_per_vertex);
    normalize_influences(all);
    part.influences.insert(part.influences.end(), all.begin(), all.end());
  }
}

Character build_mannequin() {
  Character character;
  add_skeleton(character);
  character.morph_weights.resize(character.skeleton.joints.size());
  const Sculpture sculpture;
  Character::Part& part = character.parts.emplace_back(Character::Part{.skin = 0});
  add_surface_net([&](glm::vec3 point) { return sculpture.distance(point); },
                  {-64 * cell_size, -2.5F * cell_size, -0.17F}, {0.8, 1.8, 0.22}, cell_size, part);
  add_weights(sculpture, character.skeleton, part);
  part.material = {.color = {0.72, 0.5, 0.31, 1}, .is_double_sided = false, .roughness = 0.55F};  // pale wood
  return character;
}

}  // namespace

std::shared_ptr<const Character> mannequin() {
  static const auto built = std::make_shared<const Character>(build_mannequin());
  return built;
}

}  // namespace kinelab::sim
