#include "app/export/outputs.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/export/tables.hpp"
#include "app/scene/in_range.hpp"
#include "app/simulation/input_files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// Where a table is kept if the run diverges. A stream has had its rows already.
std::filesystem::path partial_path(const std::string& csv) {
  if (csv.empty() || is_stream(csv)) return {};
  return std::filesystem::path(csv).replace_extension(".partial.csv");
}

}  // namespace

void RunOptions::set_frames(std::int64_t count) {
  frames = in_range<std::int64_t>(count, 1, sim::limits::frames);
}

void RunOptions::set_fps(double rate) { fps = in_range(rate, 1e-4, 1e6); }

void RunOptions::set_quality(std::string_view name) {
  quality = render::quality_named(sim::lower_case(name));
  if (!quality) throw sim::InputError(fmt::format("{} is not low, medium or full", sim::in_quotes(name)));
}

RunOptions RunOptions::in_frames(const Recording& recording, const Simulation& simulation) const {
  if (!from && still.empty()) return *this;
  const double rate = fps_for(simulation);
  const auto frame_at = [rate](double time) -> std::int64_t {
    sim::limits::require_within(std::round(time * rate) + 1, sim::limits::frames, "frames");
    return std::llround(time * rate);
  };
  RunOptions result = *this;
  result.from = result.at = std::nullopt;
  std::int64_t end = frames_for(recording, simulation);
  if (from) {
    result.skipped_frames = frame_at(*from);
    const bool has_own_end = !frames && (recording.duration > 0 || simulation.clip());
    if (!has_own_end) end += result.skipped_frames;
    if (result.skipped_frames >= end)
      throw sim::InputError(
          fmt::format("--from {} is after the end, at {:.4g} s; give --frames to go on past it", *from,
                      static_cast<double>(end - 1) / rate));
  }
  if (!still.empty() && !still_frame) {
    result.still_frame = at ? frame_at(*at) : end - 1;
    if (!wants_frames() && bvh.empty()) end = *result.still_frame + 1;
    if (*result.still_frame >= end)
      throw sim::InputError(fmt::format("--at {} is after the last frame, at {:.4g} s; raise --frames",
                                        at.value_or(0), static_cast<double>(end - 1) / rate));
  }
  sim::limits::require_within(static_cast<double>(end), sim::limits::frames, "frames");
  result.frames = end;
  return result;
}

void RunOptions::check(const Simulation& simulation) const {
  const auto refuse = [&](std::string_view option, std::string_view thing) {
    throw sim::InputError(
        fmt::format("{} has no {} to write; leave out {}", simulation.declaration().name, thing, option));
  };

  if (!obj.empty() && !simulation.body()) refuse("--obj", "mesh");
  if (!gltf.empty() && subjects_of(simulation).empty()) refuse("--gltf", "mesh");
  if (const std::filesystem::path name(gltf);
      name.has_extension() && sim::lower_case(name.extension().string()) != ".glb")
    throw sim::InputError(
        fmt::format("{}: glTF is written as one binary file, whose name must end in .glb", gltf));
  if (const std::filesystem::path name(still);
      name.has_extension() && sim::lower_case(name.extension().string()) != ".png")
    throw sim::InputError(fmt::format("{}: a still is a PNG, whose name must end in .png", still));
  if (!bvh.empty() && skipped_frames > 0)
    throw sim::InputError(
        "--bvh writes a clip from its start; leave out --from, and cut the clip with --set trim");
  if (!joints.empty() && simulation.joints().empty()) refuse("--joints", "joints");
  const auto* clip_writer = simulation.scene().as<WritesBvh>();
  if (!bvh.empty() && !(clip_writer && clip_writer->has_bvh())) refuse("--bvh", "motion-capture clip");
  if (!bvh.empty()) simulation.bvh(Clip{});  // so that a scene that cannot write one says so before the run
  if (!video.empty() && Video::format_of(video) == Video::Format::mp4 && transparent)
    throw sim::InputError(
        fmt::format("{}: an MP4 cannot be transparent; use a .webm, or leave out --transparent", video));
  if (!plot.empty()) {
    check_chart_name(plot);
    if (simulation.declaration().probes.empty()) refuse("--plot", "probes");
  }
  for (const std::string& name : probes) simulation.declaration().place_of_probe(name);
  sim::limits::require_image_size(width, height);
}

