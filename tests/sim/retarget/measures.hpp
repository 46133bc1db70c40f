// What a retargeted motion must hold, measured from the joints and the skin alone.
#pragma once

#include <algorithm>
#include <map>

#include "sim/retarget/retarget.hpp"
#include "sim/rig/turns.hpp"
#include "sim/skin/bind_pose.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::test {

// A figure's limbs in each frame, turned so that y is up.
class Film {
 public:
  Film(const sim::Skeleton& skeleton, std::map<std::string, int> joints, const glm::dquat& upright,
       int frames, const std::function<void(double, sim::Pose&)>& find_pose)
      : joints_(std::move(joints)), upright_(upright) {
    for (int frame = 0; frame < frames; ++frame) {
      find_pose(frame, poses.emplace_back());
      sim::forward_kinematics(skeleton, poses.back(), worlds.emplace_back());
    }
  }

  int frames() const { return static_cast<int>(poses.size()); }
  bool has(const std::string& role) const { return joints_.contains(role); }
  glm::dvec3 at(const std::string& role, int frame) const {
    const int joint = joints_.at(role);
    return upright_ * glm::dvec3(worlds[frame][joint] * glm::dvec4(poses[frame][joint].origin, 1));
  }
  glm::dvec3 bone(const std::string& from, const std::string& to, int frame) const {
    return at(to, frame) - at(from, frame);
  }
  glm::dvec3 center(int frame) const { return (at("left_thigh", frame) + at("right_thigh", frame)) / 2.0; }
  double leg() const {
    double sum = 0;
    for (const std::string side : {"left_", "right_"})
      sum += glm::length(bone(side + "thigh", side + "shin", 0)) +
             glm::length(bone(side + "shin", side + "foot", 0));
    return sum / 2;
  }
  double lowest_skin(const sim::Character& character, const sim::Pose& pose) const {
    std::vector<glm::dmat4> world;
    sim::forward_kinematics(character.skeleton, pose, world);
    double lowest = 1e300;
    for (const sim::Character::Part& part : character.parts) {
      for (const glm::vec3& vertex : sim::posed_vertices(character, part, {pose, character.morph_weights},
                                                         world, sim::SkinningMethod::linear))
        lowest = std::min(lowest, (upright_ * glm::dvec3(vertex)).y);
    }
    return lowest;
  }

  std::vector<sim::Pose> poses;
  std::vector<std::vector<glm::dmat4>> worlds;

 private:
  std::map<std::string, int> joints_;
  glm::dquat upright_;
};

inline const std::vector<std::pair<std::string, std::string>> limb_bones{
    {"left_upper_arm", "left_forearm"}, {"left_forearm", "left_hand"}, {"right_upper_arm", "right_forearm"},
    {"right_forearm", "right_hand"},    {"left_thigh", "left_shin"},   {"left_shin", "left_foot"},
    {"right_thigh", "right_shin"},      {"right_shin", "right_foot"}};

// Of the worst bone, on average.
inline double degrees_off(const Film& source, const Film& target) {
  double worst = 0;
  for (const auto& [from, to] : limb_bones) {
    double sum = 0;
    for (int f = 0; f < source.frames(); ++f)
      sum += sim::angle_between(source.bone(from, to, f), target.bone(from, to, f));
    worst = std::max(worst, glm::degrees(sum / source.frames()));
  }
  return worst;
}

// The greatest change in a limb bone's length, as a share of it.
inline double stretch_of(const Film& film) {
  double worst = 0;
  for (const auto& [from, to] : limb_bones) {
    for (int f = 1; f < film.frames(); ++f)
      worst = std::max(
          worst, std::abs(glm::length(film.bone(from, to, f)) / glm::length(film.bone(from, to, 0)) - 1));
  }
  return worst;
}

// The farthest that the hips get from their start along the ground, in legs.
inline double travel_of(const Film& film) {
  double farthest = 0;
  for (int f = 0; f < film.frames(); ++f)
    farthest = std::max(farthest, glm::length(sim::across(film.center(f) - film.center(0), {0, 1, 0})));
  return farthest / film.leg();
}

