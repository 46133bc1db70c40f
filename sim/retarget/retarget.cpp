#include "sim/retarget/retarget.hpp"

#include <algorithm>

#include <numbers>

#include "sim/core/limits.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/require.hpp"
#include "sim/io/text.hpp"
#include "sim/motion/fading.hpp"
#include "sim/retarget/arm_space.hpp"
#include "sim/retarget/foot_lock.hpp"
#include "sim/retarget/transfer.hpp"
#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

using FeetByFrame = std::vector<std::array<FootSample, 2>>;

// Calls use(i, seen) for so many frames from `first` on, in any order and on any thread.
template <class Use>
void observe_frames(const Performer& performer, const Take& take, int first, int count, const Use& use) {
  parallel_chunks(count, 128, [&](std::size_t begin, std::size_t end) {
    Pose pose;
    PlacedJoints seen;
    for (std::size_t i = begin; i < end; ++i) {
      take.find_pose(first + static_cast<double>(i), pose);
      performer.observe(pose, seen);
      use(i, seen);
    }
  });
}

// Converters often put a T-pose before a capture, from which the figure then jumps.
bool starts_with_a_jump(const Performer& performer, const Take& take) {
  if (take.frames < 4) return false;
  std::array<PlacedJoints, 3> poses;
  observe_frames(performer, take, 0, 3, [&](std::size_t i, const PlacedJoints& seen) { poses[i] = seen; });
  const auto hands_move = [&](int frame) {
    double sum = 0;
    for (const int side : both_sides) {
      const int hand = performer.body().cast(Bone::hand, side);
      sum += glm::distance(poses[frame].places[hand], poses[frame + 1].places[hand]);
    }
    return sum;
  };
  return hands_move(0) > 0.3 * performer.leg_length() && hands_move(0) > 8 * hands_move(1);
}

// Sets the source's size and place: its legs as long as the puppet's, its flat feet as the puppet's, and its
// first frame over the spot where the puppet stands.
Transform source_to_standing(const Performer& performer, const Puppet& puppet, const Take& take,
                             bool turns_to_face) {
  PlacedJoints first;
  performer.observe(take.pose(0), first);
  Transform transform;
  if (turns_to_face) {  // by quarter turns, so that a walk along an axis is still along one
    constexpr double quarter = std::numbers::pi / 2;
    const double heading = twist_about({0, 1, 0}, performer.axes_of({Bone::hips}, first));
    transform.rotation = glm::angleAxis(-quarter * std::round(heading / quarter), glm::dvec3(0, 1, 0));
  }
  const double scale = puppet.body().leg_length() / performer.leg_length();
  transform.stretch = glm::dmat3(scale);
  glm::dvec3 start = performer.body().middle(Bone::thigh, first.places);
  start.y = performer.ankle_level();
  transform.translation =
      glm::dvec3(0, puppet.place(puppet.body().cast(Bone::foot)).y, 0) - transform.rotation * (scale * start);
  return transform;
}

// A motion of a puppet's plain skeleton, frame by frame. Only the joints that turn are kept.
class BakedMotion {
 public:
  BakedMotion(const Puppet& puppet, const Transfer& transfer, int frames)
      : rest_(puppet.plain_skeleton().rest_pose()), hips_(frames) {
    for (int i = 0; i < std::ssize(rest_); ++i) {
      if (transfer.drives(puppet.joints()[i])) driven_.push_back(i);
    }
    rotations_.resize(driven_.size() * frames);
  }

  void set_turns(const Puppet& puppet, std::size_t frame, std::span<const glm::dquat> turns) {
    for (std::size_t k = 0; k < driven_.size(); ++k) {
      const int joint = puppet.joints()[driven_[k]];
      set(puppet, frame, k,
          k == 0 ? turns[joint]
                 : glm::conjugate(turns[puppet.body().armature.tree.parent(joint)]) * turns[joint]);
    }
  }

  void set_lower_body(const Puppet& puppet, std::size_t frame, const LowerBody& body) {
    const Cast& cast = puppet.body().cast;
    const Transform& standing = puppet.standing();
    hips_[frame] =
        standing.translation +
        standing.rotation * (body.center + body.hips * (puppet.place(cast(Bone::hips)) - puppet.center()));
    for (const int side : both_sides) {
      const LegPose& leg = body.legs[side];
      glm::dquat above = body.hips;
      for (const auto& [bone, turn] : {std::pair{Bone::thigh, leg.thigh},
                                       {Bone::shin, leg.shin},
                                       {Bone::foot, leg.foot},
                                       {Bone::toes, leg.toes}}) {
        const auto found =
            std::ranges::find(driven_, cast(bone, side), [&](int i) { return puppet.joints()[i]; });
        if (found != driven_.end()) set(puppet, frame, found - driven_.begin(), glm::conjugate(above) * turn);
        above = turn;
      }
    }
  }