double RunOptions::fps_for(const Simulation& simulation) const {
  const std::optional<Clip> clip = simulation.clip();
  return fps.value_or(clip ? clip->rate : 60);
}

std::int64_t RunOptions::frames_for(const Recording& recording, const Simulation& simulation) const {
  const std::optional<Clip> clip = simulation.clip();
  if (frames || (!clip && recording.duration <= 0)) return frames.value_or(240);
  const double duration = recording.duration > 0 ? recording.duration : (clip->frames - 1) / clip->rate;
  const double count = std::floor(duration * fps_for(simulation) + 1e-6) + 1;
  sim::limits::require_within(count, sim::limits::frames, "frames");
  return static_cast<std::int64_t>(count);
}

FrameWriter::Options RunOptions::picture_options(const Simulation& simulation) const {
  FrameWriter::Options result{width, height, transparent ? 4 : 3, fps_for(simulation), {}, video};
  if (!png.empty()) result.png_path = numbered_frames(png, ".png");
  return result;
}

std::vector<std::string> RunOptions::probes_for(const Simulation& simulation, bool is_sweep) const {
  return probes.empty() ? default_probes(simulation.declaration(), is_sweep) : probes;
}

std::string RunOptions::plot_file(Chart chart) const {
  chart.width = width;
  chart.height = height;
  return chart_file(chart, plot);
}

void RunOptions::add_to(FilePlan& plan, std::int64_t frame_count, const std::string& writer) const {
  const auto name = [&](const char* option) { return writer.empty() ? option : writer; };
  if (!png.empty())
    plan.writes_frames(name("--png"), numbered_frames(png, ".png"), frame_count - skipped_frames);
  if (!obj.empty())
    plan.writes_frames(name("--obj"), numbered_frames(obj, ".obj"), frame_count - skipped_frames);
  plan.writes(name("--csv"), csv);
  plan.writes(name("--joints"), joints);
  plan.writes(name("--video"), video);
  plan.writes(name("--bvh"), bvh);
  plan.writes(name("--gltf"), gltf);
  plan.writes(name("--plot"), plot);
  plan.writes(name("--still"), still);
  plan.may_write("after a divergence, " + name("--csv"), partial_path(csv));
}

FilePlan RunOptions::plan(const Recording& recording, const Simulation& simulation,
                          std::int64_t frame_count) const {
  FilePlan result = other_files;
  result.reads(input_files(recording, simulation));
  add_to(result, frame_count);
  return result;
}

Outputs::Outputs(const RunOptions& options, const Simulation& simulation, std::optional<std::int64_t> frames,
                 bool streams_table)
    : options_(options), fps_(options.fps_for(simulation)), streams_table_(streams_table) {
  if (frames) *frames -= options.skipped_frames;
  if (!options.gltf.empty()) gltf_.emplace(options.gltf, fps_, frames, simulation);
  if (options.wants_pictures()) pictures_.emplace(options.picture_options(simulation));
  if (!options.still.empty()) still_.emplace(options.still);
  if (options.wants_drawing()) painter_.emplace();
  if (!options.obj.empty()) sim::prepare_folder(options.obj);
  if (!options.bvh.empty()) bvh_.emplace(options.bvh);
  if (!options.plot.empty()) {
    log_.emplace(simulation, options.probes_for(simulation, false));
    sim::limits::require_memory(static_cast<double>(frames.value_or(0)) * log_->bytes_a_frame(), "the plot");
    plot_.emplace(options.plot);
  }
  if (!options.csv.empty()) {
    table_.add_run(simulation);
    csv_.emplace(options.csv);
    if (streams_table) {
      table_.write(*csv_);
    } else {
      sim::limits::require_memory(
          static_cast<double>(frames.value_or(0)) * ProbeTable::bytes_a_row(simulation), "the table");
    }
  }
  if (!options.joints.empty()) {
    add_joints_header(text_);
    joints_.emplace(options.joints).write(text_.take());
  }
}

