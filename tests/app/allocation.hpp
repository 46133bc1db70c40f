#pragma once

#include <cstddef>

namespace kinelab::app {

// The bytes that this thread has asked of operator new so far. Only the tests replace that operator.
std::size_t bytes_allocated();

}  // namespace kinelab::app