  void find_pose(double frame, Pose& pose) const {
    frame = std::clamp(frame, 0.0, static_cast<double>(hips_.size() - 1));
    const auto before = static_cast<std::size_t>(frame);
    const std::size_t after = std::min(before + 1, hips_.size() - 1);
    const double share = frame - static_cast<double>(before);
    pose = rest_;
    pose[0].translation = glm::mix(hips_[before], hips_[after], share);
    for (std::size_t k = 0; k < driven_.size(); ++k) {
      const auto at = [&](std::size_t whole) { return glm::dquat(rotations_[whole * driven_.size() + k]); };
      pose[driven_[k]].rotation =
          glm::normalize(share == 0 ? at(before) : glm::slerp(at(before), at(after), share));
    }
  }

 private:
  void set(const Puppet& puppet, std::size_t frame, std::size_t k, const glm::dquat& in_standing_space) {
    const glm::dquat& standing = puppet.standing().rotation;
    rotations_[frame * driven_.size() + k] =
        glm::quat(standing * in_standing_space * glm::conjugate(standing));
  }

  Pose rest_;
  std::vector<int> driven_;  // the hips first
  std::vector<glm::dvec3> hips_;
  std::vector<glm::quat> rotations_;
};

LegPose leg_pose(const Cast& cast, int side, std::span<const glm::dquat> turns) {
  const int toes = cast(Bone::toes, side) < 0 ? cast(Bone::foot, side) : cast(Bone::toes, side);
  return {turns[cast(Bone::thigh, side)], turns[cast(Bone::shin, side)], turns[cast(Bone::foot, side)],
          turns[toes]};
}

// Of the lower foot's lowest point, in a pose of the plain skeleton.
double height_over_ground(const Puppet& puppet, const Pose& pose) {
  PlacedJoints placed;
  place_joints(puppet.plain_skeleton(), pose, placed);
  const Transform& standing = puppet.standing();
  std::vector<glm::dquat> turns(puppet.body().armature.tree.size());
  for (std::size_t i = 0; i < pose.size(); ++i)
    turns[puppet.joints()[i]] = glm::conjugate(standing.rotation) * placed.rotations[i] * standing.rotation;
  const Cast& cast = puppet.body().cast;
  LowerBody body{glm::conjugate(standing.rotation) * (pose[0].translation - standing.translation),
                 turns[cast(Bone::hips)]};
  body.center += body.hips * (puppet.center() - puppet.place(cast(Bone::hips)));
  double lowest = 1e300;
  for (const int side : both_sides) {
    const LegPose leg = leg_pose(cast, side, turns);
    lowest = std::min(lowest, puppet.legs()[side].ankle_in(body, leg).y - puppet.legs()[side].depth(leg));
  }
  return lowest;
}

// The rest pose, with each arm lowered sideways at the shoulder.
Pose with_arms_down(const Puppet& puppet, double degrees) {
  Pose pose = puppet.plain_skeleton().rest_pose();
  for (const int side : both_sides) {
    const int shoulder = puppet.body().cast(Bone::upper_arm, side);
    const glm::dvec3 axis(0, 0, std::copysign(1, puppet.place(shoulder).x));
    pose[std::ranges::find(puppet.joints(), shoulder) - puppet.joints().begin()].rotation =
        angleAxis(glm::radians(-degrees), puppet.standing().rotation * axis);
  }
  return pose;
}

// Legs that are only blended from one pose to another would dip into the ground or leave it.
Take led_in_on_the_ground(const Take& take, const std::shared_ptr<const Puppet>& puppet, const Pose& start,
                          int frames) {
  Take result = with_lead_in(take, start, frames);
  result.find_pose = [blend = result.find_pose, puppet, frames,
                      last_height = height_over_ground(*puppet, take.pose(0))](double frame, Pose& pose) {
    blend(frame, pose);
    if (frame >= frames) return;
    const double lift =
        last_height * fading_value(frames - frame, frames) - height_over_ground(*puppet, pose);
    pose[0].translation += puppet->standing().rotation * glm::dvec3(0, lift, 0);
  };
  return result;
}

}  // namespace

