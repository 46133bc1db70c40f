#include "app/plot/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kinelab::app::plot {

namespace {

constexpr double most_ticks = 11;
constexpr double tick_slack = 1e-9;  // of a step, so that rounding does not lose a tick at an end

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-14)); }

std::string power_of_ten(int exponent) {
  constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(exponent)) text += c == '-' ? "⁻" : raised[c - '0'];
  return text;
}

// Its last digit counts 10^last_decade. All labels of an axis share the power of its largest value.
std::string tick_label(double value, int last_decade, double largest) {
  if (value == 0) return "0";
  const int decade = decade_of(largest);
  const int power = decade >= 6 || decade < -4 ? decade : 0;
  return fmt::format("{}{:.{}f}{}", value < 0 ? "−" : "", std::abs(value) / std::pow(10, power),
                     std::max(power - last_decade, 0), power == 0 ? "" : "×" + power_of_ten(power));
}

// The step is digit × 10^decade.
std::vector<Tick> even_ticks(Range range, int digit, int decade) {
  const double step = digit * std::pow(10, decade);
  const double first = std::ceil(range.low / step - tick_slack);
  const double last = std::floor(range.high / step + tick_slack);
  const double largest = std::max(std::abs(first), std::abs(last)) * step;
  std::vector<Tick> ticks;
  for (int i = 0; i <= last - first; ++i)
    ticks.push_back({(first + i) * step, tick_label((first + i) * step, decade, largest)});
  return ticks;
}

// Every `stride`th power of ten has a label. With a stride of 0, so have its doubles and fivefolds.
std::vector<Tick> decade_ticks(Range range, int stride) {
  const int first = decade_of(range.low), last = decade_of(range.high);
  const bool has_multiples = stride <= 1 && last - first <= 6;
  std::vector<Tick> ticks;
  for (int decade = first; decade <= last; ++decade) {
    for (int digit = 1; digit <= (has_multiples ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10, decade);
      if (value < range.low * (1 - tick_slack) || value > range.high * (1 + tick_slack)) continue;
      if (stride == 0 && (digit == 1 || digit == 2 || digit == 5)) {
        ticks.push_back({value, tick_label(value, decade, value)});
      } else if (digit == 1 && decade % stride == 0) {
        ticks.push_back({value, power_of_ten(decade)});
      } else if (stride <= 5) {
        ticks.push_back({value, ""});
      }
    }
  }
  return ticks;
}

}  // namespace

double Scale::share(double value) const {
  if (!std::isfinite(value) || (is_logarithmic && value <= 0)) return NAN;
  const auto along = [&](double v) { return is_logarithmic ? std::log(v) : v; };
  // So far out, a line's slope no longer shows, and its end in pixels is still precise.
  constexpr double far = 1e9;
  return std::clamp((along(value) - along(range.low)) / (along(range.high) - along(range.low)), -far, far);
}

std::vector<Tick> Scale::ticks(double length, const std::function<double(const std::string&)>& room) const {
  const double span = range.high - range.low;
  if (!std::isnormal(span) || span < 0 || (is_logarithmic && range.low <= 0)) return {};
  const auto fits = [&](const std::vector<Tick>& candidates) {
    const Tick* previous = nullptr;
    double count = 0;
    for (const Tick& tick : candidates) {
      if (tick.label.empty()) continue;
      if (previous && 2 * length * (share(tick.value) - share(previous->value)) <
                          room(tick.label) + room(previous->label))
        return false;
      previous = &tick;
      ++count;
    }
    return count <= most_ticks;
  };
  // The search ends, since at last there is only one label.
  if (is_logarithmic && range.high > 10 * range.low) {
    const bool has_two_powers = decade_of(range.high) - decade_of(range.low) >= 2;
    for (const int stride : {0, 1, 2, 3, 5, 10, 20, 50, 100, 1000}) {
      if (stride == 0 && has_two_powers) continue;
      if (std::vector<Tick> found = decade_ticks(range, stride); fits(found)) return found;
    }
    return {};
  }
  for (int decade = decade_of(span / most_ticks);; ++decade) {
    for (const int digit : {1, 2, 5}) {
      if (std::vector<Tick> found = even_ticks(range, digit, decade); fits(found)) return found;
    }
  }
}

}  // namespace kinelab::app::plot
