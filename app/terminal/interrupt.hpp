#pragma once

namespace kinelab::app {

// Makes Ctrl-C and SIGTERM ask the work to stop, so that it can clean up. Another, two seconds later,
// ends it at once.
void catch_interrupts();
bool was_interrupted();
// Throws std::runtime_error if a stop was asked for.
void check_interrupt();

}  // namespace kinelab::app
