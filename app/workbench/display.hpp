#pragma once

#include "app/scene/plays_motion.hpp"
#include "app/workbench/scene_editor.hpp"
#include "app/workbench/workbench.hpp"

namespace kinelab::app {

// All that the window needs to show one moment of the workbench. Filling it again reuses its memory.
struct Display {
  struct View {
    render::DrawList list;
    Framing framing;
    std::string label, failure;
    History history;
    std::size_t first_row = 0, end_row = 0;  // of the history, from the last restart to the present
  };
  // Milliseconds, smoothed.
  struct Profile {
    double solver = 0, contact = 0, listing = 0;
  };

  void fill(const Workbench& workbench);
  // Of a scene file's character, or else the first. There must be one.
  const MotionStatus& motion_of(std::string_view thing) const;

  std::vector<View> views;  // one for each run
  bool has_shot = false;
  Shot shot;
  Workbench::Mode mode = Workbench::Mode::single;
  std::vector<std::string> differences;
  std::string swept;  // the parameter, in a sweep

  // Of the user's run.
  std::optional<Settings> settings;
  std::vector<std::string> warnings;
  std::vector<JointPosition> joints;  // as they were at the last restart, for their names and parents
  std::optional<Clip> clip;
  std::vector<MotionStatus> motions;
  bool has_bvh = false, has_meshes = false;
  double time = 0, end_time = 0, scene_time = 0, restart_time = 0;  // s
  std::size_t snapshot_bytes = 0;

  // Session::fill() sets these.
  bool is_paused = false, is_seeking = false;
  double speed = 1, achieved_speed = 1;  // simulated seconds for each real one
  Profile profile;
  std::string file_error;  // why the last save of the scene's file could not be loaded
  EditStatus edit;
  std::string next_undo, next_redo;  // the names of those edits, or nothing
  bool splits_branch = false;
  Orbit orbit;
  int orbit_serial = 0;  // rises when the window must take that orbit
};

}  // namespace kinelab::app
