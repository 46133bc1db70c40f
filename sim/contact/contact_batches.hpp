#pragma once

#include "sim/contact/proxy.hpp"
#include "sim/core/packed.hpp"

namespace kinelab::sim {

// Holds the contacts of cloth apart, many times between two searches, by position-based dynamics with
// friction (Macklin and others, "Unified Particle Physics for Real-Time Applications", 2014). Each keeps the
// normal and the closest points that the search gave it.
//
// Friction pulls a contact back toward its anchor, where its last push left it. The pushes of its neighbours
// then move it off again a little. That offset can be carried from one round into the next.
//
// Contacts that share no vertex make a batch, which is pushed in one vector. The batches are grouped by
// ranges of vertices, which are pushed in parallel; the ranges never depend on the threads. It holds only
// working memory.
class ContactBatches {
 public:
  // There is an offset from its anchor for each contact, or none for any.
  void start(const Proxies& proxies, std::span<const Contact> contacts, std::span<const glm::vec3> offsets,
             const PackedParticles& particles);
  // For the motion of the `duration` seconds since the last call, or since start().
  void hold_apart(PackedParticles& particles, float duration);
  // For each contact. The colliders must be where they were at start().
  void offsets_from_anchors(const PackedParticles& particles, std::span<glm::vec3> offsets) const;

  // Unused lanes move nothing.
  struct alignas(64) Batch {
    std::uint32_t vertex[4][max_lanes];
    float weight[4][max_lanes];
    float share[4][max_lanes];  // of a push, that each corner takes
    float normal[3][max_lanes], rest_gap[max_lanes], friction[max_lanes];
    float anchor[3][max_lanes];  // the line between the closest points, as the last push left it
    float held_gap[max_lanes];   // on its way from the gap that the round began with to the rest gap
    std::uint32_t contact[max_lanes];
    std::uint16_t free_lanes[4];  // for each corner
    std::uint16_t size;
    float surface_velocity[3][max_lanes];  // of the collider, if there is one
  };
  // Vertices that are pushed, and so may be pressed into the ground.
  struct alignas(64) Pushed {
    std::uint32_t vertex[max_lanes];
    float clearance[max_lanes], friction[max_lanes];
    float anchor[3][max_lanes];
  };
  struct Members {
    std::vector<std::uint32_t> contacts;
    std::vector<Batch> batches;
  };
  struct Group {
    Members between_bodies, on_colliders;
    std::vector<Pushed> pushed;
  };

 private:
  void sort_into_batches(const Proxies& proxies, std::span<const Contact> contacts,
                         std::span<const glm::vec3> offsets, const PackedParticles& particles, Group& group);
  void list_pushed(const Proxies& proxies, std::size_t begin, std::size_t end,
                   std::vector<Pushed>& pushed) const;

  static constexpr std::size_t most_ranges = 8;

  // One for each range, and then one for the contacts that straddle two ranges, which are pushed first.
  std::array<Group, most_ranges + 1> groups_;
  std::size_t range_count_ = 1;
  float elapsed_ = 0;                 // s, since start()
  std::vector<std::uint32_t> marks_;  // for the Batcher
  std::vector<std::uint8_t> is_pushed_;
};

}  // namespace kinelab::sim
