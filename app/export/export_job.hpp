#pragma once

#include <atomic>

#include "app/export/outputs.hpp"

namespace kinelab::app {

// An export from the window, which replays a run on a thread of its own. Destroying it cancels it.
class ExportJob {
 public:
  struct Outcome {
    std::string text;
    bool is_error = false;
  };

  // It starts once the recording has come. `options` must give the number of frames.
  ExportJob(std::future<Recording> recording, RunOptions options, std::string name);
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;
  ~ExportJob() { cancel(); }

  // It stops after the present frame. Finished pictures stay; any other file is dropped.
  void cancel() { is_cancelled_ = true; }
  std::int64_t done() const { return done_; }
  std::int64_t total() const { return *options_.frames; }
  bool has_ended() const { return outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  // Waits for the end. It can be taken once.
  Outcome take_outcome() { return outcome_.get(); }

 private:
  Outcome work(std::future<Recording> recording);

  RunOptions options_;
  std::string name_;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  std::future<Outcome> outcome_;  // last, so that it is waited for before the rest goes
};

}  // namespace kinelab::app
