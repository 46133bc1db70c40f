#include "render/scenery.hpp"

namespace kinelab::render {

namespace {

// In sRGB.
struct StageColors {
  glm::vec3 zenith, horizon, ground, grid;
};
constexpr StageColors stage_colors[] = {
    {{0.70F, 0.78F, 0.88F}, {0.91F, 0.93F, 0.95F}, {0.85F, 0.86F, 0.88F}, {0.68F, 0.71F, 0.76F}},
    {{0.02F, 0.03F, 0.06F}, {0.07F, 0.09F, 0.14F}, {0.10F, 0.11F, 0.14F}, {0.19F, 0.21F, 0.27F}},
    {},
};

}  // namespace

GLuint Scenery::draw(const Stage& stage, const Camera& camera, glm::ivec2 size, Shaders& shaders) {
  const View wanted{camera.view, camera.projection, size, stage.backdrop,
                    stage.ground ? stage.grid_spacing : 0};
  if (wanted == drawn_) return canvas_.framebuffer();
  canvas_.begin(size);
  const StageColors& colors = stage_colors[static_cast<int>(stage.backdrop)];
  const Program program = shaders.use("stage.vert", "stage.frag");
  program.set("clip_to_ray", glm::inverse(camera.projection * glm::mat4(glm::mat3(camera.view))));
  program.set("eye", glm::vec3(glm::inverse(camera.view)[3]));
  program.set("picture_size", glm::vec2(size));
  program.set("zenith", colors.zenith);
  program.set("horizon", colors.horizon);
  program.set("ground", colors.ground);
  program.set("grid", colors.grid);
  program.set("grid_spacing", wanted.grid_spacing);
  square_.draw();
  drawn_ = wanted;
  return canvas_.framebuffer();
}

// Only the sky lights it, so it is blue.
glm::vec3 Scenery::shade_color(const Stage& stage) {
  return stage_colors[static_cast<int>(stage.backdrop)].ground * glm::vec3(0.02F, 0.07F, 0.18F);
}

}  // namespace kinelab::render
