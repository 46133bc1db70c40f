#include "tests/support/humanoids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "sim/core/random.hpp"
#include "sim/io/text.hpp"
#include "sim/rig/decompose.hpp"
#include "sim/rig/euler.hpp"
#include "sim/rig/up_axis.hpp"

namespace kinelab::test {

using glm::dquat;
using glm::dvec3;
using sim::turn_about;

// In a T-pose, in metres, with y up and facing +z.
struct GeneratedHumanoid::Design {
  struct Part {
    std::string kind;  // such as "forearm"
    int side;          // 1 for left, -1 for right, or 0
    int parent;        // in the body
    dvec3 place;
    bool has_skin;
    int file_parent = parent;
    int joint = -1;  // in the file
    dquat axes{1, 0, 0, 0};
  };
  // A rotation from the T-pose in world space, or nothing for a part that turns with its parent.
  using Turns = std::function<std::optional<dquat>(const Part&)>;

  std::vector<Part> parts;
  double thigh, shin, ankle_height;
  glm::dmat4 to_file;

  std::vector<glm::dmat4> moves(dvec3 shift, const Turns& turn_of) const {
    std::vector<glm::dmat4> result;
    for (const Part& part : parts) {
      const glm::dmat4 above = part.parent < 0 ? glm::dmat4(1) : result[part.parent];
      const dquat turn = turn_of(part).value_or(glm::quat_cast(above));
      const dvec3 place = dvec3(above * glm::dvec4(part.place, 1)) + (part.kind == "hips" ? shift : dvec3(0));
      result.push_back(sim::Transform{place - turn * part.place, turn}.matrix());
    }
    return result;
  }

  sim::Pose pose(std::span<const glm::dmat4> moved) const {
    const auto world = [&](int i) {
      return to_file * moved[i] * sim::Transform{parts[i].place, parts[i].axes}.matrix();
    };
    sim::Pose result(parts.size());
    for (int i = 0; i < std::ssize(parts); ++i)
      result[parts[i].joint] = sim::decompose(
          parts[i].file_parent < 0 ? world(i) : glm::inverse(world(parts[i].file_parent)) * world(i));
    return result;
  }
};

namespace {

using Design = GeneratedHumanoid::Design;

std::string name_of(const Design& design, const Design::Part& part, Naming naming, int index) {
  static const std::map<std::string, std::string_view> words{
      {"hips", "Hips pelvis Pelvis Hips hip spine root"},
      {"spine", "Spine spine_ Spine Spine abdomen spine.0 upperback"},
      {"chest", "Spine spine_ Spine UpperChest chestUpper spine.0 thorax"},
      {"neck", "Neck neck_ Neck Neck neckLower spine.0 lowerneck"},
      {"head", "Head head Head Head head spine.0 head"},
      {"clavicle", "Shoulder clavicle Clavicle Shoulder Collar shoulder clavicle"},
      {"upper_arm", "Arm upperarm UpperArm UpperArm ShldrBend upper_arm humerus"},
      {"forearm", "ForeArm lowerarm Forearm LowerArm ForearmBend forearm radius"},
      {"hand", "Hand hand Hand Hand Hand hand hand"},
      {"thigh", "UpLeg thigh Thigh UpperLeg ThighBend thigh femur"},
      {"shin", "Leg calf Calf LowerLeg Shin shin tibia"},
      {"foot", "Foot foot Foot Foot Foot foot foot"},
      {"toes", "ToeBase ball Toe0 ToeBase Toe toe toes"},
      {"twist", "ArmRoll arm_twist_ ForeTwist Roll ShldrTwist - twist"}};
  if (naming == Naming::numbered) return fmt::format("joint{}", index);
  if (naming == Naming::rigify && part.kind == "twist")
    return name_of(design, design.parts[part.parent], naming, 0) + ".001";
  const auto found = words.find(part.kind);
  std::string word(found == words.end() ? part.kind
                                        : sim::split(found->second, ' ')[static_cast<int>(naming)]);
  if (found == words.end() || part.kind == "spine" || part.kind == "chest" || part.kind == "neck" ||
      part.kind == "twist" || word.ends_with(".0"))
    word += std::to_string(index);
  const auto side = [&](const char* left, const char* right, const char* middle = "") {
    return part.side > 0 ? left : part.side < 0 ? right : middle;
  };
  if (naming == Naming::mixamo) return fmt::format("mixamorig:{}{}", side("Left", "Right"), word);
  if (naming == Naming::unreal) return word + side("_l", "_r");
  if (naming == Naming::biped) return fmt::format("Bip01 {}{}", side("L ", "R "), word);
  if (naming == Naming::vroid) return fmt::format("J_Bip_{}_{}", side("L", "R", "C"), word);
  if (naming == Naming::rigify)
    return fmt::format("{}-{}{}", part.has_skin ? "DEF" : "MCH", word, side(".L", ".R"));
  return side("l", "r") + word;
}

class Designer {
 public:
  Designer(Naming naming, sim::Random& random) : naming_(naming), random_(random) {}

