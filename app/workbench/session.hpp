#pragma once

#include "app/export/outputs.hpp"
#include "app/workbench/display.hpp"
#include "app/workbench/edit_history.hpp"
#include "app/workbench/file_watch.hpp"

namespace kinelab::app {

// A message for the user.
struct Notice {
  std::string text;
  bool is_error = false;
};

// A workbench that plays against the clock, reloads its file when that is saved, and carries out the
// options of `kinelab open`. It belongs to one thread.
class Session {
 public:
  using Clock = std::chrono::steady_clock;

  // Throws at once if the scene or an output cannot be made.
  Session(const Recording& start, RunOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  // Does the next piece of work, and says when there will be more.
  Clock::time_point advance();
  void fill(Display& display);
  // Completes the outputs. Throws sim::Diverged if they were cut short by that.
  void close();

  void open(const Recording& recording);
  // The same for other settings of the same scene, as an edit that can be undone.
  void open_preset(const Recording& start);
  // Starts another version of the same scene. The camera, the seed and a pause stay.
  void restart_as(Recording recording);
  bool apply(const Event& event);
  // As one edit. If one of them is refused, none is made.
  void assign(const std::vector<Assignment>& assignments);
  // Each does nothing if there is no such edit. If it throws, the edit keeps its place.
  void undo();
  void redo();
  // A key that is not the window's own. False if it meant nothing.
  bool press(const std::string& key);
  void seek(double time);
  // Says that the scene and its file agree again.
  void note_saved(const std::filesystem::path& file);
  void play() { is_paused_ = false; }
  void pause() { is_paused_ = true; }
  void sweep(const Variation& variation);
  void move_camera(const Orbit& orbit);
  // Whether the original is shown beside the changed run, and not as a ghost.
  void split_branch(bool is_split);
  void set_speed(double speed) { speed_ = speed; }
  // For commands that may change what is shown.
  Workbench& workbench();
  SceneEditor& editor();
  EditHistory& edits() { return edits_; }
  const Simulation& simulation() const { return workbench_.simulation(); }

  // All that is on the screen: every run, how they are arranged, and the view.
  Recording recording() const;
  // What is in use, against which to check anything else that is to be saved.
  FilePlan files() const;

  bool has_changed() const { return has_changed_; }
  bool is_moving() const { return !is_paused_ || seek_time_; }
  bool has_played_all_frames() const { return options_.frames && frame_ >= *options_.frames; }

  // For the window to take.
  std::vector<Notice> notices;
  std::vector<std::string> window_keys;  // from --press

 private:
  void replace_run(Workbench opened, const Orbit& orbit);
  void arrange_as(const Recording& recording);
  bool apply_unnoted(const Event& event);
  void assign_unnoted(const std::vector<Assignment>& assignments);
  void restore(const EditHistory::State& state);
  void finish();
  std::int64_t most_frames() const;
  void step();
  void write_frames(const Simulation& simulation);
  void press_keys_up_to_frame();
  void impose(const Orbit& orbit);
  void reload_if_saved();
  bool has_saved_input();

  Workbench workbench_;
  RunOptions options_;
  FilePlan first_files_;  // as they were before the outputs began
  std::optional<Outputs> outputs_;
  double fps_;
  // Frames that have passed, paused ones included; those that have been simulated; those whose keys are done.
  std::int64_t frame_ = 0, simulated_frames_ = 0, pressed_frames_ = 0;

  bool is_paused_ = false, has_changed_ = true;
  std::optional<double> seek_time_;
  double speed_ = 1, achieved_speed_ = 1;
  Clock::time_point due_ = Clock::now(), last_step_ = due_;
  Display::Profile profile_;

  Orbit orbit_;
  int orbit_serial_ = 0;
  bool follows_recorded_camera_ = false;
  bool splits_branch_ = false;
  EditHistory edits_;
  SceneEditor editor_{*this};
  FileWatch watch_;
  std::string file_error_;
};

}  // namespace kinelab::app
