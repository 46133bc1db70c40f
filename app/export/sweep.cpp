#include "app/export/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/export/run.hpp"
#include "app/export/tables.hpp"
#include "app/simulation/input_files.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/parallel.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

struct Cell {
  std::vector<Assignment> varied;
  Playback playback;
  std::int64_t frames;
  Simulation shown;                  // the last frame that was good
  std::vector<std::string> caption;  // NAME = VALUE for each, and then how it ended
  std::string failure;
  CsvText probes, joints;
  std::optional<ProbeLog> log;
  NewWarnings warnings{shown.scene().warnings()};  // since its start
};

std::vector<Cell> make_cells(const Recording& recording, const std::vector<Variation>& variations,
                             const RunOptions& options) {
  std::vector<std::vector<Assignment>> combinations = combinations_of(variations);
  const auto count = static_cast<double>(combinations.size());
  std::vector<Cell> cells;
  for (std::vector<Assignment>& varied : combinations) {
    std::vector<std::string> caption;
    Recording own = recording;
    for (const Assignment& assignment : varied) {
      own.assignments.push_back(assignment);
      caption.push_back(assignment.name + " = " + assignment.value);
    }
    Playback playback(std::move(own), options);
    options.check(playback.simulation());
    const std::int64_t frames = options.frames_for(recording, playback.simulation());
    Simulation start = playback.simulation();
    // Each run is held twice, with working memory beside it, and its rows wait for the others'.
    const double rows = options.csv.empty() ? 0 : static_cast<double>(frames);
    sim::limits::require_memory(count * (6 * static_cast<double>(start.bytes()) + 200 * rows), "the sweep");
    cells.push_back({std::move(varied), std::move(playback), frames, std::move(start), std::move(caption)});
    if (options.plot.empty()) continue;
    Cell& cell = cells.back();
    cell.log.emplace(cell.shown, options.probes_for(cells[0].shown, true), cell.varied);
    sim::limits::require_memory(count * static_cast<double>(frames) * cell.log->bytes_a_frame(), "the plot");
  }
  return cells;
}

FramePath mesh_frames(const RunOptions& options, std::size_t run) {
  return numbered_frames(numbered_path(options.obj, static_cast<std::int64_t>(run), ""), ".obj");
}

FilePlan plan_of(const std::vector<Cell>& cells, std::int64_t frames, const RunOptions& options) {
  FilePlan plan;
  for (const Cell& cell : cells) plan.reads(input_files(cell.playback.recording(), cell.shown));
  if (!options.png.empty()) plan.writes_frames("--png", numbered_frames(options.png, ".png"), frames);
  // The folders of an earlier and larger sweep get no frames, so theirs are found to be stale.
  std::error_code absent;
  for (std::size_t run = 0; !options.obj.empty(); ++run) {
    const FramePath path = mesh_frames(options, run);
    if (run >= cells.size() && !exists(path(0), absent)) break;
    plan.writes_frames("--obj", path, run < cells.size() ? cells[run].frames : 0);
  }
  plan.writes("--csv", options.csv);
  plan.writes("--joints", options.joints);
  plan.writes("--video", options.video);
  plan.writes("--plot", options.plot);
  return plan;
}

void warn_before(const std::vector<Cell>& cells, std::int64_t frames, const RunOptions& options) {
  NewWarnings warnings;
  std::set<double> rates;
  for (const Cell& cell : cells) {
    rates.insert(cell.playback.fps());
    warn_of_each(warnings.among(cell.shown.scene().warnings()));
  }
  if (rates.size() > 1 && options.wants_pictures())
    warn(
        "the runs have different frame rates, so a picture shows them at different times; give --fps to "
        "align them");
  warn_of_late_presses(options.presses, frames);
}

void advance(Cell& cell, std::size_t index, std::int64_t frame, const RunOptions& options) {
  if (!cell.failure.empty()) return;
  if (frame == cell.frames) cell.caption.push_back(fmt::format("ended at frame {}", frame - 1));
  if (frame >= cell.frames) return;
  const Simulation& simulation = cell.playback.simulation();
  try {
    cell.playback.show(frame);
    if (!options.joints.empty()) add_joints_rows(cell.joints, simulation, frame, cell.varied);
    if (!options.obj.empty()) {
      sim::write_file(mesh_frames(options, index)(frame), obj_text(simulation.body().value_or(Body{})));
    }
  } catch (const sim::Diverged& error) {
    cell.failure = fmt::format("{}: {}", fmt::join(cell.caption, ", "), error.what());
    cell.caption.push_back(fmt::format("DIVERGED at frame {}", frame));
    if (cell.log) cell.log->mark_diverged();
    return add_probes_row(cell.probes, simulation, frame, {}, cell.varied);
  }
  if (options.wants_pictures()) cell.shown = simulation;
  const double time = simulation.time_of_frame(frame, cell.playback.fps());
  if (!options.csv.empty()) add_probes_row(cell.probes, simulation, frame, time, cell.varied);
  if (cell.log) cell.log->add(simulation, time);
}

