#include "sim/contact/skin_contact.hpp"

#include <algorithm>

#include "sim/contact/tolerances.hpp"
#include "sim/core/contact_timer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/contact/skin_contact.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/box_tree-inl.hpp"
#include "sim/contact/closest-inl.hpp"
#include "sim/contact/pushes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using Planes = SkinContact::Planes;
using Skin = SkinContact::Skin;

constexpr float no_plane = -1e9F;  // m

// The particles that seek their nearest triangles.
struct Seekers {
  Triples position, outward;
  Floats reach;            // m
  const Wearing* wearing;  // or null; only a garment has an outward

  float side_of(std::int32_t triangle) const {
    return wearing == nullptr ? 0 : static_cast<float>(wearing->sides[triangle]);
  }
};

HWY_INLINE Mask is(Floats side, Wearing::Side which) { return side == all(static_cast<float>(which)); }

// A particle beside a triangle, in each lane.
struct Beside {
  Nearest nearest;
  Triples normal;  // the triangle's
  Floats square;   // of the distance
  Floats score;    // the same, with handicaps; the least wins
};

HWY_INLINE Beside beside(const Seekers& seekers, Floats side, const Triples& a, const Triples& b,
                         const Triples& c) {
  const PairLines lines = lines_of<PairKind::vertex_triangle>(seekers.position, a, b, c);
  const Nearest near = nearest<PairKind::vertex_triangle>(lines);
  const Triples area = cross(lines.u, lines.v), normal = times(inverse_sqrt(nonzero_square(area)), area);
  const Floats square = nonzero_square(near.offset), height = dot(near.offset, normal);
  // Of the triangles that share a nearest edge, the one that faces the particle tells its side truly.
  Floats score = MulAdd(all(0.01F), NegMulAdd(height, height, square), square);
  // What the garment covers keeps the cloth that rests on it, however near another part comes.
  score += IfThenZeroElse(is(side, Wearing::Side::covered), all(tolerances.uncovered_handicap));
  // A part that is outside only ever pushes the cloth back toward the body.
  const Mask is_barred = And(is(side, Wearing::Side::outside), dot(normal, seekers.outward) > all(-0.2F));
  return {near, normal, square, IfThenElse(is_barred, all(endless), score)};
}

HWY_INLINE Floats sides_of(const Seekers& seekers, const std::int32_t* triangles) {
  HWY_ALIGN float sides[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) sides[lane] = seekers.side_of(triangles[lane]);
  return load(sides);
}

HWY_INLINE TwoTriples corner_of(const Skin& skin, const std::int32_t* triangles, int corner) {
  return gather_two([&](std::size_t lane) {
    const auto triangle = static_cast<std::uint32_t>(triangles[lane]);
    return &skin.moves[skin.surface.triangles[triangle / width].vertex[corner][triangle % width]].from.x;
  });
}

// Finds the nearest triangle to each lane's point, in one walk down the tree. The points lie near each other,
// so a triangle that one of them needs is worth trying on all.
class NearestSearch {
 public:
  // The triangles are the guesses, and become the answers. A point with none within reach keeps its guess.
  HWY_INLINE NearestSearch(const Skin& skin, const SweptBlocks<3>& tree, const Seekers& seekers,
                           std::int32_t* triangles)
      : seekers_(seekers), triangle_(LoadU(integers, triangles)), skin_(skin), tree_(tree) {
    const auto corner = [&](int c) HWY_ATTR { return corner_of(skin, triangles, c).first; };
    best_ = Min(seekers.reach * seekers.reach,
                beside(seekers, sides_of(seekers, triangles), corner(0), corner(1), corner(2)).score);
    const Triples& points = seekers.position;
    const Floats radius = Sqrt(best_);
    const auto least = [&](Floats x) HWY_ATTR { return MinOfLanes(floats, x - radius); };
    const auto most = [&](Floats x) HWY_ATTR { return MaxOfLanes(floats, x + radius); };
    bounds_ = {{least(points.x), least(points.y), least(points.z)},
               {most(points.x), most(points.y), most(points.z)}};
    descend(tree.levels.size() - 2, 0);
    StoreU(triangle_, integers, triangles);
  }

