#include "app/scene/abilities.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kinelab::app {

double Clip::frames_passed(double time) const {
  const double nearest = std::round(time * rate);
  return std::abs(time * rate - nearest) < 1e-6 ? nearest : time * rate;
}

double Clip::frame_at(double time) const {
  const double passed = frames_passed(time);
  return passed < repeats_from ? passed
                               : repeats_from + std::fmod(passed - repeats_from, frames - repeats_from);
}

std::string plain_obj_text(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles,
                           std::span<const glm::uvec2> lines, std::size_t earlier_vertices) {
  std::string text;
  const auto out = std::back_inserter(text);
  const std::size_t first = earlier_vertices + 1;
  for (const glm::vec3& v : vertices) fmt::format_to(out, "v {} {} {}\n", v.x, v.y, v.z);
  for (const glm::uvec3& f : triangles)
    fmt::format_to(out, "f {} {} {}\n", first + f.x, first + f.y, first + f.z);
  for (const glm::uvec2& l : lines) fmt::format_to(out, "l {} {}\n", first + l.x, first + l.y);
  return text;
}

std::vector<JointPosition> joint_positions(const sim::Skeleton& skeleton, std::span<const glm::dmat4> world) {
  std::vector<JointPosition> named;
  std::vector<int> nearest_named;  // for each joint: itself or an ancestor, among those
  for (const sim::Joint& joint : skeleton.joints) {
    const int parent = joint.parent < 0 ? -1 : nearest_named[joint.parent];
    if (!joint.name.empty())
      named.push_back({joint.name, parent, sim::position_of(world[nearest_named.size()])});
    nearest_named.push_back(joint.name.empty() ? parent : static_cast<int>(named.size()) - 1);
  }
  return named;
}

}  // namespace kinelab::app
