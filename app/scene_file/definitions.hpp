// From a thing's values to what a World takes. Each throws sim::InputError with the file and line.
#pragma once

#include <kinelab/world.hpp>

#include "app/scene_file/mesh_file.hpp"
#include "app/scene_file/thing_values.hpp"

namespace kinelab::app {

// Of a cloth or a collider; none if it has another shape. One that the file does not name is read now.
std::shared_ptr<const MeshFile> mesh_of(const ThingValues& values);
// How many it would have, without making them.
double particles_of(const ThingValues& values, const MeshFile* mesh);

sim::WorldDef world_def(const ThingValues& values);
sim::BodyDef body_def(const ThingValues& values, const MeshFile* mesh);
sim::SpringMaterial lattice_material(const ThingValues& values);
sim::ColliderDef collider_def(const ThingValues& values, const MeshFile* mesh);

}  // namespace kinelab::app
