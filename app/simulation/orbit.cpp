#include "app/simulation/orbit.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace kinelab::app {

namespace {

constexpr float field_of_view = 0.6F;  // rad, from top to bottom
constexpr float steepest = 1.55F;      // rad
// As shares of the camera's distance. The second keeps the floor from being cut by the first.
constexpr float nearest_seen = 1.0F / 30, least_height = 1.0F / 25;

// The camera's place, to the right of the centre, above it and behind it.
glm::vec3 offset_of(const Orbit& orbit, const Framing& framing, float aspect) {
  const float whole = framing.radius / std::min(aspect / framing.aspect, 1.0F);
  return {whole * orbit.pan, whole / std::sin(field_of_view / 2) / orbit.zoom};
}

// At a pitch p, the camera's height is center.y + offset.z·sin p + offset.y·cos p.
float lowest_pitch(glm::vec3 offset, const Framing& framing) {
  const float sine = (least_height * offset.z - framing.center.y) / std::hypot(offset.y, offset.z);
  if (!framing.has_floor || sine <= -1) return -steepest;
  return std::clamp(std::asin(std::min(sine, 1.0F)) - std::atan2(offset.y, offset.z), -steepest, steepest);
}

}  // namespace

void Orbit::turn(glm::vec2 move, const Framing& framing) {
  if (framing.flat_size) return slide(move);
  constexpr float radians_per_height = 3.5F;
  yaw -= radians_per_height * move.x;
  if (move.y == 0) return;
  const float lowest = lowest_pitch(offset_of(*this, framing, framing.aspect), framing) - framing.pitch;
  pitch = std::clamp(std::max(pitch, lowest) - radians_per_height * move.y, lowest, steepest - framing.pitch);
}

void Orbit::slide(glm::vec2 move) { pan -= 2 / zoom * move; }

void Orbit::zoom_in(float clicks) { zoom = std::clamp(zoom * std::pow(1.1F, clicks), 0.05F, 50.0F); }

bool Orbit::press_key(std::string_view key, const Framing& framing) {
  const auto sign = [key](std::string_view more, std::string_view less) {
    return key == more ? 1.0F : key == less ? -1.0F : 0.0F;
  };
  const glm::vec2 move(sign("left", "right"), sign("down", "up"));
  turn(0.025F * move, framing);
  zoom_in(sign("+", "-"));
  if (key == "home") *this = {};
  return key == "home" || move != glm::vec2(0) || sign("+", "-") != 0;
}

render::Camera Orbit::camera(const Framing& framing, float aspect) const {
  if (framing.flat_size) {
    const float whole = std::max(framing.flat_size->y, framing.flat_size->x / aspect) / 2;
    const glm::vec3 eye = framing.center + whole * glm::vec3(pan, 4);
    const float half = whole / zoom;
    return {glm::translate(glm::mat4(1), -eye),
            glm::ortho(-half * aspect, half * aspect, -half, half, 0.0F, 8 * whole)};
  }
  const glm::vec3 offset = offset_of(*this, framing, aspect);
  const float tilt = framing.has_floor ? std::max(framing.pitch + pitch, lowest_pitch(offset, framing))
                                       : framing.pitch + pitch;
  glm::vec3 center = framing.center;
  if (framing.has_floor) {  // where no pitch is enough, as when it follows something that has fallen through
    center.y = std::max(center.y, (least_height - std::sin(tilt)) * offset.z - std::cos(tilt) * offset.y);
  }
  glm::mat4 view = glm::translate(glm::mat4(1), -offset);
  view = glm::rotate(view, tilt, {1, 0, 0});
  view = glm::rotate(view, -(framing.yaw + yaw), {0, 1, 0});
  return {glm::translate(view, -center),
          glm::perspective(field_of_view, aspect, nearest_seen * offset.z, offset.z + 100 * framing.radius)};
}

Pointer pointer_at(const render::Camera& camera, glm::vec2 point) {
  const glm::mat4 to_world = glm::inverse(camera.view);
  const glm::vec2 slope = point / glm::vec2(camera.projection[0][0], camera.projection[1][1]);
  const float tolerance = 0.04F / camera.projection[1][1];  // a fiftieth of the picture's height
  const bool is_flat = camera.projection[3][3] == 1;
  if (is_flat) return {to_world * glm::vec4(slope, 0, 1), to_world * glm::vec4(0, 0, -1, 0), tolerance, 0};
  return {to_world[3], glm::normalize(to_world * glm::vec4(slope, -1, 0)), 0, tolerance};
}

}  // namespace kinelab::app
