// A pair of closest.hpp in each lane, in floats. The closest points are rough, but any direction is safe to
// use, because the gaps along it are then measured. The guard is Highway's.
#if defined(KINELAB_CLOSEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_CLOSEST_INL
#undef KINELAB_CLOSEST_INL
#else
#define KINELAB_CLOSEST_INL
#endif

#include "sim/contact/pair_search.hpp"
#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Three lines that fix a pair's four corners, apart from where it is.
struct PairLines {
  Triples u, v;  // the two edges, or the triangle's two sides from its first corner
  Triples p;     // to the first part's first corner from the second part's
};

template <PairKind kind>
HWY_INLINE PairLines lines_of(const Triples& a, const Triples& b, const Triples& c, const Triples& d) {
  if constexpr (kind == PairKind::edge_edge) return {minus(b, a), minus(d, c), minus(a, c)};
  return {minus(c, b), minus(d, b), minus(a, b)};
}

struct MovingPair {
  PairLines before, after;
};

// vertex(corner, lane) is an index into the moves.
template <PairKind kind, class Vertex>
HWY_INLINE MovingPair gather_pair(const Move* moves, const Vertex& vertex) {
  const auto corner = [&](int c) HWY_ATTR {
    return gather_two([&](std::size_t lane) { return &moves[vertex(c, lane)].from.x; });
  };
  const TwoTriples a = corner(0), b = corner(1), c = corner(2), d = corner(3);
  return {lines_of<kind>(a.first, b.first, c.first, d.first),
          lines_of<kind>(a.second, b.second, c.second, d.second)};
}

// How far along u and v the closest points are, and the line between them.
struct Nearest {
  Floats s, t;
  Triples offset;
};

HWY_INLINE Floats share(Floats part, Floats whole) {
  const Floats divisor = whole + all(1e-30F);
  const Floats estimate = rough_inverse(divisor);
  return clamp(part * estimate * NegMulAdd(divisor, estimate, all(2)), 0, 1);
}

template <PairKind kind>
HWY_INLINE Nearest nearest(const PairLines& lines) {
  const Floats uu = dot(lines.u, lines.u), uv = dot(lines.u, lines.v), vv = dot(lines.v, lines.v);
  const Floats pu = dot(lines.p, lines.u), pv = dot(lines.p, lines.v);
  const Floats determinant = MulSub(uu, vv, uv * uv);
  if constexpr (kind == PairKind::edge_edge) {
    const Floats on_lines = share(MulSub(pv, uv, pu * vv), determinant);
    const Floats t = share(MulAdd(on_lines, uv, pv), vv);
    const Floats s = share(MulSub(t, uv, pu), uu);
    return {s, t, minus_times(plus_times(lines.p, s, lines.u), t, lines.v)};
  }
  // The squared distance to a point of the triangle, less a constant.
  const auto cost = [&](Floats a, Floats b) HWY_ATTR {
    return MulAdd(a, MulAdd(a, uu, all(2) * MulSub(b, uv, pu)), b * MulSub(b, vv, pv + pv));
  };
  Floats t = share(pv - pu + uu - uv, uu - uv - uv + vv);
  Floats s = all(1) - t;
  const Floats on_u = share(pu, uu), on_v = share(pv, vv);
  const Floats cost_u = on_u * MulSub(on_u, uu, pu + pu), cost_v = on_v * MulSub(on_v, vv, pv + pv);
  const Mask on_far = cost(s, t) < Min(cost_u, cost_v);
  s = IfThenElse(on_far, s, IfThenElseZero(cost_u < cost_v, on_u));
  t = IfThenElse(on_far, t, IfThenZeroElse(cost_u < cost_v, on_v));
  const Floats inner_s = MulSub(vv, pu, uv * pv), inner_t = MulSub(uu, pv, uv * pu);
  Mask is_inside = Min(Min(inner_s, inner_t), determinant - inner_s - inner_t) > all(0);
  is_inside = And(is_inside,
                  determinant > all(1e-6F) * uu * vv);  // or it is only rounding, of a triangle with no area
  s = IfThenElse(is_inside, share(inner_s, determinant), s);
  t = IfThenElse(is_inside, share(inner_t, determinant), t);
  return {s, t, minus_times(minus_times(lines.p, s, lines.u), t, lines.v)};
}

template <PairKind kind>
HWY_INLINE Floats gap_along(const PairLines& lines, const Triples& direction) {
  const Floats u = dot(lines.u, direction), v = Max(dot(lines.v, direction), all(0));
  const Floats p = dot(lines.p, direction);
  return kind == PairKind::edge_edge ? p + Min(u, all(0)) - v : p - Max(u, v);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
