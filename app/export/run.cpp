#include "app/export/run.hpp"

#include "app/export/ensemble.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

struct SingleRun {
  SingleRun(const Recording& recording, const RunOptions& asked)
      : playback(recording, asked), options(asked.in_frames(recording, playback.simulation())) {
    options.check(playback.simulation());
    frames = options.frames_for(recording, playback.simulation());
    files = options.plan(recording, playback.simulation(), frames);
  }
  // Gives any warnings about what was written.
  std::vector<std::string> write_frames(const std::function<void()>& after_frame);

  Playback playback;
  RunOptions options;
  std::int64_t frames = 0;
  FilePlan files;
};

std::vector<std::string> SingleRun::write_frames(const std::function<void()>& after_frame) {
  Outputs outputs(options, playback.simulation(), frames, !may_change_parameters(playback.recording()));
  try {
    for (std::int64_t frame = 0; frame < frames; ++frame) {
      playback.show(frame);
      if (frame >= options.skipped_frames) outputs.write(frame, playback.simulation(), playback.orbit());
      if (frame == options.still_frame) outputs.write_still(playback.settled(), playback.orbit());
      after_frame();
    }
  } catch (const sim::Diverged& error) {
    throw sim::Diverged(error.what() + outputs.keep_partial());
  }
  playback.settle();
  return outputs.finish(playback.simulation());
}

}  // namespace

std::vector<std::string> run(const Recording& recording, const RunOptions& asked,
                             const std::function<void()>& after_frame) {
  if (recording.arrangement != Arrangement::none) return Ensemble(recording, asked).run(after_frame);
  SingleRun single(recording, asked);
  single.files.check();
  std::vector<std::string> warnings = single.write_frames(after_frame);
  std::ranges::move(single.files.stale_frames(), std::back_inserter(warnings));
  return warnings;
}

void run_command(const Recording& recording, const RunOptions& asked) {
  if (recording.arrangement != Arrangement::none)
    return Ensemble(recording, asked).run_command(recording.scene);
  SingleRun single(recording, asked);
  single.files.check_command();
  NewWarnings warnings;
  const auto pass_on_warnings = [&] {
    warn_of_each(warnings.among(single.playback.simulation().scene().warnings()));
  };
  pass_on_warnings();
  warn_of_late_presses(asked.presses, single.frames);
  std::vector<std::string> last_warnings;
  try {
    Progress progress(recording.scene, single.frames);
    last_warnings = single.write_frames([&] {
      pass_on_warnings();
      progress.advance();
    });
  } catch (const sim::Diverged&) {
    warn_of_each(single.files.stale_frames());
    throw;
  }
  warn_of_each(last_warnings);
  warn_of_each(single.files.stale_frames());
}

}  // namespace kinelab::app
