// A scene file's bodies and characters as arrays, in the world's coordinates. A ball is its centre, and a
// body that came from a mesh has a row for each of the file's `v` lines.
#pragma once

#include "app/scene_file/assembly.hpp"
#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

std::vector<HasBody::Piece> pieces_of(std::span<const Part> parts);
// By its place in that list.
const Part& piece_at(std::span<const Part> parts, std::size_t piece);

std::vector<glm::vec3> piece_positions(const Settings& settings, const Part& part, const sim::World& world);
std::vector<glm::uvec3> piece_triangles(const Part& part, const sim::World& world);
std::optional<std::vector<glm::vec3>> piece_velocities(const Part& part, const sim::World& world);

// `points` are the surface's. A vertex that no face uses stays where the placement puts it.
std::vector<glm::vec3> positions_in_file_order(const sim::ObjSurface& surface,
                                               std::span<const glm::vec3> points,
                                               const sim::Placement& placement);

}  // namespace kinelab::app
