#include "sim/contact/pair_search.hpp"

#include "sim/contact/tree_search.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

struct PairSearch::Workspace {
  BoxTrees trees;
  TreeSearch search;
};

bool PairSearch::find(const Query& query, std::vector<Pair>& pairs) {
  const std::size_t count = query.surface.rest.size();
  require(query.moves.size() >= count && query.is_changed.size() >= count,
          "each of the {} vertices needs a move and a flag", count);
  require(query.vertex_reach >= 0 && query.edge_reach >= 0 && query.foresight >= 0,
          "the reaches and the foresight must be at least 0");
  if (query.surface.triangles.empty()) return true;
  auto& [trees, search] = *workspace_;
  trees.surface = &query.surface;
  trees.refit({.moves = query.moves,
               .is_changed = query.is_changed,
               .vertex_margin = query.vertex_reach / 2,
               .edge_margin = query.edge_reach / 2,
               .levels = BoxTrees::levels_for(query.surface)});
  const std::size_t before = pairs.size();
  std::size_t most_pairs = query.most_pairs;
  for (const auto& [kind, reach] :
       {std::pair(PairKind::vertex_triangle, query.vertex_reach), {PairKind::edge_edge, query.edge_reach}}) {
    if (search.find(kind, trees, trees, {query.moves, reach / 10, reach, query.foresight}, most_pairs, pairs))
      continue;
    pairs.resize(before);
    return false;
  }
  return true;
}

}  // namespace kinelab::sim
