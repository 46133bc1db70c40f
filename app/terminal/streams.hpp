#pragma once

#include <string_view>

// Standard output and standard error, which may be closed, full, or a pipe that nobody reads any more.
namespace kinelab::app {

// To standard output. It is no failure if the reader has left, as `head` does; any other throws.
void print(std::string_view text);
// To standard error. What cannot be written is dropped.
void tell(std::string_view text);

}  // namespace kinelab::app
