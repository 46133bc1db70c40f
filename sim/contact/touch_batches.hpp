#pragma once

#include "sim/contact/touch.hpp"
#include "sim/core/packed.hpp"

namespace kinelab::sim {

// Holds the layers that touch apart, many times between two searches, by the rule of push_apart().
//
// Touches that share no vertex make a batch, which is pushed in one vector. The batches are grouped by ranges
// of vertices, which are pushed in parallel; the ranges never depend on the threads. It holds only working
// memory.
class TouchBatches {
 public:
  // `is_free` is 1 for each vertex that may be moved, and 0 for the others.
  void start(std::span<const Touch> touches, std::span<const float> is_free,
             const PackedParticles& particles);
  // For the motion of the `duration` seconds since the last call, or since start().
  void hold_apart(PackedParticles& particles, const Obstacles& obstacles, float duration);

  // Unused lanes move nothing.
  struct alignas(64) Batch {
    std::uint32_t vertex[4][max_lanes];
    float weight[4][max_lanes];
    float normal[3][max_lanes], rest_gap[max_lanes];
    float last_line[3][max_lanes];  // between the closest points, as the last push left it
    float last_gap[max_lanes];      // before that push
    std::uint16_t free_lanes[4];    // for each corner
    std::uint16_t size;
  };
  // Vertices that are pushed, and so may be pressed into an obstacle.
  struct alignas(64) Pushed {
    std::uint32_t vertex[max_lanes];
    float last_position[3][max_lanes];
  };
  struct Group {
    std::vector<std::uint32_t> touches;
    std::vector<Batch> batches;
    std::vector<Pushed> pushed;
  };

 private:
  void sort_into_batches(std::span<const Touch> touches, std::span<const float> is_free, Group& group);

  static constexpr std::size_t most_ranges = 8;

  std::array<Group, most_ranges> ranges_;
  std::size_t range_count_ = 1;
  Group straddling_;                  // goes first
  std::vector<std::uint32_t> marks_;  // for the Batcher
  std::vector<std::uint8_t> is_pushed_;
};

}  // namespace kinelab::sim
