// Particles that emitters throw out, and that touch nothing but the ground: fire, smoke and snow.
#pragma once

#include <kinelab/errors.hpp>

#include "sim/particles/particle_system.hpp"
