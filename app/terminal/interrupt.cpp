#include "app/terminal/interrupt.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "app/terminal/streams.hpp"
#include "sim/core/interruption.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

constexpr std::chrono::milliseconds time_to_unwind(600);

std::atomic<bool> is_asked = false;
sem_t requests;  // sem_post() is safe in a signal handler, and a condition variable is not

struct Orders {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> stops;
  std::function<std::string()> aftermath;
  std::string reason_to_wait;
};

// Never destroyed, since the watchdog may wake while the program ends.
Orders& orders() {
  static auto* const orders = new Orders;
  return *orders;
}

void wait_for_request() {
  while (sem_wait(&requests) != 0) {
  }
}

[[noreturn]] void watch() {
  wait_for_request();
  std::this_thread::sleep_for(time_to_unwind);
  std::unique_lock lock(orders().mutex);
  if (const std::string reason = orders().reason_to_wait; !reason.empty()) {
    lock.unlock();
    while (sem_trywait(&requests) == 0) {  // a program such as `timeout` signals twice at once
    }
    tell("kinelab: " + reason + "; interrupt again to stop at once\n");
    wait_for_request();
    lock.lock();
  }
  for (const auto& stop : orders().stops) stop();
  const auto files = sim::discard_unfinished_files();
  tell((isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") + ("kinelab: interrupted" + aftermath()) + "\n");
  _exit(1);
}

}  // namespace

void catch_interrupts() {
  sem_init(&requests, 0, 0);
  std::thread(watch).detach();
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) {
    is_asked = true;
    sem_post(&requests);
  };
  action.sa_flags = SA_RESTART;
  const bool is_under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!is_under_nohup) sigaction(SIGHUP, &action, nullptr);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // A closed pipe and a file over the size limit then come back as errors, which can be explained.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool was_interrupted() { return is_asked; }

void check_interrupt() {
  if (was_interrupted()) throw Interrupted();
  sim::Interruption::allow();
}

void wait_on_interrupt(std::string reason) {
  const std::scoped_lock lock(orders().mutex);
  orders().reason_to_wait = std::move(reason);
}

void set_aftermath(std::function<std::string()> describe) {
  const std::scoped_lock lock(orders().mutex);
  orders().aftermath = std::move(describe);
}

std::string aftermath() {
  const std::scoped_lock lock(orders().mutex);
  return orders().aftermath ? orders().aftermath() : "";
}

EmergencyStop::EmergencyStop(std::function<void()> action) {
  const std::scoped_lock lock(orders().mutex);
  place_ = orders().stops.insert(orders().stops.end(), std::move(action));
}

EmergencyStop::~EmergencyStop() {
  const std::scoped_lock lock(orders().mutex);
  orders().stops.erase(place_);
}

}  // namespace kinelab::app
