#pragma once

#include <cstddef>

namespace kinelab::app {

// The bytes that this thread has asked of operator new so far. The difference across a copy is the size of
// that copy, which lets snapshots be weighed with no help from the scenes.
std::size_t bytes_allocated();

}  // namespace kinelab::app
