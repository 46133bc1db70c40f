#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// All the bodies, balls and characters as they are now. As OBJ, each is an `o NAME` group, in the world's
// coordinates; one that came from a mesh keeps every `v` line and its texture coordinates.
Body grouped_bodies(const Settings& settings, std::span<const Part> parts, const sim::World& world);

// The bodies and balls one by one, each looking as it does in `drawn`.
std::vector<sim::MovingMesh> named_meshes(const Settings& settings, std::span<const Part> parts,
                                          const sim::World& world, const render::DrawList& drawn);

}  // namespace kinelab::app
