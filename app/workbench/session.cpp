#include "app/workbench/session.hpp"

#include <fmt/core.h>

#include "app/simulation/input_files.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/contact_timer.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

using Clock = Session::Clock;
using Seconds = std::chrono::duration<double>;

Clock::duration lasting(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(Seconds(seconds));
}

void smooth(double& average, double latest) { average += 0.08 * (latest - average); }

}  // namespace

Session::Session(const Recording& start, RunOptions options)
    : workbench_(start),
      options_(std::move(options)),
      fps_(options_.fps_for(workbench_.simulation())),
      follows_recorded_camera_(!start.camera.empty()) {
  options_.check(workbench_.simulation());
  first_files_ = options_.plan(start, workbench_.simulation(), most_frames());
  first_files_.check_command();
  warn_of_each(workbench_.simulation().scene().warnings());
  outputs_.emplace(options_, workbench_.simulation(), options_.frames);
  editor_.reset();
  impose(start.orbit_at(0));
  write_frames(workbench_.simulation());
}

void Session::finish() {
  if (!outputs_) return;
  warn_of_each(outputs_->finish(workbench_.simulation()));
  outputs_.reset();
  warn_of_each(first_files_.stale_frames());
}

std::int64_t Session::most_frames() const {
  return options_.frames.value_or(std::numeric_limits<std::int64_t>::max());
}

FilePlan Session::files() const {
  FilePlan plan = options_.other_files;
  for (const Timeline& run : workbench_.runs()) plan.reads(input_files(run.recording(), run.simulation()));
  if (outputs_) options_.add_to(plan, most_frames());
  return plan;
}

void Session::close() {
  const std::string failure(workbench_.runs()[0].failure());
  if (outputs_ && options_.wants_frames() && !failure.empty())
    throw sim::Diverged(
        fmt::format("at frame {}, {}{}", simulated_frames_, failure, outputs_->keep_partial()));
  finish();
}

Workbench& Session::workbench() {
  has_changed_ = true;
  return workbench_;
}

SceneEditor& Session::editor() {
  has_changed_ = true;
  return editor_;
}

void Session::open(Recording recording) {
  const bool is_another_scene = recording.scene != simulation().declaration().name;
  const Orbit orbit = is_another_scene || !recording.camera.empty() ? recording.orbit_at(0) : orbit_;
  replace_run(Workbench(std::move(recording)), orbit);
  is_paused_ = false;
  file_error_.clear();
  editor_.reset();
}

void Session::restart_as(Recording recording) {
  recording.seed = simulation().settings().seed();
  recording.integrator = simulation().declaration().custom_integrator;
  Workbench opened(std::move(recording));
  opened.approach(0);  // a script that diverges on the way must not replace the good one
  replace_run(std::move(opened), orbit_);
}

void Session::replace_run(Workbench opened, const Orbit& orbit) {
  finish();  // the outputs are of one run
  workbench() = std::move(opened);
  follows_recorded_camera_ = !workbench_.runs()[0].recording().camera.empty();
  impose(orbit);
  if (!follows_recorded_camera_) move_camera(orbit);
  simulated_frames_ = 0;
  seek_time_.reset();
}

bool Session::apply(const Event& event) {
  const bool had_failed = !workbench_.runs()[0].failure().empty();
  const bool was_single = workbench_.mode() == Workbench::Mode::single;
  if (!workbench().apply(event)) return false;
  seek_time_.reset();
  if (had_failed && std::holds_alternative<Restart>(event)) is_paused_ = false;
  if (was_single && workbench_.mode() == Workbench::Mode::branch) {
    notices.push_back({"You changed the past, so the original now plays beside your run. See Compare."});
  }
  return true;
}

bool Session::press(const std::string& key) {
  has_changed_ = true;
  if (key == "space") {
    is_paused_ = !is_paused_;
  } else if (key == ".") {
    is_paused_ = true;
    step();
  } else {
    return apply(event_of_key(key));
  }
  return true;
}

void Session::note_saved(const std::filesystem::path& file) {
  file_error_.clear();
  notices.push_back({"Saved " + file.string()});
}

void Session::seek(double time) {
  seek_time_ = std::clamp(time, 0.0, workbench_.end_time());
  is_paused_ = true;
}

void Session::sweep(const Variation& variation) {
  finish();
  workbench().sweep(variation);
  move_camera(orbit_);
  is_paused_ = false;
  seek_time_.reset();
}

void Session::move_camera(const Orbit& orbit) {
  follows_recorded_camera_ = false;
  workbench_.move_camera(orbit_ = orbit);
}

void Session::impose(const Orbit& orbit) {
  orbit_ = orbit;
  ++orbit_serial_;
}

