#include "sim/fabric/winding.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace kinelab::sim {

// Two neighbours agree if they go along their common edge in opposite directions.
void wind_alike(std::span<glm::uvec3> triangles) {
  struct Use {
    std::size_t triangle;
    bool is_rising;
  };
  std::map<std::pair<unsigned, unsigned>, std::vector<Use>> uses;
  const auto for_each_edge = [&](std::size_t triangle, const auto& visit) {
    for (int i = 0; i < 3; ++i) {
      const unsigned from = triangles[triangle][i], to = triangles[triangle][(i + 1) % 3];
      visit(uses[std::minmax(from, to)], from < to);
    }
  };
  for (std::size_t t = 0; t < triangles.size(); ++t)
    for_each_edge(t, [&](std::vector<Use>& edge, bool is_rising) { edge.push_back({t, is_rising}); });

  std::vector<bool> is_seen(triangles.size()), differs(triangles.size());  // from the first of its piece
  for (std::size_t first = 0; first < triangles.size(); ++first) {
    if (is_seen[first]) continue;
    is_seen[first] = true;
    std::vector<std::size_t> piece{first};
    for (std::size_t next = 0; next < piece.size(); ++next) {
      const std::size_t own = piece[next];
      for_each_edge(own, [&](const std::vector<Use>& edge, bool is_rising) {
        if (edge.size() != 2) return;
        const Use other = edge[edge[0].triangle == own ? 1 : 0];
        if (is_seen[other.triangle]) return;
        is_seen[other.triangle] = true;
        differs[other.triangle] = differs[own] != (other.is_rising == is_rising);
        piece.push_back(other.triangle);
      });
    }
    const bool most_differ =
        2 * std::ranges::count_if(piece, [&](std::size_t t) { return differs[t]; }) > std::ssize(piece);
    for (const std::size_t t : piece) {
      if (differs[t] != most_differ) std::swap(triangles[t].y, triangles[t].z);
    }
  }
}

}  // namespace kinelab::sim
