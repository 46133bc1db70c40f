#include "sim/mocap/smooth_warp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/core/curves.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

// At each key, in frames of the source for each frame shown. Between two stretches it is the harmonic mean
// of their mean speeds. That is under twice the slower one, which keeps the cubics rising. At the two ends
// the speed does not change.
std::vector<double> speeds_at(const std::vector<WarpKey>& keys) {
  const auto mean_after = [&](std::size_t i) {
    return (keys[i + 1].source - keys[i].source) / (keys[i + 1].shown - keys[i].shown);
  };
  const std::size_t last = keys.size() - 1;
  std::vector<double> speeds(keys.size(), mean_after(0));
  for (std::size_t i = 1; i < last; ++i) speeds[i] = 2 / (1 / mean_after(i - 1) + 1 / mean_after(i));
  speeds[0] = (3 * mean_after(0) - speeds[1]) / 2;
  speeds[last] = (3 * mean_after(last - 1) - speeds[last - 1]) / 2;
  return speeds;
}

}  // namespace

std::vector<WarpKey> read_warp_keys(std::string_view text, int frames) {
  if (frames < 1) throw InputError(fmt::format("warp: a clip cannot have {} frames", frames));
  const double last = frames - 1;
  std::vector<WarpKey> written;
  for (const std::string_view pair : split(text, ',')) {
    const std::vector<std::string_view> numbers = split(pair, ':');
    if (numbers.size() != 2)
      throw InputError(fmt::format("warp: write OLD:NEW, such as 20:40, not {}", in_quotes(pair)));
    written.push_back(
        {trimmed(numbers[0]) == "end" ? last : parse_number(numbers[0]), parse_number(numbers[1])});
  }
  std::ranges::stable_sort(written, {}, &WarpKey::source);

  std::vector<WarpKey> keys{{0, 0}};
  for (const auto& [source, shown] : written) {
    if (source == 0 && shown == 0) continue;
    if (source <= 0 || source > last || shown <= 0) {
      throw InputError(
          fmt::format("warp: in {}:{} both frames must come after 0, and the old one by the last, {}", source,
                      shown, last));
    }
    if (source == keys.back().source || shown <= keys.back().shown) {
      throw InputError(fmt::format(
          "warp: {}:{} would stop time or turn it back; later frames must stay later", source, shown));
    }
    keys.push_back({source, shown});
  }
  return keys;
}

SmoothWarp::SmoothWarp(std::string_view text, int frames) : frames_(frames) {
  std::vector<WarpKey> keys = read_warp_keys(text, frames);
  const double last = frames - 1;
  if (const auto [source, shown] = keys.back(); source < last)
    keys.push_back({last, shown < last ? last : shown + last - source});
  keys.back().shown = std::ceil(keys.back().shown);
  if (std::ranges::all_of(keys, [](const WarpKey& key) { return key.source == key.shown; })) return;
  limits::require_within(keys.back().shown + 1, limits::frames, "frames in a warped clip");
  frames_ = static_cast<int>(keys.back().shown) + 1;

  const std::vector<double> speeds = speeds_at(keys);
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const double third = (keys[i + 1].shown - keys[i].shown) / 3;
    curve_.insert(curve_.end(), {keys[i].shown, keys[i].source, keys[i].source + third * speeds[i],
                                 keys[i + 1].source - third * speeds[i + 1]});
  }
  curve_.insert(curve_.end(), {keys.back().shown, keys.back().source});
  if (!std::ranges::all_of(curve_, [](double number) { return std::isfinite(number); }))
    throw InputError("warp: two of its frames are too close together");
}

double SmoothWarp::source(double frame) const {
  return changes_anything() ? curves::bezier(curve_, frame) : frame;
}

}  // namespace kinelab::sim
