#include "render/lighting.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "render/depth_pass.hpp"

namespace kinelab::render {

namespace {

const Light studio_key{glm::normalize(glm::vec3(-0.5F, 0.85F, 0.55F)), glm::vec3(1)};

// What a light sees of a ball.
glm::mat4 light_camera(const Light& light, glm::vec3 center, float radius, float texel_metres) {
  const glm::vec3 toward = glm::normalize((light.is_bulb ? light.vector - center : light.vector) + 1e-15F);
  const glm::vec3 up = std::abs(toward.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0);
  if (light.is_bulb) {
    // From a bulb among the casters, one map can cover only the side that has most of them.
    const float distance = glm::distance(light.vector, center);
    const float half_angle = std::asin(std::min(radius / distance, 0.95F));
    return glm::perspective(2 * half_angle, 1.0F, std::max(distance - radius, radius / 50),
                            distance + radius) *
           glm::lookAt(light.vector, light.vector - toward, up);
  }
  // Moving the map by whole texels keeps the shadows' edges from crawling.
  const glm::mat4 view = glm::lookAt(glm::vec3(0), -toward, up);
  const glm::vec3 at = glm::round(glm::vec3(view * glm::vec4(center, 1)) / texel_metres) * texel_metres;
  return glm::ortho(at.x - radius, at.x + radius, at.y - radius, at.y + radius, -at.z - radius,
                    -at.z + radius) *
         view;
}

}  // namespace

void Lighting::allocate_maps(int size, int count) {
  map_size_ = size;
  map_count_ = count;
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, size, size, count, 0, GL_DEPTH_COMPONENT,
               GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glSamplerParameteri(plain_depths_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void Lighting::update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, int map_size) {
  const std::span lights = list.lights.empty() ? std::span(&studio_key, 1) : std::span(list.lights);
  light_count_ = std::min(static_cast<int>(lights.size()), most_lights);
  for (int i = 0; i < light_count_; ++i) {
    places_[i] = glm::vec4(lights[i].vector, lights[i].is_bulb ? 1 : 0);
    colors_[i] = lights[i].color;
  }
  bind_texture(caster_unit, GL_TEXTURE_2D_ARRAY, maps_);
  glBindSampler(caster_unit, plain_depths_);
  bind_texture(shadow_unit, GL_TEXTURE_2D_ARRAY, maps_);
  const int map_count = std::min(light_count_, most_shadows);
  if (map_size != map_size_ || map_count != map_count_) allocate_maps(map_size, map_count);

  // The radius grows in steps, so that it does not change from frame to frame.
  const Bounds& bounds = surfaces.bounds();
  const float needed = bounds.empty() ? 1e-3F : 1.04F * bounds.radius() + 1e-3F;
  const float radius = std::exp2(std::ceil(4 * std::log2(needed)) / 4);
  texel_metres_ = 2 * radius / static_cast<float>(map_size);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(0, 0, map_size, map_size);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1.5F, 4);
  for (int i = 0; i < map_count; ++i) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps_, 0, i);
    glClear(GL_DEPTH_BUFFER_BIT);
    const glm::mat4 camera = light_camera(lights[i], bounds.center(), radius, texel_metres_);
    surfaces.draw(list, DepthPass(shaders, glm::mat4(1), camera, /*is_for_shadows=*/true));
    matrices_[i] = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5F)), glm::vec3(0.5F)) * camera;
  }
  glDisable(GL_POLYGON_OFFSET_FILL);
}

void Lighting::set_uniforms(const Program& program) const {
  program.set("light_count", light_count_);
  glUniform4fv(program.location("light_places"), light_count_, &places_[0].x);
  glUniform3fv(program.location("light_colors"), light_count_, &colors_[0].x);
  glUniformMatrix4fv(program.location("shadow_matrices"), most_shadows, GL_FALSE, &matrices_[0][0].x);
  program.set("shadow_depth", texel_metres_ * static_cast<float>(map_size_));
  program.set("shadow_texel", 1 / static_cast<float>(std::max(map_size_, 1)));
  program.set("shadow_offset", 2.5F * texel_metres_);
}

}  // namespace kinelab::render
