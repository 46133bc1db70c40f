#pragma once

#include <cstdint>
#include <span>

#include "sim/fluid/field.hpp"

namespace kinelab::sim {

// How open each face of a grid is: the weights of the pressure's Laplacian. Rows that are alike are stored
// once, so a grid with few obstacles costs its kernels no memory traffic.
class Openings {
 public:
  // Each is 0 beyond the grid.
  struct Row {
    const float *left, *top, *bottom;  // a cell's right face is left[x + 1]
    const float* inverse_sum;          // of the four; 0 for a cell that is shut in
  };

  // A face is 1 between two cells of fluid, and 0 at a wall or a solid cell. `is_solid` may be empty.
  Openings(int width, int height, std::span<const std::uint8_t> is_solid);
  // The same on a grid whose cells are 2 × 2 of these.
  Openings coarser() const;

  int width() const { return width_; }
  int height() const { return height_; }
  Row row(int y) const {
    if (y < 0 || y >= height_) throw InputError("the row is beyond the grid");
    const std::size_t stride = Field::stride_for(width_);
    const float* first = &values_[starts_[y]];
    return {first, first + stride, first + 2 * stride, first + 3 * stride};
  }

 private:
  Openings(int width, int height) : width_(width), height_(height) {}
  template <class Left, class Top>
  void fill(const Left& left, const Top& top);

  int width_, height_;
  AlignedVector<float> values_;
  std::vector<std::size_t> starts_;
};

}  // namespace kinelab::sim
