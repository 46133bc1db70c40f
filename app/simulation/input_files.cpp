#include "app/simulation/input_files.hpp"

#include "app/scene_file/scene_file.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

std::vector<std::filesystem::path> input_files(const Recording& recording, const Simulation& simulation) {
  std::vector<std::filesystem::path> files;
  if (!recording.source.file.empty()) files.push_back(recording.source.file);
  if (recording.file) files.insert(files.end(), recording.file->inputs.begin(), recording.file->inputs.end());
  const auto add_named = [&](const std::vector<Assignment>& assignments) {
    const std::size_t before = files.size();
    for (const Assignment& assignment : assignments) {
      if (names_a_file(simulation.declaration(), assignment)) files.emplace_back(assignment.value);
    }
    return files.size() > before;
  };
  add_named(recording.assignments);
  // What a later file refers to comes to light only by opening it.
  std::optional<Simulation> rehearsal;
  for (const auto& [step, event] : recording.events) {
    if (!add_named(assignments_of(event))) continue;
    if (!rehearsal) rehearsal = simulation;
    try {
      rehearsal->apply(event);
    } catch (const sim::InputError&) {  // which the run reports when it gets there
    }
  }
  const std::span<const std::filesystem::path> read = (rehearsal ? *rehearsal : simulation).files();
  files.insert(files.end(), read.begin(), read.end());
  return files;
}

}  // namespace kinelab::app
