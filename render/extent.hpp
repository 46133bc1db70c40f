#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "render/draw/mesh.hpp"

namespace kinelab::render {

// A rectangle of a picture's pixels, from its lower left.
struct PicturePart {
  glm::ivec2 corner{0}, size{0};
};

// From 0 to 7.
inline glm::vec3 corner_of(const Bounds& box, int corner) {
  return glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
}

// Points whose convex hull holds all that is drawn, from which follows the part of a picture that it takes.
class Extent {
 public:
  void clear() {
    points_.clear();
    is_endless_ = false;
  }
  void add(std::span<const glm::vec3> points, const glm::mat4& transform);
  void add(const Bounds& box, const glm::mat4& transform = glm::mat4(1));
  // For something that may be anywhere.
  void make_endless() { is_endless_ = true; }

  // With so many pixels round it. It has at least one pixel.
  PicturePart part(const glm::mat4& view_projection, glm::vec2 picture_size, float margin) const;

 private:
  std::vector<glm::vec3> points_;
  bool is_endless_ = false;
};

}  // namespace kinelab::render
