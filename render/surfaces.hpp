#pragma once

#include <deque>
#include <map>

#include "render/draw/camera.hpp"
#include "render/draw/draw_list.hpp"
#include "render/extent.hpp"
#include "render/gpu_geometry.hpp"
#include "render/shaders.hpp"
#include "render/tailor.hpp"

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

  // Adds what it will draw to the extent.
  void update(const DrawList& list, Extent& extent);
  // Gives the spheres as many sides as their size in the picture needs. It must follow an update.
  void fit_spheres(const Camera& camera, float picture_height);
  // `list` is the one of the last update.
  void draw(const DrawList& list, const Pass& pass);
  // What can be seen through, from back to front. The caller has turned blending on.
  void draw_translucent(const DrawList& list, const Pass& pass, glm::vec3 eye);

  // Round all that casts a shadow.
  const Bounds& bounds() const { return bounds_; }

  std::size_t triangles() const;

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
  struct Changing {
    Tailor tailor;
    GpuGeometry geometry;
  };
  // A mesh, or the part of it that has one texture of its print.
  struct Piece {
    std::size_t mesh;  // its place in the list
    const GpuGeometry* geometry;
    Patch patch;
    float spacing = 0;  // m between vertices, if it is cloth
  };
  // What is shared is uploaded once, and dropped when nothing else holds it.
  template <class Source, class Uploaded>
  using Cache = std::map<std::shared_ptr<const Source>, Uploaded>;

  void update_solids(const DrawList& list);
  template <class Make>
  static void send(Solid& solid, int detail, const Make& make);
  void keep_texture(const std::shared_ptr<const Texture>& texture);
  Program use_material(const Mesh& mesh, const Piece& piece, const Pass& pass);
  void draw_piece(const Mesh& mesh, const Piece& piece, const Pass& pass);

  std::deque<Changing> changing_;
  Cache<Geometry, GpuGeometry> shared_;
  Cache<Texture, GlTexture> textures_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<const Mesh*, const Piece*>> translucent_;
  Solid spheres_, boxes_, rods_, bones_;
  BufferTexture matrices_, motions_;
  Bounds bounds_;
};

}  // namespace kinelab::render
