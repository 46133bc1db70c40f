#pragma once

#include <span>

#include "render/draw/mesh.hpp"

namespace kinelab::render {

// A run of triangles that share a texture of the mesh's print, or -1 for none.
struct Patch {
  std::size_t first, count;
  int texture;
};

// Makes what is drawn of a mesh that is cloth or has a print. Coarse cloth is divided and rounded, its free
// edges get a hem, and vertices are doubled along the print's seams. The mesh's own vertices stay where they
// are. All that depends only on the triangles is kept from frame to frame.
class Tailor {
 public:
  static bool is_needed(const Mesh& mesh) { return mesh.material.is_cloth || mesh.print; }

  const Geometry& sew(const Mesh& mesh);
  std::span<const Patch> patches() const { return patches_; }
  // m: roughly the length of an edge in the result.
  float spacing() const { return spacing_; }

 private:
  // An edge that only one triangle has, as its two vertices in that triangle's order.
  using RimEdge = glm::uvec2;

  void cut(const Geometry& source);
  void split_at_seams(const Geometry& source, std::vector<glm::uvec3>& triangles);
  void place_points(const Geometry& source);
  void place_hem(float thickness);
  template <class Value>
  void carry(const std::vector<Value>& of_points, const std::vector<Value>& of_corners,
             std::vector<Value>& result) const;

  // What the cut was made for.
  std::vector<glm::uvec3> source_triangles_;
  std::size_t source_points_ = 0;
  std::shared_ptr<const Print> print_;
  int divisions_ = 0;
  bool has_hem_ = false;

  // A point is a place on the surface, and has a vertex for each side of a seam. The points and vertices that
  // dividing adds come last, each half way between two earlier ones.
  std::vector<glm::uvec2> point_parents_, vertex_parents_;
  std::vector<unsigned> point_of_vertex_, corner_of_vertex_;
  std::size_t undivided_vertices_ = 0;
  std::vector<RimEdge> rim_;
  std::vector<Patch> patches_;

  std::vector<glm::vec3> points_, normals_, outward_;
  float spacing_ = 0;
  Geometry result_;
};

}  // namespace kinelab::render
