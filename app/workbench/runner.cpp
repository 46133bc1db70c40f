#include "app/workbench/runner.hpp"

#include "sim/core/error.hpp"

namespace kinelab::app {

Runner::Runner(const Recording& start, const RunOptions& options) {
  std::promise<void> is_ready;
  std::future<void> ready = is_ready.get_future();
  result_ = std::async(std::launch::async, [&, promise = std::move(is_ready)]() mutable {
    return work(start, options, promise);
  });
  ready.get();
}

Runner::~Runner() {
  const std::scoped_lock lock(mutex_);
  must_stop_ = true;
  signal_.notify_one();
}

void Runner::start(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
  signal_.notify_one();
}

void Runner::post(std::function<void(Session&)> command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  signal_.notify_one();
}

void Runner::collect(Display& display, News& news) {
  const std::scoped_lock lock(mutex_);
  news = std::exchange(news_, {});
  news.is_over |= result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if (news.has_new_display) std::swap(display, ready_);
}

Recording Runner::stop(bool keep_outputs) {
  {
    const std::scoped_lock lock(mutex_);
    must_stop_ = true;
    keeps_outputs_ = keep_outputs;
    signal_.notify_one();
  }
  Recording recording = result_.get();
  commands_.clear();  // which tells whoever waits for one of them
  return recording;
}

// While the scene moves, a display that the window would have no time to show is not made.
void Runner::publish(Session& session) {
  const bool is_over = session.has_played_all_frames();
  std::unique_lock lock(mutex_);
  const bool wants_display =
      session.has_changed() && (!news_.has_new_display || !session.is_moving() || is_over);
  if (!wants_display && !is_over && session.notices.empty() && session.window_keys.empty()) return;
  if (wants_display) {
    lock.unlock();
    session.fill(filling_);
    lock.lock();
    std::swap(filling_, ready_);
    news_.has_new_display = true;
  }
  news_.is_over = is_over;
  for (Notice& notice : std::exchange(session.notices, {})) news_.notices.push_back(std::move(notice));
  for (std::string& key : std::exchange(session.window_keys, {})) news_.keys.push_back(std::move(key));
  if (wake_ && !must_stop_) wake_();
}

Recording Runner::work(const Recording& start, const RunOptions& options, std::promise<void>& is_ready) {
  std::optional<Session> session;
  try {
    session.emplace(start, options).fill(ready_);
  } catch (...) {
    is_ready.set_exception(std::current_exception());
    return {};
  }
  news_.has_new_display = true;
  is_ready.set_value();
  try {
    serve(*session);
  } catch (...) {
    failure_ = std::current_exception();
  }
  return session->recording();
}

void Runner::serve(Session& session) {
  std::vector<std::function<void(Session&)>> commands;
  std::unique_lock lock(mutex_);
  signal_.wait(lock, [&] { return wake_ || must_stop_; });
  while (!must_stop_ || (keeps_outputs_ && !commands_.empty())) {
    commands.swap(commands_);
    lock.unlock();
    for (const auto& command : commands) {
      try {
        command(session);
      } catch (const std::exception& error) {
        session.notices.push_back({error.what(), true});
      }
    }
    commands.clear();
    Session::Clock::time_point due = Session::Clock::now();
    try {
      due = session.advance();
    } catch (const sim::InputError& error) {  // from a recorded event, whose file may have changed since
      session.notices.push_back({error.what(), true});
    } catch (const sim::Diverged& error) {  // from a recorded seek
      session.notices.push_back({error.what(), true});
    }
    publish(session);
    lock.lock();
    signal_.wait_until(lock, due, [&] { return must_stop_ || !commands_.empty(); });
  }
  if (keeps_outputs_) session.close();
}

}  // namespace kinelab::app