void Session::write_frames(const Simulation& simulation) {
  if (follows_recorded_camera_) impose(workbench_.runs()[0].recording().orbit_at(simulation.steps()));
  for (; !has_played_all_frames() && simulation.step_of_frame(simulated_frames_, fps_) <= simulation.steps();
       ++simulated_frames_, ++frame_) {
    if (!outputs_ || !options_.wants_frames()) continue;
    std::optional<Simulation> sampled;  // a clip's frame may lie between two steps
    if (simulation.clip()) sampled.emplace(simulation).sample(static_cast<double>(simulated_frames_) / fps_);
    outputs_->write(simulated_frames_, sampled ? *sampled : simulation, orbit_);
  }
}

void Session::press_keys_up_to_frame() {
  while (pressed_frames_ < frame_) {
    const std::int64_t frame = pressed_frames_++;
    for (const auto& [key, its_frame] : options_.presses) {
      if (its_frame != frame) continue;
      if (Orbit moved = orbit_;
          moved.press_key(key, workbench_.simulation().scene().framing(workbench_.simulation().settings()))) {
        impose(moved);
        move_camera(moved);
      } else if (key == "f1" || key == "tab" || key == "f12") {
        window_keys.push_back(key);
      } else {
        if (!press(key))
          warn(fmt::format("the key '{}' does nothing in {}", key,
                           workbench_.simulation().declaration().name));
      }
    }
  }
}

void Session::step() {
  const Clock::time_point start = Clock::now();
  const double contact_before = sim::ContactTimer::total_seconds();
  NewWarnings warnings(workbench_.simulation().scene().warnings());
  workbench().step([this](const Simulation& simulation) { write_frames(simulation); });
  for (const std::string& warning : warnings.among(workbench_.simulation().scene().warnings())) {
    warn(warning);
    notices.push_back({warning, true});
  }
  const double contact = sim::ContactTimer::total_seconds() - contact_before;
  smooth(profile_.contact, 1000 * contact);
  smooth(profile_.solver, 1000 * (Seconds(Clock::now() - start).count() - contact));
  if (workbench_.mode() != Workbench::Mode::sweep && !workbench_.runs()[0].failure().empty())
    is_paused_ = true;
}

Clock::time_point Session::advance() {
  reload_if_saved();
  press_keys_up_to_frame();
  const Clock::time_point now = Clock::now();
  if (seek_time_) {
    if (workbench().approach(*seek_time_)) seek_time_.reset();
    if (follows_recorded_camera_)
      impose(workbench_.runs()[0].recording().orbit_at(workbench_.simulation().steps()));
    return now;
  }
  if (has_played_all_frames()) return now + lasting(0.1);
  if (now < due_) return std::min(due_, now + lasting(0.1));
  const double interval = is_paused_ ? 1 / fps_ : workbench_.simulation().dt() / speed_;
  // Time that could not be kept up with is let go: the simulation slows down, and its steps stay the same.
  due_ = std::max(due_ + lasting(interval), now - lasting(0.05));
  if (is_paused_) {
    ++frame_;
  } else {
    double seconds_a_step = workbench_.simulation().dt() / achieved_speed_;
    smooth(seconds_a_step, Seconds(now - last_step_).count());
    achieved_speed_ = workbench_.simulation().dt() / seconds_a_step;
    step();
  }
  last_step_ = now;
  return now;
}

bool Session::has_saved_input() {
  if (simulation().declaration().scene_file) return editor_.must_reload(!file_error_.empty());
  return watch_.has_changed([&] {
    std::vector<std::filesystem::path> paths;
    const std::vector<Parameter>& parameters = simulation().declaration().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].kind == Parameter::Kind::file)
        paths.emplace_back(to_text(simulation().settings().values()[i]));
    }
    return paths;
  });
}

void Session::reload_if_saved() {
  try {
    if (!has_saved_input()) return;
    if (simulation().declaration().scene_file) {
      editor_.reload();
    } else {
      Recording start = workbench_.fresh_start();
      if (simulation().clip()) start.events.push_back({0, Seek{simulation().scene_time()}});
      restart_as(std::move(start));
      notices.push_back({"Reloaded the file."});
    }
    file_error_.clear();
  } catch (const std::runtime_error& error) {
    warn(file_error_ = error.what());
  }
  has_changed_ = true;
}

void Session::fill(Display& display) {
  const Clock::time_point start = Clock::now();
  display.fill(workbench_);
  smooth(profile_.listing, 1000 * Seconds(Clock::now() - start).count());
  display.is_paused = is_paused_;
  display.is_seeking = seek_time_.has_value();
  display.speed = speed_;
  display.achieved_speed = achieved_speed_;
  display.profile = profile_;
  display.file_error = file_error_;
  display.edit = editor_.status();
  display.orbit = orbit_;
  display.orbit_serial = orbit_serial_;
  has_changed_ = false;
}

}  // namespace kinelab::app
