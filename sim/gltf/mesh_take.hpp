#pragma once

#include "sim/gltf/channels.hpp"
#include "sim/gltf/part_writer.hpp"
#include "sim/gltf/subjects.hpp"

namespace kinelab::sim::gltf {

// A mesh over the frames in which only its vertices' places change. Each frame is a morph target, whose
// weight is 1 at that frame and 0 at all others. Its looks are those of the first frame.
class MeshTake {
 public:
  MeshTake(MovingMesh first, std::int64_t first_frame);

  // What a frame adds to the file, at most.
  static double bytes_per_frame(const MovingMesh& mesh);

  bool can_go_on_with(const MovingMesh& mesh) const;
  // For each frame after the first.
  void add(const MovingMesh& mesh, GlbFile& file);
  void finish(bool is_at_end, GlbFile& file, PartWriter& parts, Channels& channels);

 private:
  std::vector<glm::vec3> normals_of(std::span<const glm::vec3> positions) const;
  void add_target(std::vector<glm::vec3> positions, GlbFile& file);

  MovingMesh first_;
  FrameSpan frames_;
  std::vector<std::uint32_t> sharers_;  // for each vertex, the first that has the same normal; none if flat
  nlohmann::json targets_;
};

}  // namespace kinelab::sim::gltf
