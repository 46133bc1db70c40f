#include "app/terminal/interrupt.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "app/terminal/streams.hpp"
#include "platform/terminal.hpp"
#include "sim/core/interruption.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

constexpr std::chrono::milliseconds time_to_unwind(600);

std::atomic<int> requests = 0;  // lock-free, and so safe in a signal handler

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

[[noreturn]] void watch() {
  requests.wait(0);
  std::this_thread::sleep_for(time_to_unwind);
  std::unique_lock lock(orders().mutex);
  if (const std::string reason = orders().reason_to_wait; !reason.empty()) {
    lock.unlock();
    const int so_far = requests;  // a program such as `timeout` signals twice at once
    tell("kinelab: " + reason + "; interrupt again to stop at once\n");
    requests.wait(so_far);
    lock.lock();
  }
  for (const auto& stop : orders().stops) stop();
  const auto files = sim::discard_unfinished_files();
  tell((platform::errors_go_to_terminal() ? "\r\033[K" : "") + ("kinelab: interrupted" + aftermath()) + "\n");
  std::_Exit(1);
}

}  // namespace

void catch_interrupts() {
  std::thread(watch).detach();
  platform::on_interrupt([] {
    ++requests;
    requests.notify_one();
  });
}

bool was_interrupted() { return requests > 0; }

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
