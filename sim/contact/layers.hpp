#pragma once

#include "sim/contact/touch.hpp"
#include "sim/core/vec3_array.hpp"

namespace kinelab::sim {

// Holds the layers that touch apart, many times between two searches. The touches are sorted into strips of
// space that share no vertex and are pushed in parallel; the strips never depend on the threads. It holds
// only working memory.
class Layers {
 public:
  // The first `particles` of the moves' vertices are the body's, and the rest never move.
  void start(std::span<const Touch> touches, std::span<const Move> moves, std::size_t particles);
  // For the motion of the `duration` seconds since the last call, or since start().
  void hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                  const Obstacles& obstacles, float duration);

 private:
  struct Group {
    std::vector<Touch> touches;
    std::vector<std::int32_t> fetched;  // the particles that it is the first to read
    std::vector<std::int32_t> owned;    // and the last to write
  };
  static constexpr std::size_t most_strips = 8;

  std::array<Group, most_strips> strips_;
  std::size_t count_ = 1;
  Group straddling_;  // goes first
  std::vector<Move> moves_;
  std::vector<glm::vec4> velocities_;
  std::vector<float> places_;
  std::vector<const Group*> first_reader_;
};

}  // namespace kinelab::sim
