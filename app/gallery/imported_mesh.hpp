#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "app/cloth/surface.hpp"
#include "app/cloth/weave.hpp"
#include "app/scene/scene.hpp"
#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

// A user's OBJ file, stood upright on the stage at a known size, with the way back to the file's own frame.
class ImportedMesh : public ObjLayout {
 public:
  struct Placement {
    std::string up;  // a value of the parameter `up`
    float width;     // m, of the longest side
    float bottom;    // m, the height of the lowest point; the middle is over the origin
  };

  // Throws sim::InputError.
  ImportedMesh(const std::string& path, const Placement& placement);

  // On the stage, with each seam's vertices joined. The triangles face outward or upward.
  const std::vector<glm::vec3>& positions() const { return positions_; }
  const std::vector<glm::uvec3>& triangles() const { return triangles_; }
  // For each triangle, from its texture; see texture_warp().
  std::vector<glm::vec3> warp() const { return texture_warp(surface_, positions_); }
  const MeshLook& look() const { return look_; }
  // Holds the mesh as it starts, and the ground that it falls to.
  Framing framing() const { return framing_; }
  // What was skipped in the file, and what was done to the mesh.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // The file as it would be if positions() were these: every vertex in order, in the file's own frame.
  std::string obj_text(std::span<const glm::vec3> moved) const override {
    return sim::write_obj_file(moved_file(moved));
  }
  std::optional<sim::ObjFile> as_one_file(std::span<const glm::vec3> moved) const override {
    return moved_file(moved);
  }

 private:
  sim::ObjFile moved_file(std::span<const glm::vec3> moved) const;

  sim::ObjSurface surface_;
  MeshLook look_;
  glm::dmat3 to_file_{1};  // for a move on the stage
  std::vector<glm::vec3> positions_;
  std::vector<glm::uvec3> triangles_;
  Framing framing_;
  std::vector<std::string> warnings_;
};

}  // namespace kinelab::app
