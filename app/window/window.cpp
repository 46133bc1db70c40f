#include "app/window/window.hpp"

#include <fmt/core.h>

#include "app/terminal/interrupt.hpp"
#include "app/terminal/progress.hpp"
#include "app/window/interface.hpp"
#include "sim/core/error.hpp"
#include "sim/core/interruption.hpp"

namespace kinelab::app {

namespace {

// A file that cannot be read is left as it is, since it may be a later version's.
std::optional<Preferences> read_preferences() {
  try {
    return load_preferences(preferences_path());
  } catch (const sim::InputError& error) {
    warn(fmt::format("{}; using the default layout. Delete that file to have the layout kept again",
                     error.what()));
    return {};
  }
}

Notice save_screenshot(const sim::Image& image, const std::string& scene) {
  std::string path;
  std::error_code error;
  for (int i = 1; path.empty() || std::filesystem::exists(path, error); ++i)
    path = fmt::format("kinelab-{}-{}.png", std::filesystem::path(scene).stem().string(), i);
  try {
    sim::write_file(path, sim::encode_png(image));
    return {"Saved " + path};
  } catch (const std::runtime_error& failure) {
    return {failure.what(), true};
  }
}

void draw_frame(Platform& platform, Interface& interface, sim::Image* screenshot) {
  platform.set_title("kinelab - " + interface.scene_name() + (interface.is_modified() ? " *" : ""));
  platform.begin_frame();
  interface.draw(screenshot != nullptr);
  platform.end_frame(screenshot);
}

void show_until_closed(Platform& platform, Interface& interface) {
  int frames_to_settle = 3;  // ImGui needs a few frames to answer a click and to size a window
  while (!interface.is_over() && !was_interrupted()) {
    sim::Interruption::allow();
    for (const Input& input : platform.wait(frames_to_settle > 0 ? 0.008 : 0.1)) {
      interface.take(input);
      frames_to_settle = 3;
    }
    if (platform.take_close_request()) {
      interface.quit();
      frames_to_settle = 3;
    }
    frames_to_settle = std::max(frames_to_settle - 1, 0);
    interface.collect_news();
    if (!platform.is_visible()) continue;
    sim::Image screenshot;
    const bool wants_screenshot = interface.take_screenshot_wish();
    draw_frame(platform, interface, wants_screenshot ? &screenshot : nullptr);
    if (wants_screenshot) interface.notify(save_screenshot(screenshot, interface.scene_name()));
  }
}

// `present`, if it is given, is where the run starts, and then where it has ended.
Recording run_window(const Recording& start, const RunOptions& run, const WindowOptions& options,
                     Player* present) {
  if (!options.shaders.empty() && !std::filesystem::is_directory(options.shaders)) {
    throw sim::InputError(fmt::format("--shaders: there is no folder {}", options.shaders));
  }
  // Every mistake on the command line comes to light before there is a window.
  std::optional<Platform> platform;
  RunOptions with_saves = run;
  with_saves.other_files.writes("--screenshot", options.screenshot);
  with_saves.other_files.writes("--record", options.recording);
  Runner runner(start, with_saves);
  std::optional<sim::OutputFile> screenshot_file;
  if (!options.screenshot.empty()) screenshot_file.emplace(options.screenshot);
  if (!options.recording.empty()) const sim::OutputFile trial(options.recording);

  const std::optional<Preferences> stored = read_preferences();
  Preferences preferences = stored.value_or(Preferences{});
  if (run.quality) preferences.quality = run.quality;
  platform.emplace(glm::max(glm::vec2(preferences.width, preferences.height), glm::vec2(640, 400)),
                   options.scale);
  Interface interface(runner, preferences, options.shaders);
  draw_frame(*platform, interface, nullptr);
  if (!options.recording.empty() || screenshot_file)
    wait_on_interrupt("finishing the step, in order to save");
  if (present != nullptr)
    runner.post([present](Session& session) { session.workbench().start_at(*present); });
  runner.start(Platform::wake);
  show_until_closed(*platform, interface);
  if (present != nullptr)
    runner.post([present](Session& session) { *present = session.workbench().runs()[0].player(); });

  sim::Image screenshot;
  for (int frame = 0; screenshot_file && frame < 3; ++frame) draw_frame(*platform, interface, &screenshot);
  Recording recording = runner.stop(!was_interrupted());
  if (!options.recording.empty()) save_recording(recording, options.recording);
  if (screenshot_file) {
    screenshot_file->write(sim::encode_png(screenshot));
    screenshot_file->commit();
  }
  if (stored && preferences.quality == run.quality && run.quality)
    preferences.quality = stored->quality;  // was for this run
  preferences.width = std::round(platform->size().x);
  preferences.height = std::round(platform->size().y);
  try {
    if (stored && *stored != preferences) save_preferences(preferences, preferences_path());
  } catch (const std::runtime_error& error) {
    warn(error.what());
  }
  runner.check();
  if (run.wants_frames()) check_interrupt();
  return recording;
}

}  // namespace

void open_window(const Recording& start, const RunOptions& run, const WindowOptions& options) {
  run_window(start, run, options, nullptr);
}

void open_window(LiveRun& live) {
  Player present = live.player();
  Recording played =
      runs_of(run_window(runs_of(live.recording())[0].recording, {}, {}, &present))[0].recording;
  if (played.scene == live.recording().scene) live = {std::move(played), std::move(present)};
}

}  // namespace kinelab::app
