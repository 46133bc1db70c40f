#include "app/export/run.hpp"

#include <fmt/core.h>

#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

// Gives any warnings about what was written.
std::vector<std::string> write_frames(Playback& playback, std::int64_t frames, const RunOptions& options,
                                      const std::function<void()>& after_frame) {
  Outputs outputs(options, playback.simulation(), frames);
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
  return outputs.finish(playback.simulation());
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
    if (press.frame != frame - 1) continue;
    if (orbit_.press_key(press.key, simulation.scene().framing(simulation.settings()))) {
      recording_.camera.clear();  // as in the window, the keys take the camera over
    } else if (!simulation.apply(event_of_key(press.key))) {
      warn_of_idle_key(press.key, recording_);
    }
  }
  try {
    player_.show_frame(frame, fps_, recording_.events);
    simulation.measure(probes_);  // which finds a state that is not finite, whatever the outputs are
  } catch (const sim::Diverged& error) {
    throw sim::Diverged(fmt::format("at frame {}, {}", frame, error.what()));
  } catch (const sim::InputError& error) {
    const Recording::Source& source = recording_.source;
    if (player_.next_event == 0 || player_.next_event > source.event_lines.size()) throw;
    throw sim::InputError(source.located(source.event_lines[player_.next_event - 1], error.what()));
  }
  if (!recording_.camera.empty()) orbit_ = recording_.orbit_at(simulation.steps());
}

std::vector<std::string> run(const Recording& recording, const RunOptions& options,
                             const std::function<void()>& after_frame) {
  Playback playback(recording, options);
  options.check(playback.simulation());
  const std::int64_t frames = options.frames_for(recording, playback.simulation());
  FilePlan files = options.plan(recording, playback.simulation(), frames);
  files.check();
  std::vector<std::string> warnings = write_frames(playback, frames, options, after_frame);
  std::ranges::move(files.stale_frames(), std::back_inserter(warnings));
  return warnings;
}

void run_command(const Recording& recording, const RunOptions& options) {
  Playback playback(recording, options);
  options.check(playback.simulation());
  const std::int64_t frames = options.frames_for(recording, playback.simulation());
  FilePlan files = options.plan(recording, playback.simulation(), frames);
  files.check_command();
  NewWarnings warnings;
  const auto pass_on_warnings = [&] {
    warn_of_each(warnings.among(playback.simulation().scene().warnings()));
  };
  pass_on_warnings();
  warn_of_late_presses(options.presses, frames);
  std::vector<std::string> last_warnings;
  try {
    Progress progress(recording.scene, frames);
    last_warnings = write_frames(playback, frames, options, [&] {
      pass_on_warnings();
      progress.advance();
    });
  } catch (const sim::Diverged&) {
    warn_of_each(files.stale_frames());
    throw;
  }
  warn_of_each(last_warnings);
  warn_of_each(files.stale_frames());
}

}  // namespace kinelab::app
