// The textbook integrators, for a system of your own.
//
// Integrator<Real>::step() advances any x″ = a(x, x′) by one step of a Method. The pendulums are two such
// systems, and one has its exact solution beside it.
#pragma once

#include <kinelab/custom_integrator.hpp>
#include <kinelab/errors.hpp>

#include "sim/ode/integrator.hpp"
#include "sim/ode/pendulum.hpp"
