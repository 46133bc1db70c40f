#include "app/scene_file/pieces.hpp"

#include "app/scene_file/file_character.hpp"
#include "app/scene_file/mesh_file.hpp"

namespace kinelab::app {

std::vector<HasBody::Piece> pieces_of(std::span<const Part> parts) {
  std::vector<HasBody::Piece> pieces;
  for (const Part& part : parts) {
    if (part.is_piece()) pieces.push_back({part.thing->name, part.character != nullptr});
  }
  return pieces;
}

const Part& piece_at(std::span<const Part> parts, std::size_t piece) {
  for (const Part& part : parts) {
    if (part.is_piece() && piece-- == 0) return part;
  }
  throw std::out_of_range("there is no such piece");
}

std::vector<glm::vec3> positions_in_file_order(const sim::ObjSurface& surface,
                                               std::span<const glm::vec3> points,
                                               const sim::Placement& placement) {
  std::vector<glm::vec3> positions(surface.point_of_vertex.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const int point = surface.point_of_vertex[i];
    positions[i] = point >= 0 ? points[point] : placement.apply(surface.file.vertices[i]);
  }
  return positions;
}

std::vector<glm::vec3> piece_positions(const Settings& settings, const Part& part, const sim::World& world) {
  if (part.character) return part.character->vertices_at(world.time());
  std::vector<glm::vec3> points;
  world.copy_positions(part.body, points);
  if (!part.mesh) return points;
  return positions_in_file_order(part.mesh->surface, points, ThingValues(settings, *part.thing).placement());
}

std::vector<glm::uvec3> piece_triangles(const Part& part, const sim::World& world) {
  if (part.character) return part.character->triangles();
  if (!part.mesh) return world.shape(part.body).triangles;
  std::vector<glm::uvec3> triangles;
  for (const auto& face : part.mesh->surface.file.faces)
    triangles.emplace_back(face[0].vertex, face[1].vertex, face[2].vertex);
  return triangles;
}

std::optional<std::vector<glm::vec3>> piece_velocities(const Part& part, const sim::World& world) {
  if (part.character) return {};
  std::vector<glm::vec3> of_points;
  world.copy_velocities(part.body, of_points);
  if (!part.mesh) return of_points;
  std::vector<glm::vec3> velocities;
  for (const int point : part.mesh->surface.point_of_vertex)
    velocities.push_back(point >= 0 ? of_points[point] : glm::vec3(0));
  return velocities;
}

}  // namespace kinelab::app
