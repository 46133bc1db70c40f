#include "render/extent.hpp"

namespace kinelab::render {

void Extent::add(std::span<const glm::vec3> points, const glm::mat4& transform) {
  for (const glm::vec3& point : points) points_.emplace_back(transform * glm::vec4(point, 1));
}

void Extent::add(const Bounds& box, const glm::mat4& transform) {
  for (int corner = 0; corner < 8 && !box.empty(); ++corner)
    points_.emplace_back(transform * glm::vec4(corner_of(box, corner), 1));
}

PicturePart Extent::part(const glm::mat4& view_projection, glm::vec2 picture_size, float margin) const {
  if (is_endless_) return {{0, 0}, picture_size};
  if (points_.empty()) return {{0, 0}, {1, 1}};
  Bounds seen;
  for (const glm::vec3& point : points_) {
    const glm::vec4 clip = view_projection * glm::vec4(point, 1);
    if (!(clip.w > 0) || !std::isfinite(clip.x + clip.y + clip.w)) return {{0, 0}, picture_size};
    seen.add({(glm::vec2(clip) / clip.w + 1.0F) / 2.0F * picture_size, 0}, margin);
  }
  const glm::vec2 low = glm::clamp(glm::floor(glm::vec2(seen.low)), glm::vec2(0), picture_size - 1.0F);
  return {low, glm::clamp(glm::ceil(glm::vec2(seen.high)), low + 1.0F, picture_size) - low};
}

}  // namespace kinelab::render