 private:
  HWY_INLINE bool may_be_nearer(const Box& box) const {
    const auto outside = [](Floats x, Floats low, Floats high)
                             HWY_ATTR { return x - Min(Max(x, low), high); };
    const Triples& at = seekers_.position;
    const Triples line{outside(at.x, box.low.x, box.high.x), outside(at.y, box.low.y, box.high.y),
                       outside(at.z, box.low.z, box.high.z)};
    return !AllFalse(floats, dot(line, line) < best_);
  }

  HWY_INLINE void try_triangle(std::uint32_t block, std::uint32_t lane) {
    const auto corner = [&](int c) HWY_ATTR {
      return all(skin_.moves[skin_.surface.triangles[block].vertex[c][lane]].from);
    };
    const auto triangle = static_cast<std::int32_t>(block * width + lane);
    const Floats score =
        beside(seekers_, all(seekers_.side_of(triangle)), corner(0), corner(1), corner(2)).score;
    triangle_ = IfThenElse(RebindMask(integers, score < best_), Set(integers, triangle), triangle_);
    best_ = Min(best_, score);
  }

  HWY_FLATTEN void descend(std::size_t level, std::uint32_t node) {
    const Boxes& boxes = tree_.levels[level][node];
    for (unsigned left = overlapping(bounds_, boxes); left != 0; left &= left - 1) {
      const std::uint32_t child = std::countr_zero(left);
      if (!may_be_nearer(one_box(boxes, child))) continue;
      level == 0 ? try_triangle(node, child) : descend(level - 1, node * width + child);
    }
  }

  const Seekers seekers_;
  Box bounds_;
  Floats best_;
  Integers triangle_;
  const Skin& skin_;
  const SweptBlocks<3>& tree_;
};

// Says whether any of these lanes may meet its plane before the next search.
HWY_INLINE bool find_planes(const Skin& skin, const Seekers& seekers, const Triples& own_velocity,
                            const std::int32_t* triangles, Planes& planes, std::size_t lane) {
  const TwoTriples a = corner_of(skin, triangles, 0), b = corner_of(skin, triangles, 1),
                   c = corner_of(skin, triangles, 2);
  const Floats side = sides_of(seekers, triangles);
  store(IfThenElse(is(side, Wearing::Side::outside), all(tolerances.outside_strength),
                   all(planes.full_strength)),
        &planes.strength[lane]);
  const auto [near, face, square, score] = beside(seekers, side, a.first, b.first, c.first);
  const Triples shift = minus(a.second, a.first);
  const Triples velocity = times(all(1 / skin.duration),
                                 plus_times(plus_times(shift, near.s, minus(minus(b.second, b.first), shift)),
                                            near.t, minus(minus(c.second, c.first), shift)));
  const Floats inverse = inverse_sqrt(square), cosine = dot(near.offset, face) * inverse;
  const Mask is_touching = square < all(1e-10F);
  const Triples normal = select(is_touching, face, times(CopySign(inverse, cosine), near.offset));
  const Floats gap = dot(near.offset, normal);
  // What is aslant behind a triangle is beyond an open edge, as of hair or a sleeve, and not inside anything.
  const Mask has_plane =
      And(score < seekers.reach * seekers.reach, Or(is_touching, Or(cosine > all(0), cosine < all(-0.5F))));
  store(minus(seekers.position, near.offset), &planes.point[0][lane], max_lanes);
  store(velocity, &planes.velocity[0][lane], max_lanes);
  store(normal, &planes.normal[0][lane], max_lanes);
  store(near.offset, &planes.anchor[0][lane], max_lanes);
  store(IfThenElse(has_plane, Min(gap, all(planes.rest_gap)), all(no_plane)), &planes.held_gap[lane]);
  const Floats closing = Max(dot(minus(velocity, own_velocity), normal), all(0));
  const Floats gap_ahead = NegMulAdd(closing + all(tolerances.parting_speed), all(skin.duration), gap);
  return !AllFalse(floats, And(has_plane, gap_ahead < all(planes.rest_gap)));
}

