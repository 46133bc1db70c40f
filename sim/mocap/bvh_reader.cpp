#include <utility>

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/mocap/number_list.hpp"

namespace kinelab::sim {

namespace {

class BvhReader {
 public:
  BvhReader(std::string_view text, const std::string& file_name) : lines_(text, file_name, '\0') {}

  MotionClip read() {
    clip_.channels_replace_offsets = true;
    expect("HIERARCHY");
    for (std::string word = lower_case(next("ROOT")); word != "motion" || !open_.empty();
         word = lower_case(next(open_.empty() ? "MOTION" : "}"))) {
      read_hierarchy_word(word);
    }
    if (clip_.skeleton.joints.empty()) lines_.fail("there is no ROOT before MOTION");
    clip_.axes.assign(clip_.skeleton.joints.size(), {1, 0, 0, 0});
    read_motion();
    return std::move(clip_);
  }

 private:
  // The hierarchy is a stream of words, however it is broken into lines.
  std::string_view next(std::string_view expected) {
    while (words_.empty()) {
      if (!lines_.next_words())
        lines_.fail(fmt::format("the file is cut short: it ends where {} should come", expected));
      if (!lines_.words()[0].starts_with('#')) words_ = lines_.words();
    }
    return std::exchange(words_, words_.subspan(1))[0];
  }

  void expect(std::string_view word) {
    const std::string_view found = next(word);
    if (!equal_ignoring_case(found, word))
      lines_.fail(fmt::format("expected {}, not {}", word, in_quotes(found)));
  }

  double number() { return lines_.coordinate(next("a number")); }

  // The rest of the line up to a brace, since a name may have spaces.
  void open_joint(bool is_end_site) {
    std::string name;
    while (!words_.empty() && !name.ends_with('{')) (name += name.empty() ? "" : " ") += next("");
    const bool has_brace = name.ends_with('{');
    name = is_end_site
               ? ""
               : std::string(trimmed(std::string_view(name).substr(0, name.size() - (has_brace ? 1 : 0))));
    if (!is_end_site && name.empty()) lines_.fail("this joint has no name");
    if (!is_end_site && !names_.insert(name).second)
      lines_.fail(fmt::format("there is already a joint named {}", in_quotes(name)));
    if (std::ssize(open_) == limits::nesting_depth)
      lines_.fail(fmt::format("joints are nested deeper than the limit of {}", limits::nesting_depth));
    if (clip_.skeleton.size() == limits::joints)
      lines_.fail(fmt::format("there are more joints than the limit of {}", limits::joints));
    open_.push_back(clip_.skeleton.add(name, open_.empty() ? -1 : open_.back()));
    if (!has_brace) expect("{");
  }

  void read_offset() {
    if (!has_offset_.insert(open_.back()).second) lines_.fail("this joint already has an OFFSET");
    std::vector<std::string_view> words;
    for (std::size_t count = 0; count < 3; count += NumberList(lines_, std::span(words).last(1)).size())
      words.push_back(next("a number"));
    while (!words_.empty() && words_[0].find_first_of("+-.,0123456789") == 0) words.push_back(next(""));
    const NumberList offset(lines_, words);
    if (offset.size() != 3)
      lines_.fail(fmt::format("OFFSET takes 3 numbers, not {}{}", offset.size(), offset.likely_cause()));
    clip_.skeleton.joints[open_.back()].rest.translation = {offset[0], offset[1], offset[2]};
  }

  void read_channels() {
    constexpr std::string_view kinds[] = {"xposition", "yposition", "zposition",
                                          "xrotation", "yrotation", "zrotation"};
    const std::int64_t count = lines_.integer(next("the number of channels"));
    for (std::int64_t i = 0; i < count; ++i) {
      const std::string_view word = next("a channel");
      const auto* kind = std::ranges::find(kinds, lower_case(word));
      if (kind == std::end(kinds))
        lines_.fail(fmt::format("channel {} of {} must be like Xposition or Zrotation, not {}", i + 1, count,
                                in_quotes(word)));
      clip_.channels.push_back({open_.back(), static_cast<MotionClip::Channel::Kind>(kind - kinds),
                                static_cast<int>(clip_.channels.size())});
    }
  }

  void read_hierarchy_word(const std::string& word) {
    if (open_.empty() && word != "root")
      lines_.fail(fmt::format("expected ROOT or MOTION, not {}", in_quotes(word)));
    const bool is_in_end_site = !open_.empty() && clip_.skeleton.joints[open_.back()].name.empty();
    if (word == "}") {
      open_.pop_back();
    } else if (word == "offset") {
      read_offset();
    } else if (word == "channels") {
      read_channels();
    } else if (!is_in_end_site && (open_.empty() || word == "joint" || word == "end")) {
      open_joint(word == "end");
    } else {
      lines_.fail(fmt::format("expected OFFSET, CHANNELS, JOINT, End Site or }}, not {}", in_quotes(word)));
    }
  }

  // Such as "Frame Time: 0.04", however it is spaced.
  double labelled_number(std::string_view label, std::string_view unspaced) {
    std::string text;
    while (text.find(':') == std::string::npos && text.size() < unspaced.size()) text += next(label);
    if (!lower_case(text).starts_with(unspaced))
      lines_.fail(fmt::format("expected {}, not {}", label, in_quotes(text)));
    return text.size() > unspaced.size() ? lines_.number(std::string_view(text).substr(unspaced.size()))
                                         : number();
  }

  void read_motion() {
    const double promised = labelled_number("Frames:", "frames:");
    if (promised < 0 || promised != std::floor(promised) || promised > limits::frames) {
      lines_.fail(
          fmt::format("the number of frames must be whole, and from 0 to the limit of {}", limits::frames));
    }
    clip_.rate = 1 / labelled_number("Frame Time:", "frametime:");
    if (!(clip_.rate >= 1e-4 && clip_.rate <= 1e6))
      lines_.fail("the frame time must be from 0.000001 to 10000 seconds");
    if (!words_.empty() && !words_[0].starts_with('#'))
      lines_.fail(fmt::format("expected a new line after the frame time, not {}", in_quotes(words_[0])));
    while (clip_.frames < promised && !clip_.channels.empty()) {
      if (!lines_.next_words())
        lines_.fail(fmt::format("the clip is cut short: it has {} of its {} frames", clip_.frames, promised));
      const NumberList numbers(lines_, lines_.words());
      if (numbers.size() != clip_.channels.size()) {
        lines_.fail(fmt::format(
            "frame {} has {} numbers, and the skeleton has {} channels{}", clip_.frames, numbers.size(),
            clip_.channels.size(),
            numbers.likely_cause(numbers.size() < clip_.channels.size() ? "; the clip may be cut short"
                                                                        : "")));
      }
      for (const MotionClip::Channel& channel : clip_.channels)
        clip_.values.push_back(channel.turns() ? glm::radians(numbers[channel.column])
                                               : numbers[channel.column]);
      ++clip_.frames;
    }
    if (lines_.next_words())
      clip_.warnings.push_back(lines_.located(
          fmt::format("skipping what follows the {} frames that the file declares", promised)));
    if (clip_.frames == 0) clip_.add_rest_frame();
  }

  LineReader lines_;
  std::span<const std::string_view> words_;  // what is left of the line
  MotionClip clip_;
  std::vector<int> open_;
  std::set<std::string> names_;
  std::set<int> has_offset_;
};

}  // namespace

MotionClip read_bvh(std::string_view text, const std::string& file_name) {
  return BvhReader(text, file_name).read();
}

}  // namespace kinelab::sim
