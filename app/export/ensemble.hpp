#pragma once

#include "app/export/collage.hpp"
#include "app/export/playback.hpp"
#include "app/terminal/progress.hpp"

namespace kinelab::app {

// Several runs, played in step into one table, one chart and one picture for each frame. A run that diverges
// is marked, and the others go on. It is played once.
class Ensemble {
 public:
  // Each throws sim::InputError if a run cannot start, or does not suit the options.
  Ensemble(std::vector<ComparedRun> runs, Arrangement arrangement, std::size_t columns,
           const RunOptions& options);
  // The branch or the sweep that a recording holds.
  Ensemble(const Recording& recording, const RunOptions& options)
      : Ensemble(runs_of(recording), recording.arrangement, columns_for(1 + recording.others.size()),
                 options) {}

  // As the functions of the same names in run.hpp. `name` is for the line of progress.
  std::vector<std::string> run(const std::function<void()>& after_frame);
  void run_command(const std::string& name);

 private:
  struct Member {
    std::vector<Assignment> varied;
    Playback playback;
    std::int64_t frames;
    double time = 0;  // of the state that it shows
    bool has_ended = false;
    std::string failure;
    CsvText joints;
    std::optional<ProbeLog> log;
    NewWarnings warnings{playback.simulation().scene().warnings()};  // since its start

    bool is_running() const { return !has_ended && failure.empty(); }
    const Simulation& simulation() const { return playback.simulation(); }
    std::string name() const;
  };

  FilePlan plan() const;
  void warn_before() const;
  std::vector<std::string> write_frames(const std::function<void()>& after_frame);
  void advance(std::size_t index, std::int64_t frame);
  std::vector<Collage::Cell> cells(std::span<const Simulation* const> shown) const;
  sim::Image picture(Collage& collage, bool is_settled) const;
  Chart chart() const;

  Arrangement arrangement_;
  std::size_t columns_;
  RunOptions options_;
  std::vector<Member> members_;
  std::int64_t frames_ = 0;  // of the longest
  ProbeTable table_;
};

}  // namespace kinelab::app
