#include "app/export/gltf_output.hpp"

#include "app/scene/moving_mesh.hpp"

namespace kinelab::app {

sim::Subjects subjects_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const auto* characters = scene.as<HasCharacters>();
  sim::Subjects subjects;
  if (characters) subjects.characters = characters->characters(simulation.settings());
  if (const auto* meshes = scene.as<HasMeshes>()) {
    subjects.meshes = meshes->meshes(simulation.settings());
  } else if (std::optional<Body> body = characters ? std::nullopt : simulation.body()) {
    render::DrawList drawn;
    if (!body->triangles.empty()) scene.draw(simulation.settings(), drawn);
    subjects.meshes.push_back(moving_mesh(simulation.declaration().name, std::move(*body), drawn));
  }
  return subjects;
}

GltfOutput::GltfOutput(const std::string& path, double fps, std::optional<std::int64_t> frames,
                       const Simulation& start)
    : writer_(fps), is_open_ended_(!frames) {
  sim::GlbWriter::require_room(subjects_of(start), frames.value_or(1));
  file_.emplace(path);
}

void GltfOutput::add(const Simulation& simulation) {
  if (!why_cut_short_.empty()) return;
  try {
    writer_.add(subjects_of(simulation));
  } catch (const sim::InputError& error) {
    if (!is_open_ended_) throw;
    why_cut_short_ = error.what();
  }
}

std::vector<std::string> GltfOutput::warnings() const {
  std::vector<std::string> all = writer_.warnings();
  if (!why_cut_short_.empty()) all.push_back("--gltf has only the first frames: " + why_cut_short_);
  return all;
}

}  // namespace kinelab::app
