#include "app/export/ensemble.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/export/tables.hpp"
#include "app/simulation/input_files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::app {

namespace {

FramePath mesh_frames(const RunOptions& options, std::size_t run) {
  return numbered_frames(numbered_path(options.obj, static_cast<std::int64_t>(run), ""), ".obj");
}

}  // namespace

std::string Ensemble::Member::name() const {
  std::vector<std::string> parts;
  for (const Assignment& assignment : varied) parts.push_back(assignment.name + " = " + assignment.value);
  return fmt::format("{}", fmt::join(parts, ", "));
}

Ensemble::Ensemble(std::vector<ComparedRun> runs, Arrangement arrangement, std::size_t columns,
                   const RunOptions& options)
    : arrangement_(arrangement), columns_(arrangement == Arrangement::ghost ? 1 : columns) {
  const auto count = static_cast<double>(runs.size());
  for (ComparedRun& run : runs) {
    Playback playback(std::move(run.recording), options);
    const Simulation& start = playback.simulation();
    const RunOptions own = options.in_frames(playback.recording(), start);
    own.check(start);
    if ((options.from || options.at) && !members_.empty() && playback.fps() != members_[0].playback.fps())
      throw sim::InputError("the runs have different frame rates, so --from and --at need --fps");
    const std::int64_t frames = own.frames_for(playback.recording(), start);
    // The longest run says which frames are written, so that a still is of the very end.
    if (frames > frames_) options_ = own;
    frames_ = std::max(frames_, frames);
    // Each run is held twice, with working memory beside it, and its rows wait for the others'.
    const double rows = options.csv.empty() ? 0 : static_cast<double>(frames);
    sim::limits::require_memory(
        count * (6 * static_cast<double>(start.bytes()) + ProbeTable::bytes_a_row(start) * rows),
        "the sweep");
    table_.add_run(start, run.varied);
    if (options.wants_drawing()) playback.keep_finite_state();
    members_.push_back({std::move(run.varied), std::move(playback), frames});
    if (options.plot.empty()) continue;
    Member& member = members_.back();
    member.log.emplace(member.simulation(), options.probes_for(members_[0].simulation(), true),
                       member.varied);
    sim::limits::require_memory(count * static_cast<double>(frames) * member.log->bytes_a_frame(),
                                "the plot");
  }
}

FilePlan Ensemble::plan() const {
  FilePlan plan = options_.other_files;
  for (const Member& member : members_)
    plan.reads(input_files(member.playback.recording(), member.simulation()));
  RunOptions shared = options_;
  shared.obj = shared.csv = "";  // which have a folder for each run, and no partial table
  plan.writes("--csv", options_.csv);
  shared.add_to(plan, frames_);
  // The folders of an earlier and larger sweep get no frames, so theirs are found to be stale.
  std::error_code absent;
  for (std::size_t run = 0; !options_.obj.empty(); ++run) {
    const FramePath path = mesh_frames(options_, run);
    if (run >= members_.size() && !exists(path(0), absent)) break;
    const std::int64_t frames = run < members_.size() ? members_[run].frames : 0;
    plan.writes_frames("--obj", path, std::max<std::int64_t>(frames - options_.skipped_frames, 0));
  }
  return plan;
}

void Ensemble::warn_before() const {
  NewWarnings warnings;
  std::set<double> rates;
  for (const Member& member : members_) {
    rates.insert(member.playback.fps());
    warn_of_each(warnings.among(member.simulation().scene().warnings()));
  }
  if (rates.size() > 1 && options_.wants_drawing())
    warn(
        "the runs have different frame rates, so a picture shows them at different times; give --fps to "
        "align them");
  warn_of_late_presses(options_.presses, frames_);
}

void Ensemble::advance(std::size_t index, std::int64_t frame) {
  Member& member = members_[index];
  member.has_ended = frame >= member.frames;
  if (!member.is_running()) return;
  const Simulation& simulation = member.simulation();
  const std::int64_t written = frame - options_.skipped_frames;
  try {
    member.playback.show(frame);
    member.time = simulation.time_of_frame(frame, member.playback.fps());
    if (written < 0) return;
    if (!options_.joints.empty()) add_joints_rows(member.joints, simulation, frame, member.varied);
    if (!options_.obj.empty())
      sim::write_file(mesh_frames(options_, index)(written), obj_text(simulation.body().value_or(Body{})));
  } catch (const sim::Diverged& error) {
    member.failure = error.what();
    member.time = simulation.time() + simulation.dt();  // the end of the step that failed
    if (member.log) member.log->mark_diverged();
    return table_.add_row(index, simulation, frame, {});
  }
  if (!options_.csv.empty()) table_.add_row(index, simulation, frame, member.time);
  if (member.log) member.log->add(simulation, member.time);
}

