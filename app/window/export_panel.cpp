#include "app/window/export_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/simulation/camera_choice.hpp"
#include "app/window/style.hpp"

namespace kinelab::app {

namespace {

struct ExportFormat {
  enum class Kind { pictures, opaque_pictures, still, chart, table, joints, meshes };

  const char* name;
  const char* extension;  // none for a folder
  std::string RunOptions::*output;
  Kind kind;

  bool can_be_transparent() const { return kind == Kind::pictures || kind == Kind::still; }
  bool has_camera() const { return can_be_transparent() || kind == Kind::opaque_pictures; }
};

constexpr ExportFormat export_formats[] = {
    {"PNG sequence", "", &RunOptions::png, ExportFormat::Kind::pictures},
    {"PNG of this moment", ".png", &RunOptions::still, ExportFormat::Kind::still},
    {"MP4 video", ".mp4", &RunOptions::video, ExportFormat::Kind::opaque_pictures},
    {"WebM video", ".webm", &RunOptions::video, ExportFormat::Kind::pictures},
    {"GIF", ".gif", &RunOptions::video, ExportFormat::Kind::pictures},
    {"CSV of the probes", ".csv", &RunOptions::csv, ExportFormat::Kind::table},
    {"CSV of the joints", ".csv", &RunOptions::joints, ExportFormat::Kind::joints},
    {"OBJ sequence", "", &RunOptions::obj, ExportFormat::Kind::meshes},
    {"glTF of the meshes", ".glb", &RunOptions::gltf, ExportFormat::Kind::meshes},
    {"PNG chart of the probes", ".png", &RunOptions::plot, ExportFormat::Kind::chart},
    {"SVG chart of the probes", ".svg", &RunOptions::plot, ExportFormat::Kind::chart}};

const char* what_is_exported(const Display& display, const ExportFormat& format) {
  if (display.mode != Workbench::Mode::single && format.output == &RunOptions::gltf) {
    return display.mode == Workbench::Mode::sweep ? "A glTF file holds only the sweep's first run."
                                                  : "A glTF file holds only the changed future.";
  }
  if (display.mode == Workbench::Mode::sweep)
    return "An export plays every run of the sweep again, at full quality.";
  if (display.mode == Workbench::Mode::branch)
    return "An export plays both futures again, arranged as they are on the screen.";
  return "An export plays your run again, with all that you did in it, at full quality.";
}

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

void ExportPanel::draw(const Display& display, const Orbit& orbit) {
  paragraph(what_is_exported(display, export_formats[format_]), colors::muted);
  ImGui::Spacing();
  draw_options(display);
  ImGui::Spacing();
  const ExportFormat::Kind kind = export_formats[format_].kind;
  if (!job_ && kind == ExportFormat::Kind::meshes && !display.has_meshes) {
    paragraph("This scene has no mesh to write.", colors::warning);
  } else if (!job_ && kind == ExportFormat::Kind::joints && display.joints.empty()) {
    paragraph("This scene has no joints to write.", colors::warning);
  } else if (!job_) {
    if (wide_button("Export")) start(display, orbit);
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
  if (ImGui::BeginCombo("##format", export_formats[format_].name, ImGuiComboFlags_HeightLarge)) {
    for (std::size_t i = 0; i < std::size(export_formats); ++i) {
      if (!ImGui::Selectable(export_formats[i].name, i == format_)) continue;
      format_ = i;
      name_ = std::filesystem::path(name_).replace_extension(export_formats[i].extension).string();
    }
    ImGui::EndCombo();
  }
  const ExportFormat& format = export_formats[format_];
  const bool is_still = format.kind == ExportFormat::Kind::still;
  row_label(std::string_view(format.extension).empty() ? "Folder" : "File");
  ImGui::InputText("##name", &name_);
  if (!is_still) draw_times(display);
  if (!format.has_camera() && format.kind != ExportFormat::Kind::chart) return;
  row_label("Size");
  ImGui::InputInt2("##size", size_);
  if (!format.has_camera())
    return paragraph("It draws the scene's usual probes. For others, use Save… on a plot.", colors::muted);
  if (!is_still) ImGui::Checkbox("Move the camera as I did", &uses_recorded_camera_);
  if (format.can_be_transparent()) ImGui::Checkbox("Transparent background", &is_transparent_);
}

void ExportPanel::draw_times(const Display& display) {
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
}

void ExportPanel::draw_saving(const Display& display) {
  heading("Recording");
  paragraph("A small text file that replays what is on the screen to the last bit, here or with kinelab run.",
            colors::muted);
  row_label("File");
  ImGui::InputText("##recording", &recording_name_);
  if (wide_button("Save the recording")) {
    post_saving(runner_, recording_name_,
                [](Session& session, const std::string& path) { save_recording(session.recording(), path); });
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

void ExportPanel::start(const Display& display, const Orbit& orbit) {
  const ExportFormat& format = export_formats[format_];
  const std::int64_t skipped = std::llround(from_ * fps_);
  RunOptions options{.frames = skipped + std::max<std::int64_t>(std::llround(seconds_ * fps_), 1),
                     .fps = fps_,
                     .width = size_[0],
                     .height = size_[1],
                     .transparent = is_transparent_ && format.can_be_transparent(),
                     .skipped_frames = skipped};
  options.*format.output = name_.empty() ? "." : name_;
  CameraChoice camera{uses_recorded_camera_ ? CameraChoice::Kind::moves : CameraChoice::Kind::held, orbit};
  if (format.kind == ExportFormat::Kind::still) {
    // A rate at which a frame falls on this very step, whatever the steps were.
    const std::int64_t frame = std::llround(std::ceil(60 * display.time));
    options.fps = frame > 0 ? static_cast<double>(frame) / display.time : 60;
    options.still_frame = options.skipped_frames = frame;
    options.frames = frame + 1;
    camera.kind = CameraChoice::Kind::held;
  }

  auto asked = std::make_shared<std::promise<Recording>>();
  job_.emplace(asked->get_future(), options, name_);
  runner_.post([asked, options, camera](Session& session) {
    try {
      FilePlan plan = session.files();
      options.add_to(plan, *options.frames, "The export");
      plan.check();
      Recording recording = session.recording();
      camera.apply_to(recording);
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
