#include "app/batch/batch.hpp"

#include <fmt/core.h>

#include <random>

#include "app/export/csv.hpp"
#include "app/export/painter.hpp"
#include "app/gallery/script_pictures.hpp"
#include "app/terminal/interrupt.hpp"
#include "app/terminal/progress.hpp"
#include "app/terminal/streams.hpp"
#include "sim/fluid/picture.hpp"
#include "sim/io/input_file.hpp"
#include "sim/script/fluid_script.hpp"

namespace kinelab::app {

namespace {

FramePath frame_path(const BatchOptions& options, const sim::ScriptHeader& header, std::string extension) {
  return [folder = std::filesystem::path(options.folder), header, extension = std::move(extension)](
             std::int64_t frame) { return folder / header.frame_name(frame, extension); };
}

// `extensions` are those of the frames.
FilePlan checked_plan(const BatchOptions& options, const sim::ScriptHeader& header,
                      const std::vector<std::string>& extensions) {
  if (!options.video.empty()) Video::format_of(options.video);
  FilePlan plan;
  plan.reads({{std::filesystem::path(options.script)}});
  for (const std::string& extension : extensions)
    plan.writes_frames("--out", frame_path(options, header, extension), header.frames);
  plan.writes("--video", options.video);
  plan.writes("--csv", options.csv);
  plan.check_command();
  return plan;
}

FrameWriter::Options picture_options(const BatchOptions& options, const sim::ScriptHeader& header,
                                     int channels) {
  return {header.width, header.height, channels, header.fps, frame_path(options, header, ".png"),
          options.video};
}

template <class Make>
void for_each_frame(const sim::ScriptHeader& header, const Make& make) {
  warn_of_each(header.warnings);
  Progress progress(header.base, header.frames);
  for (std::int64_t frame = 0; frame < header.frames; ++frame) {
    try {
      make(frame);
    } catch (const sim::Diverged& error) {
      throw sim::Diverged(fmt::format("at frame {}, {}", frame, error.what()));
    }
    progress.advance();
  }
}

// Draws shots, and writes them with a transparent background.
class ShotWriter {
 public:
  explicit ShotWriter(FrameWriter::Options options) : writer_(std::move(options)) {}

  template <class Draw>
  void write(const Draw& draw) {
    shot_.list.clear();
    draw(shot_);
    painter_.draw(shot_, true);
    sim::Image image = writer_.blank_image();
    painter_.read(image);
    writer_.write(std::move(image));
  }
  void finish() { writer_.finish(); }

 private:
  FrameWriter writer_;
  Painter painter_;
  Shot shot_;
};

}  // namespace

void run_bones_script(const BatchOptions& options) {
  const sim::BonesScript script(sim::read_file(options.script), options.script);
  sim::check_bones(script);
  const FilePlan files = checked_plan(options, script.header, {".png"});
  ShotWriter pictures(picture_options(options, script.header, 4));
  for_each_frame(script.header, [&](std::int64_t frame) {
    pictures.write([&](Shot& shot) {
      draw_bones_shot(script.header, sim::play_bones(script, static_cast<double>(frame)), shot);
    });
  });
  pictures.finish();
  warn_of_each(files.stale_frames());
}

void run_springs_script(const BatchOptions& options) {
  const std::string text = sim::read_file(options.script);
  const sim::SpringsScript script(text, options.script);
  std::optional<sim::RayScene> scene;
  if (options.png || !options.video.empty()) scene.emplace(text, options.script, script);
  std::vector<std::string> extensions{".txt"};
  if (options.png) extensions.emplace_back(".png");
  const FilePlan files = checked_plan(options, script.header, extensions);
  std::optional<ShotWriter> pictures;
  if (scene) {
    FrameWriter::Options wanted = picture_options(options, script.header, 4);
    if (!options.png) wanted.png_path = {};
    pictures.emplace(std::move(wanted));
  }

  const FramePath scene_path = frame_path(options, script.header, ".txt");
  sim::BallWorld world = script.start;
  for_each_frame(script.header, [&](std::int64_t frame) {
    if (frame > 0) script.advance(world);
    sim::write_file(scene_path(frame), script.scene_file(world, frame));
    if (pictures) pictures->write([&](Shot& shot) { draw_springs_shot(script.header, *scene, world, shot); });
  });
  if (pictures) pictures->finish();
  warn_of_each(files.stale_frames());
}

void run_fluid_script(const BatchOptions& options) {
  const sim::FluidScript script(sim::read_file(options.script), options.script);
  const FilePlan files = checked_plan(options, script.header, {".png"});
  FrameWriter pictures(picture_options(options, script.header, 3));
  std::optional<sim::OutputFile> table;
  if (!options.csv.empty()) table.emplace(options.csv);
  CsvText rows;
  rows.text("frame")
      .text("time")
      .text("kinetic_energy")
      .text("divergence")
      .text("temperature_mean")
      .text("temperature_variance")
      .end_row();
  const std::uint64_t seed = options.seed.value_or(std::random_device()());
  tell(fmt::format("seed {}\n", seed));

  sim::Fluid fluid(script.header.width, script.header.height, script.noise, seed);
  for_each_frame(script.header, [&](std::int64_t frame) {
    for (int i = 0; i < script.steps_per_image; ++i) {
      check_interrupt();
      fluid.step(script.constants);
    }
    sim::Image image = pictures.blank_image();
    sim::paint_temperature(fluid.temperature(), image.bytes, image.channels);
    pictures.write(std::move(image));
    if (!table) return;
    const sim::Fluid::Measures m = fluid.measure();
    if (!std::isfinite(m.kinetic_energy + m.divergence + m.temperature_mean + m.temperature_variance))
      throw not_finite("a measure of the fluid");
    rows.number(static_cast<double>(frame)).number(static_cast<double>(frame + 1) * script.steps_per_image);
    rows.number(m.kinetic_energy)
        .number(m.divergence)
        .number(m.temperature_mean)
        .number(m.temperature_variance)
        .end_row();
    table->write(rows.take());
  });
  pictures.finish();
  if (table) table->commit();
  warn_of_each(files.stale_frames());
}

}  // namespace kinelab::app
