#pragma once

#include <vector>

#include "render/draw/draw_list.hpp"

namespace kinelab::app {

// The last few places of a point, drawn as a line that fades.
class Trail {
 public:
  void add(glm::vec3 point, std::size_t most) {
    points_.push_back(point);
    if (points_.size() > most)
      points_.erase(points_.begin(), points_.end() - static_cast<std::ptrdiff_t>(most));
  }
  void clear() { points_.clear(); }
  std::size_t heap_bytes() const { return points_.size() * sizeof(glm::vec3); }

  void draw(render::Color color, float width, render::DrawList& list, glm::vec3 offset = {}) const {
    for (std::size_t i = 1; i < points_.size(); ++i) {
      const float freshness = static_cast<float>(i) / static_cast<float>(points_.size());
      list.lines.push_back(
          {points_[i - 1] + offset, points_[i] + offset, render::faded(color, color.a * freshness), width});
    }
  }

 private:
  std::vector<glm::vec3> points_;
};

}  // namespace kinelab::app
