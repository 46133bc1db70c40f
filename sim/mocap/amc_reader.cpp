#include <utility>

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/arguments.hpp"
#include "sim/mocap/number_list.hpp"

namespace kinelab::sim {

namespace {

using Channel = MotionClip::Channel;

// The programs that write :FORCE-ALL-JOINTS-BE-3DOF put the undeclared axes' numbers last, but go on turning
// in the order of the bone's axis. So that order holds, unless the bone's `dof` line contradicts it.
std::vector<Channel> channels_of(int joint, const AcclaimSkeleton::Freedoms& freedoms, bool forces_three,
                                 int first_column) {
  std::vector<Channel> channels;
  const auto add = [&](Channel::Kind kind) {
    channels.push_back({joint, kind, first_column + static_cast<int>(channels.size())});
  };
  std::ranges::for_each(freedoms.kinds, add);
  const auto rank = [&](const Channel& c) {
    return c.turns() ? std::ranges::find(freedoms.axis_order, c.axis()) - freedoms.axis_order.begin() : -1;
  };
  if (forces_three && !channels.empty()) {
    const bool follows_axis_order = std::ranges::is_sorted(channels, {}, rank);
    for (const Channel::Kind kind : {Channel::Kind::rx, Channel::Kind::ry, Channel::Kind::rz}) {
      if (std::ranges::count(freedoms.kinds, kind) == 0) add(kind);
    }
    if (follows_axis_order) std::ranges::stable_sort(channels, {}, rank);
  }
  std::ranges::reverse(channels);
  return channels;
}

void require_freedoms(const AcclaimSkeleton& skeleton) {
  require_parents_first(skeleton.skeleton);
  if (skeleton.freedoms.size() != skeleton.skeleton.joints.size()) {
    throw InputError(fmt::format("the skeleton has {} joints, and freedoms for {}", skeleton.skeleton.size(),
                                 skeleton.freedoms.size()));
  }
  if (!std::isnormal(skeleton.radians_per_unit)) throw InputError("the skeleton's unit of angle has no size");
}

// With no frames yet. `columns` gets each joint's channels in the order of their numbers.
MotionClip empty_clip(const AcclaimSkeleton& skeleton, bool forces_three,
                      std::vector<std::vector<Channel>>& columns) {
  MotionClip clip{skeleton.skeleton};
  clip.warnings = skeleton.warnings;
  for (int joint = 0; joint < skeleton.skeleton.size(); ++joint) {
    clip.axes.push_back(skeleton.freedoms[joint].axes);
    columns.push_back(
        channels_of(joint, skeleton.freedoms[joint], forces_three, static_cast<int>(clip.channels.size())));
    clip.channels.insert(clip.channels.end(), columns.back().begin(), columns.back().end());
    std::ranges::sort(columns.back(), {}, &Channel::column);
  }
  return clip;
}

class AmcReader {
 public:
  AmcReader(std::string_view text, const std::string& file_name, const AcclaimSkeleton& skeleton)
      : lines_(text, file_name),
        skeleton_(skeleton),
        radians_per_unit_(skeleton.radians_per_unit),
        last_seen_(skeleton.freedoms.size(), 0) {
    for (const Joint& joint : skeleton.skeleton.joints) {
      joint_of_.emplace(lower_case(joint.name), names_.size());
      names_.push_back(joint.name);
    }
  }

  MotionClip read() {
    while (lines_.next_words()) {
      const std::string first = lower_case(lines_.words()[0]);
      if (first.starts_with(':')) {
        read_keyword(first);
      } else if (lines_.words().size() == 1 && first.find_first_not_of("0123456789") == std::string::npos) {
        start_frame();
        check_frame_number();
      } else {
        read_bone(first);
      }
    }
    if (clip_.frames == 0) lines_.fail("the clip has no frames");
    check_frame(true);
    clip_.rate = rate_;
    return std::move(clip_);
  }

 private:
  void read_keyword(const std::string& keyword) {
    const std::vector<std::string> switches{":degrees", ":radians", ":fully-specified",
                                            ":force-all-joints-be-3dof"};
    const auto words = lines_.words();
    // These say where the clip came from, and change nothing in it.
    if (keyword == ":asf-file" || keyword == ":asf-path" || keyword == ":frame-range") return;
    if (keyword == ":samples-per-second") {
      rate_ = words.size() == 2 ? lines_.number(words[1]) : 0;
      if (rate_ < 1e-3 || rate_ > 1e6)
        lines_.fail(":SAMPLES-PER-SECOND takes one number, from 0.001 to 1000000");
      return;
    }
    if (std::ranges::count(switches, keyword) == 0) {
      std::vector<std::string> known = switches;
      known.emplace_back(":samples-per-second");
      lines_.fail(
          fmt::format("{} is no keyword of an AMC clip{}", in_quotes(words[0]), suggestion(keyword, known)));
    }
    if (words.size() > 1)
      lines_.fail(fmt::format("{} is too much for a {} line", in_quotes(words[1]), words[0]));
    if (keyword == ":degrees" || keyword == ":radians")
      radians_per_unit_ = keyword == ":radians" ? 1 : glm::radians(1.0);
    is_fully_specified_ |= keyword == ":fully-specified";
    if (keyword == ":force-all-joints-be-3dof" && !std::exchange(forces_three_, true) && clip_.frames > 0)
      lines_.fail(fmt::format("{} must come before the first frame", words[0]));
  }

