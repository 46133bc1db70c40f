#pragma once

#include <windows.h>

#include <system_error>

namespace kinelab::platform {

// The errno that is nearest to why the last call to Windows failed.
inline int last_errno() {
  const std::error_condition condition = std::system_category().default_error_condition(GetLastError());
  return condition.category() == std::generic_category() ? condition.value() : EIO;
}

}  // namespace kinelab::platform
