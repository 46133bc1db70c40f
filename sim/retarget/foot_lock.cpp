#include "sim/retarget/foot_lock.hpp"

#include <algorithm>

#include "sim/motion/fading.hpp"
#include "sim/rig/turns.hpp"
#include "sim/rig/two_bone.hpp"

namespace kinelab::sim {

namespace {

constexpr double fade_seconds = 0.25;  // of a correction, beyond the contact that needs it
constexpr double lift_seconds = 0.04, crouch_seconds = 0.12,
                 floor_seconds = 1;                 // over which each is smoothed
constexpr double on_the_floor = 0.12;               // legs; a foot planted higher is on a step
constexpr double flat_enough = glm::radians(25.0);  // a planted foot that tilts more is left so
constexpr double deepest_crouch = 0.15;             // legs, by which the hips may come down
constexpr double unseen_crouch = 0.03;              // legs, about as much as they bob in a walk
constexpr glm::dvec3 upward(0, 1, 0);

double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

double sole_height(const Leg& leg, const LowerBody& body, int side) {
  return leg.ankle_in(body, body.legs[side]).y - leg.depth(body.legs[side]);
}

// The same heading, with the sole level.
glm::dquat levelled(const glm::dquat& foot) { return rotation_between(foot * upward, upward) * foot; }

// A time as a number of frames, which is limited so that the work stays in proportion to them at any rate.
int frames_in(double seconds, double rate) {
  return static_cast<int>(std::min(std::ceil(seconds * rate), 250.0));
}

// Each value as the mean of those within `reach` frames, the nearer counting for more.
std::vector<double> blurred(const std::vector<double>& values, int reach) {
  const auto frames = static_cast<int>(values.size());
  std::vector<double> means(frames), weights;
  for (int away = 0; away <= reach; ++away) weights.push_back(fading_value(away, reach + 1) / (reach + 1));
  for (int frame = 0; frame < frames; ++frame) {
    for (int away = -reach; away <= reach; ++away) {
      const int mirrored = frames - 1 - std::abs(frames - 1 - std::abs(frame + away));  // at the clip's ends
      means[frame] += weights[std::abs(away)] * values[std::max(mirrored, 0)];
    }
  }
  return means;
}

// A smooth curve that is nowhere below the values: the greatest within `reach` frames, blurred over as many.
std::vector<double> smooth_cover(const std::vector<double>& values, int reach) {
  const auto frames = static_cast<int>(values.size());
  std::vector<double> greatest(frames);
  for (int frame = 0; frame < frames; ++frame)
    greatest[frame] = *std::max_element(values.begin() + std::max(frame - reach, 0),
                                        values.begin() + std::min(frame + reach + 1, frames));
  return blurred(greatest, reach);
}

// 1 in the marked frames, and falling to 0 over `length` frames from them.
std::vector<double> nearness_to(const std::vector<bool>& marks, double length) {
  std::vector<double> away(marks.size(), length);
  for (std::size_t frame = 0; frame < marks.size(); ++frame)
    away[frame] = marks[frame] ? 0 : frame > 0 ? away[frame - 1] + 1 : length;
  for (std::size_t frame = marks.size() - 1; frame > 0; --frame)
    away[frame - 1] = std::min(away[frame - 1], away[frame] + 1);
  for (double& value : away) value = fading_value(value, length);
  return away;
}

// Corrections are given in the runs and are 0 elsewhere. This lets each die away outside its run, starting
// with the value and the slope that it had, so that the foot neither jumps nor jerks.
void fade_out(std::span<const FrameRange> runs, double rate, std::vector<glm::dvec3>& corrections) {
  const auto frames = static_cast<int>(corrections.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const int outward : {-1, 1}) {
      const int edge = outward < 0 ? runs[i].first : runs[i].last;
      const int next = outward < 0 ? (i > 0 ? runs[i - 1].last : -2 * frames)
                                   : (i + 1 < runs.size() ? runs[i + 1].first : 3 * frames);
      const double length = std::min<double>(std::abs(next - edge), fade_seconds * rate);
      const glm::dvec3 value = corrections[edge];
      const glm::dvec3 slope = runs[i].length() > 0 ? value - corrections[edge - outward] : glm::dvec3(0);
      for (int away = 1, frame = edge + outward; away < length && frame >= 0 && frame < frames;
           ++away, frame += outward)
        corrections[frame] += value * fading_value(away, length) + slope * fading_slope(away, length / 2);
    }
  }
}

// A foot that is planted at both ends does not turn, and toes lie flat while the ball is planted.
void steady_foot(const Leg& leg, int side, const FootContacts& contacts, double rate,
                 std::span<LowerBody> motion) {
  const auto pose = [&](std::size_t frame) -> LegPose& { return motion[frame].legs[side]; };
  std::vector<glm::dvec3> turns(motion.size(), glm::dvec3(0));
  const std::vector<FrameRange> flat_runs = runs_of(contacts.both());
  for (const FrameRange run : flat_runs) {
    MeanRotation mean;
    for (int frame = run.first; frame <= run.last; ++frame) mean.add(pose(frame).foot);
    const glm::dquat held =
        angle_between(mean.value() * upward, upward) < flat_enough ? levelled(mean.value()) : mean.value();
    for (int frame = run.first; frame <= run.last; ++frame)
      turns[frame] = rotation_vector(held * glm::conjugate(pose(frame).foot));
  }
  fade_out(flat_runs, rate, turns);
  for (std::size_t frame = 0; frame < motion.size(); ++frame) {
    pose(frame).foot = rotation_by(turns[frame]) * pose(frame).foot;
    pose(frame).toes = rotation_by(turns[frame]) * pose(frame).toes;
  }
  if (!leg.has_toes) return;

  constexpr double most_bend = glm::radians(65.0);
  const std::vector<double> on_ground = nearness_to(contacts.ball, fade_seconds * rate);
  for (std::size_t frame = 0; frame < motion.size(); ++frame) {
    LegPose& now = pose(frame);
    const double tilt = angle_between(now.foot * upward, upward);
    const glm::dquat flat = glm::slerp(now.foot, levelled(now.foot), most_bend / std::max(tilt, most_bend));
    now.toes = glm::slerp(now.toes, flat, on_ground[frame]);
  }
}

// Where the ankle must be in each frame.
std::vector<glm::dvec3> ankle_path(const Leg& leg, int side, const FootContacts& contacts, double rate,
                                   std::span<const LowerBody> motion) {
  std::vector<glm::dvec3> path, moves(motion.size(), glm::dvec3(0));
  std::vector<double> depths;
  for (const LowerBody& body : motion) {
    path.push_back(leg.ankle_in(body, body.legs[side]));
    depths.push_back(leg.depth(body.legs[side]));
  }
  const std::vector<FrameRange> stances = runs_of(contacts.either());
  for (const FrameRange stance : stances) {
    // The foot rolls over the ground: from one frame to the next it turns about the end that is planted.
    glm::dvec3 ankle = path[stance.first], sum(0);
    std::vector<double> heights;
    for (int frame = stance.first; frame <= stance.last; ++frame) {
      if (frame > stance.first && !(contacts.heel[frame] && contacts.heel[frame - 1]) &&
          (contacts.ball[frame - 1] || !contacts.heel[frame - 1]))
        ankle += motion[frame - 1].legs[side].foot * leg.ball - motion[frame].legs[side].foot * leg.ball;
      sum += moves[frame] = ankle - path[frame];
      heights.push_back(path[frame].y - depths[frame]);
    }
    const double height = quantile(heights, 0.5), level = height < on_the_floor * leg.length() ? 0 : height;
    for (int frame = stance.first; frame <= stance.last; ++frame) {
      moves[frame] -= sum / (stance.length() + 1.0);
      moves[frame].y = level + depths[frame] - path[frame].y;
    }
  }
  fade_out(stances, rate, moves);

  // A swinging foot is lifted clear of the ground.
  std::vector<double> sunk;
  for (std::size_t frame = 0; frame < path.size(); ++frame) {
    path[frame] += moves[frame];
    sunk.push_back(std::max(depths[frame] - path[frame].y, 0.0));
  }
  const int reach = frames_in(lift_seconds, rate);
  const std::vector<double> lifts = smooth_cover(sunk, reach),
                            planted = nearness_to(contacts.either(), 2 * reach);
  for (std::size_t frame = 0; frame < path.size(); ++frame)
    path[frame].y += std::max(sunk[frame], lifts[frame] * (1 - planted[frame]));
  return path;
}

TwoBoneIk solver_for(const Leg& leg, const LegPose& pose) {
  return {pose.thigh * leg.thigh, pose.shin * leg.shin, pose.thigh * leg.hinge};
}

// How far the hips must come down for the ankle to get there. A knee that is nearly straight snaps at the
// least change of reach, so only half of what the leg has in hand is used, and the hips come down a little
// more.
double crouch_for(const Leg& leg, const LowerBody& body, int side, glm::dvec3 ankle) {
  const LegPose& pose = body.legs[side];
  const double allowed =
      (glm::length(pose.thigh * leg.thigh + pose.shin * leg.shin) + solver_for(leg, pose).reach()) / 2;
  const glm::dvec3 to_hip = leg.hip_in(body) - ankle;
  const double highest =
      std::sqrt(std::max(allowed * allowed - to_hip.x * to_hip.x - to_hip.z * to_hip.z, 0.0));
  // Coming down is no help to a leg that is held out level.
  return std::max(1.15 * (to_hip.y - highest), 0.0) * glm::smoothstep(0.3, 0.6, to_hip.y / leg.length());
}

// A foot that is shorter than the source's cannot stay down for as long, on tiptoe, without pulling the hips
// down. So it leaves the ground a little sooner, straight upward.
void lift_early(const Leg& leg, int side, const FootContacts& contacts, double rate,
                std::span<const LowerBody> motion, std::span<glm::dvec3> ankles) {
  std::vector<double> excess;
  for (std::size_t frame = 0; frame < motion.size(); ++frame)
    excess.push_back(
        std::max(crouch_for(leg, motion[frame], side, ankles[frame]) - unseen_crouch * leg.length(), 0.0));
  const int reach = frames_in(lift_seconds, rate);
  std::vector<bool> in_flight = contacts.either();
  in_flight.flip();
  const std::vector<double> lifts = smooth_cover(excess, reach),
                            leaving = nearness_to(in_flight, fade_seconds * rate),
                            held = nearness_to(contacts.heel, 2 * reach);
  for (std::size_t frame = 0; frame < motion.size(); ++frame)
    ankles[frame].y += lifts[frame] * leaving[frame] * (1 - held[frame]);
}

// A foot in the air may be a little above its path. So a knee that would snap straight for a moment there
// stays as bent as it is in the frames around.
void reach_for(const Leg& leg, int side, const FootContacts& contacts, double rate,
               std::span<const glm::dvec3> ankles, std::span<LowerBody> motion) {
  const auto target = [&](std::size_t frame) { return ankles[frame] - leg.hip_in(motion[frame]); };
  std::vector<double> bends;
  for (std::size_t frame = 0; frame < motion.size(); ++frame)
    bends.push_back(solver_for(leg, motion[frame].legs[side]).bend_for(target(frame)));
  const int reach = frames_in(lift_seconds, rate);
  const std::vector<double> smooth = blurred(bends, reach), planted = nearness_to(contacts.either(), reach);
  for (std::size_t frame = 0; frame < motion.size(); ++frame) {
    LegPose& pose = motion[frame].legs[side];
    const double bend = bends[frame] + (1 - planted[frame]) * std::max(smooth[frame] - bends[frame], 0.0);
    const TwoBoneIk::Turns turns = solver_for(leg, pose).aim_at(target(frame), bend);
    pose.thigh = turns.upper * pose.thigh;
    pose.shin = turns.lower * pose.shin;
  }
}

}  // namespace

