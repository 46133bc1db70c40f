#include "app/gallery/motion/character_motion.hpp"

#include "app/gallery/motion/gaits.hpp"
#include "sim/core/require.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/rig/up_axis.hpp"
#include "sim/skin/bind_pose.hpp"

namespace kinelab::app {

namespace {

std::vector<std::string> named_joints(const sim::Armature& armature) {
  std::vector<std::string> names = armature.names;
  std::erase(names, "");
  return names;
}

void add_match(const sim::RetargetedMotion& motion, double rate, MotionSheet& sheet) {
  for (const int side : sim::both_sides) {
    for (const sim::FrameRange frames : motion.footfalls()[side])
      sheet.footfalls[side].emplace_back(frames.first / rate, frames.last / rate);
  }
  const sim::Humanoid &source = motion.performer().body(), &target = motion.puppet().body();
  for (const sim::Role role : sim::all_roles()) {
    const auto name_in = [role](const sim::Humanoid& body) {
      return body.cast[role] < 0 ? "" : body.armature.names[body.cast[role]];
    };
    sheet.pairs.push_back({role, name_in(source), name_in(target)});
  }
  sheet.source_joints = named_joints(source.armature);
  sheet.target_joints = named_joints(target.armature);
}

}  // namespace

Clip clip_of(const sim::Take& take) { return {take.frames, take.rate, take.repeats_from.value_or(0)}; }

double frame_shown(const sim::Take& take, double time) {
  return take.repeats_from ? clip_of(take).frames_passed(time) : clip_of(take).frame_at(time);
}

MotionSheet sheet_of(const sim::Take& whole, sim::FrameRange played) {
  return {whole.seconds(), {played.first / whole.rate, played.last / whole.rate}};
}

CharacterMotion::CharacterMotion(std::shared_ptr<const sim::Character> character, int animation,
                                 const sim::RetargetDef& def, glm::dvec3 up)
    : character_(std::move(character)), animation_(animation) {
  const sim::Pose bound = sim::bind_pose(*character_);
  if (!def.map.empty()) warnings_.emplace_back("map does nothing until there is a motion");
  if (animation < 0) {
    sim::require(def.trim.empty(), "trim: there is no animation or motion to trim");
    if (def.loop) warnings_.emplace_back("loop does nothing until there is an animation or a motion");
    own_.find_pose = [bound](double /*frame*/, sim::Pose& pose) { pose = bound; };
    sheet_ = std::make_shared<MotionSheet>();
    return;
  }
  const sim::Take whole = sim::take_of(character_, animation);
  cut_ = sim::cut(whole, def.trim, def.loop, up);
  // An animation may end between two frames, and plays to its very end unless it is cut.
  if (def.trim.empty() && !def.loop) cut_.take = whole;
  lead_in_ = sim::lead_in_frames(whole, def.lead_in);
  own_ = sim::with_lead_in(cut_.take, bound, lead_in_);
  sheet_ = std::make_shared<MotionSheet>(sheet_of(whole, cut_.range));
}

CharacterMotion::CharacterMotion(std::shared_ptr<const sim::Character> character, const sim::Take& source,
                                 const sim::RetargetDef& def)
    : character_(std::move(character)), retargeted_(std::in_place, source, *character_, def) {
  warnings_ = retargeted_->warnings();
  MotionSheet sheet = sheet_of(source, retargeted_->source_range());
  add_match(*retargeted_, source.rate, sheet);
  sheet_ = std::make_shared<MotionSheet>(std::move(sheet));
}

double CharacterMotion::original_frame(double frame) const {
  return retargeted_ ? retargeted_->source_frame(frame) : cut_.original_frame(frame - lead_in_);
}

sim::CharacterPose CharacterMotion::pose(double frame) const {
  sim::CharacterPose pose =
      sim::animate(*character_, own_animation(), original_frame(frame) / take().rate);  // for the morphs
  if (retargeted_) {
    retargeted_->find_pose(frame, pose.joints);
  } else {
    own_.find_pose(frame, pose.joints);
  }
  return pose;
}

MotionStatus CharacterMotion::status(double frame) const {
  return {sheet_, original_frame(frame) / take().rate, "", true};
}

std::string CharacterMotion::bvh(Clip sampling, const std::function<double(double)>& frame_at) const {
  return sim::write_bvh(take().skeleton, sampling.frames, sampling.rate,
                        [&](int frame) { return take().pose(frame_at(frame / sampling.rate)); });
}

void CharacterMotion::draw_source(double frame, const glm::dmat4& to_stage, render::DrawList& list) const {
  using namespace render::palette;
  const sim::Humanoid& body = retargeted_->performer().body();
  const sim::JointTree& tree = body.armature.tree;
  const std::vector<glm::dvec3> places = retargeted_->source_places(frame);
  const auto at = [&](int joint) { return glm::vec3(to_stage * glm::dvec4(places[joint], 1)); };
  const int hips = body.cast(sim::Bone::hips);
  for (const int joint : tree.subtree(hips)) {
    const glm::vec3 to = at(joint), from = joint == hips ? to : at(tree.parent(joint));
    const float length = glm::distance(from, to);
    if (body.cast.role_of(joint))
      list.spheres.push_back({to, std::clamp(0.16F * length, 0.006F, 0.026F), ink});
    if (length < 1e-4F) continue;
    const auto is_on_side = [&](int side) {
      return tree.is_in_subtree(tree.parent(joint), body.cast(sim::Bone::upper_arm, side)) ||
             tree.is_in_subtree(tree.parent(joint), body.cast(sim::Bone::thigh, side));
    };
    list.bones.push_back({from, to, std::min(0.2F * length, 0.02F + 0.06F * length),
                          is_on_side(0)   ? blue
                          : is_on_side(1) ? orange
                                          : grey});
  }
}

std::shared_ptr<const CharacterMotion> choose_motion(const std::shared_ptr<const sim::Character>& character,
                                                     const std::optional<MotionFile>& source,
                                                     const std::string& animation, sim::RetargetDef def,
                                                     std::string_view up) {
  if (source) {
    def.source_name = source->path;
    return std::make_shared<CharacterMotion>(character, source->take(animation), def);
  }
  const std::vector<std::string> own = names_of(character->animations);
  const auto is_wanted = [&](const std::string& name) { return sim::equal_ignoring_case(name, animation); };
  if (const std::optional<sim::Take> gait = built_in_gait(animation);
      gait && std::ranges::none_of(own, is_wanted))
    return std::make_shared<CharacterMotion>(character, *gait, def);
  return std::make_shared<CharacterMotion>(character, chosen_among(own, animation, "animation"), def,
                                           sim::up_vector(up));
}

}  // namespace kinelab::app
