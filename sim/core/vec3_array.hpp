#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "sim/core/aligned.hpp"

namespace kinelab::sim {

// Many vectors, stored as all the x, then all the y, then all the z, for the vector kernels.
class Vec3Array {
 public:
  Vec3Array() = default;
  // `stride` is the room for vectors, a multiple of max_lanes. All start as 0.
  explicit Vec3Array(std::size_t stride) : values_(3 * stride) {}

  std::size_t stride() const { return values_.size() / 3; }
  // Keeps the contents if the stride is already this.
  void resize(std::size_t stride) { values_.resize(3 * stride); }

  glm::vec3 operator[](std::size_t i) const {
    return {values_[i], values_[i + stride()], values_[i + 2 * stride()]};
  }
  void set(std::size_t i, glm::vec3 value) {
    for (int axis = 0; axis < 3; ++axis) values_[i + axis * stride()] = value[axis];
  }
  void add(std::size_t i, glm::vec3 change) { set(i, (*this)[i] + change); }

  std::span<float> flat() { return values_; }
  std::span<const float> flat() const { return values_; }

 private:
  AlignedVector<float> values_;
};

}  // namespace kinelab::sim
