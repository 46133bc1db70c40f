#pragma once

#include <algorithm>
#include <glm/vec2.hpp>
#include <vector>

#include "sim/core/aligned.hpp"
#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

// A number for each cell of a grid, top row first. There is room for one more column and row, so the same
// type holds the faces of a staggered grid: (x, y) is then the cell's left or top face. All that lies outside
// is 0, and a kernel may read a whole vector beyond each side, and a row beyond the top and the bottom.
class Field {
 public:
  Field() = default;
  Field(int width, int height)
      : width_(checked_side(width)),
        height_(checked_side(height)),
        values_(max_lanes + stride() * (height + 3)) {}

  int width() const { return width_; }
  int height() const { return height_; }
  std::size_t stride() const { return stride_for(width_); }
  static std::size_t stride_for(int width) { return padded_to_lanes(width + 1) + max_lanes; }

  float* row(int y) { return &values_[place(0, y)]; }
  const float* row(int y) const { return &values_[place(0, y)]; }
  float& operator()(int x, int y) { return values_[place(x, y)]; }
  float operator()(int x, int y) const { return values_[place(x, y)]; }

  std::size_t heap_bytes() const { return values_.size() * sizeof(float); }

  void clear() { std::ranges::fill(values_, 0.0F); }
  // Keeps the contents if the size is already that of the other.
  void match(const Field& other) {
    if (width_ != other.width_ || height_ != other.height_) *this = Field(other.width_, other.height_);
  }

 private:
  [[noreturn]] static void refuse(const char* cause) { throw InputError(cause); }
  static int checked_side(int cells) {
    if (cells < 0 || cells > 1 << 30) refuse("a field's side must be from 0 to 2^30 cells");
    return cells;
  }
  std::size_t place(int x, int y) const {
    constexpr int margin = max_lanes;
    if (x < -margin || x >= width_ + margin || y < -1 || y > height_ + 1 || values_.empty())
      refuse("the cell is beyond the field's margin");
    return stride() * (y + 1) + (margin + x);
  }

  int width_ = 0, height_ = 0;
  AlignedVector<float> values_;
};

// In pixels a step, on the faces of a staggered grid. y runs down.
struct Velocity {
  Field x, y;
};

// Calls band(begin, end) for bands of rows, in parallel, and adds up the pairs of numbers that it gives. The
// bands start on even rows and depend only on the field's size, so the sum has the same bits for any threads.
template <class Band>
glm::dvec2 sum_over_bands(const Field& field, const Band& band) {
  constexpr std::size_t most_bands = 64;
  const std::size_t least_rows =
      std::max<std::size_t>({44, 16384 / field.stride(), field.height() / most_bands + 1});
  const std::size_t rows = least_rows + least_rows % 2;
  glm::dvec2 sums[most_bands] = {};
  parallel_chunks(field.height(), rows, [&](std::size_t begin, std::size_t end) {
    sums[begin / rows] = band(static_cast<int>(begin), static_cast<int>(end));
  });
  glm::dvec2 total(0);
  for (const glm::dvec2& sum : sums) total += sum;
  return total;
}

template <class Band>
void for_each_band(const Field& field, const Band& band) {
  sum_over_bands(field, [&](int begin, int end) {
    band(begin, end);
    return glm::dvec2(0);
  });
}

// Zeroed working rows of this thread's, `stride` floats apart, with a vector's room before the first.
inline float* scratch_rows(std::size_t stride, std::size_t count) {
  thread_local AlignedVector<float> rows;
  rows.assign(max_lanes + stride * count, 0);
  return rows.data() + max_lanes;
}

}  // namespace kinelab::sim
