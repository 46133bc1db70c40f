#include "sim/fluid/blur.hpp"

#include <cmath>
#include <numeric>

#include "sim/fluid/fluid.hpp"
#include "sim/fluid/same_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/blur.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// A kernel may be wider than the grid, and then folds back and forth.
inline int mirrored(int index, int count) {
  const int folded = (index < 0 ? -1 - index : index) % (2 * count);
  return folded < count ? folded : 2 * count - 1 - folded;
}

// tap(n) is the row n steps away. Each neighbour adds its difference from the middle, so an even field stays
// exactly even, and the weights sum to 1 whatever their rounding. Taps go three at a time.
template <class Tap>
HWY_INLINE void convolve(std::span<const float> kernel, const Tap& tap, std::size_t width, float* result) {
  const int radius = static_cast<int>(kernel.size()) - 1;
  const float* middle = tap(0);
  for (int first = 1; first == 1 || first <= radius; first += 3) {
    const float* sides[3][2];
    Floats weights[3];
    for (int i = 0; i < 3; ++i) {
      const int n = first + i <= radius ? first + i : 0;
      sides[i][0] = tap(-n);
      sides[i][1] = tap(n);
      weights[i] = all(kernel[n]);
    }
    const float* so_far = first == 1 ? middle : result;
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats twice = load(middle + x) + load(middle + x);
      const auto term = [&](int i) HWY_ATTR { return load(sides[i][0] + x) + load(sides[i][1] + x) - twice; };
      store(load(so_far + x) + MulAdd(weights[0], term(0), MulAdd(weights[1], term(1), weights[2] * term(2))),
            result + x);
    }
  }
}

void blur_band(const Field& field, std::span<const float> kernel, Beyond beyond, Field& result, int begin,
               int end) {
  const int width = field.width();
  const int radius = static_cast<int>(kernel.size()) - 1;
  const std::size_t margin = padded_to_lanes(radius);
  float* line = scratch_rows(field.stride() + 2 * margin, 1) + margin;
  for (int y = begin; y < end; ++y) {
    const auto row = [&](int n) {
      if (y + n >= 0 && y + n < field.height()) return field.row(y + n);
      return field.row(beyond == Beyond::mirror ? mirrored(y + n, field.height()) : -1);
    };
    convolve(kernel, row, width, line);
    for (int n = 0; beyond == Beyond::mirror && n < radius; ++n) {
      line[-1 - n] = line[mirrored(-1 - n, width)];
      line[width + n] = line[mirrored(width + n, width)];
    }
    convolve(
        kernel, [line](int n) { return line + n; }, width, result.row(y));
    std::fill_n(result.row(y) + width, lanes, 0.0F);
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(blur_band);

// Iₙ(t) itself overflows from t = 700 on, but the ratios Iₙ/Iₙ₋₁ do not, and their recurrence is stable
// downward.
std::vector<float> discrete_gaussian(double t) {
  require(t >= 0 && t <= Fluid::widest_blur, "a blur's variance must be from 0 to {}, not {}",
          Fluid::widest_blur, t);
  std::vector<double> terms(static_cast<std::size_t>(10 * std::sqrt(t)) + 30, 0);
  for (std::size_t n = terms.size() - 2; n > 0; --n)
    terms[n] = t / (2 * static_cast<double>(n) + t * terms[n + 1]);
  terms[0] = 1;
  std::partial_sum(terms.begin(), terms.end(), terms.begin(), std::multiplies());
  const auto both_sides = [&] { return 2 * std::accumulate(terms.begin(), terms.end(), 0.0) - terms[0]; };
  const double least = 1e-6 * both_sides();
  while (terms.size() > 1 && terms.back() < least) terms.pop_back();
  const double total = both_sides();
  std::vector<float> kernel;
  for (const double term : terms) kernel.push_back(static_cast<float>(term / total));
  return kernel;
}

void blur(const Field& field, std::span<const float> kernel, Beyond beyond, Field& result) {
  require(!kernel.empty(), "a blur's kernel needs at least one weight");
  require_same_grid(field, result);
  require_separate(result, field);
  if (field.width() == 0) return;
  for_each_band(field, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(blur_band)(field, kernel, beyond, result, begin, end);
  });
}

}  // namespace kinelab::sim
#endif
