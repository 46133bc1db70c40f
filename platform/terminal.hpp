#pragma once

namespace kinelab::platform {

// Makes the standard streams carry UTF-8 as it is. It fills the place of one that is closed, so that no file
// takes its number and gets what was meant for it.
void prepare_standard_streams();

// Whether standard error is a terminal that takes escape codes.
bool errors_go_to_terminal();

// Has Ctrl-C, and any other request to end, call the handler. That may do only what is safe in a signal
// handler.
void on_interrupt(void (*handler)());

}  // namespace kinelab::platform
