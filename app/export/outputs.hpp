#pragma once

#include "app/export/csv.hpp"
#include "app/export/gltf_output.hpp"
#include "app/export/painter.hpp"
#include "app/export/probe_chart.hpp"
#include "app/export/probe_table.hpp"
#include "app/simulation/player.hpp"

namespace kinelab::app {

// What to make of a run. An empty path is an output that was not asked for.
struct RunOptions {
  std::optional<std::int64_t> frames;
  std::optional<double> fps;
  std::vector<Press> presses;
  std::string png, obj;  // folders
  std::string csv, joints, video, bvh, gltf, plot, still;
  std::vector<std::string> probes;  // for the plot; if there are none, the scene chooses
  int width = 1280, height = 720;
  bool transparent = false;
  std::optional<render::Quality> quality;  // if there is none, files have the full one, and a window its own
  std::int64_t skipped_frames = 0;         // simulated at the start, but not written
  FilePlan other_files;                    // what the command reads and writes besides
  std::optional<double> from, at;          // s: where the outputs start, and the time of the still
  std::optional<std::int64_t> still_frame;

  // Each throws sim::InputError if the value is out of range.
  void set_frames(std::int64_t count);
  void set_fps(double rate);
  void set_quality(std::string_view name);

  // With `from` and `at` turned into `skipped_frames`, `frames` and `still_frame`, at the rate of this run.
  // Throws sim::InputError if they lie outside it.
  RunOptions in_frames(const Recording& recording, const Simulation& simulation) const;

  render::Quality quality_of_files() const { return quality.value_or(render::Quality::full); }
  bool wants_pictures() const { return !png.empty() || !video.empty(); }
  bool wants_drawing() const { return wants_pictures() || !still.empty(); }
  // Whether some output has a part for each frame.
  bool wants_frames() const {
    return wants_pictures() || !obj.empty() || !csv.empty() || !joints.empty() || !gltf.empty() ||
           !plot.empty();
  }
  // Throws sim::InputError if the scene has nothing to put in one of the outputs, or one cannot hold it.
  void check(const Simulation& simulation) const;
  double fps_for(const Simulation& simulation) const;
  std::int64_t frames_for(const Recording& recording, const Simulation& simulation) const;
  FrameWriter::Options picture_options(const Simulation& simulation) const;
  std::vector<std::string> probes_for(const Simulation& simulation, bool is_sweep) const;
  // The bytes of the plot's file.
  std::string plot_file(Chart chart) const;
  // Adds the outputs of a run of so many frames. Messages call each by its option, or else `writer`.
  void add_to(FilePlan& plan, std::int64_t frame_count, const std::string& writer = "") const;
  // All the files of a run.
  FilePlan plan(const Recording& recording, const Simulation& simulation, std::int64_t frame_count) const;
};

// The files of one run, written a frame at a time. It belongs to the thread that made it.
class Outputs {
 public:
  // Throws at once if one of them cannot be made. The caller has checked the options and their plan.
  // `frames` is the length of the run, if that is known. With `streams_table`, each row is written at once,
  // and so there is no column for a parameter that changes later.
  Outputs(const RunOptions& options, const Simulation& simulation, std::optional<std::int64_t> frames,
          bool streams_table);

  void write(std::int64_t frame, const Simulation& simulation, const Orbit& orbit);
  void write_still(const Simulation& simulation, const Orbit& orbit);
  // Gives any warnings about what was written.
  std::vector<std::string> finish(const Simulation& simulation);
  // In place of finish(), after a run has diverged. A table so far is kept as NAME.partial.csv, and a
  // plot is drawn of the frames so far, which the result says in a clause.
  std::string keep_partial();

 private:
  void draw(const Simulation& simulation, const Orbit& orbit);
  void collect_picture();
  std::string keep_partial_table();
  std::string keep_partial_plot();

  RunOptions options_;
  double fps_;
  std::optional<sim::OutputFile> csv_, joints_, bvh_, plot_, still_;
  ProbeTable table_;
  bool streams_table_;
  std::optional<ProbeLog> log_;
  std::optional<GltfOutput> gltf_;
  std::optional<FrameWriter> pictures_;
  std::optional<Painter> painter_;
  bool picture_is_waiting_ = false;
  CsvText text_;
};

}  // namespace kinelab::app
