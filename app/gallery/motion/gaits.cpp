// The hips go at a steady speed, each foot rolls from its heel to its ball and then swings, and inverse
// kinematics finds the knees. Lengths are in centimetres, angles in degrees, and a phase counts strides from
// the left heel's strike.
#include "app/gallery/motion/gaits.hpp"

#include <numbers>

#include "app/gallery/mocap/walker.hpp"
#include "sim/io/text.hpp"
#include "sim/motion/fading.hpp"
#include "sim/rig/two_bone.hpp"

namespace kinelab::app {

namespace {

struct Gait {
  std::string_view name;
  int frames;                       // of a stride, at 60 a second
  double stride;                    // its length
  double duty;                      // the share of it that a foot is on the ground
  double step_ahead;                // of the hips, where the ankle comes down
  double strike_pitch, push_pitch;  // of the foot: toes up as it lands, and heel up as it leaves
  double foot_lift;
  double hips_height, bob, lowest_phase;
  double lean, arm_swing, elbow_bend;
};

constexpr Gait gaits[] = {{"walk", 66, 132, 0.6, 30, 18, 55, 5, 93.5, 1.7, 0.03, 2, 16, 18},
                          {"run", 44, 216, 0.33, 22, 8, 55, 30, 91, 3.5, 0.14, 8, 28, 85}};

// From the ankle of a flat foot.
constexpr glm::dvec3 to_heel(0, -6, -5), to_ball(0, -6, 13);

glm::dquat turned(double about_x, double about_y = 0, double about_z = 0) {
  return {glm::radians(glm::dvec3(about_x, about_y, about_z))};
}

// The ankle's height, its place along the way, and the foot's turn about x. `share` is of the time on the
// ground.
glm::dvec3 foot_on_ground(const Gait& gait, double share) {
  const double heel_rise = std::max(2 * share - 1, 0.0);
  const double pitch =
      gait.push_pitch * heel_rise * heel_rise - gait.strike_pitch * sim::fading_value(share, 0.25);
  const glm::dvec3 pivot = pitch < 0 ? to_heel : to_ball, rolled = pivot - turned(pitch) * pivot;
  return {rolled.y - pivot.y, gait.step_ahead + rolled.z, pitch};
}

// The same at any phase of that foot's own.
glm::dvec3 foot_at(const Gait& gait, double phase) {
  const double strides = std::floor(phase), within = phase - strides;
  const glm::dvec3 stride(0, gait.stride, 0);
  if (within <= gait.duty) return strides * stride + foot_on_ground(gait, within / gait.duty);
  constexpr double instant = 1e-4;
  const double share = (within - gait.duty) / (1 - gait.duty);
  const glm::dvec3 leaving = foot_on_ground(gait, 1);
  const glm::dvec3 push =
      (leaving - foot_on_ground(gait, 1 - instant)) * ((1 - gait.duty) / (gait.duty * instant));
  // The foot is highest early, while it is still behind.
  const double lift = gait.foot_lift * std::pow(std::sin(std::numbers::pi * std::pow(share, 0.75)), 2);
  // A cubic Hermite curve, which arrives at rest.
  const glm::dvec3 swing =
      glm::mix(leaving, stride + foot_on_ground(gait, 0), glm::smoothstep(0.0, 1.0, share)) +
      push * (share * (1 - share) * (1 - share));
  return strides * stride + swing + glm::dvec3(lift, 0, 0);
}

void pose_gait(const Gait& gait, const sim::Skeleton& skeleton, double phase, sim::Pose& pose) {
  const auto wave = [](double turns) { return std::cos(2 * std::numbers::pi * turns); };
  const auto joint = [&](const std::string& name) -> sim::Transform& { return pose[skeleton.find(name)]; };
  pose = skeleton.rest_pose();
  sim::Transform& hips = joint("hips");
  hips.translation = {1.2 * wave(phase - gait.duty / 2),
                      gait.hips_height - gait.bob * wave(2 * (phase - gait.lowest_phase)),
                      gait.stride * phase};
  hips.rotation = turned(gait.lean / 2, -4 * wave(phase));
  joint("spine").rotation = turned(gait.lean / 2, 4 * wave(phase));
  joint("chest").rotation = turned(0, gait.arm_swing / 4 * wave(phase));
  joint("neck").rotation = turned(-gait.lean / 2, -gait.arm_swing / 4 * wave(phase));
  for (const auto& [name, x] : {std::pair{"left_", 1.0}, {"right_", -1.0}}) {
    const std::string side = name;
    const double delay = x > 0 ? 0 : 0.5;
    const glm::dvec3 foot = foot_at(gait, phase - delay),
                     ankle(8 * x, foot[0], foot[1] + delay * gait.stride);
    const glm::dvec3 hip = hips.translation + hips.rotation * joint(side + "hip").translation;
    const sim::TwoBoneIk::Turns leg =
        sim::TwoBoneIk(joint(side + "knee").translation, joint(side + "ankle").translation, {1, 0, 0})
            .solve(ankle - hip);
    joint(side + "hip").rotation = glm::conjugate(hips.rotation) * leg.upper;
    joint(side + "knee").rotation = glm::conjugate(leg.upper) * leg.lower;
    joint(side + "ankle").rotation = glm::conjugate(leg.lower) * turned(foot[2]);
    // Each arm goes back as the leg on its side goes forward, and clears the hips and what is worn on them.
    const double back = gait.arm_swing * wave(phase - delay + 0.05);
    joint(side + "shoulder").rotation = turned(back + gait.lean, 0, 14 * x);
    joint(side + "elbow").rotation = turned(back / 2 - gait.elbow_bend);
  }
}

}  // namespace

std::optional<sim::Take> built_in_gait(std::string_view name) {
  constexpr int strides = 8;
  for (const Gait& gait : gaits) {
    if (!sim::equal_ignoring_case(name, gait.name)) continue;
    sim::Take take{.skeleton = walker_skeleton(), .frames = strides * gait.frames + 1};
    // It starts with the left foot under the hips, which is the nearest that it comes to standing.
    take.find_pose = [gait, skeleton = take.skeleton](double frame, sim::Pose& pose) {
      pose_gait(gait, skeleton, frame / gait.frames + gait.step_ahead / gait.stride, pose);
    };
    return take;
  }
  return {};
}

}  // namespace kinelab::app
