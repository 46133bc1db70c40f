#include "app/gallery/skin/creature.hpp"

#include <numbers>

#include "render/draw/color.hpp"
#include "sim/rig/aim.hpp"
#include "sim/rig/euler.hpp"
#include "sim/skin/skinning.hpp"
#include "sim/skin/surface_net.hpp"

namespace kinelab::app {

namespace {

using render::srgb;
using sim::Character;

// The flesh round one bone: a cone with round ends. It faces +x, and lengths are in metres.
struct Limb {
  std::string name, parent;
  glm::vec3 from, to;
  float from_radius, to_radius;

  float distance(glm::vec3 point) const {
    const float along =
        glm::clamp(glm::dot(point - from, to - from) / glm::dot(to - from, to - from), 0.0F, 1.0F);
    return glm::distance(point, glm::mix(from, to, along)) - glm::mix(from_radius, to_radius, along);
  }
};

std::vector<Limb> anatomy() {
  std::vector<Limb> limbs{{"hips", "", {-0.25, 0.62, 0}, {0.05, 0.62, 0}, 0.25F, 0.28F},
                          {"chest", "hips", {0.05, 0.62, 0}, {0.33, 0.68, 0}, 0.27F, 0.19F},
                          {"neck1", "chest", {0.38, 0.72, 0}, {0.6, 0.98, 0}, 0.14F, 0.1F},
                          {"neck2", "neck1", {0.6, 0.98, 0}, {0.72, 1.3, 0}, 0.095F, 0.08F},
                          {"head", "neck2", {0.75, 1.36, 0}, {0.98, 1.33, 0}, 0.135F, 0.095F},
                          {"tail1", "hips", {-0.35, 0.62, 0}, {-0.68, 0.55, 0}, 0.18F, 0.115F},
                          {"tail2", "tail1", {-0.68, 0.55, 0}, {-0.98, 0.53, 0}, 0.105F, 0.065F},
                          {"tail3", "tail2", {-0.98, 0.53, 0}, {-1.28, 0.63, 0}, 0.058F, 0.025F}};
  for (const auto& [leg, x, z] : {std::tuple{"front_left", 0.27F, -0.17F},
                                  {"back_left", -0.26F, -0.2F},
                                  {"front_right", 0.27F, 0.17F},
                                  {"back_right", -0.26F, 0.2F}}) {
    const std::string name = leg;
    limbs.push_back({name + "_thigh",
                     x > 0 ? "chest" : "hips",
                     {x, 0.54, z},
                     {x + 0.02F, 0.3, z},
                     x > 0 ? 0.1F : 0.14F,
                     0.08F});
    limbs.push_back(
        {name + "_shin", name + "_thigh", {x + 0.02F, 0.3, z}, {x + 0.01F, 0.06, z}, 0.07F, 0.095F});
  }
  return limbs;
}

// The limbs melt into each other, and the feet are cut flat.
float body_distance(const std::vector<Limb>& limbs, glm::vec3 point) {
  constexpr float melt = 0.07F;
  float result = 1e3F;
  for (const Limb& limb : limbs) {
    const float own = limb.distance(point);
    const float overlap = std::max(melt - std::abs(own - result), 0.0F);
    result = std::min(own, result) - overlap * overlap / (4 * melt);
  }
  return std::max(result, -point.y);
}

void bind(const std::vector<Limb>& limbs, glm::vec3 point, Character::Part& part) {
  std::vector<Character::Influence> all;
  for (const Limb& limb : limbs)
    all.push_back(
        {static_cast<std::uint32_t>(all.size()), std::exp(-std::max(limb.distance(point), 0.0F) / 0.035F)});
  sim::normalize_influences(all);
  all.resize(part.influences_per_vertex);
  sim::normalize_influences(all);
  part.influences.insert(part.influences.end(), all.begin(), all.end());
}

render::Color hide_color(glm::vec3 p, glm::vec3 normal) {
  const float spots =
      std::sin(19 * p.x + 2 * std::sin(9 * p.z)) * std::sin(17 * p.y + 1) * std::cos(15 * p.z);
  const render::Color back = glm::mix(srgb(0x3fae8c), srgb(0x1f7d73), glm::smoothstep(0.35F, 0.55F, spots));
  const float belly =
      glm::smoothstep(0.45F, 0.8F, -normal.y + (p.x > 0.35F && p.y < 1.25F ? 0.7F * normal.x : 0));
  const float smile =
      p.x > 0.84F
          ? 1 - glm::smoothstep(0.004F, 0.018F, std::abs(p.y - 1.295F - 0.6F * std::pow(1.08F - p.x, 2.0F)))
          : 0;
  return glm::mix(glm::mix(back, srgb(0xf3e3b8), belly), srgb(0x14352f), smile);
}

Character::Part mesh_of(const std::vector<Limb>& limbs) {
  Character::Part part{.skin = 0, .influences_per_vertex = 4, .material = {.is_double_sided = false}};
  sim::add_surface_net([&](glm::vec3 p) { return body_distance(limbs, p); }, {-1.4, -0.06, -0.42},
                       {1.2, 1.6, 0.42}, 0.024F, part);
  for (std::size_t i = 0; i < part.positions.size(); ++i) {
    part.colors.push_back(hide_color(part.positions[i], part.normals[i]));
    bind(limbs, part.positions[i], part);
  }
  const auto add_blob = [&](glm::vec3 center, glm::vec3 radii, std::uint32_t color) {
    const auto distance = [&](glm::vec3 p) { return (glm::length((p - center) / radii) - 1) * radii.z; };
    sim::add_surface_net(distance, center - 2.0F * radii, center + 2.0F * radii, radii.z / 2.5F, part);
    while (part.colors.size() < part.positions.size()) {
      part.colors.push_back(srgb(color));
      bind(limbs, center, part);
    }
  };
  for (const float side : {-1.0F, 1.0F}) {
    add_blob({0.83, 1.43, 0.085F * side}, glm::vec3(0.05F), 0xffffff);
    add_blob({0.853, 1.437, 0.109F * side}, glm::vec3(0.026F), 0x10151c);
    add_blob({1.045, 1.385, 0.035F * side}, glm::vec3(0.013F), 0x14352f);
  }
  // Plates along the back, each set where a line from above meets the body.
  for (int i = 0; i < 10; ++i) {
    glm::vec3 at(-1.08F + 0.15F * static_cast<float>(i), 1, 0);
    while (body_distance(limbs, at) > 0.002F) at.y -= 0.002F;
    const float size = 0.05F + 0.06F * std::sin(0.27F * static_cast<float>(i));
    add_blob(at, {0.65F * size, 1.2F * size, 0.03F}, 0xf2913a);
  }
  return part;
}

// rotation_of(name, phase) gives a joint's rotation, for a phase from 0 to 2π.
template <class Rotation>
Character::Animation looping_clip(const sim::Skeleton& skeleton, const std::string& name, double duration,
                                  const Rotation& rotation_of) {
  constexpr int keys = 48;
  Character::Animation clip{name, {}, duration};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    Character::Track& track = clip.tracks.emplace_back(
        Character::Track{joint, Character::Track::Path::rotation, Character::Track::Interpolation::linear});
    for (int key = 0; key <= keys; ++key) {
      const glm::dquat q = rotation_of(skeleton.joints[joint].name, 2 * std::numbers::pi * key / keys);
      track.times.push_back(duration * key / keys);
      track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
    }
  }
  return clip;
}

glm::dquat turns(double x, double y, double z) { return sim::euler_rotation({0, 2, 1}, {x, z, y}); }

glm::dquat wag(const std::string& joint, double phase, double amount) {
  return turns(0, joint.starts_with("tail") ? amount * std::sin(phase - 0.8 * (joint.back() - '0')) : 0, 0);
}

glm::dquat walk(const std::string& joint, double phase) {
  const double step =
      2 * phase + (joint.starts_with("front_left") || joint.starts_with("back_right") ? 0 : std::numbers::pi);
  if (joint.ends_with("thigh"))
    return turns(0, 0, 0.38 * std::sin(step) + 0.2 * std::max(std::cos(step), 0.0));
  if (joint.ends_with("shin")) return turns(0, 0, -0.8 * std::pow(std::max(std::cos(step + 0.3), 0.0), 2));
  if (joint == "hips") return turns(0.04 * std::cos(2 * phase), 0.05 * std::sin(2 * phase), 0);
  if (joint.starts_with("neck") || joint == "head")
    return turns(0, 0.3 * std::sin(phase) - 0.1, 0.05 * std::sin(4 * phase));
  return wag(joint, 2 * phase, 0.28);
}

glm::dquat graze(const std::string& joint, double phase) {
  const double down = glm::smoothstep(-0.7, 0.5, -std::cos(phase));
  if (joint == "neck1") return turns(0, -0.3 * down, -1.35 * down);
  if (joint == "neck2") return turns(0, 0, -0.85 * down);
  if (joint == "head")
    return turns(0, 0.5 * (1 - down) * std::sin(2 * phase), down * (1.3 + 0.08 * std::sin(10 * phase)));
  return wag(joint, 3 * phase, 0.2);
}

glm::dquat twist(const std::string& joint, double phase) {
  if (joint != "neck2") return wag(joint, phase, 0.15);
  return glm::angleAxis(2.9 * glm::smoothstep(-0.9, 0.5, -std::cos(phase)),
                        glm::normalize(glm::dvec3(0.17, 0.29, 0)));
}

Character build() {
  const std::vector<Limb> limbs = anatomy();
  Character character{.parts = {mesh_of(limbs)}, .skins = {{}}};
  sim::Skeleton& skeleton = character.skeleton;
  for (const Limb& limb : limbs) {
    const int parent = skeleton.find(limb.parent);
    character.skins[0].joints.push_back(
        skeleton.add(limb.name, parent, {limb.from - (parent < 0 ? glm::vec3(0) : limbs[parent].from)}));
    character.skins[0].inverse_binds.push_back(sim::Transform{-limb.from}.matrix());
  }
  character.animations = {looping_clip(skeleton, "walk", 3.2, walk),
                          looping_clip(skeleton, "graze", 6, graze),
                          looping_clip(skeleton, "twist", 5, twist)};
  for (int joint = 0; joint < std::ssize(limbs); ++joint) {
    if (std::ranges::count(skeleton.joints, joint, &sim::Joint::parent) == 0)
      skeleton.add(limbs[joint].name + "_end", joint, {limbs[joint].to - limbs[joint].from});
  }
  return character;
}

}  // namespace

std::shared_ptr<const Character> creature() {
  static const auto built = std::make_shared<const Character>(build());
  return built;
}

}  // namespace kinelab::app
