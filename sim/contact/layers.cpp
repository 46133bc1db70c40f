#include "sim/contact/layers.hpp"

#include <algorithm>
#include <bit>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

void Layers::start(std::span<const Touch> touches, std::span<const Move> moves, std::size_t particles) {
  if (touches.empty()) return;
  constexpr std::size_t least_to_share = 300;
  constexpr std::size_t least_touches = 4000;  // in each of more than two strips, or too many would straddle
  count_ = touches.size() < least_to_share
               ? 1
               : std::clamp<std::size_t>(std::bit_floor(touches.size() / least_touches), 2, most_strips);
  moves_.assign(moves.begin(), moves.end());
  velocities_.assign(moves.size(), glm::vec4(0));

  // Cuts across z follow the rows of a sheet, so that two threads seldom write to one cache line.
  places_.clear();
  for (std::size_t i = 0; i < touches.size(); i += 16) places_.push_back(moves[touches[i].vertex[0]].from.z);
  std::ranges::sort(places_);
  std::array<float, most_strips> borders{};
  for (std::size_t i = 1; i < count_; ++i) borders[i] = places_[i * places_.size() / count_];
  const auto strip_of = [&](std::int32_t vertex) {
    std::size_t strip = 0;
    for (std::size_t i = 1; i < count_; ++i) strip += moves[vertex].from.z > borders[i] ? 1 : 0;
    return &strips_[strip];
  };

  const auto clear = [](Group& group) {
    group.touches.clear();
    group.fetched.clear();
    group.owned.clear();
  };
  std::ranges::for_each(strips_, clear);
  clear(straddling_);
  first_reader_.assign(moves.size(), nullptr);
  for (const Touch& touch : touches) {
    Group* group = strip_of(touch.vertex[0]);
    if (std::ranges::any_of(touch.vertex, [&](std::int32_t vertex) { return strip_of(vertex) != group; }))
      group = &straddling_;
    group->touches.push_back(touch);
    for (const std::int32_t vertex : touch.vertex) {
      if (first_reader_[vertex] != &straddling_) first_reader_[vertex] = group;
    }
  }
  for (std::int32_t i = 0; i < static_cast<std::int32_t>(particles); ++i) {
    if (first_reader_[i] == nullptr) continue;
    Group* const strip = strip_of(i);
    strip->owned.push_back(i);
    (first_reader_[i] == strip ? *strip : straddling_).fetched.push_back(i);
  }
}

void Layers::hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                        const Obstacles& obstacles, float duration) {
  constexpr float parting_speed = 1;  // m/s
  const auto push = [&](const Group& group) {
    for (const std::int32_t i : group.fetched) {
      moves_[i] = {moves_[i].to, positions[i]};
      velocities_[i] = {velocities[i], 0};
    }
    push_apart(group.touches, {moves_, is_free, obstacles, duration}, parting_speed * duration, velocities_);
    for (const std::int32_t i : group.owned) {
      if (moves_[i].to == positions[i]) continue;
      keep_out(obstacles, moves_[i]);
      positions.set(i, moves_[i].to);
      velocities.set(i, velocities_[i]);
    }
  };
  push(straddling_);
  parallel_chunks(count_, 1, [&](std::size_t strip, std::size_t /*end*/) { push(strips_[strip]); });
}

}  // namespace kinelab::sim