// A picture is collected a frame late, so that it is drawn while the next one is simulated.
void Outputs::collect_picture() {
  if (!std::exchange(picture_is_waiting_, false)) return;
  sim::Image image = pictures_->blank_image();
  painter_->read(image);
  pictures_->write(std::move(image));
}

void Outputs::draw(const Simulation& simulation, const Orbit& orbit) {
  collect_picture();
  painter_->draw(simulation, orbit,
                 {.width = options_.width,
                  .height = options_.height,
                  .quality = options_.quality_of_files(),
                  .transparent = options_.transparent});
}

void Outputs::write_still(const Simulation& simulation, const Orbit& orbit) {
  draw(simulation, orbit);
  sim::Image image(options_.width, options_.height, options_.transparent ? 4 : 3);
  painter_->read(image);
  still_->write(sim::encode_png(image));
  still_->commit();
}

void Outputs::write(std::int64_t frame, const Simulation& simulation, const Orbit& orbit) {
  if (pictures_) {
    draw(simulation, orbit);
    picture_is_waiting_ = true;
  }
  if (!options_.obj.empty()) {
    sim::write_file(numbered_path(options_.obj, frame - options_.skipped_frames, ".obj"),
                    obj_text(simulation.body().value_or(Body{})));
  }
  if (gltf_) gltf_->add(simulation);
  if (log_) log_->add(simulation, simulation.time_of_frame(frame, fps_));
  if (csv_) {
    table_.add_row(0, simulation, frame, simulation.time_of_frame(frame, fps_));
    if (streams_table_) table_.write(*csv_);
  }
  if (joints_) {
    add_joints_rows(text_, simulation, frame);
    joints_->write(text_.take());
  }
}

std::vector<std::string> Outputs::finish(const Simulation& simulation) {
  collect_picture();
  if (gltf_) gltf_->write();
  if (pictures_) pictures_->finish();
  if (bvh_) {
    const auto frames = static_cast<int>(options_.frames_for({}, simulation));
    bvh_->write(simulation.bvh(Clip{frames, fps_}));
  }
  if (csv_) table_.write(*csv_);
  if (plot_) plot_->write(options_.plot_file(log_->chart()));
  for (auto* file : {&csv_, &joints_, &bvh_, &plot_}) {
    if (*file) (*file)->commit();
  }
  if (!gltf_) return {};
  gltf_->commit();
  return gltf_->warnings();
}

std::string Outputs::keep_partial() {
  collect_picture();
  const std::string table = keep_partial_table();
  return table + keep_partial_plot();
}

// The chart says that the run diverged, so it is whole, and takes its own name.
std::string Outputs::keep_partial_plot() {
  if (!plot_) return "";
  log_->mark_diverged();
  try {
    plot_->write(options_.plot_file(log_->chart()));
    plot_->commit();
  } catch (const std::runtime_error& error) {
    return fmt::format("; and {}", error.what());
  }
  return fmt::format("; {} shows the run up to there", options_.plot);
}

std::string Outputs::keep_partial_table() {
  const std::filesystem::path path = partial_path(options_.csv);
  if (!csv_) return "";
  try {
    table_.write(*csv_);
    if (path.empty()) return "";
    csv_->commit_as(path);
  } catch (const std::runtime_error& error) {
    return fmt::format("; and {}", error.what());
  }
  return fmt::format("; the frames before it are in {}", path.string());
}

}  // namespace kinelab::app
