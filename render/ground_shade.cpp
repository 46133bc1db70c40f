#include "render/ground_shade.hpp"

#include <array>
#include <glm/gtc/matrix_transform.hpp>

#include "render/depth_pass.hpp"

namespace kinelab::render {

namespace {

// These are shares of the reach, which is the longer side of what the casters and their shadows cover.
constexpr glm::vec3 layer_blurs(0.002F, 0.008F, 0.019F);  // standard deviations
constexpr float map_margin = 0.07F;

// Where ground_blur.frag reads to either side, in texels. A tap between two texels reads
// both.
constexpr std::array<float, 5> tap_places{0, 1, 2.5F, 4.5F, 6.5F};

}  // namespace

void GroundShade::update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, const Lighting& lighting,
                         int map_size, bool has_contact) {
  const Bounds& casters = surfaces.bounds();
  square_on_ground_ = {};
  if (casters.empty() || casters.high.y <= 0) return;
  const glm::vec3 to_key = lighting.to_key();
  Bounds shaded = casters;
  for (const glm::vec3& corner : {casters.low, casters.high})
    shaded.add(corner - to_key * (casters.high.y / to_key.y));
  const float reach = std::max({shaded.high.x - shaded.low.x, shaded.high.z - shaded.low.z, 1e-3F});
  if (!std::isfinite(reach)) return;
  // The side grows in steps and the map moves by whole texels, so that the shade does not shimmer.
  const float side = std::exp2(std::ceil(8 * std::log2(reach * (1 + 2 * map_margin))) / 8);
  const float texel = side / static_cast<float>(map_size);
  const glm::vec3 corner = glm::round((shaded.center() - side / 2) / texel) * texel;
  square_on_ground_ = {corner.x, corner.z, side};

  // Looking up from just under the ground, with x to the right and z upward.
  const glm::vec2 heights(-0.02F * reach, 0.6F * reach);
  undersides_.begin(glm::ivec2(has_contact ? map_size : 1));
  glClear(GL_DEPTH_BUFFER_BIT);
  if (has_contact) {
    surfaces.draw(list, DepthPass(shaders, glm::lookAt(glm::vec3(0), {0, 1, 0}, {0, 0, 1}),
                                  glm::ortho(corner.x, corner.x + side, corner.z, corner.z + side, heights.x,
                                             heights.y),
                                  /*is_for_shadows=*/true));
  }

  layers_.begin(glm::ivec2(map_size));
  undersides_.bind(image_unit);
  const Program program = shaders.use("screen.vert", "ground_layers.frag");
  lighting.set_uniforms(program);
  program.set("square_on_ground", square_on_ground_);
  program.set("reach", reach);
  program.set("underside_heights", heights);
  square_.draw();
  blur(shaders, map_size, reach);
}

void GroundShade::blur(Shaders& shaders, int map_size, float reach) {
  const float texel = square_on_ground_.z / static_cast<float>(map_size);
  std::array<glm::vec4, tap_places.size()> taps{};  // a weight for each layer, and the place
  glm::vec3 total(0);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const glm::vec3 deviations = tap_places[i] * texel / (layer_blurs * reach);
    const glm::vec3 weight = glm::exp(-deviations * deviations / 2.0F) * (tap_places[i] > 2 ? 2.0F : 1.0F);
    taps[i] = {weight, tap_places[i] / static_cast<float>(map_size)};
    total += (i == 0 ? 1.0F : 2.0F) * weight;
  }
  for (glm::vec4& tap : taps) tap /= glm::vec4(total, 1);
  const Program program = shaders.use("screen.vert", "ground_blur.frag");
  glUniform4fv(program.location("taps"), static_cast<GLsizei>(taps.size()), &taps[0].x);
  for (const bool is_across : {true, false}) {
    (is_across ? half_blurred_ : layers_).begin(glm::ivec2(map_size));
    (is_across ? layers_ : half_blurred_).bind(image_unit);
    program.set("direction", is_across ? glm::vec2(1, 0) : glm::vec2(0, 1));
    square_.draw();
  }
}

void GroundShade::draw(Shaders& shaders, const glm::mat4& view_projection, glm::vec3 tint) const {
  if (square_on_ground_.z == 0) return;
  const Program program = shaders.use("ground.vert", "ground.frag");
  program.set("view_projection", view_projection);
  program.set("square_on_ground", square_on_ground_);
  program.set("tint", tint);
  layers_.bind(image_unit);
  square_.draw();
}

}  // namespace kinelab::render
