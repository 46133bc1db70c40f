#include "app/gallery/mocap/walker.hpp"

#include <map>
#include <numbers>

namespace kinelab::app {

namespace {

using Kind = sim::MotionClip::Channel::Kind;
constexpr double full_turn = 2 * std::numbers::pi;

// Angles about x, y and z. `lap` runs from 0 to 1, and `stride` is a phase.
std::map<std::string, glm::dvec3> angles_at(double lap, double stride) {
  const double wave = glm::smoothstep(0.2, 0.3, lap) * (1 - glm::smoothstep(0.5, 0.6, lap));
  std::map<std::string, glm::dvec3> angles{
      {"hips", {0.03, full_turn * lap - 0.1 * std::sin(stride), 0.03 * std::cos(stride)}},
      {"chest", {0.02, 0.2 * std::sin(stride), -0.04 * std::cos(stride)}},
      {"head", {0, -0.1 * std::sin(stride) - 0.5 * wave, 0}}};
  for (const auto& [name, x] : {std::pair{"left_", 1.0}, {"right_", -1.0}}) {
    const std::string side = name;
    const double swing = x * std::sin(stride);
    const double lift = std::pow((1 + x * std::cos(stride + 0.45)) / 2, 3);
    angles[side + "hip"] = {-0.14 - 0.36 * swing - 0.2 * lift, 0, 0};
    angles[side + "knee"] = {0.12 + 1.05 * lift, 0, 0};
    angles[side + "ankle"] = {0.12 * swing - 0.1 * lift, 0.1 * x, 0};
    const double raised = x < 0 ? wave : 0;
    angles[side + "shoulder"] =
        glm::mix(glm::dvec3(0.4 * swing, 0, 0.1 * x), glm::dvec3(-0.3, 0, -1.9), raised);
    angles[side + "elbow"] = glm::mix(glm::dvec3(-0.4 + 0.2 * swing, 0, 0),
                                      glm::dvec3(0, 0, -0.9 + 0.45 * std::sin(3 * stride)), raised);
  }
  return angles;
}

}  // namespace

sim::Skeleton walker_skeleton() {
  sim::Skeleton skeleton;
  const auto chain = [&](int parent, const std::string& side,
                         std::initializer_list<std::pair<const char*, glm::dvec3>> joints) {
    for (const auto& [name, offset] : joints)
      parent = skeleton.add(*name == 0 ? "" : side + name, parent, {offset});
  };
  chain(-1, "",
        {{"hips", {}},
         {"spine", {0, 12, -1}},
         {"chest", {0, 24, 0}},
         {"neck", {0, 20, 0}},
         {"head", {0, 9, 2}},
         {"", {0, 19, 0}}});
  for (const auto& [side, x] : {std::pair{"left_", 1.0}, {"right_", -1.0}}) {
    chain(0, side,
          {{"hip", {9 * x, -6, 0}},
           {"knee", {0, -43, 0}},
           {"ankle", {0, -41, 0}},
           {"toe", {0, -6, 13}},
           {"", {0, 0, 7}}});
    chain(2, side,
          {{"shoulder", {18 * x, 14, 0}}, {"elbow", {0, -29, 0}}, {"hand", {0, -26, 0}}, {"", {0, -13, 0}}});
  }
  return skeleton;
}

sim::MotionClip walker_clip() {
  constexpr int frames = 480, strides = 7;
  constexpr double radius = 140;
  sim::MotionClip clip{walker_skeleton()};
  clip.rate = 60;
  clip.axes.assign(clip.skeleton.joints.size(), {1, 0, 0, 0});
  const auto add = [&](int joint, std::initializer_list<Kind> kinds) {
    for (const Kind kind : kinds)
      clip.channels.push_back({joint, kind, static_cast<int>(clip.channels.size())});
  };
  add(0, {Kind::tx, Kind::ty, Kind::tz});
  for (int joint = 0; joint < clip.skeleton.size(); ++joint) {
    if (!clip.skeleton.joints[joint].name.empty()) add(joint, {Kind::ry, Kind::rx, Kind::rz});
  }

  std::vector<glm::dmat4> world;
  for (int frame = 0; frame < frames; ++frame) {
    const double lap = static_cast<double>(frame) / frames;
    auto angles = angles_at(lap, full_turn * strides * lap);
    clip.add_rest_frame();
    const std::span values = std::span(clip.values).last(clip.channels.size());
    for (const auto& channel : clip.channels) {
      if (channel.turns())
        values[channel.column] = angles[clip.skeleton.joints[channel.joint].name][channel.axis()];
    }
    // The hips are as high as puts the lower foot on the ground.
    sim::forward_kinematics(clip.skeleton, clip.pose(frame), world);
    for (const glm::dmat4& joint : world) values[1] = std::max(values[1], -joint[3].y);
    values[0] = -radius * std::cos(full_turn * lap);
    values[2] = radius * std::sin(full_turn * lap);
  }
  return clip;
}

}  // namespace kinelab::app
