#include "app/gallery/mocap/edited_clip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/gallery/mocap/walker.hpp"
#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"

namespace kinelab::app {

namespace {

std::string name_of(const sim::MotionClip& clip, const sim::MotionClip::Channel& channel) {
  return fmt::format("{}.{}", clip.skeleton.joints[channel.joint].name, channel.name());
}

}  // namespace

sim::MotionClip load_motion(const std::string& path, const std::string& asf_path) {
  const std::string text = path.empty() ? "" : sim::read_file(path);
  const std::string extension = sim::lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".amc") {
    const std::string skeleton = asf_path.empty() ? sim::find_asf(path).string() : asf_path;
    return sim::read_amc(text, path, sim::read_asf(sim::read_file(skeleton), skeleton));
  }
  sim::MotionClip clip = path.empty()          ? walker_clip()
                         : extension == ".asf" ? sim::rest_clip(sim::read_asf(text, path))
                                               : sim::read_bvh(text, path);
  if (!asf_path.empty()) clip.warnings.emplace_back("skeleton has no effect, since the clip is no .amc file");
  return clip;
}

std::vector<Handle<double>> declare_freedoms(const sim::MotionClip& clip, Declaration& declaration) {
  std::vector<Handle<double>> freedoms;
  std::map<std::string, Handle<double>> declared;  // channels of one name share a parameter
  for (const auto& channel : clip.channels) {
    const auto [entry, is_new] = declared.try_emplace(name_of(clip, channel));
    const double reach = channel.turns() ? 3.14 : 50;
    if (is_new)
      entry->second = declaration.in(Declaration::joint_group + clip.skeleton.joints[channel.joint].name)
                          .number(entry->first, 0, channel.turns() ? "rad" : "",
                                  "Added to this degree of freedom in every frame")
                          .slider(-reach, reach)
                          .valid(-1e9, 1e9);
    freedoms.push_back(entry->second);
  }
  return freedoms;
}

ClipEdits::ClipEdits(const sim::MotionClip& clip, std::vector<double> offsets, const std::string& warp,
                     const std::string& reaches)
    : warp_(warp, clip.frames), offsets_(std::move(offsets)) {
  for (const std::string_view entry : sim::split(reaches, ';')) {
    const std::size_t equals = entry.rfind('=');
    const std::vector<std::string_view> numbers = sim::split(entry.substr(equals + 1), ',');
    if (equals == std::string_view::npos || equals == 0 || numbers.size() != 3)
      throw sim::InputError(fmt::format("reach: write JOINT=X,Y,Z, not {}", sim::in_quotes(entry)));
    const std::string_view name = sim::trimmed(entry.substr(0, equals));
    const int joint = clip.skeleton.find(name);
    if (joint < 0) {
      std::vector<std::string> names;
      for (const sim::Joint& known : clip.skeleton.joints) names.push_back(known.name);
      throw sim::InputError(
          fmt::format("reach: there is no joint {}{}", sim::in_quotes(name), sim::suggestion(name, names)));
    }
    reaches_.push_back(
        {joint,
         {sim::parse_number(numbers[0]), sim::parse_number(numbers[1]), sim::parse_number(numbers[2])},
         sim::limb_of(clip, joint)});
    if (reaches_.back().limb.empty()) {
      reaches_.pop_back();
      warnings_.push_back(
          fmt::format("reach: no limb moves the joint {}, so it stays", sim::in_quotes(name)));
    }
  }
}

const sim::Pose& ClipEdits::pose(const sim::MotionClip& clip, double frame, sim::Pose& result) const {
  clip.find_pose(warp_.source(frame), offsets_, result);
  for (const Reach& reach : reaches_)
    sim::displace(clip.skeleton, reach.joint, reach.limb, reach.offset, result);
  return result;
}

std::vector<double> ClipEdits::shortfalls(const sim::MotionClip& clip, double frame) const {
  constexpr double near_enough = 1e-3;  // of the offset
  sim::Pose pose;
  clip.find_pose(warp_.source(frame), offsets_, pose);
  std::vector<glm::dmat4> world;
  const auto position = [&](int joint) {
    sim::forward_kinematics(clip.skeleton, pose, world);
    return sim::position_of(world[joint]);
  };
  std::vector<double> distances;
  for (const Reach& reach : reaches_) {
    const glm::dvec3 target = position(reach.joint) + reach.offset;
    sim::displace(clip.skeleton, reach.joint, reach.limb, reach.offset, pose);
    const double distance = glm::distance(position(reach.joint), target);
    distances.push_back(distance > near_enough * glm::length(reach.offset) ? distance : 0);
  }
  return distances;
}

void ClipEdits::survey_reaches(const sim::MotionClip& clip) const {
  const int samples = std::min(frames(), 200);
  std::vector<std::vector<double>> distances(reaches_.size());
  for (int i = 0; i < samples; ++i) {
    const double frame = std::round((frames() - 1.0) * i / std::max(samples - 1, 1));
    for (std::size_t reach = 0; const double distance : shortfalls(clip, frame))
      distances[reach++].push_back(distance);
  }
  survey_.resize(reaches_.size());
  for (std::size_t reach = 0; reach < reaches_.size(); ++reach) {
    const auto short_ones = static_cast<double>(samples - std::ranges::count(distances[reach], 0));
    if (short_ones == 0) continue;
    survey_[reach] = fmt::format("for {:.0f}% of the clip, by up to {:.3g} in the file's units",
                                 std::ceil(100 * short_ones / samples), std::ranges::max(distances[reach]));
  }
}

std::vector<std::string> ClipEdits::short_reaches(const sim::MotionClip& clip, double frame) const {
  if (reaches_.empty()) return {};
  std::call_once(is_surveyed_, [&] { survey_reaches(clip); });
  const std::vector<double> now = shortfalls(clip, frame);
  std::vector<std::string> warnings;
  for (std::size_t reach = 0; reach < reaches_.size(); ++reach) {
    if (survey_[reach].empty() && now[reach] == 0) continue;
    warnings.push_back(fmt::format("reach: the limb cannot take {} that far, so it falls short {}",
                                   sim::in_quotes(clip.skeleton.joints[reaches_[reach].joint].name),
                                   survey_[reach].empty() ? "in a few frames" : survey_[reach]));
  }
  return warnings;
}

glm::dvec3 ClipEdits::offset_of(int joint) const {
  const auto found = std::ranges::find(reaches_, joint, &Reach::joint);
  return found == reaches_.end() ? glm::dvec3(0) : found->offset;
}

std::string ClipEdits::reach_with(const sim::MotionClip& clip, int joint, glm::dvec3 offset) const {
  const auto entry = [&](int j, glm::dvec3 by) {
    return fmt::format("{}={:.4g},{:.4g},{:.4g}", clip.skeleton.joints[j].name, by.x, by.y, by.z);
  };
  std::string text;
  for (const Reach& reach : reaches_) {
    if (reach.joint != joint) text += entry(reach.joint, reach.offset) + ";";
  }
  return text + entry(joint, offset);
}

}  // namespace kinelab::app
