#include <fmt/format.h>

#include <set>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/arguments.hpp"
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

void require_writable(const Skeleton& skeleton) {
  require_parents_first(skeleton);
  if (skeleton.joints.empty()) throw InputError("a BVH file needs at least one joint");
  std::set<std::string_view> names;
  std::vector<int> depths;
  for (const Joint& joint : skeleton.joints) {
    if (joint.parent < 0 ? joint.name.empty() : skeleton.joints[joint.parent].name.empty())
      throw InputError("in a BVH file only the end of a bone may have no name");
    if (joint.name.find_first_of("\r\n") != std::string::npos ||
        (!joint.name.empty() && !names.insert(joint.name).second))
      throw InputError("a BVH joint needs a name of its own, on one line, not " + in_quotes(joint.name));
    depths.push_back(joint.parent < 0 ? 1 : depths[joint.parent] + 1);
    limits::require_within(depths.back(), limits::nesting_depth, "nested joints");
  }
}

class Writer {
 public:
  explicit Writer(const Skeleton& source)
      : source_(source), skeleton_(source), children_(source.joints.size()) {
    for (int j = 0; j < source.size(); ++j) (parent(j) < 0 ? roots_ : children_[parent(j)]).push_back(j);
    for (int j = 0; j < source.size(); ++j) {
      if (children_[j].empty() && !source.joints[j].name.empty())
        children_[j].push_back(skeleton_.add("", j));
    }
    children_.resize(skeleton_.joints.size());
    slides_.resize(skeleton_.joints.size());
    rest_ = as_bvh(source.rest_pose());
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

  // A BVH joint lies where it turns, which for an Acclaim bone is its near end. An End Site that was added
  // lies at the far end.
  Pose as_bvh(const Pose& pose) {
    require_pose(source_, pose);
    forward_kinematics(source_, pose, world_);
    Pose placed, result;  // in world space, and in the parent's
    for (int j = 0; j < skeleton_.size(); ++j) {
      const bool is_added = j >= source_.size();
      const glm::dmat4& world = world_[is_added ? parent(j) : j];
      placed.push_back({world * glm::dvec4(is_added ? glm::dvec3(0) : pose[j].origin, 1),
                        glm::normalize(glm::quat_cast(world))});
      const Transform above = parent(j) < 0 ? Transform() : placed[parent(j)];
      const glm::dquat undo = glm::conjugate(above.rotation);
      result.push_back({undo * (placed[j].translation - above.translation), undo * placed[j].rotation});
    }
    return result;
  }

  // An End Site has no channels, so the end of a bone that changes its length becomes a joint.
  std::string name_of(int joint) const {
    if (!skeleton_.joints[joint].name.empty() || !slides_[joint]) return skeleton_.joints[joint].name;
    std::string name = fmt::format("{}_end{}", skeleton_.joints[parent(joint)].name, joint);
    while (skeleton_.find(name) >= 0) name += '_';
    return name;
  }

  void write_joint(int joint, const std::string& indent) {
    const std::string name = name_of(joint);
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

  const Skeleton& source_;
  Skeleton skeleton_;  // the same, with an End Site on each joint that has no child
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
  require_writable(skeleton);
  if (frames < 0 || frames > limits::frames)
    throw InputError(fmt::format("a BVH file has from 0 to {} frames, not {}", limits::frames, frames));
  if (!(rate >= 1e-4 && rate <= 1e6))
    throw InputError(fmt::format("a BVH file has from 0.0001 to 1000000 frames a second, not {}", rate));
  if (!pose_of) throw InputError("write_bvh was given no function for the poses");
  constexpr double bytes_each = 200;  // of a joint in a frame, while the text grows
  limits::require_memory(bytes_each * frames * skeleton.size(), "the BVH file");
  return Writer(skeleton).write(frames, rate, pose_of);
}

}  // namespace kinelab::sim