void settle_on_ground(const std::array<Leg, 2>& legs, const std::array<FootContacts, 2>& contacts,
                      double rate, std::span<LowerBody> motion) {
  std::vector<double> heights(motion.size()), is_planted(motion.size()), planted, low;
  for (std::size_t frame = 0; frame < motion.size(); ++frame) {
    const std::array soles{sole_height(legs[0], motion[frame], 0), sole_height(legs[1], motion[frame], 1)};
    const int lower = soles[0] < soles[1] ? 0 : 1;
    heights[frame] = soles[lower];
    if (soles[lower] > 2 * on_the_floor * legs[0].length()) continue;
    low.push_back(soles[lower]);
    is_planted[frame] = contacts[lower].heel[frame] || contacts[lower].ball[frame] ? 1 : 0;
    if (is_planted[frame] > 0) planted.push_back(soles[lower]);
  }
  if (low.empty()) return;
  // Nothing is planted in a walk on the spot.
  const double usual = planted.size() > low.size() / 8 ? quantile(planted, 0.5) : quantile(low, 0.3);
  // A capture's floor is seldom quite level, so the height follows the footfalls nearby.
  for (std::size_t frame = 0; frame < motion.size(); ++frame) {
    if (std::abs(heights[frame] - usual) > on_the_floor * legs[0].length()) is_planted[frame] = 0;
    heights[frame] = is_planted[frame] * (heights[frame] - usual);
  }
  const int reach = frames_in(floor_seconds, rate);
  const std::vector<double> rises = blurred(heights, reach), evidence = blurred(is_planted, reach);
  for (std::size_t frame = 0; frame < motion.size(); ++frame)
    motion[frame].center.y -= usual + rises[frame] / (evidence[frame] + 0.05);
}

void lock_feet(const std::array<Leg, 2>& legs, const std::array<FootContacts, 2>& contacts, double rate,
               std::span<LowerBody> motion) {
  std::array<std::vector<glm::dvec3>, 2> ankles;
  std::vector<double> crouches(motion.size());
  for (const int side : {0, 1}) {
    steady_foot(legs[side], side, contacts[side], rate, motion);
    ankles[side] = ankle_path(legs[side], side, contacts[side], rate, motion);
    lift_early(legs[side], side, contacts[side], rate, motion, ankles[side]);
    for (std::size_t frame = 0; frame < motion.size(); ++frame) {
      const double crouch = crouch_for(legs[side], motion[frame], side, ankles[side][frame]);
      crouches[frame] = std::max(crouches[frame], std::min(crouch, deepest_crouch * legs[side].length()));
    }
  }
  crouches = smooth_cover(crouches, frames_in(crouch_seconds, rate));
  for (std::size_t frame = 0; frame < motion.size(); ++frame) motion[frame].center.y -= crouches[frame];
  for (const int side : {0, 1}) reach_for(legs[side], side, contacts[side], rate, ankles[side], motion);
}

}  // namespace kinelab::sim
