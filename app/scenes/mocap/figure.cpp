#include "app/scenes/mocap/figure.hpp"

#include <algorithm>

namespace kinelab::app {

bool stands_along_z(const sim::MotionClip& clip) {
  const auto is_tall = [&](const sim::Pose& pose) {
    std::vector<glm::dmat4> world;
    sim::forward_kinematics(clip.skeleton, pose, world);
    render::Bounds bounds;
    for (const glm::dmat4& joint : std::span(world).subspan(1))
      bounds.add(joint[3]);  // the root may be far off
    const glm::vec3 size = bounds.high - bounds.low;
    return size.z > size.y && std::abs(bounds.low.z) < 0.1F * size.z;
  };
  return is_tall(clip.pose(0)) && is_tall(clip.pose(clip.frames / 2.0));
}

Figure::Figure(const sim::MotionClip& clip, bool z_is_up) {
  const auto slides = [](const sim::MotionClip::Channel& channel) {
    return channel.joint == 1 && channel.kind == sim::MotionClip::Channel::Kind::ty;
  };
  if (std::ranges::count(clip.skeleton.joints, 0, &sim::Joint::parent) == 1 &&
      std::ranges::any_of(clip.channels, slides))
    hips_ = 1;
  const glm::dmat3 upright = z_is_up ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);

  // Medians, since a first frame is often a T-pose somewhere else, and a marker may jump.
  std::vector<double> sizes, floors;
  std::vector<glm::dmat4> world;
  const int samples = std::min(clip.frames, 64);
  for (int i = 0; i < samples; ++i) {
    sim::forward_kinematics(clip.skeleton, clip.pose(std::floor((i + 0.5) * clip.frames / samples)), world);
    glm::dvec3 low(1e300), high(-1e300);
    for (const glm::dmat4& joint : std::span(world).subspan(hips_)) {
      low = glm::min(low, upright * sim::position_of(joint));
      high = glm::max(high, upright * sim::position_of(joint));
    }
    sizes.push_back(std::max({high.x - low.x, high.y - low.y, high.z - low.z}));
    floors.push_back(low.y);
  }
  std::ranges::sort(sizes);
  std::ranges::sort(floors);
  constexpr double human_height = 1.7;  // m
  const double scale = sizes[samples / 2] > 1e-12 ? human_height / sizes[samples / 2] : 1;
  to_stage_ = glm::dmat4(scale * upright);
  to_stage_[3].y = 0.02 - scale * floors[samples / 8];
}

void Figure::draw(const sim::Skeleton& skeleton, std::span<const glm::dmat4> world, glm::vec3 shift,
                  const render::Color& color, render::DrawList& list) const {
  for (int j = hips_; j < skeleton.size(); ++j) {
    const sim::Joint& joint = skeleton.joints[j];
    const glm::vec3 to = on_stage(world[j]) + shift;
    const glm::vec3 from = joint.parent < hips_ ? to : on_stage(world[joint.parent]) + shift;
    const float length = glm::distance(from, to);
    if (!joint.name.empty())
      list.spheres.push_back({to, std::clamp(0.16F * length, 0.01F, 0.026F), render::palette::ink});
    if (length < 1e-4F) continue;
    // An Acclaim bone has its own rotation; a BVH bone has its parent joint's.
    const glm::dmat3 axes = to_stage_ * world[joint.rest.origin != glm::dvec3(0) ? j : joint.parent];
    const glm::dvec3 along = glm::abs(joint.rest.translation);
    list.bones.push_back({from, to, std::min(0.26F * length, 0.035F + 0.07F * length), color,
                          glm::normalize(axes[along.z < std::max(along.x, along.y) ? 2 : 0])});
  }
}

}  // namespace kinelab::app
