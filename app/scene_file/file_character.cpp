#include "app/scene_file/file_character.hpp"

#include <fmt/core.h>

#include "app/gallery/skin/upright.hpp"
#include "app/scene_file/doubts.hpp"
#include "sim/rig/up_axis.hpp"
#include "sim/skin/bind_pose.hpp"
#include "sim/skin/mannequin.hpp"

namespace kinelab::app {

namespace {

std::shared_ptr<const sim::Character> character_of(const ThingValues& values) {
  if (values.text("mesh").empty()) return sim::mannequin();
  return values.blame("mesh", [&] { return read_character_file(values.text("mesh")); });
}

glm::dmat4 matrix_of(const sim::Placement& placement) {
  return sim::Transform{placement.position, glm::normalize(glm::dquat(placement.orientation())),
                        sim::scaling(placement.scale)}
      .matrix();
}

sim::RetargetDef retarget_def(const ThingValues& values, bool wears_cloth) {
  // The reader has given it a wearer's defaults, unless it was dressed afterwards.
  const auto number = [&](std::string_view key) {
    const bool is_unset = !values.is_written(key) && values.number(key) == 0 &&
                          values.thing().values[values.thing().place_of(key)] == Value(0.0);
    for (const auto& [name, value] : wearer_defaults) {
      if (wears_cloth && is_unset && name == key) return value;
    }
    return values.number(key);
  };
  return {.map = values.text("map"),
          .trim = values.list("trim"),
          .loop = values.on("loop"),
          .foot_lock = values.on("foot_lock"),
          .lead_in = number("lead_in"),
          .up = values.text("motion_up"),
          .arm_space = number("arm_space"),
          .arms_down = values.number("arms_down"),
          .target_name = values.text("mesh").empty() ? "the mannequin" : values.text("mesh")};
}

// A motion's errors start with the key that is at fault, if it is not the motion itself.
template <class Action>
auto blame_key_named(const ThingValues& values, const Action& action) {
  try {
    return action();
  } catch (const sim::InputError& error) {
    const std::string_view message = error.what(), key = message.substr(0, message.find(": "));
    if (key != message && values.thing().kind->find(key) != nullptr)
      values.fail(key, message.substr(key.size() + 2));
    values.fail("", message);
  }
}

}  // namespace

FileCharacter::FileCharacter(const ThingValues& values, bool wears_cloth) : actor_(character_of(values)) {
  const sim::Character& character = *actor_.character;
  const auto warn = [&](std::string_view key, const std::vector<std::string>& messages) {
    for (const std::string& message : messages) warnings_.push_back(values.located(key, message));
  };
  warn("mesh", character.warnings);
  std::optional<MotionFile> source;
  if (const std::string& path = values.text("motion"); !path.empty()) {
    source = values.blame("motion", [&] { return read_motion_file(path, values.text("skeleton")); });
    warn("motion", source->warnings());
  }
  actor_.placement = matrix_of(values.placement());
  sim::RetargetDef def = retarget_def(values, wears_cloth);
  if (wears_cloth && def.lead_in == 0 && (source || !values.text("animation").empty())) {
    def.lead_in = 1;
    warn("lead_in",
         {"clothes start on the rest pose, and cannot follow a jump into the clip; it is taken as 1 s"});
  }
  actor_.motion = blame_key_named(values, [&] {
    return choose_motion(actor_.character, source, values.text("animation"), def, guess_up(character));
  });
  warn("", actor_.motion->warnings());
  if (def.arms_down != 0 && (def.lead_in == 0 || actor_.motion->retargeted() == nullptr))
    warn("arms_down",
         {"this does nothing without a `lead_in` into a `motion`, or into the built-in `walk` or `run`"});

  const sim::CharacterPose pose = sim::pose_of(character, nullptr, 0);
  bound_ = actor_.body(pose);
  if (bound_.triangles.empty()) values.fail("mesh", "it has no triangles");
  for (const glm::vec3& vertex : bound_.vertices) bounds_.add(vertex);
  middle_from_hips_ = bounds().center() - actor_.hips(pose);
  check_stance(values);
}

void FileCharacter::check_stance(const ThingValues& values) {
  if (const auto doubt = doubt_about_unit(bounds(), 20)) warnings_.push_back(values.located("", *doubt));
  const sim::RetargetedMotion* retargeted = actor_.motion->retargeted();
  const glm::dvec3 up = retargeted ? retargeted->puppet().standing().rotation * glm::dvec3(0, 1, 0)
                                   : sim::up_vector(guess_up(*actor_.character));
  if (up.y > 0.5 || values.vector("rotation") != glm::vec3(0)) return;
  const glm::dvec3 turn =
      up.y < -0.5 ? glm::dvec3(180, 0, 0) : 90.0 * glm::round(glm::dvec3(-up.z, 0, up.x)) + 0.0;
  warnings_.push_back(values.located(
      "", fmt::format("its mesh does not stand along y; to stand it up, add `rotation = [{}, 0, {}]`", turn.x,
                      turn.z)));
}

double FileCharacter::frame_at(double time) const {
  const sim::Take& take = actor_.motion->take();
  const double frame = clip_of(take).frames_passed(std::max(time, 0.0));
  return take.repeats_from ? frame : std::min(frame, take.frames - 1.0);
}

std::shared_ptr<const Actor::Stance> FileCharacter::stance_at(double time) const {
  const std::scoped_lock lock(mutex_);
  if (!last_stance_ || last_stance_->frame != frame_at(time))
    last_stance_ = std::make_shared<Actor::Stance>(actor_.stance(frame_at(time)));
  return last_stance_;
}

glm::vec3 FileCharacter::middle_at(double time) const {
  const glm::vec3 carried =
      glm::vec3(placement() * stance_at(time)->joints[actor_.motion->hips()][3]) + middle_from_hips_;
  return {carried.x, bounds().center().y, carried.z};
}

render::Bounds FileCharacter::range() const {
  constexpr int samples = 16;
  render::Bounds all = bounds();
  for (int i = 0; i <= samples; ++i) {
    const glm::vec3 move = middle_at(actor_.motion->take().seconds() * i / samples) - bounds().center();
    for (const glm::vec3 corner : {bounds().low, bounds().high}) all.add(corner + move);
  }
  return all;
}

void FileCharacter::draw(double time, bool shows_source, render::DrawList& list) const {
  actor_.draw(*stance_at(time), glm::dmat4(1), list);
  if (!shows_source || actor_.motion->retargeted() == nullptr) return;
  const double beside = 0.6 * (bounds().high.y - bounds().low.y);
  actor_.motion->draw_source(frame_at(time), sim::Transform{{-beside, 0, 0}}.matrix() * actor_.placement,
                             list);
}

}  // namespace kinelab::app
