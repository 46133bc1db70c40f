#pragma once

namespace kinelab::app {

// Does what the arguments say, and gives the exit status: 0, 2 for wrong input, or 1 for any other failure.
int run_command_line(int count, const char* const* arguments);

}  // namespace kinelab::app
