#pragma once

#include "app/scene_file/draft.hpp"
#include "app/simulation/recording.hpp"
#include "app/workbench/file_watch.hpp"

namespace kinelab::app {

class Session;

struct EditStatus {
  bool is_scene_file = false;
  bool has_file = false;     // false for an example, a new scene, or one out of a recording
  bool is_modified = false;  // saving would write something
  bool is_at_risk = false;   // closing would lose the user's work
  bool has_command = false;  // its name and some --set would start it
};

// Edits the scene file that a session plays, and keeps it in step with the disk. What throws leaves both as
// they were.
class SceneEditor {
 public:
  explicit SceneEditor(Session& session) : session_(session) {}

  // Starts afresh with whatever the session plays.
  void reset();
  EditStatus status() const;
  // Throws sim::InputError unless the session plays a scene file.
  Draft draft() const;

  // Each is placed clear of what is there already.
  void add(std::vector<NewThing> things);
  void remove(const std::string& name);
  // Starts this version of the scene.
  void play(const Recording& start);
  void save();
  void save_as(const std::filesystem::path& path);

  // Whether the file or one of its meshes has been changed by another program. It says so once.
  bool must_reload(bool is_broken);
  // Takes the file as it now is, and keeps the unsaved changes that still fit it.
  void reload();

 private:
  const Settings& settings() const;
  void edit(std::string name, std::string text);

  Session& session_;
  std::shared_ptr<const SceneFile> on_disk_;  // as last read or written; null if there is no file
  std::optional<Draft> saved_;                // what is known to mean the same as the file
  std::optional<Draft> expendable_;           // as it was opened, with any --set
  bool is_stale_ = false;                     // a save has found the file changed
  FileWatch file_watch_, mesh_watch_;
};

}  // namespace kinelab::app
