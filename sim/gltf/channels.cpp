#include "sim/gltf/channels.hpp"

namespace kinelab::sim::gltf {

// A sudden change comes halfway between two frames, where no rounding of a time can put it in the wrong one.
float Channels::time_of(std::int64_t frame, bool is_blended) const {
  return static_cast<float>(std::max(static_cast<double>(frame) - (is_blended ? 0 : 0.5), 0.0) / fps_);
}

void Channels::add(int node, const char* path, const FrameSpan& frames, int values, bool is_blended) {
  const auto [entry, is_new] = times_.try_emplace({frames.first, frames.count, is_blended});
  if (is_new) {
    std::vector<float> times;
    for (std::int64_t i = 0; i < frames.count; ++i) times.push_back(time_of(frames.first + i, is_blended));
    entry->second = file_.add_floats(times, 1, GlbFile::other, /*with_bounds=*/true);
  }
  add_channel(node, path, entry->second, values, is_blended);
}

void Channels::show_only_during(int node, const FrameSpan& frames) {
  if (frames.first == 0 && frames.is_at_end) return;
  std::vector<float> times, scales;
  const auto key = [&](std::int64_t frame, float scale) {
    times.push_back(time_of(frame, /*is_blended=*/false));
    scales.insert(scales.end(), 3, scale);
  };
  if (frames.first > 0) {
    file_.node(node)["scale"] = {0, 0, 0};
    key(0, 0);
  }
  key(frames.first, 1);
  if (!frames.is_at_end) key(frames.first + frames.count, 0);
  const int input = file_.add_floats(times, 1, GlbFile::other, /*with_bounds=*/true);
  add_channel(node, "scale", input, file_.add_floats(scales, 3, GlbFile::other), /*is_blended=*/false);
}

void Channels::add_channel(int node, const char* path, int times, int values, bool is_blended) {
  animation_["channels"].push_back(
      {{"sampler", animation_["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
  animation_["samplers"].push_back(
      {{"input", times}, {"output", values}, {"interpolation", is_blended ? "LINEAR" : "STEP"}});
}

void Channels::finish() {
  if (animation_.is_null()) return;
  animation_["name"] = "motion";
  file_.add("animations", std::move(animation_));
}

}  // namespace kinelab::sim::gltf