// The planes name the particles of the proxy.
HWY_FLATTEN bool search_block(const Skin& skin, const SweptBlocks<3>& tree, const Proxy& proxy,
                              const Wearing* wearing, const PackedParticle* particles, const float* reach,
                              std::int32_t* triangles, Planes& planes) {
  bool is_near = false;
  for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
    const std::int32_t* const own = planes.particle + lane;
    const Motion motion = gather_motion([&](std::size_t i) -> auto& { return particles[own[i]]; });
    Seekers seekers{motion.position, all(glm::vec3(0)), load(reach + lane), wearing};
    if (wearing != nullptr) {
      const auto spoke = [&](int end) HWY_ATTR {
        const auto rim = [&](std::size_t i) {
          return proxy.first + wearing->rims[own[i] - proxy.first][end];
        };
        return minus(gather([&](std::size_t i) { return &particles[rim(i)].position.x; }), motion.position);
      };
      const Triples area = cross(spoke(0), spoke(1));
      seekers.outward = times(rough_inverse_sqrt(nonzero_square(area)), area);
    }
    NearestSearch(skin, tree, seekers, triangles + lane);
    is_near |= find_planes(skin, seekers, motion.velocity, triangles + lane, planes, lane);
  }
  return is_near;
}

HWY_FLATTEN std::int32_t nearest_to(const Skin& skin, const SweptBlocks<3>& tree, glm::vec3 point,
                                    std::int32_t guess) {
  std::array<std::int32_t, max_lanes> triangles{};
  triangles.fill(guess);
  NearestSearch(skin, tree, {all(point), all(glm::vec3(0)), all(1e18F), nullptr}, triangles.data());
  return triangles[0];
}

HWY_FLATTEN void push_out(std::span<Planes> blocks, PackedParticle* particles, float duration,
                          float elapsed) {
  const Floats share = all(std::min(1.0F, duration / tolerances.skin_parting_time)),
               most = all(duration * tolerances.parting_speed);
  for (Planes& planes : blocks) {
    const Planes& own = planes;
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
      const auto particle = [&](std::size_t i) -> auto& { return particles[own.particle[lane + i]]; };
      const Motion motion = gather_motion(particle);
      const Triples normal = load(&own.normal[0][lane], max_lanes);
      const Triples line = minus_times(minus(motion.position, load(&own.point[0][lane], max_lanes)),
                                       all(elapsed), load(&own.velocity[0][lane], max_lanes));
      Floats held_gap = load(&own.held_gap[lane]);
      held_gap += Min(share * (all(own.rest_gap) - held_gap), most);
      const Floats depth = Min(Max(held_gap - dot(line, normal), all(0)),
                               all(duration * duration) * load(&own.strength[lane]));
      // What is under the skin has nothing to rub on. So a finger that has gone through cloth slips out
      // again.
      const Triples push = push_for(normal, depth, minus(line, load(&own.anchor[0][lane], max_lanes)),
                                    IfThenElseZero(held_gap > all(0), all(own.friction)));
      store(held_gap, &planes.held_gap[lane]);
      store(plus(line, push), &planes.anchor[0][lane], max_lanes);
      if (!AllFalse(floats, depth > all(0)))
        scatter_motion(pushed_by(motion, all(1), push, duration), particle);
    }
  }
}

