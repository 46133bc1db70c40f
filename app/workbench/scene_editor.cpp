#include "app/workbench/scene_editor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/scene_file/additions.hpp"
#include "app/scene_file/examples.hpp"
#include "app/workbench/session.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

// The text must mean what is on the screen, key for key.
std::shared_ptr<const SceneFile> checked_text_at(const Draft& draft, const std::filesystem::path& path) {
  std::shared_ptr<const SceneFile> file = read_scene_text(path, draft.text_at(path));
  const Settings again = Player(start_of(file)).simulation.settings();
  for (const Thing& thing : draft.file().things) {
    for (std::size_t i = 0; i < thing.values.size(); ++i) {
      const Parameter& key = thing.kind->keys[i].parameter;
      const std::size_t place = thing.first_parameter + i;
      const Value& shown = draft.settings().values()[place];
      // A path is spelt anew, and a default may follow from other keys.
      if (key.kind == Parameter::Kind::file || draft.is_idle(thing, key.name) ||
          shown == draft.settings().declaration().parameters[place].initial)
        continue;
      if (again.values()[place] != shown)
        throw std::runtime_error(
            fmt::format("nothing was saved: {}.{} would not read back as it is", thing.name, key.name));
    }
  }
  return file;
}

}  // namespace

const Settings& SceneEditor::settings() const { return session_.simulation().settings(); }

Draft SceneEditor::draft() const {
  if (!settings().declaration().scene_file)
    throw sim::InputError("Only a scene file can be edited. Start one with New scene, under Scenes.");
  return Draft(settings());
}

void SceneEditor::reset() {
  const std::shared_ptr<const SceneFile>& file = settings().declaration().scene_file;
  on_disk_ = file && !file->is_copy ? file : nullptr;
  saved_ = expendable_ = std::nullopt;
  if (!file) return;
  Settings as_written = settings();
  for (const Assignment& change : settings().changes())
    as_written.assign({change.name, to_text(settings().declaration().find(change.name)->initial)});
  saved_.emplace(as_written);
  expendable_ = draft();
}

EditStatus SceneEditor::status() const {
  if (!expendable_) return {};
  const Draft now = draft();
  const bool is_modified = now != saved_;
  // Trying the sliders of an example is not work, any more than trying those of a built-in scene.
  const bool is_work = on_disk_ ? now != expendable_ : now.file().text != expendable_->file().text;
  const std::shared_ptr<const SceneFile> named = on_disk_ ? on_disk_ : find_example(now.file().path.string());
  return {.is_scene_file = true,
          .has_file = on_disk_ != nullptr,
          .is_modified = is_modified,
          .is_at_risk = is_modified && is_work,
          .has_command = named && named->text == now.file().text};
}

void SceneEditor::play(const Recording& start) {
  session_.restart_as(start);
  if (on_disk_ && draft().text() == on_disk_->text) saved_ = draft();
}

void SceneEditor::edit(std::string name, std::string text) {
  Recording before = session_.workbench().fresh_start();
  Recording after = start_of(read_scene_text(draft().file().path, std::move(text)));
  play(after);
  session_.edits().add({std::move(name), std::move(before), std::move(after)});
}

void SceneEditor::add(std::vector<NewThing> things) {
  const Draft before = draft();
  std::vector<std::string> names;
  for (NewThing& thing : things) {
    thing = fitted_into(before, thing);
    names.push_back(before.free_name(thing.name, names));
  }
  edit(fmt::format("adding {}", fmt::join(names, ", ")), before.text_with(things));
  session_.notices.push_back({fmt::format("Added {}.{}", fmt::join(names, ", "),
                                          session_.is_moving() ? "" : " Space plays the scene.")});
}

void SceneEditor::remove(const std::string& name) {
  const std::vector<std::string> others = draft().dependents(name);
  edit("removing " + name, draft().text_without(name));
  session_.notices.push_back({fmt::format("Removed {}{}{}. Ctrl+Z undoes that.", name,
                                          others.empty() ? "" : ", and with it ", fmt::join(others, ", "))});
}

void SceneEditor::save() {
  if (!on_disk_) throw sim::InputError("This scene has no file yet; use Save as.");
  std::shared_ptr<const SceneFile> file = checked_text_at(draft(), on_disk_->path);
  is_stale_ = std::filesystem::exists(file->path) && sim::read_file(file->path) != on_disk_->text;
  save_scene_text(file->path, file->text, &on_disk_->text);
  on_disk_ = std::move(file);
  saved_ = expendable_ = draft();
  session_.note_saved(on_disk_->path);
}

void SceneEditor::save_as(const std::filesystem::path& path) {
  sim::prepare_folder(std::filesystem::absolute(path).parent_path());  // the paths of meshes lead through it
  const std::shared_ptr<const SceneFile> file = checked_text_at(draft(), path);
  if (std::error_code absent; !on_disk_ || !std::filesystem::equivalent(path, on_disk_->path, absent)) {
    FilePlan plan = session_.files();
    plan.writes("Saving", path);
    plan.check();
  }
  save_scene_text(path, file->text, nullptr);
  session_.restart_as(start_of(file));
  reset();
  session_.edits() = {};  // whose scenes have the old name
  session_.note_saved(path);
}

bool SceneEditor::must_reload(bool is_broken) {
  if (!on_disk_) return false;
  const auto meshes = [&] {
    std::vector<std::filesystem::path> paths = settings().declaration().scene_file->inputs;
    std::erase(paths, on_disk_->path);
    return paths;
  };
  if (std::exchange(is_stale_, false) || mesh_watch_.has_changed(meshes)) return true;
  if (!file_watch_.has_changed([&] { return std::vector{on_disk_->path}; })) return false;
  return is_broken || sim::read_file(on_disk_->path) != on_disk_->text;  // or it was our own save
}

void SceneEditor::reload() {
  const std::shared_ptr<const SceneFile> theirs = read_scene_file(on_disk_->path);
  const Draft mine = draft();
  const bool was_at_risk = status().is_at_risk;
  std::string outcome = "Reloaded the file.";
  try {
    const std::string merged = mine.merged(*on_disk_, *theirs);
    session_.restart_as(start_of(merged == theirs->text ? theirs : read_scene_text(theirs->path, merged)));
    session_.edits() = {};  // each of which would undo the other program's change too
    if (merged != theirs->text) outcome += " Your unsaved changes are kept.";
  } catch (const sim::InputError&) {
    session_.restart_as(start_of(theirs));  // which throws again if the mistake is the file's
    session_.edits() = {};
    session_.edits().add(
        {"the reload", start_of(mine.settings(), mine.settings().changes()), start_of(theirs)});
    outcome += " Your unsaved changes do not fit it; Undo goes back to your version.";
  }
  on_disk_ = theirs;
  saved_.reset();
  if (draft().file().text == theirs->text) saved_ = draft();
  if (!was_at_risk) expendable_ = draft();
  session_.notices.push_back({outcome});
}

}  // namespace kinelab::app
