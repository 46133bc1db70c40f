#pragma once

#include <deque>
#include <map>

#include "render/draw/draw_list.hpp"
#include "render/gpu_geometry.hpp"
#include "render/shaders.hpp"

namespace kinelab::render {

// The meshes and solids of a DrawList on the graphics card.
class Surfaces {
 public:
  // Makes a program current for the given variants, with the camera and the lights set.
  struct Pass {
    virtual Program use(unsigned variants) const = 0;
    bool only_shadow_casters = false;
    bool only_wireframes = false;
    bool leaves_translucent = false;  // for draw_translucent()

   protected:
    ~Pass() = default;
  };

  void update(const DrawList& list);
  // `list` is the one of the last update.
  void draw(const DrawList& list, const Pass& pass);
  // What can be seen through, from back to front. The caller has turned blending on.
  void draw_translucent(const DrawList& list, const Pass& pass, glm::vec3 eye);

  // Round all that casts a shadow.
  const Bounds& bounds() const { return bounds_; }

  // Sets a skinned mesh's joints for the program.
  void set_joints(const Mesh& mesh, const GpuGeometry& geometry, const Program& program);

 private:
  struct Instance {
    glm::mat4x3 model;
    Color color;
  };
  struct Solid {
    GpuGeometry geometry;
    CachedBuffer buffer;
    std::vector<Instance> instances;
    int detail = 0;
  };
  // What is shared is uploaded once, and dropped when nothing else holds it.
  template <class Source, class Uploaded>
  using Cache = std::map<std::shared_ptr<const Source>, Uploaded>;

  void update_solids(const DrawList& list);
  void keep_texture(const std::shared_ptr<const Texture>& texture);
  Program use_material(const Mesh& mesh, const GpuGeometry& geometry, const Pass& pass);
  void draw_mesh(const Mesh& mesh, const GpuGeometry& geometry, const Pass& pass);

  std::deque<GpuGeometry> changing_;
  Cache<Geometry, GpuGeometry> shared_;
  Cache<Texture, GlTexture> textures_;
  std::vector<const GpuGeometry*> geometry_of_mesh_;
  std::vector<std::pair<const Mesh*, const GpuGeometry*>> translucent_;
  Solid spheres_, boxes_, rods_, bones_;
  BufferTexture matrices_, motions_;
  Bounds bounds_;
};

}  // namespace kinelab::render
