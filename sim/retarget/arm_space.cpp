#include "sim/retarget/arm_space.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <set>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

// Lengths are in metres, for a figure this tall.
constexpr double usual_height = 1.7;
constexpr double most_lift = 0.45, lift_step = 0.015;  // rad
constexpr double samples_per_second = 20, easing_time = 0.2;

// A point of the skin, which is taken to move with its main joint alone.
struct Flesh {
  int joint;  // of the plain skeleton
  glm::dvec3 offset;

  glm::dvec3 at(const PlacedJoints& placed) const {
    return placed.places[joint] + placed.rotations[joint] * offset;
  }
};

// The trunk as a stack of convex slices, each known by how far it reaches in a few directions.
class Trunk {
 public:
  // `to_own` takes a point to metres, with y along the spine from the hips.
  Trunk(std::span<const Flesh> flesh, const PlacedJoints& placed, const glm::dmat4& to_own)
      : to_own_(to_own) {
    for (auto& slice : reach_) slice.fill(-1);
    for (const Flesh& point : flesh) {
      const glm::dvec3 own = to_own * glm::dvec4(point.at(placed), 1);
      for (const int slice : {slice_of(own.y - slice_height / 2), slice_of(own.y + slice_height / 2)}) {
        for (int way = 0; slice >= 0 && way < ways; ++way)
          reach_[slice][way] = std::max(reach_[slice][way], dot(own, directions()[way]));
      }
    }
  }

  // It is below 0 inside.
  double distance_to(glm::dvec3 point) const {
    const glm::dvec3 own = to_own_ * glm::dvec4(point, 1);
    const int slice = slice_of(own.y);
    double distance = slice < 0 ? 1 : -1;
    for (int way = 0; slice >= 0 && way < ways; ++way)
      distance = std::max(distance, dot(own, directions()[way]) - reach_[slice][way]);
    return distance;
  }

 private:
  static constexpr int slices = 40, ways = 16;
  static constexpr double slice_height = 0.03;

  // Or -1.
  static int slice_of(double height) {
    const double slice = height / slice_height + slices / 2.0;
    return slice >= 0 && slice < slices ? static_cast<int>(slice) : -1;
  }

  static const std::array<glm::dvec3, ways>& directions() {
    static const auto all = [] {
      std::array<glm::dvec3, ways> made{};
      for (int i = 0; i < ways; ++i)
        made[i] = {std::cos(2 * std::numbers::pi * i / ways), 0, std::sin(2 * std::numbers::pi * i / ways)};
      return made;
    }();
    return all;
  }

  glm::dmat4 to_own_;
  std::array<std::array<double, ways>, slices> reach_{};
};

class Figure {
 public:
  Figure(const Puppet& puppet, const Character& character);

  // In radians, for the left arm and the right.
  glm::dvec2 lifts(const PlacedJoints& placed, double gap) const;

  std::array<int, 2> shoulders{};
  std::array<glm::dvec3, 2> axes{};  // about which each lifts, in the bind pose

 private:
  double scale_;
  glm::dquat standing_;
  int chest_;
  std::vector<Flesh> trunk_;
  std::array<std::vector<Flesh>, 2> arms_;
};

// The top of an arm always touches the trunk, and a lifted knee is no part of it. So those are left out.
Figure::Figure(const Puppet& puppet, const Character& character)
    : scale_(usual_height / puppet.height()), standing_(puppet.standing().rotation) {
  const Armature& armature = puppet.body().armature;
  const Cast& cast = puppet.body().cast;
  std::vector<int> plain(armature.tree.size(), -1);
  for (int i = 0; i < std::ssize(puppet.joints()); ++i) plain[puppet.joints()[i]] = i;
  chest_ = plain[cast(Bone::chest)];
  for (const int side : both_sides) {
    shoulders[side] = plain[cast(Bone::upper_arm, side)];
    axes[side] = standing_ * glm::dvec3(0, 0, std::copysign(1, puppet.place(cast(Bone::upper_arm, side)).x));
  }
  std::set<std::array<double, 3>> cells;
  for (const BoundVertex& vertex : bound_vertices(character)) {
    const int joint = vertex.joints[vertex.influences[0].joint];
    const glm::dvec3 cell = glm::floor(vertex.place * scale_ / 0.025);
    if (plain[joint] < 0 || !cells.insert({cell.x, cell.y, cell.z}).second) continue;
    std::vector<Flesh>* part = &trunk_;
    for (const int side : both_sides) {
      const auto is_on = [&](const LimbBones& limb) {
        return armature.tree.is_in_subtree(joint, cast(limb[0], side));
      };
      const auto is_low_on = [&](const LimbBones& limb) {
        return distance(vertex.place, armature.place(cast(limb[0], side))) >
               0.6 * armature.distance(cast(limb[0], side), cast(limb[1], side));
      };
      if (is_on(arm_bones)) part = is_low_on(arm_bones) ? &arms_[side] : nullptr;
      if (is_on(leg_bones) && is_low_on(leg_bones)) part = nullptr;
    }
    if (part != nullptr && !armature.tree.is_in_subtree(joint, cast(Bone::head)))
      part->push_back({plain[joint], vertex.place - armature.place(joint)});
  }
}

