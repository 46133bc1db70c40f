#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "render/color.hpp"

namespace kinelab::render {

// 8-bit sRGB with alpha, top row first; v = 0 is the top.
struct Texture {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgba;
};

struct Influence {
  std::uint32_t joint;
  float weight;
};

// Triangles, anticlockwise seen from the front. The arrays for each vertex, but positions, may be empty.
struct Geometry {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;  // if empty, the renderer makes smooth ones
  std::vector<glm::vec2> uvs;
  std::vector<Color> colors;  // multiplied with the material's
  std::vector<glm::uvec3> triangles;

  int influences_per_vertex = 0;
  std::vector<Influence> influences;

  void clear() {
    positions.clear();
    normals.clear();
    uvs.clear();
    colors.clear();
    triangles.clear();
    influences_per_vertex = 0;
    influences.clear();
  }
};

enum class Pattern {
  plain,
  woven,  // a woven check, one to a unit of uv
};

struct Material {
  Color color{1};
  std::optional<Color> back_color;  // both sides are always drawn
  Pattern pattern = Pattern::plain;
  std::shared_ptr<const Texture> texture;
  bool faceted = false;    // shade each triangle with its own normal
  bool wireframe = false;  // draw the edges over the surface
};

enum class Skinning { linear, dual_quaternion };

struct Mesh {
  // Geometry that never changes is shared, and uploaded once. Otherwise fill `geometry` each frame.
  std::shared_ptr<const Geometry> shared_geometry;
  Geometry geometry;

  glm::mat4 transform{1};
  Material material;

  // For geometry with influences, from the bind pose to the present one; `transform` comes after.
  std::vector<glm::mat4> joint_matrices;
  Skinning skinning = Skinning::linear;

  void clear() {
    shared_geometry.reset();
    geometry.clear();
    transform = glm::mat4{1};
    material = {};
    joint_matrices.clear();
    skinning = Skinning::linear;
  }
};

}  // namespace kinelab::render
