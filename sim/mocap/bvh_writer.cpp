#include <fmt/format.h>

#include "sim/mocap/bvh.hpp"
#include "sim/rig/euler.hpp"

namespace kinelab::sim {

namespace {

// The angles a, b, c in degrees with rotation = Rz(a)·Rx(b)·Ry(c). The last is what the others leave, so the
// three are exact even in gimbal lock.
glm::dvec3 zxy_degrees(const glm::dquat& rotation) {
  const glm::dvec3 y = rotation * unit_axis(1);
  const double a = std::atan2(-y.x, y.y);
  const double b = std::atan2(y.z, std::hypot(y.x, y.y));
  const glm::dvec3 z = glm::conjugate(turn_about(2, a) * turn_about(0, b)) * (rotation * unit_axis(2));
  return glm::degrees(glm::dvec3(a, b, std::atan2(z.x, z.z))) + 0.0;
}

class Writer {
 public:
  explicit Writer(const Skeleton& skeleton)
      : skeleton_(skeleton), children_(skeleton.joints.size()), slides_(skeleton.joints.size()) {
    for (int j = 0; j < skeleton.size(); ++j) (parent(j) < 0 ? roots_ : children_[parent(j)]).push_back(j);
    rest_ = as_bvh(skeleton.rest_pose());
  }

  std::string write(int frames, double rate, const std::function<Pose(int)>& pose_of) {
    for (int frame = 0; frame < frames; ++frame) {
      const Pose pose = as_bvh(pose_of(frame));
      for (int j = 0; j < skeleton_.size(); ++j) {
        if (parent(j) < 0 || glm::distance(pose[j].translation, rest_[j].translation) >
                                 1e-9 * (1 + glm::length(rest_[j].translation)))
          slides_[j] = true;
      }
    }
    text_ = "HIERARCHY\n";
    for (const int root : roots_) write_joint(root, "");
    const auto out = std::back_inserter(text_);
    fmt::format_to(out, "MOTION\nFrames: {}\nFrame Time: {}\n", frames, 1 / rate);
    for (int frame = 0; frame < frames; ++frame) {
      const Pose pose = as_bvh(pose_of(frame));
      for (const int j : written_) {
        const glm::dvec3 angles = zxy_degrees(pose[j].rotation);
        if (slides_[j])
          fmt::format_to(out, "{} {} {} ", pose[j].translation.x, pose[j].translation.y,
                         pose[j].translation.z);
        fmt::format_to(out, "{} {} {} ", angles.x, angles.y, angles.z);
      }
      text_.back() = '\n';
    }
    return std::move(text_);
  }

 private:
  int parent(int joint) const { return skeleton_.joints[joint].parent; }

  // An Acclaim bone turns about its near end and is named at its far end, but a BVH joint turns about itself.
  // So a joint with one such child takes that child's rotation; where there are several, they get positions.
  Pose as_bvh(const Pose& pose) {
    forward_kinematics(skeleton_, pose, world_);
    const auto rotation = [&](int j) {
      const bool hands_over =
          children_[j].size() == 1 && skeleton_.joints[children_[j][0]].rest.origin != glm::dvec3(0);
      return glm::normalize(glm::quat_cast(world_[hands_over ? children_[j][0] : j]));
    };
    Pose result;
    for (int j = 0; j < skeleton_.size(); ++j) {
      const glm::dquat undo = parent(j) < 0 ? glm::dquat(1, 0, 0, 0) : glm::conjugate(rotation(parent(j)));
      result.push_back(
          {undo * (position_of(world_[j]) - (parent(j) < 0 ? glm::dvec3(0) : position_of(world_[parent(j)]))),
           undo * rotation(j)});
    }
    return result;
  }

  void write_joint(int joint, const std::string& indent) {
    const std::string& name = skeleton_.joints[joint].name;
    const glm::dvec3 offset = rest_[joint].translation;
    text_ += fmt::format("{0}{1}{2}\n{0}{{\n{0}\tOFFSET {3} {4} {5}\n", indent,
                         name.empty()        ? "End Site"
                         : parent(joint) < 0 ? "ROOT "
                                             : "JOINT ",
                         name, offset.x, offset.y, offset.z);
    if (!name.empty()) {
      written_.push_back(joint);
      text_ += fmt::format("{}\tCHANNELS {} Zrotation Xrotation Yrotation\n", indent,
                           slides_[joint] ? "6 Xposition Yposition Zposition" : "3");
      if (children_[joint].empty())
        text_ += fmt::format("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET 0 0 0\n{0}\t}}\n", indent);
    }
    for (const int child : children_[joint]) write_joint(child, indent + "\t");
    text_ += indent + "}\n";
  }

  const Skeleton& skeleton_;
  std::vector<std::vector<int>> children_;
  std::vector<int> roots_, written_;
  std::vector<bool> slides_;  // whether a joint needs position channels
  Pose rest_;
  std::vector<glm::dmat4> world_;
  std::string text_;
};

}  // namespace

std::string write_bvh(const Skeleton& skeleton, int frames, double rate,
                      const std::function<Pose(int)>& pose_of) {
  return Writer(skeleton).write(frames, rate, pose_of);
}

}  // namespace kinelab::sim
