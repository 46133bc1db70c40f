#pragma once

#include "app/simulation/recording.hpp"

namespace kinelab::app {

// What Undo and Redo go through: changes of parameters, and edits that start another version of the scene.
class EditHistory {
 public:
  // Values to give to the running scene, or a scene to start.
  using State = std::variant<std::vector<Assignment>, Recording>;
  struct Edit {
    std::string name;  // such as "the change of spring"
    State before, after;
  };

  // Forgets what could be redone.
  void add(Edit edit);
  // Adds an edit if any value differs. `asked` is the parameter that the user set, or "" for the mouse;
  // others may have followed it.
  void note_change(const Settings& before, const Settings& after, const std::string& asked);
  // Between these two, the changes of one parameter, or those of the mouse, are one edit.
  void begin_drag() { drag_ = HeldControl(); }
  void end_drag() { drag_.reset(); }

  // Null if there is none.
  const Edit* next_undo() const { return done_ > 0 ? &edits_[done_ - 1] : nullptr; }
  const Edit* next_redo() const { return done_ < edits_.size() ? &edits_[done_] : nullptr; }
  // Once that edit has been undone, or redone.
  void step_back();
  void step_forward();

 private:
  struct HeldControl {
    std::optional<Settings> start;  // once it has changed something
    std::string asked;
    bool has_edit = false;  // the last one, which grows with the drag
  };

  std::vector<Edit> edits_;
  std::size_t done_ = 0;
  std::optional<HeldControl> drag_;
};

}  // namespace kinelab::app
