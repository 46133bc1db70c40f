#include "sim/gltf/animation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim::gltf {

namespace {

using Track = Character::Track;

// In the order of Track's enums.
constexpr std::string_view paths[] = {"translation", "rotation", "scale", "weights"};
constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};

// A track with no keys yet, or none if the channel moves something other than a node.
std::optional<Track> track_for(Document& document, const Json& target, std::span<const int> joint_of) {
  std::string_view path = target["path"].text();
  std::int64_t node = target["node"].is_index() ? target["node"].index_in(document["nodes"]) : -1;
  if (const Json pointer = target.extension("KHR_animation_pointer")["pointer"]) {
    const std::vector<std::string_view> steps = split(pointer.text(), '/');  // such as /nodes/2/rotation
    if (steps.size() != 4 || steps[1] != "nodes") {
      document.warn("leaving out the animation of its materials, lights, cameras and single morph weights");
      return {};
    }
    node = parse_integer(steps[2]);
    path = steps[3];
    if (node < 0 || node >= std::ssize(joint_of)) throw pointer.error("refers to no node");
  }
  const auto* found = std::ranges::find(paths, path);
  if (found != std::end(paths) && node >= 0)
    return Track{joint_of[node], static_cast<Track::Path>(found - paths)};
  document.warn(fmt::format("leaving out the animation of {}", in_quotes(path)));
  return {};
}

// Gives the number of values in a key.
std::size_t read_keys(Document& document, const Json& sampler, Track& track) {
  track.interpolation =
      sampler["interpolation"]
          ? static_cast<Track::Interpolation>(sampler["interpolation"].choice(interpolations))
          : Track::Interpolation::linear;
  const std::size_t components = track.path == Track::Path::weights    ? 1
                                 : track.path == Track::Path::rotation ? 4
                                                                       : 3;
  track.times = document.numbers(sampler["input"], 1);
  track.values = document.numbers(sampler["output"], components);
  document.reserve_numbers(static_cast<double>(track.times.size() + track.values.size()));
  if (track.times.empty() || !std::ranges::is_sorted(track.times))
    throw sampler.error("has no times, or has them out of order");
  const std::size_t slots =
      track.times.size() * (track.interpolation == Track::Interpolation::cubic_spline ? 3 : 1);
  if (components == 1 ? track.values.size() % slots != 0 : track.values.size() != slots * components) {
    throw sampler.error(fmt::format("has {} values, which do not match its {} times",
                                    track.values.size() / components, track.times.size()));
  }
  return track.values.size() / slots;
}

}  // namespace

Character::Animation read_animation(Document& document, const Json& source, std::span<const int> joint_of,
                                    const Character& character) {
  Character::Animation animation{std::string(source["name"].text(""))};
  const Json samplers = source["samplers"];
  for (const Json& channel : source["channels"].items()) {
    std::optional<Track> track = track_for(document, channel["target"], joint_of);
    if (!track) continue;
    const std::size_t width =
        read_keys(document, samplers.item(channel["sampler"].index_in(samplers)), *track);
    animation.duration = std::max(animation.duration, track->times.back());
    limits::require_within(60 * animation.duration, limits::frames, "frames");
    const auto has_too_few_morphs = [&](const Character::Part& part) {
      return part.joint == track->joint && !part.morphs.empty() && part.morphs.size() < width;
    };
    if (track->path == Track::Path::weights && std::ranges::any_of(character.parts, has_too_few_morphs)) {
      document.warn(
          fmt::format("leaving out {}, which has more weights than morph targets", channel.place()));
      continue;
    }
    animation.tracks.push_back(std::move(*track));
  }
  return animation;
}

}  // namespace kinelab::sim::gltf