  Design design() {
    result_.thigh = about(0.43);
    result_.shin = about(0.41);
    result_.ankle_height = about(0.08);
    const double legs = result_.thigh + result_.shin + result_.ankle_height, back = about(0.45);
    const int root = add("Origin", 0, -1, dvec3(0), false), hips = add("hips", 0, root, {0, legs + 0.05, 0});
    int chest = hips;
    for (int i = 1, count = 2 + pick(4); i <= count; ++i)
      chest =
          add(i == count ? "chest" : "spine", 0, chest, {0, legs + 0.05 + 0.7 * back * i / count, -0.01 * i});
    const int neck = add("neck", 0, chest, {0, legs + back + 0.06, -0.02});
    const int head =
        add("head", 0, pick(2) == 0 ? neck : add("neck", 0, neck, {0, legs + back + 0.11, -0.01}),
            {0, legs + back + 0.16, 0});
    add("Top_end", 0, head, place(head) + dvec3(0, 0.18, 0), false);
    const int legs_top = naming_ == Naming::biped ? hips + 1
                         : naming_ == Naming::daz ? add("pelvis", 0, hips, place(hips))
                                                  : hips;
    const Arm arm{about(0.18), about(0.29), about(0.26), pick(4) > 0, pick(2) == 0, pick(3) == 0};
    const double hip_width = about(0.09);
    const bool has_toes = pick(4) > 0;
    twists_ = pick(3);
    for (const int side : {1, -1}) {
      add_arm(arm, side, naming_ == Naming::biped ? neck : chest, legs + back);
      const int thigh = add("thigh", side, legs_top, {side * hip_width, legs, 0});
      const int foot =
          add_bone("foot", add_bone("shin", thigh, {0, -result_.thigh, 0}), {0, -result_.shin, 0});
      const int toes =
          add(has_toes ? "toes" : "Foot_end", side, foot, {side * hip_width, 0.02, 0.14}, has_toes);
      if (has_toes) add("Toe_end", side, toes, place(toes) + dvec3(0, 0, 0.06), false);
      if (naming_ == Naming::rigify) result_.parts[thigh].file_parent = root;
      if (naming_ == Naming::unreal) add("ik_foot", side, root, place(foot), false);
    }
    if (pick(2) == 0) add_strand("Tail", 0, hips, {0, 0, -0.1}, {0, -0.05, -0.17}, 5);
    const bool has_skirt = pick(2) == 0, has_plaits = pick(2) == 0;
    for (const int side : {1, -1}) {
      if (has_skirt) add_strand("Skirt", side, hips, {side * 0.15, 0, 0.05}, {side * 0.02, -0.16, 0}, 4);
      if (has_plaits)
        add_strand("Hair", side, head, {side * 0.09, 0.1, -0.03}, {side * 0.02, -0.18, -0.02}, 4);
    }
    return result_;
  }

 private:
  struct Arm {
    double width, upper, lower;
    bool has_clavicle, has_fingers, has_sword;
  };

