#include "sim/fluid/openings.hpp"

#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

// left(x, y) and top(x, y) are asked only for faces inside the grid.
template <class Left, class Top>
void Openings::fill(const Left& left, const Top& top) {
  const std::size_t stride = Field::stride_for(width_);
  std::vector<float> row(4 * stride);
  for (int y = 0; y < height_; ++y) {
    for (int x = 1; x < width_; ++x) row[x] = left(x, y);
    for (int x = 0; x < width_; ++x) {
      row[stride + x] = row[2 * stride + x];
      row[2 * stride + x] = y + 1 < height_ ? top(x, y + 1) : 0;
      const float sum = row[x] + row[x + 1] + row[stride + x] + row[2 * stride + x];
      row[3 * stride + x] = sum > 0 ? 1 / sum : 0;
    }
    if (y == 0 || !std::equal(row.begin(), row.end(), &values_[starts_.back()]))
      values_.insert(values_.end(), row.begin(), row.end());
    starts_.push_back(values_.size() - row.size());
  }
}

Openings::Openings(int width, int height, std::span<const std::uint8_t> is_solid) : Openings(width, height) {
  require(width >= 1 && height >= 1, "a grid must be at least 1 x 1, not {} x {}", width, height);
  limits::require_within(1.0 * width * height, limits::grid_cells, "cells in a grid");
  require(is_solid.empty() || is_solid.size() == static_cast<std::size_t>(width) * height,
          "{} marks of solid cells do not fill a grid of {} x {}", is_solid.size(), width, height);
  const auto fluid = [&](int x, int y) {
    return is_solid.empty() || is_solid[static_cast<std::size_t>(y) * width + x] == 0 ? 1.0F : 0.0F;
  };
  fill([&](int x, int y) { return fluid(x - 1, y) * fluid(x, y); },
       [&](int x, int y) { return fluid(x, y - 1) * fluid(x, y); });
}

// A coarse face is as wide as two fine ones, and its cells are twice as far apart.
Openings Openings::coarser() const {
  Openings coarse((width_ + 1) / 2, (height_ + 1) / 2);
  coarse.fill(
      [&](int x, int y) {
        return (row(y + y).left[x + x] + (y + y + 1 < height_ ? row(y + y + 1).left[x + x] : 0)) / 2;
      },
      [&](int x, int y) { return (row(y + y).top[x + x] + row(y + y).top[x + x + 1]) / 2; });
  return coarse;
}

}  // namespace kinelab::sim