void refit_skin(const BoxTrees::Sweep& sweep, const Surface& surface, SweptBlocks<3>& tree) {
  refit_tree(sweep, surface.triangles, 0, tree);
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(search_block);
HWY_EXPORT(nearest_to);
HWY_EXPORT(push_out);
HWY_EXPORT(refit_skin);

void SkinContact::refit(const Skin& skin) {
  const BoxTrees::Sweep sweep{
      .moves = skin.moves, .drift = mean_move(skin.moves), .levels = BoxTrees::levels_for(skin.surface)};
  HWY_DYNAMIC_DISPATCH(refit_skin)(sweep, skin.surface, tree_);
}

void SkinContact::search(const Skin& skin, const Proxies& proxies, const PackedParticles& particles,
                         std::span<std::int32_t> nearest) {
  constexpr std::size_t chunk_size = 64;  // blocks
  const ContactTimer timer;
  refit(skin);
  elapsed_ = 0;
  std::size_t count = 0;
  for (const Proxy& proxy : proxies.list) {
    const std::span<const Block<1>> blocks = proxy.surface->vertices;
    for (std::size_t i = 0; !proxy.is_collider && i < blocks.size(); i += chunk_size, ++count) {
      Chunk& chunk = count < chunks_.size() ? chunks_[count] : chunks_.emplace_back();
      chunk.proxy = &proxy;
      chunk.blocks = blocks.subspan(i, std::min(chunk_size, blocks.size() - i));
    }
  }
  chunks_.resize(count);

  parallel_chunks(count, 1, [&](std::size_t index, std::size_t /*end*/) {
    auto& [proxy, blocks, found] = chunks_[index];
    found.clear();
    const Wearing* const wearing = skin.worn[proxies.owner[proxy->first]].get();
    Planes planes{
        .rest_gap = proxy->radius +
                    std::max({proxy->thickness, proxy->surface->thickness, tolerances.least_skin_gap}),
        .friction = friction_between(proxy->friction, skin.friction),
        .full_strength = proxy->has_triangles && wearing == nullptr ? tolerances.passing_strength
                                                                    : std::numeric_limits<float>::max()};
    for (const Block<1>& block : blocks) {
      std::array<std::int32_t, max_lanes> triangles{};
      std::array<float, max_lanes> reach{};
      for (std::size_t lane = 0; lane < max_lanes; ++lane) {
        const std::int32_t particle = planes.particle[lane] = proxy->first + block.vertex[0][lane];
        triangles[lane] = nearest[particle];
        reach[lane] = proxies.is_pinned[particle] != 0 ? 0 : proxy->radius + tolerances.skin_reach;
      }
      if (std::ranges::max(reach) == 0) continue;
      if (HWY_DYNAMIC_DISPATCH(search_block)(skin, tree_, *proxy, wearing, particles.data(), reach.data(),
                                             triangles.data(), planes))
        found.push_back(planes);
      for (std::size_t lane = 0; lane < max_lanes; ++lane) nearest[planes.particle[lane]] = triangles[lane];
    }
  });
}

void SkinContact::hold_out(PackedParticles& particles, float duration) {
  const ContactTimer timer;
  elapsed_ += duration;
  // Each half of the chunks is mostly in the cache of the core that has just moved it.
  parallel_chunks(chunks_.size(), std::max<std::size_t>(4, (chunks_.size() + 1) / 2),
                  [&](std::size_t begin, std::size_t end) {
                    for (Chunk& chunk : std::span(chunks_).subspan(begin, end - begin))
                      HWY_DYNAMIC_DISPATCH(push_out)(chunk.planes, particles.data(), duration, elapsed_);
                  });
}

std::vector<glm::uvec3> SkinContact::nearest_triangles(const Skin& skin, std::span<const glm::vec3> points) {
  refit(skin);
  std::vector<glm::uvec3> triangles;
  std::int32_t found = 0;
  for (const glm::vec3& point : points) {
    found = HWY_DYNAMIC_DISPATCH(nearest_to)(skin, tree_, point, found);
    const auto& vertex = skin.surface.triangles[found / Block<3>::size].vertex;
    const std::int32_t lane = found % Block<3>::size;
    triangles.emplace_back(vertex[0][lane], vertex[1][lane], vertex[2][lane]);
  }
  return triangles;
}

}  // namespace kinelab::sim
#endif