// A figure 1.7 m tall has legs this long, from hip to ankle.
inline constexpr double metres_in_a_leg = 0.83;

// How far an ankle or a ball moves along the ground, in metres, over the times when the source's is low and
// slower than 0.15 m/s for a tenth of a second.
inline double slide_of(const Film& source, const Film& target, double rate) {
  double worst = 0;
  for (const std::string joint : {"left_foot", "right_foot", "left_toes", "right_toes"}) {
    if (!source.has(joint) || !target.has(joint)) continue;
    const double to_metres = metres_in_a_leg / source.leg();
    double floor = 1e300;
    for (int f = 1; f < source.frames(); ++f) floor = std::min(floor, source.at(joint, f).y);
    for (int start = 0, f = 1; f < source.frames(); ++f) {
      const bool is_planted =
          glm::distance(source.at(joint, f), source.at(joint, f - 1)) * to_metres * rate < 0.15 &&
          (source.at(joint, f).y - floor) * to_metres < 0.04;
      if (!is_planted) start = f;
      if (f - start >= 0.1 * rate)
        worst = std::max(worst,
                         glm::length(sim::across(target.at(joint, f) - target.at(joint, start), {0, 1, 0})) *
                             metres_in_a_leg / target.leg());
    }
  }
  return worst;
}

// The farthest, in metres, that the stiller end of a foot goes along the ground in one footfall. A runner's
// foot is never slow enough for slide_of().
inline double creep_of(const Film& film, const std::array<std::vector<sim::FrameRange>, 2>& footfalls) {
  double worst = 0;
  for (const auto& [side, falls] :
       {std::pair{std::string("left_"), footfalls[0]}, {"right_", footfalls[1]}}) {
    if (!film.has(side + "toes")) continue;
    for (const sim::FrameRange fall : falls) {
      double sum = 0;
      for (int f = fall.first; f < fall.last; ++f) {
        const auto move = [&](const std::string& joint) {
          return glm::length(sim::across(film.at(joint, f + 1) - film.at(joint, f), {0, 1, 0}));
        };
        sum += std::min(move(side + "foot"), move(side + "toes"));
      }
      worst = std::max(worst, sum * metres_in_a_leg / film.leg());
    }
  }
  return worst;
}

// The least height of the skin over the ground that it stands on in the bind pose, in metres, in some frames.
inline double clearance_of(const Film& film, const sim::Character& character, int samples) {
  double least = 1e300;
  for (int i = 0; i < samples; ++i)
    least =
        std::min(least, film.lowest_skin(character, film.poses[(2 * i + 1) * film.frames() / (2 * samples)]));
  return (least - film.lowest_skin(character, sim::bind_pose(character))) * metres_in_a_leg / film.leg();
}

// The worst joint's acceleration within a frame of the seam, over its largest elsewhere.
inline double seam_ratio(const Film& film, int seam) {
  double worst = 0;
  for (const auto& [from, joint] : limb_bones) {
    double at_seam = 0, elsewhere = 1e-9 * film.leg();
    for (int f = 1; f + 1 < film.frames(); ++f) {
      double& largest = std::abs(f - seam) <= 1 ? at_seam : elsewhere;
      largest = std::max(
          largest, glm::length(film.at(joint, f + 1) - 2.0 * film.at(joint, f) + film.at(joint, f - 1)));
    }
    worst = std::max(worst, at_seam / elsewhere);
  }
  return worst;
}

// The fastest that a knee's bend changes its speed, in radians a frame squared.
inline double knee_jerk_of(const Film& film) {
  double worst = 0;
  for (const std::string side : {"left_", "right_"}) {
    const auto bend = [&](int f) {
      return sim::angle_between(film.bone(side + "thigh", side + "shin", f),
                                film.bone(side + "shin", side + "foot", f));
    };
    for (int f = 2; f + 1 < film.frames(); ++f)
      worst = std::max(worst, std::abs(bend(f + 1) - 2 * bend(f) + bend(f - 1)));
  }
  return worst;
}

}  // namespace kinelab::test
