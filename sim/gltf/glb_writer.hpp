#pragma once

#include "sim/gltf/subjects.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::sim {

// Gathers frames into one .glb file, with one animation that starts at time 0. A character keeps its skin,
// materials and textures. A moving mesh has a morph target for each frame, and so has a character that glTF
// cannot pose. When a mesh's triangles or lines change, or a character is replaced, the file gets a new one,
// and shows each only in its own frames.
class GlbWriter {
 public:
  explicit GlbWriter(double fps);
  GlbWriter(const GlbWriter&) = delete;
  GlbWriter& operator=(const GlbWriter&) = delete;
  ~GlbWriter();

  // Throws InputError if so many frames like this one would be over a limit.
  static void require_room(Subjects frame, std::int64_t frames);

  // Throws InputError if the frame would be over a limit; the frames before it can still be written.
  // Throws Diverged for a number that is not finite.
  void add(Subjects frame);
  // It can be called once.
  void write(OutputFile& output);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Work;  // which keeps the JSON library out of this header

  std::unique_ptr<Work> work_;
  std::vector<std::string> warnings_;
};

}  // namespace kinelab::sim
