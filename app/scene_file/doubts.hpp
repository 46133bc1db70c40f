#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// Warnings for what runs, but is probably not what was meant. The world must be at its start.
std::vector<std::string> doubts_about(const Settings& settings, std::span<const Part> parts,
                                      const sim::World& world);

// How to mend a thing that is `too_large` metres across or more.
std::optional<std::string> doubt_about_unit(const render::Bounds& bounds, float too_large);

}  // namespace kinelab::app
