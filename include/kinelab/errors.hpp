// What the library throws. InputError means that an argument or a file is wrong, and its message says how.
// Diverged means that a simulation has left the range in which its numbers mean anything.
#pragma once

#include "sim/core/error.hpp"
