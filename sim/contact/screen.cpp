#include "sim/contact/screen.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/screen.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/closest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

template <PairKind kind>
HWY_INLINE void screen_lanes(const Move* moves, const Pair* pairs, std::span<const std::uint32_t> chosen,
                             Screened* results) {
  const auto vertex = [&](int corner, std::size_t lane) {
    return pairs[chosen[std::min(lane, chosen.size() - 1)]].vertex[corner];
  };
  const auto [before, after] = gather_pair<kind>(moves, vertex);
  const Nearest near = nearest<kind>(after);
  const Floats square = nonzero_square(near.offset);
  const Floats inverse_distance = inverse_sqrt(square);
  const Triples normal = times(inverse_distance, near.offset);
  HWY_ALIGN float normals[3][lanes], s[lanes], t[lanes], distance[lanes], gap_before[lanes], gap_after[lanes];
  store(normal, normals[0], lanes);
  store(near.s, s);
  store(near.t, t);
  store(square * inverse_distance, distance);
  store(gap_along<kind>(before, normal), gap_before);
  store(gap_along<kind>(after, normal), gap_after);
  for (std::size_t i = 0; i < std::min(lanes, chosen.size()); ++i) {
    const glm::vec4 weights = kind == PairKind::edge_edge ? glm::vec4(1 - s[i], s[i], t[i] - 1, -t[i])
                                                          : glm::vec4(1, s[i] + t[i] - 1, -s[i], -t[i]);
    results[i] = {
        weights, {normals[0][i], normals[1][i], normals[2][i]}, distance[i], gap_before[i], gap_after[i]};
  }
}

HWY_FLATTEN void screen_pairs(const Move* moves, const Pair* pairs, std::span<const std::uint32_t> chosen,
                              Screened* results) {
  for (std::size_t i = 0; i < chosen.size(); i += lanes) {
    if (pairs[chosen[0]].kind == PairKind::edge_edge) {
      screen_lanes<PairKind::edge_edge>(moves, pairs, chosen.subspan(i), results + i);
    } else {
      screen_lanes<PairKind::vertex_triangle>(moves, pairs, chosen.subspan(i), results + i);
    }
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(screen_pairs);

void screen(std::span<const Move> moves, std::span<const Pair> pairs, std::span<const std::uint32_t> chosen,
            Screened* results) {
  HWY_DYNAMIC_DISPATCH(screen_pairs)(moves.data(), pairs.data(), chosen, results);
}

}  // namespace kinelab::sim
#endif
