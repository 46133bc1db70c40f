#include "sim/core/curves.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/require.hpp"

namespace kinelab::sim::curves {

namespace {

void require_keys(bool are_whole, std::span<const double> numbers, double f) {
  require(are_whole, "{} numbers do not make whole keys", numbers.size());
  require(!std::isnan(f), "the frame must be a number");
}

// Keys that each start with a time and a value. Calls between(i, share) if f lies between key i and the next.
template <class Between>
double keyed(std::span<const double> numbers, std::size_t stride, double f, const Between& between) {
  require_keys(!numbers.empty() && (numbers.size() + stride - 2) % stride == 0, numbers, f);
  for (std::size_t i = stride; i < numbers.size(); i += stride)
    require(numbers[i] >= numbers[i - stride], "the keys' times must not fall, but {} comes after {}",
            numbers[i], numbers[i - stride]);
  if (f <= numbers[0]) return numbers[1];
  for (std::size_t i = 0; i + stride < numbers.size(); i += stride) {
    if (f < numbers[i + stride]) return between(i, (f - numbers[i]) / (numbers[i + stride] - numbers[i]));
  }
  return numbers.back();
}

// By de Casteljau's algorithm.
double cubic(double a, double b, double c, double d, double t) {
  const double middle = std::lerp(b, c, t);
  return std::lerp(std::lerp(std::lerp(a, b, t), middle, t), std::lerp(middle, std::lerp(c, d, t), t), t);
}

}  // namespace

double piecewise(std::span<const double> numbers, double f) {
  require_keys(numbers.size() % 2 == 1, numbers, f);
  for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) {
    if (f <= numbers[i + 1]) return numbers[i];
  }
  return numbers.back();
}

double lerp(std::span<const double> numbers, double f) {
  return keyed(numbers, 2, f,
               [&](std::size_t i, double t) { return std::lerp(numbers[i + 1], numbers[i + 3], t); });
}

double bezier(std::span<const double> numbers, double f) {
  return keyed(numbers, 4, f, [&](std::size_t i, double t) {
    return cubic(numbers[i + 1], numbers[i + 2], numbers[i + 3], numbers[i + 5], t);
  });
}

double auto_bezier(std::span<const double> numbers, double f) {
  const auto slope = [&](std::size_t i) {
    const std::size_t before = std::max<std::size_t>(i, 2) - 2;
    const std::size_t after = std::min(i + 2, numbers.size() - 2);
    return (numbers[after + 1] - numbers[before + 1]) / (numbers[after] - numbers[before]);
  };
  return keyed(numbers, 2, f, [&](std::size_t i, double t) {
    const double third = (numbers[i + 2] - numbers[i]) / 3;
    return cubic(numbers[i + 1], numbers[i + 1] + third * slope(i), numbers[i + 3] - third * slope(i + 2),
                 numbers[i + 3], t);
  });
}

}  // namespace kinelab::sim::curves
