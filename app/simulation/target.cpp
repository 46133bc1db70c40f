#include "app/simulation/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/scene/registry.hpp"
#include "app/scene_file/examples.hpp"
#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

void add_preset(const Declaration& scene, const std::string& preset, std::vector<Assignment>& assignments) {
  for (const Assignment& set : scene.preset(preset).assignments) {
    for (const Assignment& earlier : assignments) {
      if (earlier.name != set.name || !names_a_file(scene, earlier)) continue;
      throw sim::InputError(
          fmt::format("the preset {} has its own subject, and would ignore {}; leave out one of them",
                      sim::in_quotes(preset), earlier.value));
    }
    assignments.push_back(set);
  }
}

}  // namespace

Recording with_options(Recording start, const StartOptions& options) {
  const std::shared_ptr<const SceneType> type = start.type();
  const auto add_options = [&](std::vector<Assignment>& assignments) {
    const auto own_count = std::ssize(assignments);
    if (!options.preset.empty()) add_preset(type->declaration, options.preset, assignments);
    assignments.insert(assignments.end(), options.assignments.begin(), options.assignments.end());
    for (Assignment& assignment : assignments)
      assignment.name = type->declaration.solver_name(assignment.name);
    if (!start.swept.empty() && std::ranges::count(assignments.begin() + own_count, assignments.end(),
                                                   start.swept, &Assignment::name) > 0)
      throw sim::InputError(fmt::format(
          "the recording is a sweep of {}, so setting that would make its runs alike", start.swept));
  };
  add_options(start.assignments);
  for (Recording::OtherRun& other : start.others) add_options(other.assignments);
  if (options.camera) options.camera->apply_to(start);
  start.seed = options.seed.value_or(start.seed);
  return start;
}

Recording resolve_target(const std::string& target) {
  const bool is_scene = std::ranges::any_of(
      scene_types(), [&](const SceneType& type) { return type.declaration.name == target; });
  std::error_code error;
  const bool is_file =
      target.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(target, error);
  if (is_scene || !is_file) {
    if (const auto example = is_scene ? nullptr : find_example(sim::lower_case(target)))
      return start_of(example);
    return {scene_type(target).declaration.name};
  }

  const std::string extension = sim::lower_case(std::filesystem::path(target).extension().string());
  if (extension == ".toml")
    return is_recording(target) ? load_recording(target) : start_of(read_scene_file(target));
  for (const SceneType& type : scene_types()) {
    if (type.open == nullptr) continue;
    if (auto assignments = type.open(target, extension))
      return {type.declaration.name, std::move(*assignments)};
  }
  sim::read_file(target);  // which says best why a file cannot be read
  throw sim::InputError(
      fmt::format("{}: kinelab does not know this kind of file; it opens bones, fluid and springs scripts, "
                  ".amc, .asf, .bvh, .gltf, .glb, .vrm, .obj and .toml",
                  target));
}

}  // namespace kinelab::app