  double about(double value) { return value * random_.uniform(0.82, 1.18); }
  int pick(int count) { return static_cast<int>(random_.bits() % count); }
  dvec3 place(int part) const { return result_.parts[part].place; }
  int add(const std::string& kind, int side, int parent, dvec3 at, bool has_skin = true) {
    result_.parts.push_back({kind, side, parent, at, has_skin});
    return static_cast<int>(result_.parts.size()) - 1;
  }
  // Twist bones are left out, cut the bone in two, or hang beside it.
  int add_bone(const std::string& kind, int from, dvec3 along) {
    const int side = result_.parts[from].side;
    const int twist = twists_ == 0 ? from : add("twist", side, from, place(from) + 0.5 * along);
    return add(kind, side, twists_ == 1 ? twist : from, place(from) + along);
  }
  void add_strand(const std::string& kind, int side, int parent, dvec3 offset, dvec3 step, int count) {
    for (int i = 0; i < count; ++i)
      parent = add(kind, side, parent, place(parent) + (i == 0 ? offset : step));
  }
  void add_arm(const Arm& arm, int side, int parent, double height) {
    if (arm.has_clavicle) parent = add("clavicle", side, parent, {side * 0.03, height + 0.01, 0.01});
    const int upper = add("upper_arm", side, parent, {side * arm.width, height, -0.02});
    const int hand =
        add_bone("hand", add_bone("forearm", upper, {side * arm.upper, 0, 0}), {side * arm.lower, 0, 0});
    if (naming_ == Naming::rigify)
      result_.parts[upper].file_parent = result_.parts[arm.has_clavicle ? parent : upper].file_parent = 0;
    if (arm.has_sword && side < 0) add_strand("Sword", 0, hand, {-0.07, -0.02, 0}, {0, 0, 0.4}, 3);
    if (!arm.has_fingers) return add_strand("Hand_end", side, hand, {side * 0.15, 0, 0}, {}, 1);
    add_strand("Thumb", side, hand, {side * 0.03, -0.01, 0.03}, {side * 0.02, -0.005, 0.02}, 4);
    double z = 0.04;
    for (const char* finger : {"Index", "Middle", "Ring", "Pinky"})
      add_strand(finger, side, hand, {side * 0.09, 0, z -= 0.02}, {side * 0.028, 0, 0}, 4);
  }