// A hand that rests on the belly cannot be lifted clear, and is left alone unless lifting helps enough.
glm::dvec2 Figure::lifts(const PlacedJoints& placed, double gap) const {
  constexpr double worthwhile = 0.08;  // m of overlap, for each radian
  const glm::dquat spine = glm::slerp(placed.rotations[0], placed.rotations[chest_], 0.5) * standing_;
  const Trunk trunk(
      trunk_, placed,
      glm::dmat4(scale_ * glm::mat3_cast(conjugate(spine))) * Transform{-placed.places[0]}.matrix());
  glm::dvec2 best(0);
  for (const int side : both_sides) {
    const glm::dvec3 shoulder = placed.places[shoulders[side]];
    std::vector<glm::dvec3> arm;
    for (const Flesh& point : arms_[side]) arm.push_back(point.at(placed) - shoulder);
    double least_cost = 1e9;
    for (int step = 0; step * lift_step <= most_lift && worthwhile * step * lift_step < least_cost; ++step) {
      const glm::dmat3 turn = mat3_cast(angleAxis(step * lift_step, placed.rotations[chest_] * axes[side]));
      double nearest = gap;
      for (const glm::dvec3& point : arm)
        nearest = std::min(nearest, trunk.distance_to(shoulder + turn * point));
      const double cost = gap - nearest + worthwhile * step * lift_step;
      if (cost < least_cost) std::tie(least_cost, best[side]) = std::pair(cost, step * lift_step);
    }
  }
  return best;
}

// Angles at even times. Each takes the most of those near it and is then blurred as widely, so none falls.
class Lifts {
 public:
  Lifts(std::vector<glm::dvec2> angles, bool repeats) : angles_(std::move(angles)), repeats_(repeats) {
    const auto replace = [&](const auto& combine) {
      std::vector<glm::dvec2> next(angles_.size(), glm::dvec2(0));
      for (std::ptrdiff_t i = 0; i < std::ssize(next); ++i) {
        for (int k = -radius; k <= radius; ++k) next[i] = combine(next[i], at(i + k), std::abs(k));
      }
      angles_ = std::move(next);
    };
    replace([](glm::dvec2 most, glm::dvec2 angle, int /*apart*/) { return glm::max(most, angle); });
    replace([](glm::dvec2 sum, glm::dvec2 angle, int apart) {
      return sum + angle * (radius + 1.0 - apart) / ((radius + 1.0) * (radius + 1.0));
    });
  }

  // A quadratic B-spline, so that the arm's speed has no jumps.
  glm::dvec2 between(double sample) const {
    const auto i = static_cast<std::ptrdiff_t>(std::floor(sample + 0.5));
    const double t = sample + 0.5 - static_cast<double>(i);
    return at(i) + (1 - t) * (1 - t) / 2 * (at(i - 1) - at(i)) + t * t / 2 * (at(i + 1) - at(i));
  }

 private:
  static constexpr int radius = static_cast<int>(easing_time * samples_per_second);

  glm::dvec2 at(std::ptrdiff_t i) const {
    const std::ptrdiff_t count = std::ssize(angles_);
    return angles_[repeats_ ? (i % count + count) % count : std::clamp<std::ptrdiff_t>(i, 0, count - 1)];
  }

  std::vector<glm::dvec2> angles_;
  bool repeats_;
};

}  // namespace

Take with_arm_space(const Take& take, const Puppet& puppet, const Character& character, double gap) {
  const Figure figure(puppet, character);
  std::vector<glm::dvec2> angles(
      static_cast<std::size_t>(std::ceil(take.frames / take.rate * samples_per_second)));
  const double frames_apart = take.frames / static_cast<double>(angles.size());
  parallel_chunks(angles.size(), 8, [&](std::size_t begin, std::size_t end) {
    PlacedJoints placed;
    for (std::size_t i = begin; i < end; ++i) {
      place_joints(take.skeleton, take.pose(static_cast<double>(i) * frames_apart), placed);
      angles[i] = figure.lifts(placed, gap);
    }
  });
  Take result = take;
  result.find_pose = [find_plain = take.find_pose, frames_apart, shoulders = figure.shoulders,
                      axes = figure.axes,
                      lifts = std::make_shared<const Lifts>(
                          std::move(angles), take.repeats_from.has_value())](double frame, Pose& pose) {
    find_plain(frame, pose);
    const glm::dvec2 lift = lifts->between(frame / frames_apart);
    for (const int side : both_sides)
      pose[shoulders[side]].rotation = angleAxis(lift[side], axes[side]) * pose[shoulders[side]].rotation;
  };
  return result;
}

}  // namespace kinelab::sim
