#include "app/plot/range.hpp"

#include <algorithm>
#include <cmath>

namespace kinelab::app::plot {

namespace {

using Values = std::vector<double>;

// An axis stays within 10^±this, so that its span and its steps are ordinary numbers.
constexpr double widest_decade = 300;

struct Extent {
  double low = HUGE_VAL, high = -HUGE_VAL;

  bool is_empty() const { return low > high; }
  double span() const { return is_empty() ? 0 : high - low; }
  double size() const { return is_empty() ? 0 : std::max(std::abs(low), std::abs(high)); }
  void include(std::span<const double> values) {
    for (const double value : values) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  // The values before the first that is outside these bounds.
  void include_start(const Values& values, double lowest, double highest) {
    const auto is_outside = [&](double value) { return value < lowest || value > highest; };
    include({values.begin(), std::ranges::find_if(values, is_outside)});
  }
};

Extent extent_of(std::span<const double> values) {
  Extent extent;
  extent.include(values);
  return extent;
}

// Those that can be drawn, as distances along the axis.
Values places_of(const Values& values, bool is_logarithmic) {
  const double limit = is_logarithmic ? widest_decade : std::pow(10, widest_decade);
  Values places;
  places.reserve(values.size());
  for (const double value : values) {
    const double place = is_logarithmic ? std::log10(value) : value;
    if (std::isfinite(place)) places.push_back(std::clamp(place, -limit, limit));
  }
  return places;
}

Range padded(Extent extent, bool is_logarithmic, double margin) {
  if (extent.is_empty()) return is_logarithmic ? Range{1, 10} : Range{0, 1};
  if (is_logarithmic) {
    const double pad = extent.span() < 1e-9 ? 0.6 : margin * extent.span();
    return {std::pow(10, std::max(extent.low - pad, -widest_decade - 1)),
            std::pow(10, std::min(extent.high + pad, widest_decade + 1))};
  }
  if (extent.size() < std::pow(10, 10 - widest_decade)) return {-1, 1};
  // What varies no more than a float's rounding is drawn as the constant that it is.
  const double pad = extent.span() < 1e-6 * extent.size() ? 0.1 * extent.size() : margin * extent.span();
  return {extent.low - pad, extent.high + pad};
}

// An unstable run grows tenfold again and again in equal times. One that gathers speed from rest needs
// longer for each, and one that was given a push jumps, and stops growing.
bool grows_exponentially_beyond(const Values& values, double bound) {
  const auto distance = [&](double value) { return std::abs(value - values[0]); };
  double peak = 0;
  for (const double value : values) peak = std::max(peak, distance(value));
  const auto points_since = [&](double share) {
    return values.end() - std::ranges::find_if(values, [&](double v) { return distance(v) > share * peak; });
  };
  const auto last_tenfold = points_since(0.1), tenfold_before = points_since(0.01) - last_tenfold;
  const bool is_gradual = last_tenfold >= 3 && 2 * last_tenfold <= 3 * tenfold_before + 1;
  const bool still_grows = 2 * (points_since(0.5) - 1) <= last_tenfold;
  return peak > bound && is_gradual && still_grows;
}

// Moves to `wild` the curves that have not diverged yet, but dwarf the others as if they would.
void find_runaways(std::vector<Values>& steady, std::vector<Values>& wild) {
  std::vector<std::pair<Extent, Values>> by_size;
  for (Values& values : steady) by_size.emplace_back(extent_of(values), std::move(values));
  std::ranges::sort(by_size, {}, [](const auto& entry) { return entry.first.size(); });
  steady.clear();
  Extent others;
  for (auto& [extent, values] : by_size) {
    const double usual = std::max(others.size(), std::abs(values[0]));
    // An explosion may level off, but far above anything of a scene's own size in SI units.
    const bool has_exploded = extent.size() > 1e4 * std::max(usual, 1.0);
    const bool runs_away =
        others.span() > 0 && (has_exploded || grows_exponentially_beyond(values, 5 * usual));
    if (!runs_away) others.include(values);
    (runs_away ? wild : steady).push_back(std::move(values));
  }
}

}  // namespace

Range whole_range(std::span<const Curve> curves, Coordinate coordinate, bool is_logarithmic, double margin) {
  Extent extent;
  for (const Curve& curve : curves) extent.include(places_of(curve.*coordinate, is_logarithmic));
  return padded(extent, is_logarithmic, margin);
}

Range steady_range(std::span<const Curve> curves, Coordinate coordinate, bool is_logarithmic) {
  std::vector<Values> steady, wild;
  for (const Curve& curve : curves) {
    Values places = places_of(curve.*coordinate, is_logarithmic);
    if (!places.empty()) (curve.has_diverged ? wild : steady).push_back(std::move(places));
  }
  if (!is_logarithmic) find_runaways(steady, wild);
  Extent extent;
  for (const Values& values : steady) extent.include(values);
  const Extent others = extent;
  for (const Values& values : wild) {
    if (!others.is_empty()) {
      extent.include_start(values, others.low - others.span() / 2, others.high + others.span() / 2);
    } else if (is_logarithmic) {
      extent.include(values);
    } else {
      const Extent early = extent_of(std::span(values).first(values.size() / 2 + 1));
      extent.include_start(values, early.low - 3 * early.span(), early.high + 3 * early.span());
    }
  }
  return padded(extent, is_logarithmic, 0.05);
}

}  // namespace kinelab::app::plot
