#include "app/window/save_dialogs.hpp"

#include "app/window/style.hpp"

namespace kinelab::app {

void SaveDialogs::await(Stage stage, std::function<bool(SceneEditor&)> work) {
  stage_ = stage;
  auto promise = std::make_shared<std::promise<bool>>();
  answer_ = promise->get_future();
  runner_.post([promise, work = std::move(work)](Session& session) {
    try {
      promise->set_value(work(session.editor()));
    } catch (...) {
      promise->set_value(false);
      throw;
    }
  });
}

// The session is asked, since the display may not show the last edit yet.
void SaveDialogs::before_leaving(const Display& display, std::function<void()> leave) {
  if (!display.edit.is_scene_file) return leave();
  if (stage_ != Stage::idle && stage_ != Stage::saving) return;
  leave_ = std::move(leave);
  if (stage_ == Stage::idle)
    await(Stage::checking, [](SceneEditor& editor) { return !editor.status().is_at_risk; });
}

void SaveDialogs::save(const Display& display) {
  if (!display.edit.has_file) return save_as(display);
  await(Stage::saving, [](SceneEditor& editor) {
    editor.save();
    return true;
  });
}

void SaveDialogs::save_as(const Display& display) {
  if (!display.edit.is_scene_file) return;
  stage_ = Stage::naming;
  name_dialog_.show_for_saving(
      std::filesystem::path(display.settings->declaration().scene_file->path).replace_extension(".toml"));
}

void SaveDialogs::finish(bool leaves) {
  stage_ = Stage::idle;
  if (const std::function<void()> leave = std::exchange(leave_, {}); leave && leaves) leave();
}

void SaveDialogs::draw(const Display& display) {
  if (answer_.valid() && answer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const bool is_safe = answer_.get();
    if (stage_ == Stage::checking && !is_safe) {
      stage_ = Stage::must_ask;
    } else {
      finish(is_safe);
    }
  }
  draw_question(display);
  if (const std::optional<std::filesystem::path> path = name_dialog_.draw()) {
    await(Stage::saving, [path](SceneEditor& editor) {
      editor.save_as(*path);
      return true;
    });
  } else if (stage_ == Stage::naming && !name_dialog_.is_open()) {
    finish(false);
  }
}

void SaveDialogs::draw_question(const Display& display) {
  if (!begin_dialog("Unsaved changes", stage_ == Stage::must_ask, {400, 0})) {
    if (stage_ == Stage::asking) finish(false);  // another dialog has taken its place
    return;
  }
  stage_ = Stage::asking;
  paragraph("Save the changes to " + display.settings->declaration().name + "?");
  const std::optional<int> answer = dialog_buttons({"Save", "Don't save"});
  ImGui::EndPopup();
  if (answer == 0) {
    save(display);
  } else if (answer) {
    finish(answer == 1);
  }
}

}  // namespace kinelab::app
