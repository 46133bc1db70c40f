#include "sim/contact/sphere_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <utility>

#include "sim/core/require.hpp"

namespace kinelab::sim {

void SphereGrid::reset(std::span<const double> radii) {
  for (const double radius : radii)
    require(radius >= 0 && is_finite(radius), "a radius must be finite and at least 0, not {}", radius);
  levels_.clear();
  entries_.clear();
  std::map<int, int> level_of_size;
  for (const double radius : radii) {
    const auto [place, is_new] =
        level_of_size.emplace((std::ilogb(std::max(radius, 1e-100)) + 1000) / 2, levels_.size());
    Level& level = is_new ? levels_.emplace_back() : levels_[place->second];
    level.largest_radius = std::max(level.largest_radius, radius);
    level.cell_size =
        std::max(4 * level.largest_radius, 1e-9);  // so that a search meets two cells along each axis
    level.members.push_back(static_cast<int>(entries_.size()));
    entries_.push_back({place->second});
  }
  next_in_bucket_.assign(radii.size(), -1);
  centers_.assign(radii.size(), glm::dvec3(0));
  first_in_bucket_.assign(std::bit_ceil(4 * radii.size() + 1), -1);
}

glm::i64vec3 SphereGrid::cell_of(const Level& level, glm::dvec3 point) {
  const auto index = [&](double x) {
    return static_cast<std::int64_t>(std::floor(std::fmin(std::fmax(x / level.cell_size, -1e15), 1e15)));
  };
  return {index(point.x), index(point.y), index(point.z)};
}

// Neighbours along x have neighbouring buckets, which share a line of the cache.
int SphereGrid::bucket_of(int level, glm::i64vec3 cell) const {
  const glm::u64vec3 bits = cell;
  const std::uint64_t row =
      ((bits.y * 0x9e3779b97f4a7c15 + bits.z + 977 * static_cast<std::uint64_t>(level)) *
       0xbf58476d1ce4e5b9) >>
      32U;
  return static_cast<int>((row + bits.x) & (first_in_bucket_.size() - 1));
}

void SphereGrid::move(int sphere, glm::dvec3 center) {
  require_index("sphere", sphere, entries_.size());
  Entry& entry = entries_[sphere];
  centers_[sphere] = center;
  const int bucket = bucket_of(entry.level, cell_of(levels_[entry.level], center));
  if (bucket == entry.bucket) return;
  const auto link_in = [&](int list) -> int& {
    int* link = &first_in_bucket_[list];
    while (*link > sphere) link = &next_in_bucket_[*link];
    return *link;
  };
  if (entry.bucket >= 0) link_in(entry.bucket) = next_in_bucket_[sphere];
  entry.bucket = bucket;
  next_in_bucket_[sphere] = std::exchange(link_in(bucket), sphere);
}

const std::vector<int>& SphereGrid::near(glm::dvec3 center, double radius, int after) {
  found_.clear();
  for (int index = 0; index < std::ssize(levels_); ++index) {
    const Level& level = levels_[index];
    if (level.members.back() <= after) continue;
    const double reach = (radius + level.largest_radius) * (1 + 1e-9);
    const auto consider = [&](int sphere) {
      const glm::dvec3 offset = centers_[sphere] - center;
      if (sphere > after && glm::dot(offset, offset) <= reach * reach) found_.push_back(sphere);
    };
    const glm::i64vec3 low = cell_of(level, center - reach);
    const glm::i64vec3 high = cell_of(level, center + reach);
    const glm::dvec3 cells = high - low + std::int64_t{1};
    if (cells.x * cells.y * cells.z > static_cast<double>(level.members.size())) {
      std::ranges::for_each(level.members, consider);
      continue;
    }
    for (glm::i64vec3 cell = low; cell.z <= high.z; ++cell.z) {
      for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
        for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
          for (int sphere = first_in_bucket_[bucket_of(index, cell)]; sphere > std::max(after, -1);
               sphere = next_in_bucket_[sphere])
            consider(sphere);
        }
      }
    }
  }
  std::ranges::sort(found_);
  return found_;
}

}  // namespace kinelab::sim