  void check_frame_number() {
    const double before = std::exchange(frame_number_, lines_.number(lines_.words()[0]));
    if (clip_.frames == 1 || frame_number_ == before + 1 || std::exchange(has_gap_, true)) return;
    clip_.warnings.push_back(lines_.located(
        fmt::format("frame {} follows frame {}; the frames are played one after another all the same",
                    frame_number_, before)));
  }

  // Unless the clip says that it is fully specified, a bone that a frame leaves out stays as it was.
  void check_frame(bool is_last) const {
    for (std::size_t joint = 0; joint < last_seen_.size(); ++joint) {
      const bool is_expected = is_fully_specified_
                                   ? !columns_[joint].empty()
                                   : is_last && last_seen_[joint] > 0 &&
                                         appearances_[joint] == clip_.frames - 1 && clip_.frames > 2;
      if (!is_expected || last_seen_[joint] == clip_.frames) continue;
      lines_.fail(fmt::format("{}the frame {} has no line for the bone {}",
                              is_last ? "the clip is cut short: " : "", is_last ? "at the end" : "above",
                              in_quotes(names_[joint])));
    }
  }

  void start_frame() {
    if (clip_.frames == 0) {
      clip_ = empty_clip(skeleton_, forces_three_, columns_);
      appearances_.resize(columns_.size());
      return clip_.add_rest_frame();
    }
    check_frame(false);
    const std::size_t width = clip_.channels.size();
    if (clip_.frames == limits::frames || clip_.values.size() > limits::file_bytes / 8)
      lines_.fail("the clip has more frames than the limit");
    if (clip_.values.size() + width > clip_.values.capacity())  // it is about to be copied to twice the room
      limits::require_memory(3.0 * sizeof(double) * static_cast<double>(clip_.values.size()),
                             lines_.located("the clip"));
    clip_.values.resize(clip_.values.size() + width);
    std::copy_n(clip_.values.end() - 2 * static_cast<std::ptrdiff_t>(width), width,
                clip_.values.end() - static_cast<std::ptrdiff_t>(width));
    ++clip_.frames;
  }

  void read_bone(const std::string& name) {
    const auto words = lines_.words();
    if (clip_.frames == 0) lines_.fail(fmt::format("expected a frame number, not {}", in_quotes(words[0])));
    const auto found = joint_of_.find(name);
    if (found == joint_of_.end())
      lines_.fail(fmt::format("the skeleton has no bone {}{} Check that it is the right .asf",
                              in_quotes(words[0]), suggestion(words[0], names_)));
    const std::size_t joint = found->second;
    if (std::exchange(last_seen_[joint], clip_.frames) == clip_.frames)
      lines_.fail(fmt::format("this frame already has a line for {}", in_quotes(words[0])));
    ++appearances_[joint];
    const NumberList numbers(lines_, words.subspan(1));
    if (numbers.size() != columns_[joint].size()) {
      lines_.fail(fmt::format("{} has {} numbers, and the skeleton gives it {} degrees of freedom{}",
                              in_quotes(words[0]), numbers.size(), columns_[joint].size(),
                              numbers.likely_cause("; the clip may be cut short, or for another .asf")));
    }
    for (std::size_t i = 0; const Channel& channel : columns_[joint]) {
      const double value = numbers[i++];
      clip_.values[clip_.values.size() - clip_.channels.size() + channel.column] =
          channel.turns() ? radians_per_unit_ * value : value;
    }
  }

  LineReader lines_;
  const AcclaimSkeleton& skeleton_;
  std::map<std::string, std::size_t> joint_of_;  // in lower case
  std::vector<std::string> names_;
  double radians_per_unit_, rate_ = 120;
  bool is_fully_specified_ = false, forces_three_ = false;
  double frame_number_ = 0;
  bool has_gap_ = false;
  MotionClip clip_;
  std::vector<std::vector<Channel>> columns_;
  std::vector<int> last_seen_,
      appearances_;  // for each joint: a frame counted from 1, and a number of frames
};

}  // namespace

MotionClip read_amc(std::string_view text, const std::string& file_name, const AcclaimSkeleton& skeleton) {
  require_freedoms(skeleton);
  return AmcReader(text, file_name, skeleton).read();
}

MotionClip rest_clip(const AcclaimSkeleton& skeleton) {
  require_freedoms(skeleton);
  std::vector<std::vector<Channel>> columns;
  MotionClip clip = empty_clip(skeleton, false, columns);
  clip.add_rest_frame();
  return clip;
}

}  // namespace kinelab::sim
