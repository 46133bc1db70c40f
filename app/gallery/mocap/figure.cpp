#include "app/gallery/mocap/figure.hpp"

#include <algorithm>

#include "app/gallery/up_axis.hpp"
#include "sim/mocap/stance.hpp"

namespace kinelab::app {

Figure::Figure(const sim::MotionClip& clip, std::string_view up) : hips_(sim::find_hips(clip)) {
  const glm::dmat3 upright = upright_turn(up);
  // Medians, since a first frame is often a T-pose somewhere else, and a marker may jump.
  std::vector<double> sizes, floors;
  const std::vector<sim::JointPlaces> frames = sim::sample_places(clip);
  const std::size_t samples = frames.size();
  for (const sim::JointPlaces& places : frames) {
    glm::dvec3 low(1e300), high(-1e300);
    for (const glm::dvec3& place : std::span(places).subspan(hips_)) {
      low = glm::min(low, upright * place);
      high = glm::max(high, upright * place);
    }
    sizes.push_back(std::max({high.x - low.x, high.y - low.y, high.z - low.z}));
    floors.push_back(low.y);
  }
  std::ranges::sort(sizes);
  std::ranges::sort(floors);
  constexpr double human_height = 1.7;  // m
  const double scale = sizes[samples / 2] > 1e-12 ? human_height / sizes[samples / 2] : 1;
  to_stage_ = glm::dmat4(scale * upright);
  // The stage is in floats, so a clip that was captured far from the origin is brought to it.
  constexpr double far = 50;  // m
  const glm::dvec3 start = scale * upright * frames[0][hips_];
  if (std::hypot(start.x, start.z) > far) to_stage_[3] = glm::dvec4(-start, 1);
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
