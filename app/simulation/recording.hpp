#pragma once

#include <filesystem>

#include "app/simulation/event.hpp"
#include "app/simulation/orbit.hpp"

namespace kinelab::app {

// How several runs are shown together.
enum class Arrangement {
  none,
  ghost,         // a branch, with the original drawn over the changed run
  side_by_side,  // a branch
  sweep,
};
inline constexpr std::size_t most_compared_runs = 6;

// All that is needed to make a run again, to the last bit, and any runs that it is compared with.
struct Recording {
  struct CameraMove {
    std::int64_t step;
    Orbit orbit;
  };

  // Where a recording was read from, for the mistakes that come to light only as it plays.
  struct Source {
    std::filesystem::path file;
    int set_line = 0;
    int assignments = 0;  // how many of the first came from that line
    std::vector<int> event_lines;

    std::string located(int line, std::string_view cause) const;
  };

  // It has the scene, the seed, the camera and the duration of the first run.
  struct OtherRun {
    std::vector<Assignment> assignments;
    std::vector<StampedEvent> events;
    Source source;
  };

  std::string scene;
  std::vector<Assignment> assignments;
  std::uint64_t seed = 1;
  std::vector<StampedEvent> events;  // in order
  std::vector<CameraMove> camera;    // in order
  double duration = 0;               // s; 0 for a run that has not begun
  Source source;
  std::shared_ptr<const SceneFile> file;  // unless the scene is built in; `scene` is then its path
  std::shared_ptr<const sim::CustomIntegrator> integrator;  // which cannot be saved
  std::optional<Orbit> view;  // seen from the first frame to the last, in place of `camera`
  Arrangement arrangement = Arrangement::none;
  std::string swept;  // the parameter, in a sweep
  std::vector<OtherRun> others;

  // Throws sim::InputError if there is no such scene.
  std::shared_ptr<const SceneType> type() const;
  // The camera as it was when this step arrived.
  Orbit orbit_at(std::int64_t step) const;
  bool has_camera() const { return view || !camera.empty(); }
  // One view for the whole run. Any moves are forgotten.
  void hold_camera(const Orbit& orbit);
};

// A run of the file that has not begun.
Recording start_of(std::shared_ptr<const SceneFile> file);

// A run of the same scene, with its seed and any custom integrator, that has not begun.
Recording start_of(const Settings& settings, std::vector<Assignment> assignments);

// Those that an event makes, if any.
std::vector<Assignment> assignments_of(const Event& event);
bool names_a_file(const Declaration& declaration, const Assignment& assignment);

// The format is TOML; docs/formats.md describes it. Paths in it are relative to the recording's own folder.
// A scene file and the meshes that it names are copied into it.
void save_recording(const Recording& recording, const std::filesystem::path& path);
// Throws sim::InputError with the line, also if a file that it needs is missing.
Recording load_recording(const std::filesystem::path& path);
// True for a TOML file with a top-level `scene`, which tells a recording from a scene file.
bool is_recording(const std::filesystem::path& path);

}  // namespace kinelab::app
