#include "app/window/export_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/style.hpp"

namespace kinelab::app {

namespace {

constexpr const char* format_names[] = {"PNG sequence",
                                        "MP4 video",
                                        "WebM video",
                                        "GIF",
                                        "CSV of the probes",
                                        "glTF of the meshes",
                                        "PNG chart of the probes",
                                        "SVG chart of the probes"};
constexpr const char* extensions[] = {"", ".mp4", ".webm", ".gif", ".csv", ".glb", ".png", ".svg"};
constexpr int png_format = 0, mp4_format = 1, csv_format = 4, gltf_format = 5, first_chart_format = 6;

}  // namespace

void post_saving(Runner& runner, const std::string& path,
                 const std::function<void(Session&, const std::string&)>& write) {
  runner.post([path, write](Session& session) {
    FilePlan plan = session.files();
    plan.writes("Saving", path);
    plan.check();
    write(session, path);
    session.notices.push_back({"Saved " + path});
  });
}

bool ExportPanel::is_pictures() const { return format_ < csv_format; }
bool ExportPanel::is_chart() const { return format_ >= first_chart_format; }
bool ExportPanel::can_be_transparent() const { return is_pictures() && format_ != mp4_format; }

void ExportPanel::draw(const Display& display, const Orbit& orbit) {
  paragraph("An export plays your run again, with all that you did in it, at full quality.", colors::muted);
  ImGui::Spacing();
  draw_options(display);
  ImGui::Spacing();
  if (!job_ && format_ == gltf_format && !display.has_meshes) {
    paragraph("This scene has no mesh to write as glTF.", colors::warning);
  } else if (!job_) {
    if (wide_button("Export")) start(orbit);
  } else {
    ImGui::ProgressBar(static_cast<float>(job_->done()) / static_cast<float>(job_->total()), {-scaled(76), 0},
                       fmt::format("{} of {}", job_->done(), job_->total()).c_str());
    ImGui::SameLine();
    if (wide_button("Cancel")) job_->cancel();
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
  if (!is_pictures() && !is_chart()) return;
  row_label("Size");
  ImGui::InputInt2("##size", size_);
  if (is_chart())
    return paragraph("It draws the scene's usual probes. For others, use Save… on a plot.", colors::muted);
  ImGui::Checkbox("Move the camera as I did", &uses_recorded_camera_);
  if (can_be_transparent()) ImGui::Checkbox("Transparent background", &is_transparent_);
}

void ExportPanel::draw_saving(const Display& display) {
  heading("Recording");
  paragraph("A small text file that replays this run to the last bit, here or with kinelab run.",
            colors::muted);
  row_label("File");
  ImGui::InputText("##recording", &recording_name_);
  if (wide_button("Save the recording")) {
    post_saving(runner_, recording_name_, [](Session& session, const std::string& path) {
      save_recording(session.workbench().runs()[0].recording(), path);
    });
  }
  if (!display.has_bvh) return;
  heading("Motion");
  row_label("File");
  ImGui::InputText("##bvh", &bvh_name_);
  if (wide_button("Save the clip as BVH")) {
    post_saving(runner_, bvh_name_, [](Session& session, const std::string& path) {
      const Simulation& simulation = session.workbench().simulation();
      sim::write_file(path, simulation.bvh());
    });
  }
}

void ExportPanel::start(const Orbit& orbit) {
  const std::int64_t skipped = std::llround(from_ * fps_);
  RunOptions options{.frames = skipped + std::max<std::int64_t>(std::llround(seconds_ * fps_), 1),
                     .fps = fps_,
                     .width = size_[0],
                     .height = size_[1],
                     .transparent = is_transparent_ && can_be_transparent(),
                     .skipped_frames = skipped};
  (format_ == png_format    ? options.png
   : format_ == csv_format  ? options.csv
   : format_ == gltf_format ? options.gltf
   : is_chart()             ? options.plot
                            : options.video) = name_.empty() ? "." : name_;

  auto asked = std::make_shared<std::promise<Recording>>();
  job_.emplace(asked->get_future(), options, name_);
  runner_.post([asked, options, orbit, keeps_camera = uses_recorded_camera_](Session& session) {
    try {
      FilePlan plan = session.files();
      options.add_to(plan, *options.frames, "The export");
      plan.check();
      Recording recording = session.workbench().runs()[0].recording();
      if (!keeps_camera) recording.camera = {{0, orbit}};
      recording.source.event_lines.clear();  // the user may have changed the events
      asked->set_value(std::move(recording));
    } catch (const std::exception&) {
      asked->set_exception(std::current_exception());
    }
  });
}

std::optional<Notice> ExportPanel::take_outcome() {
  if (!job_ || !job_->has_ended()) return {};
  const ExportJob::Outcome outcome = job_->take_outcome();
  job_.reset();
  return Notice{outcome.text, outcome.is_error};
}

}  // namespace kinelab::app
