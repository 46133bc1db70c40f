#pragma once

#include "sim/gltf/glb_file.hpp"

namespace kinelab::sim::gltf {

// Frames in a row, counted from the file's first.
struct FrameSpan {
  std::int64_t first = 0, count = 0;
  bool is_at_end = false;  // of the file
};

// Writes the file's one animation.
class Channels {
 public:
  Channels(GlbFile& file, double fps) : file_(file), fps_(fps) {}

  // `values` is an accessor with a key for each frame. Between two frames they are blended, or else the
  // nearer one holds.
  void add(int node, const char* path, const FrameSpan& frames, int values, bool is_blended = true);
  // glTF cannot hide a node, so at other times its scale is 0.
  void show_only_during(int node, const FrameSpan& frames);
  void finish();

 private:
  void add_channel(int node, const char* path, int times, int values, bool is_blended);
  float time_of(std::int64_t frame, bool is_blended) const;

  GlbFile& file_;
  double fps_;
  nlohmann::json animation_;
  std::map<std::tuple<std::int64_t, std::int64_t, bool>, int> times_;  // accessors, by first, count and blend
};

}  // namespace kinelab::sim::gltf
