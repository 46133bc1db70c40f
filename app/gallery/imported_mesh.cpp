#include "app/gallery/imported_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/cloth/obj_colors.hpp"
#include "app/gallery/up_axis.hpp"
#include "render/draw/draw_list.hpp"
#include "sim/io/input_file.hpp"

namespace kinelab::app {

namespace {

// The area of the mesh's openings, such as a hem or a neck, as seen along each axis.
glm::vec3 area_of_openings(const sim::TriangleMesh& mesh) {
  std::set<std::pair<unsigned, unsigned>> rim;  // the edges that no triangle runs back along
  for (const glm::uvec3& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const unsigned from = t[i], to = t[(i + 1) % 3];
      if (rim.erase({to, from}) == 0) rim.insert({from, to});
    }
  }
  glm::vec3 total(0);
  while (!rim.empty()) {
    const glm::vec3 start = mesh.positions[rim.begin()->first];
    glm::vec3 area(0);
    for (unsigned at = rim.begin()->first;;) {
      const auto edge = rim.lower_bound({at, 0});
      if (edge == rim.end() || edge->first != at) break;
      area += glm::cross(mesh.positions[at] - start, mesh.positions[edge->second] - start) / 2.0F;
      at = edge->second;
      rim.erase(edge);
    }
    total += glm::abs(area);
  }
  return total;
}

// Of a mesh that is not flat. Most files have y up, so another axis needs a good reason.
std::string likeliest_up(const sim::ObjSurface& surface, glm::dvec3 size) {
  const glm::dvec3 low = surface.center / surface.size - size / 2.0;  // in longest sides
  const auto is_centred = [&](int axis) { return std::abs(low[axis] / size[axis] + 0.5) < 0.25; };
  const auto is_above_floor = [&](int axis) {
    return low[axis] > -0.02 && is_centred((axis + 1) % 3) && is_centred((axis + 2) % 3);
  };
  if (is_above_floor(1)) return "y";
  // A garment's largest openings face up and down.
  const glm::vec3 open = area_of_openings(surface.mesh);
  constexpr float pinhole = 0.01F;
  if (open.z > std::max(1.5F * std::max(open.x, open.y), pinhole)) return "z";
  if (open.x > std::max(3 * std::max(open.y, open.z), pinhole)) return "x";
  return open.y < pinhole && is_above_floor(2) && low.z < 0.02 ? "z" : "y";
}

struct Turn {
  std::string up;
  glm::dmat3 matrix;
};

// A flat mesh that stands on edge is laid down.
Turn choose_turn(const sim::ObjSurface& surface, std::string up) {
  if (up == "auto") {
    render::Bounds bounds;
    for (const glm::vec3& position : surface.mesh.positions) bounds.add(position);
    const glm::vec3 size = bounds.high - bounds.low;
    if (size.z < 0.1F * size.y) return {"z", {0, 0, 1, 1, 0, 0, 0, 1, 0}};
    if (size.x < 0.1F * size.y) return {"x", {0, 1, 0, 0, 0, 1, 1, 0, 0}};
    up = likeliest_up(surface, size);
  }
  return {up, upright_turn(up)};
}

void face_outward(std::span<const glm::vec3> positions, std::vector<glm::uvec3>& triangles) {
  double volume = 0;  // seen from below, which is negative if the faces are wound inward or downward
  for (const glm::uvec3& t : triangles) volume += dot(positions[t.x], cross(positions[t.y], positions[t.z]));
  if (volume >= 0) return;
  for (glm::uvec3& t : triangles) std::swap(t.y, t.z);
}

Framing framing_of_fall(std::span<const glm::vec3> positions) {
  float top = 0;
  for (const glm::vec3& position : positions) top = std::max(top, position.y);
  Framing framing{.center = {0, top / 2, 0}, .radius = top / 2 + 0.2F};
  for (const glm::vec3& position : positions)
    framing.radius = std::max(framing.radius, glm::distance(position, framing.center));
  return framing;
}

}  // namespace

ImportedMesh::ImportedMesh(const std::string& path, const Placement& placement)
    : surface_(sim::read_obj_surface(sim::read_file(path), path)),
      look_(&surface_, read_obj_colors(surface_, path)),
      triangles_(surface_.mesh.triangles),
      warnings_(surface_.mesh.warnings) {
  const Turn turn = choose_turn(surface_, placement.up);
  float lowest = 0;
  for (const glm::vec3& position : surface_.mesh.positions)
    lowest = std::min(lowest, positions_.emplace_back(glm::mat3(turn.matrix) * position).y);
  for (glm::vec3& position : positions_)
    position = placement.width * (position - glm::vec3(0, lowest, 0)) + glm::vec3(0, placement.bottom, 0);
  face_outward(positions_, triangles_);
  framing_ = framing_of_fall(positions_);
  to_file_ = surface_.size / placement.width * glm::transpose(turn.matrix);

  std::string done = path + ": ";
  if (turn.up != "y")
    done += fmt::format("turned so that its {} is up{}, ", turn.up,
                        placement.up == "auto" ? " (a guess; `up` overrides it)" : "");
  done += fmt::format("scaled by {:.4g} to a `width` of {} m, and moved to start {} m above the ground",
                      placement.width / surface_.size, placement.width, placement.bottom);
  if (surface_.welded_vertices > 0)
    done += fmt::format("; vertices welded to another at the same place: {}", surface_.welded_vertices);
  if (surface_.dropped_triangles > 0)
    done += fmt::format("; triangles dropped as repeated or of no area: {}", surface_.dropped_triangles);
  warnings_.push_back(done + ". An exported mesh is in the file's own units and axes");
}

// Each vertex goes by its move, so one that has not moved keeps every digit.
sim::ObjFile ImportedMesh::moved_file(std::span<const glm::vec3> moved) const {
  sim::ObjFile file = surface_.file;
  for (std::size_t vertex = 0; vertex < file.vertices.size(); ++vertex) {
    const int point = surface_.point_of_vertex[vertex];
    if (point >= 0) file.vertices[vertex] += to_file_ * glm::dvec3(moved[point] - positions_[point]);
  }
  return file;
}

}  // namespace kinelab::app
