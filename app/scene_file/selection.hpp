#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// The particles of a body that a pin, a force or a probe means, in order and each once. The world must be at
// its start. Throws sim::InputError with the file and line, also if there are none.
std::vector<std::size_t> select_particles(const ThingValues& selector, const Part& body,
                                          const ThingValues& body_values, const sim::World& world);

}  // namespace kinelab::app
