#pragma once

#include "render/surfaces.hpp"

namespace kinelab::render {

// Draws only how far away the surfaces are: for shadows those that cast one, and else all that are solid.
struct DepthPass final : Surfaces::Pass {
  DepthPass(Shaders& all_shaders, const glm::mat4& to_view, const glm::mat4& to_clip, bool is_for_shadows)
      : shaders(all_shaders), view(to_view), projection(to_clip) {
    only_shadow_casters = is_for_shadows;
    leaves_translucent = !is_for_shadows;
  }
  Program use(unsigned variants) const override {
    const unsigned needed = instanced | skinned | ((variants & cutout) != 0 ? cutout | textured : 0U);
    const Program program = shaders.use("surface.vert", "depth.frag", variants & needed);
    program.set("view", view);
    program.set("view_projection", projection * view);
    return program;
  }

  Shaders& shaders;
  glm::mat4 view, projection;
};

}  // namespace kinelab::render