std::vector<Collage::Cell> Ensemble::cells(std::span<const Simulation* const> shown) const {
  const bool is_sweep = arrangement_ == Arrangement::sweep;
  std::vector<std::string> names;
  for (const Assignment& varied : members_[0].varied) names.push_back(varied.name);
  std::vector<Collage::Cell> cells;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const Member& member = members_[i];
    const Simulation& framed = *shown[is_sweep ? i : 0];  // two futures are seen through one camera
    Collage::Cell& cell = cells.emplace_back();
    cell.simulation = shown[i];
    cell.framing = framed.scene().framing(framed.settings());
    cell.label = is_sweep ? settings_label(shown[i]->settings(), names)
                          : future_label(i, shown[0]->settings(), shown[1]->settings());
    cell.has_diverged = !member.failure.empty();
    if (!member.is_running())
      cell.note = fmt::format("{} at {:.2f} s", cell.has_diverged ? "diverged" : "ended", member.time);
  }
  if (arrangement_ != Arrangement::ghost) return cells;
  Collage::Cell both = cells[0];
  both.ghost = shown[1];
  both.label += "   ·   in blue, the " + cells[1].label;
  if (cells[1].has_diverged)
    both.note += (both.note.empty() ? "the original " : ", and the original ") + cells[1].note;
  both.has_diverged |= cells[1].has_diverged;
  return {both};
}

sim::Image Ensemble::picture(Collage& collage, bool is_settled) const {
  std::deque<Simulation> settled;
  std::vector<const Simulation*> shown;
  for (const Member& member : members_)
    shown.push_back(is_settled && member.is_running() ? &settled.emplace_back(member.playback.settled())
                                                      : &member.simulation());
  // A run that has stopped no longer moves its camera or its clock.
  auto leader = std::ranges::find_if(members_, &Member::is_running);
  if (leader == members_.end()) leader = std::ranges::max_element(members_, {}, &Member::time);
  return collage.compose(cells(shown), leader->playback.orbit(), leader->time);
}

Chart Ensemble::chart() const {
  std::vector<const ProbeLog*> logs;
  for (const Member& member : members_) logs.push_back(&*member.log);
  return ProbeLog::sweep_chart(logs);
}

// Gives any warnings about what was written.
std::vector<std::string> Ensemble::write_frames(const std::function<void()>& after_frame) {
  Member& first = members_[0];
  std::optional<Collage> collage;
  if (options_.wants_drawing()) {
    const bool is_sweep = arrangement_ == Arrangement::sweep;
    const std::string title =
        titled_chart(first.simulation().settings(), is_sweep ? first.varied : std::vector<Assignment>())
            .title;
    collage.emplace(title + (is_sweep ? "" : ", two futures"),
                    arrangement_ == Arrangement::ghost ? 1 : members_.size(), columns_,
                    glm::ivec2(options_.width, options_.height), options_.transparent,
                    options_.quality_of_files());
  }
  std::optional<FrameWriter> pictures;
  if (options_.wants_pictures()) pictures.emplace(options_.picture_options(first.simulation()));
  std::optional<sim::OutputFile> csv, joints, plot, still;
  if (!options_.plot.empty()) plot.emplace(options_.plot);
  if (!options_.csv.empty()) csv.emplace(options_.csv);
  if (!options_.joints.empty()) joints.emplace(options_.joints);
  if (!options_.still.empty()) still.emplace(options_.still);
  // These two formats hold one run.
  Outputs of_first({.frames = options_.frames,
                    .fps = options_.fps,
                    .bvh = options_.bvh,
                    .gltf = options_.gltf,
                    .skipped_frames = options_.skipped_frames},
                   first.simulation(), first.frames, false);

  for (std::int64_t frame = 0; frame < frames_; ++frame) {
    sim::parallel_chunks(members_.size(), 1, [&](std::size_t i, std::size_t /*end*/) { advance(i, frame); });
    if (frame >= options_.skipped_frames) {
      if (pictures) pictures->write(picture(*collage, false));
      if (first.is_running()) of_first.write(frame, first.simulation(), {});
    }
    if (still && frame == options_.still_frame) still->write(sim::encode_png(picture(*collage, true)));
    after_frame();
  }

  if (pictures) pictures->finish();
  if (csv) table_.write(*csv);
  if (joints) {
    CsvText header;
    add_joints_header(header, first.varied);
    joints->write(header.take());
    for (Member& member : members_) joints->write(member.joints.take());
  }
  if (plot) plot->write(options_.plot_file(chart()));
  if (first.failure.empty()) first.playback.settle();
  std::vector<std::string> warnings = of_first.finish(first.simulation());
  for (auto* file : {&csv, &joints, &plot, &still}) {
    if (*file) (*file)->commit();
  }
  for (const std::string& file : {options_.gltf, options_.bvh}) {
    if (!file.empty()) warnings.push_back(fmt::format("{} holds only the run with {}", file, first.name()));
  }
  return warnings;
}

std::vector<std::string> Ensemble::run(const std::function<void()>& after_frame) {
  FilePlan files = plan();
  files.check();
  std::vector<std::string> warnings = write_frames(after_frame);
  std::ranges::move(files.stale_frames(), std::back_inserter(warnings));
  return warnings;
}

void Ensemble::run_command(const std::string& name) {
  FilePlan files = plan();
  files.check_command();
  warn_before();
  std::optional<Progress> progress(std::in_place, name, frames_);
  const std::vector<std::string> last_warnings = write_frames([&] {
    for (Member& member : members_) {
      for (const std::string& warning : member.warnings.among(member.simulation().scene().warnings()))
        warn(fmt::format("{}: {}", member.name(), warning));
    }
    progress->advance();
  });
  progress.reset();
  for (const Member& member : members_) {
    if (!member.failure.empty()) warn(fmt::format("{}: {}", member.name(), member.failure));
  }
  warn_of_each(last_warnings);
  warn_of_each(files.stale_frames());
}

}  // namespace kinelab::app
