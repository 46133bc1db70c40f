#pragma once

#include <functional>
#include <list>
#include <stdexcept>
#include <string>

namespace kinelab::app {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// Makes Ctrl-C and SIGTERM ask the work to stop. Work that does not reach check_interrupt() in time, such as
// one long step, is ended by a watchdog thread, which removes the unfinished files. So no solver has to
// check.
void catch_interrupts();
bool was_interrupted();
// Throws Interrupted if a stop was asked for. It also allows a sim::Interruption.
void check_interrupt();

// For work that saves something as it stops: the watchdog says so, and waits for a second interrupt.
void wait_on_interrupt(std::string reason);

// Sets how to say what a command that is cut short leaves behind. It may be called on any thread.
void set_aftermath(std::function<std::string()> describe);
// Clauses that each start with a semicolon, or nothing.
std::string aftermath();

// What the watchdog must do in place of a destructor, for as long as this lives.
class EmergencyStop {
 public:
  explicit EmergencyStop(std::function<void()> action);
  EmergencyStop(const EmergencyStop&) = delete;
  EmergencyStop& operator=(const EmergencyStop&) = delete;
  ~EmergencyStop();

 private:
  std::list<std::function<void()>>::iterator place_;
};

}  // namespace kinelab::app