RetargetedMotion::RetargetedMotion(const Take& source, const Character& character, const RetargetDef& def) {
  require(
      std::ranges::any_of(character.parts, [](const Character::Part& part) { return part.skin >= 0; }),
      "{} has no skin, so no motion can bend it. Bind its mesh to a skeleton, as with Blender's automatic "
      "weights, and export it with the skin; if its joints are then not matched, set map",
      def.target_name);
  lead_in_ = lead_in_frames(source, def.lead_in);
  const JointMatch match = match_joints({armature_of(source), def.source_name},
                                        {armature_of(character), def.target_name}, def.map);
  const Performer& performer = *(performer_ = std::make_shared<Performer>(source, match.source, def.up));
  const Puppet& puppet = *(puppet_ = std::make_shared<Puppet>(character, match.target));
  const Transfer transfer(performer, puppet, match);
  for (const auto& [from, to] : transfer.refused()) {
    warnings_.push_back(fmt::format(
        "map: {} is not driven by {}, since it lies inside a limb or outside the body",
        in_quotes(match.target.armature.names[to]), in_quotes(match.source.armature.names[from])));
  }

  Take whole = source;
  whole.hips = match.source.cast(Bone::hips);
  source_ = cut(whole, def.trim, def.loop, performer.up());
  if (lead_in_ > 0 && !def.loop && source_.range.first == 0 && starts_with_a_jump(performer, source))
    source_ = {trimmed(whole, {1, source_.range.last}), {1, source_.range.last}};
  const Take& played = source_.take;
  source_to_standing_ = source_to_standing(performer, puppet, played, lead_in_ > 0);

  // A loop is done with a round before it and one after, so that the feet are locked across its seam.
  const int margin = played.repeats_from ? played.frames : 0;
  const int frames = played.frames + 2 * margin;
  limits::require_memory(frames * (sizeof(LowerBody) + sizeof(FeetByFrame::value_type) + 200.0 +
                                   sizeof(glm::quat) * all_roles().size()),
                         "the retargeted motion");
  const auto baked = std::make_shared<BakedMotion>(puppet, transfer, frames);
  std::vector<LowerBody> lower_bodies(frames);
  FeetByFrame feet(frames);
  const glm::dmat4 to_standing = source_to_standing_.matrix();
  observe_frames(performer, played, -margin, frames, [&](std::size_t frame, PlacedJoints& seen) {
    feet[frame] = {performer.foot(0, seen), performer.foot(1, seen)};
    thread_local std::vector<glm::dquat> turns;
    transfer.find_turns(seen, turns);
    for (const int joint : puppet.joints()) turns[joint] = source_to_standing_.rotation * turns[joint];
    baked->set_turns(puppet, frame, turns);
    const Cast& cast = puppet.body().cast;
    lower_bodies[frame] = {to_standing * glm::dvec4(performer.body().middle(Bone::thigh, seen.places), 1),
                           turns[cast(Bone::hips)],
                           {leg_pose(cast, 0, turns), leg_pose(cast, 1, turns)}};
  });
  std::array<FootContacts, 2> contacts = find_contacts(feet, source.rate);
  settle_on_ground(puppet.legs(), contacts, source.rate, lower_bodies);
  if (def.foot_lock) lock_feet(puppet.legs(), contacts, source.rate, lower_bodies);
  for (int frame = 0; frame < frames; ++frame) baked->set_lower_body(puppet, frame, lower_bodies[frame]);

  take_ = {puppet.plain_skeleton(), 0, frames, source.rate, {}, [baked](double frame, Pose& pose) {
             baked->find_pose(frame, pose);
           }};
  if (margin > 0)
    take_ =
        looped(take_, {margin, 2 * margin}, puppet.standing().rotation * glm::dvec3(0, 1, 0), Travel::exact);
  if (def.arm_space > 0) take_ = with_arm_space(take_, puppet, character, def.arm_space);
  if (lead_in_ > 0)
    take_ = led_in_on_the_ground(take_, puppet_, with_arms_down(puppet, def.arms_down), lead_in_);

  if (margin > 0 || frames != source.frames) {
    feet.resize(source.frames);
    observe_frames(performer, source, 0, source.frames, [&](std::size_t frame, const PlacedJoints& seen) {
      feet[frame] = {performer.foot(0, seen), performer.foot(1, seen)};
    });
    contacts = find_contacts(feet, source.rate);
  }
  footfalls_ = {runs_of(contacts[0].either()), runs_of(contacts[1].either())};
}

void RetargetedMotion::find_pose(double frame, Pose& result) const {
  thread_local Pose plain;
  take_.find_pose(frame, plain);
  puppet_->to_character(plain, result);
}

glm::dmat4 RetargetedMotion::source_to_character() const {
  return puppet_->standing().matrix() * source_to_standing_.matrix() * glm::mat4_cast(performer_->upright());
}

std::vector<glm::dvec3> RetargetedMotion::source_places(double frame) const {
  PlacedJoints seen;
  place_joints(source_.take.skeleton, source_.take.pose(std::max(frame - lead_in_, 0.0)), seen);
  const glm::dmat4 to_character = source_to_character();
  for (glm::dvec3& place : seen.places) place = to_character * glm::dvec4(place, 1);
  return seen.places;
}

}  // namespace kinelab::sim