  Naming naming_;
  sim::Random& random_;
  Design result_;
  int twists_ = 0;
};

// The eight corners of a box along the bone, all moved by its joint. A foot's reaches the ground.
void add_box(const Design& design, int index, const glm::dmat4& move, sim::Character::Part& skin) {
  const Design::Part& part = design.parts[index];
  const auto child = std::ranges::find(design.parts, index, &Design::Part::parent);
  const dvec3 end = child == design.parts.end() ? part.place : child->place;
  const double thickness = part.kind == "head" ? 0.08 : 0.015;
  dvec3 low = glm::min(part.place, end) - thickness;
  const dvec3 high = glm::max(part.place, end) + thickness;
  if (part.kind == "foot" || part.kind == "toes") low.y = 0;
  const auto first = static_cast<unsigned>(skin.positions.size());
  for (int corner = 0; corner < 8; ++corner) {
    skin.positions.emplace_back(
        design.to_file * move *
        glm::dvec4(glm::mix(low, high, dvec3(corner & 1, corner >> 1 & 1, corner >> 2)), 1));
    skin.influences.push_back({static_cast<std::uint32_t>(part.joint), 1});
  }
  skin.triangles.emplace_back(first, first + 1, first + 2);
}

}  // namespace

GeneratedHumanoid generate_humanoid(Naming naming, std::uint64_t seed) {
  sim::Random random(seed, static_cast<int>(naming));
  Design design = Designer(naming, random).design();
  constexpr std::string_view ups[] = {"y", "y", "z", "x", "-z"};
  GeneratedHumanoid rig{.to_file = glm::conjugate(glm::quat_cast(sim::upright_turn(ups[random.bits() % 5]))),
                        .unit = std::array{1.0, 100.0, 39.37, 0.01}[random.bits() % 4]};
  design.to_file = sim::Transform{.rotation = rig.to_file, .stretch = glm::dmat3(rig.unit)}.matrix();

  sim::Character character;
  for (std::vector<int> waiting{0}; !waiting.empty();) {
    std::swap(waiting[random.bits() % waiting.size()], waiting.back());
    const int index = waiting.back();
    waiting.pop_back();
    Design::Part& part = design.parts[index];
    part.axes =
        sim::euler_rotation({0, 1, 2}, {random.uniform(-3, 3), random.uniform(-3, 3), random.uniform(-3, 3)});
    part.joint = character.skeleton.add(name_of(design, part, naming, character.skeleton.size()),
                                        part.file_parent < 0 ? -1 : design.parts[part.file_parent].joint);
    rig.t_pose_axes.push_back(part.axes);
    rig.joints[(part.side > 0 ? "left_" : part.side < 0 ? "right_" : "") + part.kind] = part.joint;
    for (int child = 0; child < std::ssize(design.parts); ++child) {
      if (design.parts[child].file_parent == index) waiting.push_back(child);
    }
  }

  const double droop = random.uniform(0, 1.35), bend = random.uniform(-0.6, 0.8),
               spread = random.uniform(0, 0.12);
  const std::vector<glm::dmat4> at_rest =
      design.moves(dvec3(0), [&](const Design::Part& part) -> std::optional<dquat> {
        if (part.kind == "upper_arm") return turn_about(2, -part.side * droop);
        if (part.kind == "forearm")
          return turn_about(2, -part.side * droop) * turn_about(1, -part.side * std::max(bend, 0.0));
        if (part.kind == "thigh") return turn_about(2, part.side * spread);
        if (part.kind == "foot") return turn_about(1, part.side * spread);
        return {};
      });
  const sim::Pose rest = design.pose(at_rest);
  for (std::size_t joint = 0; joint < rest.size(); ++joint)
    character.skeleton.joints[joint].rest = rest[joint];
  std::vector<glm::dmat4> world;
  sim::forward_kinematics(character.skeleton, rest, world);
  sim::Character::Skin& skin = character.skins.emplace_back();
  for (const glm::dmat4& joint : world) {
    skin.joints.push_back(static_cast<int>(skin.joints.size()));
    skin.inverse_binds.push_back(glm::inverse(joint));
  }
  character.parts.push_back({.skin = 0, .influences_per_vertex = 1});
  for (int i = 0; i < std::ssize(design.parts); ++i) {
    if (design.parts[i].has_skin) add_box(design, i, at_rest[i], character.parts[0]);
  }
  rig.character = std::make_shared<sim::Character>(std::move(character));
  rig.design = std::make_shared<Design>(std::move(design));
  return rig;
}

sim::Take GeneratedHumanoid::walk(double seconds, double rate, double wrist_twist) const {
  sim::Take take{character->skeleton, joints.at("hips"), static_cast<int>(seconds * rate) + 1, rate};
  take.find_pose = [body = design, rate, wrist_twist](double frame, sim::Pose& pose) {
    constexpr double full_turn = 2 * std::numbers::pi, stance = 0.55;
    const double time = frame / rate, leg = body->thigh + body->shin, stride = 1.1 * leg;
    const double height = leg * (0.94 - 0.012 * std::cos(2 * full_turn * time));
    pose = body->pose(
        body->moves({0, height - leg, stride * time}, [&](const Design::Part& part) -> std::optional<dquat> {
          const double own_time = time + (part.side < 0 ? 0.5 : 0), phase = own_time - std::floor(own_time);
          const double swung = std::max(phase - stance, 0.0) / (1 - stance),
                       wave = std::cos(full_turn * phase);
          // The ankle, from the hip, and the leg's angles by the law of cosines.
          const double ahead = stride * (stance / 2 - phase + glm::smoothstep(0.0, 1.0, swung));
          const double below = height - 0.12 * leg * std::pow(std::sin(std::numbers::pi * swung), 2),
                       reach = std::hypot(ahead, below);
          const auto corner = [&](double near, double far) {
            return std::acos((near * near + reach * reach - far * far) / (2 * near * reach));
          };
          const dquat upper_arm = turn_about(0, 0.4 * wave) * turn_about(2, -part.side * 1.3);
          const dquat forearm = upper_arm * turn_about(1, -part.side * (0.6 - 0.3 * wave));
          if (part.kind == "thigh")
            return turn_about(0, -std::atan2(ahead, below) - corner(body->thigh, body->shin));
          if (part.kind == "shin")
            return turn_about(0, -std::atan2(ahead, below) + corner(body->shin, body->thigh));
          if (part.kind == "foot") return turn_about(0, 0.2 * std::pow(std::sin(full_turn * swung), 3));
          if (part.kind == "chest") return turn_about(1, 0.15 * wave);
          if (part.kind == "head") return turn_about(1, 0.4 * wave);
          if (part.kind == "upper_arm") return upper_arm;
          if (part.kind == "forearm") return forearm;
          if (part.kind == "hand") return forearm * turn_about(0, wrist_twist * wave);
          return {};
        }));
  };
  return take;
}

}  // namespace kinelab::test
