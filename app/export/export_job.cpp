#include "app/export/export_job.hpp"

#include <fmt/core.h>

#include "app/export/run.hpp"
#include "app/terminal/interrupt.hpp"

namespace kinelab::app {

ExportJob::ExportJob(std::future<Recording> recording, RunOptions options, std::string name)
    : options_(std::move(options)),
      name_(std::move(name)),
      outcome_(std::async(std::launch::async, &ExportJob::work, this, std::move(recording))) {}

ExportJob::Outcome ExportJob::work(std::future<Recording> recording) {
  try {
    const std::vector<std::string> warnings = run(recording.get(), options_, [this] {
      if (is_cancelled_) throw Interrupted();
      ++done_;
    });
    std::string text = options_.still.empty()
                           ? fmt::format("Exported {} frames to {}", total() - options_.skipped_frames, name_)
                           : "Saved " + name_;
    for (const std::string& warning : warnings) text += ". But " + warning;
    return {text, !warnings.empty()};
  } catch (const Interrupted&) {
    return {options_.png.empty() && options_.obj.empty()
                ? fmt::format("The export was cancelled, so {} was not written.", name_)
                : fmt::format("The export was cancelled. Any finished frames are in {}.", name_)};
  } catch (const std::exception& error) {
    return {error.what(), true};
  }
}

}  // namespace kinelab::app
