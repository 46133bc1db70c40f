#include "app/terminal/streams.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace kinelab::app {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno != EPIPE) throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace kinelab::app
