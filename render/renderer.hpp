#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/draw/camera.hpp"
#include "render/draw/draw_list.hpp"
#include "render/draw/quality.hpp"

namespace kinelab::render {

struct RenderOptions {
  int width = 1280, height = 720;
  Quality quality = Quality::full;
  bool transparent = false;         // leave out the backdrop and ground, but keep the shadows on it
  const DrawList* ghost = nullptr;  // drawn translucent over the picture, to compare two runs
  bool list_unchanged = false;      // the lists are as at the last render(), so need no upload
};

// Draws a DrawList into a picture of its own, with the OpenGL context that is current on this thread.
// Failures throw std::runtime_error.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  void render(const DrawList& list, const Camera& camera, const RenderOptions& options);

  // The last picture as an OpenGL texture that holds sRGB values as plain bytes, bottom row first.
  unsigned texture() const;

  // The last picture, top row first, with 3 channels or 4 (not premultiplied).
  void read_pixels(std::span<std::uint8_t> pixels, int channels);

  // Compiles the shaders from this folder in place of the built-in ones. If that throws, with the
  // compiler's message, the shaders in use stay.
  void load_shaders(const std::string& folder);

  // A skinned mesh's vertices in world space as the vertex shader computes them.
  std::vector<glm::vec3> read_skinned_vertices(const Mesh& mesh);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace kinelab::render
