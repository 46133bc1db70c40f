#pragma once

#include <memory>

#include "sim/contact/proxy.hpp"
#include "sim/contact/tree_search.hpp"
#include "sim/contact/wearing.hpp"
#include "sim/core/packed.hpp"

namespace kinelab::sim {

// Keeps particles outside a skin: a mesh that bends, and may pass through itself.
//
// Cloth that is caught where it does has nowhere to go, so a rule that nothing ever crosses would tear it.
// A skin has an outside instead, and no memory. Each particle is pushed out of the plane that touches the
// skin at the nearest point, however it came to be behind it. So what was pinched comes free (Baraff, Witkin
// and Kass, "Untangling Cloth", 2003, give the reasons).
//
// It holds only working memory.
class SkinContact {
 public:
  // From now until the next search.
  struct Skin {
    const Surface& surface;
    std::span<const Move> moves;  // of its points
    float duration;               // s
    float friction;
    std::span<const std::shared_ptr<const Wearing>> worn;  // for each proxy; null unless it is a garment
  };

  // `nearest` has a triangle of the surface's blocks for each particle, as 16 × block + lane. It is brought
  // up to date, and the better it was, the quicker the search.
  void search(const Skin& skin, const Proxies& proxies, const PackedParticles& particles,
              std::span<std::int32_t> nearest);
  // For the motion of the `duration` seconds since the last call, or since the search.
  void hold_out(PackedParticles& particles, float duration);

  // The corners of the nearest triangle to each point, however far it is.
  std::vector<glm::uvec3> nearest_triangles(const Skin& skin, std::span<const glm::vec3> points);

  // One for each particle of a block.
  struct alignas(64) Planes {
    std::int32_t particle[max_lanes];
    float point[3][max_lanes], velocity[3][max_lanes], normal[3][max_lanes];
    float anchor[3][max_lanes];               // from the point to the particle, as the last push left it
    float held_gap[max_lanes];                // on its way to the rest gap; far below 0 if there is no plane
    float strength[max_lanes];                // m/s², the most that it can give the particle
    float rest_gap, friction, full_strength;  // these are the same for all
  };

 private:
  struct Chunk {
    const Proxy* proxy;
    std::span<const Block<1>> blocks;
    std::vector<Planes> planes;  // of those that are near
  };

  void refit(const Skin& skin);

  SweptBlocks<3> tree_;
  std::vector<Chunk> chunks_;
  float elapsed_ = 0;  // s, since the search
};

}  // namespace kinelab::sim
