#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// Warnings for what runs, but is probably not what was meant. The world must be at its start.
std::vector<std::string> doubts_about(const Settings& settings, std::span<const Part> parts,
                                      const sim::World& world);

}  // namespace kinelab::app
