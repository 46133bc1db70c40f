#include "app/scene/pointer.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

namespace kinelab::app {

std::optional<std::size_t> Pointer::pick(std::span<const glm::vec3> points, float radius) const {
  std::optional<std::size_t> best;
  float best_score = std::numeric_limits<float>::infinity();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float along = glm::dot(points[i] - origin, direction);
    const float aside = glm::distance(points[i], origin + along * direction);
    if (along <= 0 || aside > radius + reach + spread * along) continue;
    const float score = aside + 0.2F * along;
    if (score < best_score) {
      best_score = score;
      best = i;
    }
  }
  return best;
}

glm::vec3 Pointer::on_plane(glm::vec3 point, glm::vec3 normal) const {
  const float slope = glm::dot(direction, normal);
  const float along = std::abs(slope) > 1e-2F ? glm::dot(point - origin, normal) / slope : -1;
  return origin + (along > 0 ? along : glm::dot(point - origin, direction)) * direction;
}

}  // namespace kinelab::app
