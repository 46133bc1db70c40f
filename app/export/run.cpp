#include "app/export/run.hpp"

#include <fmt/core.h>

#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

void write_frames(Playback& playback, std::int64_t frames, const RunOptions& options,
                  const std::function<void()>& after_frame) {
  Outputs outputs(options, playback.simulation());
  try {
    for (std::int64_t frame = 0; frame < frames; ++frame) {
      playback.show(frame);
      if (frame >= options.skipped_frames) outputs.write(frame, playback.simulation(), playback.orbit());
      after_frame();
    }
  } catch (const sim::Diverged& error) {
    throw sim::Diverged(error.what() + outputs.keep_partial());
  }
  playback.settle();
  outputs.finish(playback.simulation());
}

}  // namespace

Playback::Playback(Recording recording, const RunOptions& options)
    : recording_(std::move(recording)),
      presses_(options.presses),
      player_(recording_),
      fps_(options.fps_for(player_.simulation)) {}

void Playback::show(std::int64_t frame) {
  Simulation& simulation = player_.simulation;
  for (const Press& press : presses_) {
    if (press.frame != frame - 1 ||
        orbit_.press_key(press.key, simulation.scene().framing(simulation.settings())))
      continue;
    if (!simulation.apply(event_of_key(press.key))) {
      warn(fmt::format("the key '{}' does nothing in a run of {}", press.key, recording_.scene));
    }
  }
  try {
    player_.show_frame(frame, fps_, recording_.events);
  } catch (const sim::Diverged& error) {
    throw sim::Diverged(fmt::format("at frame {}, {}", frame, error.what()));
  }
  if (!recording_.camera.empty()) orbit_ = recording_.orbit_at(simulation.steps());
}

void run(const Recording& recording, const RunOptions& options, const std::function<void()>& after_frame) {
  Playback playback(recording, options);
  write_frames(playback, options.frames_for(recording, playback.simulation()), options, after_frame);
}

void run_command(const Recording& recording, const RunOptions& options) {
  Playback playback(recording, options);
  for (const std::string& warning : playback.simulation().scene().warnings()) warn(warning);
  const std::int64_t frames = options.frames_for(recording, playback.simulation());
  Progress progress(recording.scene, frames);
  write_frames(playback, frames, options, [&] { progress.advance(); });
}

}  // namespace kinelab::app
