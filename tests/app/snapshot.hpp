#pragma once

#include <glm/gtc/matrix_transform.hpp>

#include "render/context.hpp"
#include "render/renderer.hpp"
#include "sim/io/image.hpp"

namespace kinelab::test {

// A small picture, whose pixels are found by the points of the world that they show.
struct Snapshot {
  render::Camera camera;
  sim::Image image;

  glm::ivec4 at(glm::vec3 point) const {
    const glm::vec4 clip = camera.projection * camera.view * glm::vec4(point, 1);
    const glm::ivec2 pixel =
        (glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) / 2.0F * static_cast<float>(image.width);
    const std::size_t i = image.offset(pixel.x, pixel.y);
    return {image.bytes.at(i), image.bytes.at(i + 1), image.bytes.at(i + 2), image.bytes.at(i + 3)};
  }
};

class Studio {
 public:
  // The picture is `width` metres across at `center`.
  Snapshot take(const render::DrawList& list, glm::vec3 center, glm::vec3 toward_eye, float width,
                render::RenderOptions options = {.transparent = true}) {
    constexpr int pixels = 160;
    const glm::vec3 up = toward_eye.x == 0 && toward_eye.z == 0 ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0);
    Snapshot snapshot{{glm::lookAt(center + 5 * width * glm::normalize(toward_eye), center, up),
                       glm::perspective(2 * std::atan(0.1F), 1.0F, width, 50 * width)},
                      {pixels, pixels, 4}};
    options.width = options.height = pixels;
    renderer_.render(list, snapshot.camera, options);
    renderer_.read_pixels(snapshot.image.bytes, 4);
    return snapshot;
  }

 private:
  render::HeadlessContext context_;
  render::Renderer renderer_;
};

}  // namespace kinelab::test
