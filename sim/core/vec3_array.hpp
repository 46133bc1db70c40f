#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "sim/core/aligned.hpp"
#include "sim/core/error.hpp"

namespace kinelab::sim {

// Many vectors, stored as all the x, then all the y, then all the z, for the vector kernels.
class Vec3Array {
 public:
  Vec3Array() = default;
  // `stride` is the room for vectors, a multiple of max_lanes. All start as 0.
  explicit Vec3Array(std::size_t stride) : values_(3 * stride), stride_(stride) {}

  std::size_t stride() const { return stride_; }
  // Keeps the contents if the stride is already this.
  void resize(std::size_t stride) { values_.resize(3 * (stride_ = stride)); }

  glm::vec3 operator[](std::size_t i) const {
    if (i >= stride_) refuse_index();
    return {values_[i], values_[i + stride()], values_[i + 2 * stride()]};
  }
  void set(std::size_t i, glm::vec3 value) {
    if (i >= stride_) refuse_index();
    values_[i] = value.x;
    values_[i + stride_] = value.y;
    values_[i + 2 * stride_] = value.z;
  }
  void add(std::size_t i, glm::vec3 change) { set(i, (*this)[i] + change); }

  std::span<float> flat() { return values_; }
  std::span<const float> flat() const { return values_; }

 private:
  [[noreturn]] static void refuse_index() { throw InputError("the index is beyond the array's stride"); }

  AlignedVector<float> values_;
  std::size_t stride_ = 0;
};

}  // namespace kinelab::sim
