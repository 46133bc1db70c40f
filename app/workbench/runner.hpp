#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "app/workbench/session.hpp"

namespace kinelab::app {

// Runs a Session on a thread of its own, so that the controls stay live however slow a step is.
class Runner {
 public:
  // What has come from the session since the window last looked.
  struct News {
    bool has_new_display = false;
    bool is_over = false;  // every frame has been played, or an output has failed
    std::vector<Notice> notices;
    std::vector<std::string> keys;
  };

  // Throws what the session's constructor does.
  Runner(const Recording& start, const RunOptions& options);
  ~Runner();

  // Starts the clock. wake() is called, on the other thread, whenever there is news.
  void start(std::function<void()> wake);
  // What the command throws becomes a notice.
  void post(std::function<void(Session&)> command);
  void apply(Event event) {
    post([event = std::move(event)](Session& session) { session.apply(event); });
  }
  // Swaps `display` for a newer one if there is one.
  void collect(Display& display, News& news);
  // Completes the outputs unless told to drop them, and gives the recording, whatever went wrong.
  Recording stop(bool keep_outputs);
  // After stop(), throws what went wrong with the outputs.
  void check() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Recording work(const Recording& start, const RunOptions& options, std::promise<void>& is_ready);
  void serve(Session& session);
  void publish(Session& session);

  std::mutex mutex_;
  std::condition_variable signal_;
  std::function<void()> wake_;
  std::vector<std::function<void(Session&)>> commands_;
  Display filling_, ready_;
  News news_;
  bool must_stop_ = false, keeps_outputs_ = false;
  std::exception_ptr failure_;
  std::future<Recording> result_;
};

}  // namespace kinelab::app