// The cells' pictures side by side.
class Grid {
 public:
  Grid(const RunOptions& options, const std::vector<Cell>& cells, std::size_t columns)
      : columns_(static_cast<int>(columns)),
        tile_(tile_for(options, columns_, static_cast<int>((cells.size() + columns - 1) / columns))),
        writer_(options.picture_options(cells[0].shown)) {}

  void write(const std::vector<Cell>& cells) {
    sim::Image image = writer_.blank_image();
    if (image.channels == 3) std::ranges::fill(image.bytes, 40);
    for (int i = 0; i < static_cast<int>(cells.size()); ++i) {
      const Cell& cell = cells[i];
      painter_.draw(cell.shown, cell.playback.orbit(),
                    {.width = tile_.width, .height = tile_.height, .transparent = image.channels == 4},
                    cell.caption);
      painter_.read(tile_);
      if (!cell.failure.empty()) tint_red();
      for (int y = 0; y < tile_.height; ++y) {
        std::copy_n(&tile_.bytes[tile_.offset(0, y)], tile_.offset(0, 1),
                    &image.bytes[image.offset(i % columns_ * (tile_.width + gap),
                                              i / columns_ * (tile_.height + gap) + y)]);
      }
    }
    writer_.write(std::move(image));
  }
  void finish() { writer_.finish(); }

 private:
  static constexpr int gap = 2;  // pixels

  static sim::Image tile_for(const RunOptions& options, int columns, int rows) {
    const int width = (options.width + gap) / columns - gap;
    const int height = (options.height + gap) / rows - gap;
    if (std::min(width, height) < 8)
      throw sim::InputError(
          fmt::format("{} x {} cells do not fit in the picture; raise --size", columns, rows));
    return {width, height, options.transparent ? 4 : 3};
  }
  void tint_red() {
    for (std::size_t i = 0; i < tile_.bytes.size(); i += tile_.channels) {
      for (const int channel : {1, 2}) tile_.bytes[i + channel] = tile_.bytes[i + channel] * 2 / 3;
    }
  }

  int columns_;
  sim::Image tile_;
  FrameWriter writer_;
  Painter painter_;
};

void gather(std::optional<sim::OutputFile>& file, CsvText header, std::vector<Cell>& cells,
            CsvText Cell::*rows) {
  if (!file) return;
  file->write(header.take());
  for (Cell& cell : cells) file->write((cell.*rows).take());
  file->commit();
}

Chart chart_of(const std::vector<Cell>& cells) {
  std::vector<const ProbeLog*> logs;
  for (const Cell& cell : cells) logs.push_back(&*cell.log);
  return ProbeLog::sweep_chart(logs);
}

}  // namespace

void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options) {
  std::vector<Cell> cells = make_cells(recording, variations, options);
  const Simulation first = cells[0].shown;
  const std::int64_t frames = std::ranges::max_element(cells, {}, &Cell::frames)->frames;
  FilePlan files = plan_of(cells, frames, options);
  files.check_command();
  warn_before(cells, frames, options);

  std::optional<Grid> grid;
  if (options.wants_pictures()) {
    const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(cells.size())));
    grid.emplace(options, cells,
                 variations.size() > 1 || cells.size() == 3 ? variations.back().values.size() : square);
  }
  std::optional<sim::OutputFile> csv, joints, chart;
  if (!options.plot.empty()) chart.emplace(options.plot);
  if (!options.csv.empty()) csv.emplace(options.csv);
  if (!options.joints.empty()) joints.emplace(options.joints);

  std::optional<Progress> progress(std::in_place, "sweep", frames);
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    sim::parallel_chunks(cells.size(), 1,
                         [&](std::size_t i, std::size_t /*end*/) { advance(cells[i], i, frame, options); });
    for (Cell& cell : cells) {
      for (const std::string& warning : cell.warnings.among(cell.playback.simulation().scene().warnings()))
        warn(fmt::format("{}: {}", fmt::join(cell.caption, ", "), warning));
    }
    if (grid) grid->write(cells);
    progress->advance();
  }
  progress.reset();
  if (grid) grid->finish();
  CsvText probes_header, joints_header;
  add_probes_header(probes_header, first.declaration(), cells[0].varied);
  add_joints_header(joints_header, cells[0].varied);
  gather(csv, probes_header, cells, &Cell::probes);
  gather(joints, joints_header, cells, &Cell::joints);
  if (chart) {
    chart->write(options.plot_file(chart_of(cells)));
    chart->commit();
  }
  for (const Cell& cell : cells) {
    if (!cell.failure.empty()) warn(cell.failure);
  }
  warn_of_each(files.stale_frames());
}

}  // namespace kinelab::app
