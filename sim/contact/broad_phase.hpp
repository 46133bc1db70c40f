#pragma once

#include "sim/contact/proxy.hpp"
#include "sim/contact/tree_search.hpp"

namespace kinelab::sim {

// Finds the pairs of all the proxies that need a closer look: first the proxies whose bounds overlap, and
// then the pairs in their trees. It holds only working memory.
class BroadPhase {
 public:
  // Forgets the trees of still colliders, which are otherwise kept from round to round.
  void forget() { swept_.clear(); }

  // Appends the pairs that have a changed vertex. With no flags, all have changed and a round begins. False
  // if there are too many.
  bool find(const Proxies& proxies, std::span<const Move> moves, std::span<const std::uint8_t> is_changed,
            std::vector<Pair>& pairs);

 private:
  struct Swept {
    BoxTrees trees;
    glm::vec3 drift{0};  // the mean of its moves
    Bounds bounds;       // of all that it could reach
    bool is_still = false;
  };

  static void refit(const Proxy& proxy, const Proxies& proxies, BoxTrees::Sweep sweep, Swept& swept);
  bool search(const Proxies& proxies, std::uint32_t first, std::uint32_t second, std::span<const Move> moves,
              std::vector<Pair>& pairs);

  std::vector<Swept> swept_;  // for each proxy
  std::vector<std::uint32_t> order_;
  TreeSearch search_;
  std::size_t most_pairs_ = 0;
};

}  // namespace kinelab::sim
