// A two-dimensional fluid on a grid, stirred by heat.
//
// Fluid holds the velocity and the temperature, and steps them. The second header turns a field into a
// picture.
#pragma once

#include <kinelab/errors.hpp>

#include "sim/fluid/fluid.hpp"
#include "sim/fluid/picture.hpp"
