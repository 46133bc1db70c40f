#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "render/draw/color.hpp"

namespace kinelab::render {

// 8-bit sRGB with alpha, top row first; v = 0 is the top.
struct Texture {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgba;

  enum class Wrap { repeat, clamp, mirror };
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool is_blocky = false;  // magnified without smoothing
  bool is_srgb = true;     // false if it holds directions, not colours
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

  std::vector<glm::vec2> emission_uvs, normal_uvs, metal_roughness_uvs, occlusion_uvs;

  void clear() {
    positions.clear();
    normals.clear();
    uvs.clear();
    colors.clear();
    triangles.clear();
    influences_per_vertex = 0;
    influences.clear();
    emission_uvs.clear();
    normal_uvs.clear();
    metal_roughness_uvs.clear();
    occlusion_uvs.clear();
  }
};

// Colours and texture coordinates for each corner of each triangle, so that they can jump at a seam while the
// surface stays in one piece. They take the place of the geometry's own. Each array may be empty.
struct Print {
  std::vector<glm::vec2> uvs;
  std::vector<Color> colors;
  std::vector<std::shared_ptr<const Texture>> textures;
  std::vector<int> texture_of_triangle;  // or -1 for none
};

enum class Pattern {
  plain,
  woven,  // a woven check, one to a unit of uv
};

struct Material {
  Color color{1};
  std::optional<Color> back_color;
  Pattern pattern = Pattern::plain;
  std::shared_ptr<const Texture> texture;
  float cutout = 0;        // where the opacity is below this, nothing is drawn
  bool faceted = false;    // shade each triangle with its own normal
  bool wireframe = false;  // draw the edges over the surface
  bool casts_shadow = true;
  bool is_double_sided = true;  // otherwise neither the camera nor a light sees a triangle from behind
  bool is_unlit = false;
  float roughness = 0.467F;  // as in glTF: 0 is polished, and 1 is matt
  float metallic = 0;
  // Cloth has a sheen in place of a highlight, and a paler back unless it has a back_color. Its coarse
  // triangles are rounded off, unless they are drawn as a wireframe.
  bool is_cloth = false;
  float hem = 0;  // m: the thickness of cloth's free edges

  // Translucent meshes are blended by their opacity: the lowest layer first, and in a layer the farthest.
  bool is_translucent = false;
  int layer = 0;

  glm::vec3 emission{0};  // linear; the light that it gives off, times the texture's colour
  std::shared_ptr<const Texture> emission_texture;

  std::shared_ptr<const Texture>
      normal_texture;  // its red tilts the normal toward +u, and its green toward -v
  float normal_scale = 1;

  std::shared_ptr<const Texture>
      metal_roughness_texture;                       // its green scales roughness, and its blue metallic
  std::shared_ptr<const Texture> occlusion_texture;  // its red scales the light of the surroundings
  float occlusion_strength = 1;
};

// A rigid motion, as quaternions in the order x, y, z, w.
struct DualQuaternion {
  glm::vec4 real, dual;
};

struct Bounds {
  glm::vec3 low{1e30F}, high{-1e30F};

  bool empty() const { return low.x > high.x; }
  glm::vec3 center() const { return (low + high) / 2.0F; }
  float radius() const { return glm::distance(low, high) / 2; }
  void add(glm::vec3 point, float margin = 0) {
    low = glm::min(low, point - margin);
    high = glm::max(high, point + margin);
  }
};

struct Mesh {
  // Geometry that never changes is shared, and uploaded once. Otherwise fill `geometry` each frame.
  std::shared_ptr<const Geometry> shared_geometry;
  Geometry geometry;
  std::shared_ptr<const Print> print;  // not for geometry that is skinned

  glm::mat4 transform{1};
  Material material;
  bool is_mirrored = false;  // as posed, so that its triangles' fronts are clockwise
  glm::vec3 center{0};       // roughly, in the world; only a translucent mesh needs it

  // Geometry with influences is skinned: by a linear blend of the matrices, then by a blend of the dual
  // quaternions if there are any, and then by `transform`.
  std::vector<glm::mat4> joint_matrices;
  std::vector<DualQuaternion> joint_motions;
  Bounds skinned_bounds;  // roughly where the result is in the world, to aim the shadows

  void clear() {
    shared_geometry.reset();
    geometry.clear();
    print.reset();
    transform = glm::mat4{1};
    material = {};
    is_mirrored = false;
    center = {};
    joint_matrices.clear();
    joint_motions.clear();
    skinned_bounds = {};
  }
};

}  // namespace kinelab::render
