#include "render/occlusion.hpp"

#include "render/depth_pass.hpp"

namespace kinelab::render {

void Occlusion::update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, const Camera& camera,
                       glm::ivec2 picture_size) {
  const glm::ivec2 size = (picture_size + 2) / 3;
  const auto begin = [&](Canvas& canvas, float background) {
    canvas.begin(size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_buffer_.texture(), 0);
    const Color color(background);
    glClearBufferfv(GL_COLOR, 0, &color.r);
  };
  constexpr float far_away = 1e15F;  // m; its square is still a float
  depth_buffer_.begin(size);
  begin(distances_, far_away);
  glClear(GL_DEPTH_BUFFER_BIT);
  surfaces.draw(list, DepthPass(shaders, camera.view, camera.projection, /*is_for_shadows=*/false));

  // The square lies at the far plane, so this test leaves out the pixels that have no surface.
  glDepthFunc(GL_GREATER);
  glDepthMask(GL_FALSE);
  begin(noisy_, 1);
  distances_.bind(depth_unit);
  const Program program = shaders.use("screen.vert", "occlusion.frag");
  program.set("picture_size", glm::vec2(size));
  program.set("projection", camera.projection);
  square_.draw();

  begin(smooth_, 1);
  noisy_.bind(image_unit);
  shaders.use("screen.vert", "occlusion_blur.frag").set("picture_size", glm::vec2(size));
  square_.draw();
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_TRUE);
  smooth_.bind(ambient_unit);
}

}  // namespace kinelab::render
