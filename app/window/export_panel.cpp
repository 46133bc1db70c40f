#include "app/window/export_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/export/run.hpp"
#include "app/window/style.hpp"

namespace kinelab::app {

namespace {

constexpr const char* format_names[] = {"PNG sequence", "MP4 video", "WebM video", "GIF",
                                        "CSV of the probes"};
constexpr const char* extensions[] = {"", ".mp4", ".webm", ".gif", ".csv"};
constexpr int png_format = 0, csv_format = 4;

}  // namespace

ExportPanel::~ExportPanel() { is_cancelled_ = true; }

void ExportPanel::draw(const Display& display, const Orbit& orbit) {
  paragraph("An export plays your run again, with all that you did in it, at full quality.", colors::muted);
  ImGui::Spacing();
  draw_options(display);
  ImGui::Spacing();
  if (!job_.valid()) {
    if (wide_button("Export")) start(orbit);
  } else {
    ImGui::ProgressBar(static_cast<float>(done_) / static_cast<float>(total_), {-scaled(76), 0},
                       fmt::format("{} of {}", done_.load(), total_).c_str());
    ImGui::SameLine();
    if (wide_button("Cancel")) is_cancelled_ = true;
  }
  draw_saving(display);
}

void ExportPanel::draw_options(const Display& display) {
  row_label("Format");
  if (ImGui::Combo("##format", &format_, format_names, std::size(format_names))) {
    name_ = std::filesystem::path(name_).replace_extension(extensions[format_]);
  }
  row_label(format_ == png_format ? "Folder" : "File");
  ImGui::InputText("##name", &name_);
  row_label("From");
  ImGui::InputDouble("##from", &from_, 0, 0, "%.2f s");
  row_label("Length");
  ImGui::InputDouble("##length", &seconds_, 0, 0, "%.2f s");
  row_label("");
  if (wide_button("From the last restart to now")) {
    from_ = display.restart_time;
    seconds_ = display.time - from_;
  }
  row_label("Rate");
  ImGui::InputDouble("##rate", &fps_, 0, 0, "%g a second");
  from_ = from_ > 0 ? std::min(from_, 1e4) : 0;
  seconds_ = seconds_ > 0 ? std::min(seconds_, 1e4) : 0;
  fps_ = fps_ > 0.01 ? std::min(fps_, 1000.0) : 0.01;
  if (format_ == csv_format) return;
  row_label("Size");
  ImGui::InputInt2("##size", size_);
  ImGui::Checkbox("Move the camera as I did", &uses_recorded_camera_);
  if (format_ == png_format) ImGui::Checkbox("Transparent background", &is_transparent_);
}

void ExportPanel::draw_saving(const Display& display) {
  heading("Recording");
  paragraph("A small text file that replays this run to the last bit, here or with kinelab run.",
            colors::muted);
  row_label("File");
  ImGui::InputText("##recording", &recording_name_);
  if (wide_button("Save the recording")) {
    runner_.post([path = recording_name_](Session& session) {
      save_recording(session.workbench().runs()[0].recording(), path);
      session.notices.push_back({"Saved " + path});
    });
  }
  if (!display.has_bvh) return;
  heading("Motion");
  row_label("File");
  ImGui::InputText("##bvh", &bvh_name_);
  if (wide_button("Save the clip as BVH")) {
    runner_.post([path = bvh_name_](Session& session) {
      const Simulation& simulation = session.workbench().simulation();
      sim::write_file(path, simulation.scene().bvh(simulation.settings()));
      session.notices.push_back({"Saved " + path});
    });
  }
}

void ExportPanel::start(const Orbit& orbit) {
  const std::int64_t skipped = std::llround(from_ * fps_);
  total_ = skipped + std::max<std::int64_t>(std::llround(seconds_ * fps_), 1);
  RunOptions options{.frames = total_,
                     .fps = fps_,
                     .width = size_[0],
                     .height = size_[1],
                     .transparent = is_transparent_ && format_ == png_format,
                     .skipped_frames = skipped};
  (format_ == png_format   ? options.png
   : format_ == csv_format ? options.csv
                           : options.video) = name_.empty() ? "." : name_;
  done_ = 0;
  is_cancelled_ = false;

  auto asked = std::make_shared<std::promise<Recording>>();
  job_ = std::async(std::launch::async, [this, options, orbit, answer = asked->get_future(),
                                         keeps_camera = uses_recorded_camera_, name = name_]() mutable {
    Recording recording = answer.get();
    if (!keeps_camera) recording.camera = {{0, orbit}};
    run(recording, options, [this] {
      if (is_cancelled_) throw std::runtime_error("The export was cancelled.");
      ++done_;
    });
    return fmt::format("Exported {} frames to {}", *options.frames - options.skipped_frames, name);
  });
  runner_.post([asked](Session& session) { asked->set_value(session.workbench().runs()[0].recording()); });
}

std::optional<Notice> ExportPanel::take_outcome() {
  if (!job_.valid() || job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
  try {
    return Notice{job_.get()};
  } catch (const std::exception& error) {
    return Notice{error.what(), !is_cancelled_};
  }
}

}  // namespace kinelab::app
