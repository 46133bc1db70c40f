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
      follows_recorded_camera_(start.has_camera()) {
  if (!start.others.empty() && options_.wants_frames())
    throw sim::InputError(
        "this recording holds several runs; write its outputs with 'kinelab run', or from the Export tab");
  arrange_as(start);
  options_.check(workbench_.simulation());
  first_files_ = options_.plan(start, workbench_.simulation(), most_frames());
  for (const Timeline& other : workbench_.runs().subspan(1))
    first_files_.reads(input_files(other.recording(), other.simulation()));
  first_files_.check_command();
  warn_of_each(workbench_.simulation().scene().warnings());
  outputs_.emplace(options_, workbench_.simulation(), options_.frames, is_stream(options_.csv));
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

Recording Session::recording() const {
  Recording all = workbench_.recording();
  if (all.arrangement == Arrangement::ghost && splits_branch_) all.arrangement = Arrangement::side_by_side;
  if (!is_paused_ || follows_recorded_camera_ || all.camera.empty()) return all;
  // Nothing has been watched through a view that was chosen in this pause, or at the very end. So it can only
  // be meant for the whole run.
  const std::int64_t moved = all.camera.back().step, present = simulation().steps();
  if (moved != present &&
      moved < present + std::llround((all.duration - simulation().time()) / simulation().dt()))
    return all;
  const bool has_moved_before = all.camera.size() > 1 && all.camera[all.camera.size() - 2].step > 0;
  if (has_moved_before) {
    all.view = orbit_;
  } else {
    all.hold_camera(orbit_);
  }
  return all;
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

void Session::split_branch(bool is_split) {
  splits_branch_ = is_split;
  has_changed_ = true;
}

void Session::arrange_as(const Recording& recording) {
  if (workbench_.mode() == Workbench::Mode::branch)
    split_branch(recording.arrangement == Arrangement::side_by_side);
}

void Session::open(const Recording& recording) {
  const bool is_another_scene = recording.scene != simulation().declaration().name;
  const Orbit orbit = is_another_scene || recording.has_camera() ? recording.orbit_at(0) : orbit_;
  replace_run(Workbench(recording), orbit);
  arrange_as(recording);
  is_paused_ = false;
  file_error_.clear();
  editor_.reset();
  edits_ = {};
}

void Session::open_preset(const Recording& start) {
  EditHistory edits = edits_;
  edits.add({"the preset", workbench_.fresh_start(), start});
  open(start);
  edits_ = std::move(edits);
}

void Session::restart_as(Recording recording) {
  recording.seed = simulation().settings().seed();
  recording.integrator = simulation().declaration().custom_integrator;
  Workbench opened(recording);
  opened.approach(0);  // a script that diverges on the way must not replace the good one
  replace_run(std::move(opened), orbit_);
}

void Session::replace_run(Workbench opened, const Orbit& orbit) {
  finish();  // the outputs are of one run
  workbench() = std::move(opened);
  follows_recorded_camera_ = workbench_.runs()[0].recording().has_camera();
  impose(orbit);
  if (!follows_recorded_camera_) move_camera(orbit);
  simulated_frames_ = 0;
  seek_time_.reset();
}

bool Session::apply(const Event& event) {
  const Settings before = simulation().settings();
  if (!apply_unnoted(event)) return false;
  if (std::holds_alternative<Grab>(event)) edits_.begin_drag();
  const auto* assignment = std::get_if<Assignment>(&event);
  edits_.note_change(before, simulation().settings(), assignment ? assignment->name : "");
  if (std::holds_alternative<Release>(event)) edits_.end_drag();
  return true;
}

void Session::assign(const std::vector<Assignment>& assignments) {
  const Settings before = simulation().settings();
  assign_unnoted(assignments);
  edits_.note_change(before, simulation().settings(), assignments.at(0).name);
}

// The first may take the others along, or take their parameters away.
void Session::assign_unnoted(const std::vector<Assignment>& assignments) {
  Workbench before = workbench_;
  try {
    for (const Assignment& set : assignments) {
      const Settings& now = simulation().settings();
      if (&set == assignments.data() ||
          (now.declaration().find(set.name) && to_text(now.named(set.name)) != set.value))
        apply_unnoted(set);
    }
  } catch (...) {
    workbench_ = std::move(before);
    throw;
  }
}

void Session::restore(const EditHistory::State& state) {
  if (const auto* start = std::get_if<Recording>(&state)) return editor().play(*start);
  assign_unnoted(std::get<std::vector<Assignment>>(state));
}

void Session::undo() {
  const EditHistory::Edit* edit = edits_.next_undo();
  if (edit == nullptr) return;
  restore(edit->before);
  notices.push_back({fmt::format("Undid {}.", edit->name)});
  edits_.step_back();
}

void Session::redo() {
  const EditHistory::Edit* edit = edits_.next_redo();
  if (edit == nullptr) return;
  restore(edit->after);
  notices.push_back({fmt::format("Redid {}.", edit->name)});
  edits_.step_forward();
}

bool Session::apply_unnoted(const Event& event) {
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
  Workbench swept = workbench_;
  swept.sweep(variation);  // before the outputs end, since it may be refused
  finish();
  workbench() = std::move(swept);
  simulated_frames_ = 0;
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
  const auto has_failed = [](const Timeline& run) { return !run.failure().empty(); };
  const bool is_sweep = workbench_.mode() == Workbench::Mode::sweep;
  if (is_sweep ? std::ranges::all_of(workbench_.runs(), has_failed) : has_failed(workbench_.runs()[0]))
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
  display.next_undo = edits_.next_undo() ? edits_.next_undo()->name : "";
  display.next_redo = edits_.next_redo() ? edits_.next_redo()->name : "";
  display.splits_branch = splits_branch_;
  display.orbit = orbit_;
  display.orbit_serial = orbit_serial_;
  has_changed_ = false;
}

}  // namespace kinelab::app
