#pragma once

#include "app/simulation/simulation.hpp"
#include "sim/gltf/glb_writer.hpp"

namespace kinelab::app {

// What --gltf writes of the scene as it is now. It is empty if the scene has no mesh.
sim::Subjects subjects_of(const Simulation& simulation);

// The .glb file of a run.
class GltfOutput {
 public:
  // Throws sim::InputError if so many frames would be over a limit. With no number, as when a window stays
  // open until it is closed, the file keeps the frames that fit.
  GltfOutput(const std::string& path, double fps, std::optional<std::int64_t> frames,
             const Simulation& start);

  void add(const Simulation& simulation);
  // Writes the file, which has its name only after commit().
  void write() { writer_.write(*file_); }
  void commit() { file_->commit(); }
  std::vector<std::string> warnings() const;

 private:
  sim::GlbWriter writer_;
  std::optional<sim::OutputFile> file_;
  bool is_open_ended_;
  std::string why_cut_short_;
};

}  // namespace kinelab::app
