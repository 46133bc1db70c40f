#include "sim/contact/enclosing.hpp"

#include <algorithm>

#include "sim/contact/contact_mesh.hpp"
#include "sim/contact/tolerances.hpp"
#include "sim/contact/triangle_tree.hpp"
#include "sim/contact/untangling.hpp"
#include "sim/contact/wearing.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

constexpr float widest_limb = 3 * tolerances.skin_reach;  // m

// Where a ray passes through a mesh.
struct RayHit {
  float distance;  // m
  int leaves;      // 1 if it goes out of a face, and −1 if in

  auto operator<=>(const RayHit&) const =
      default;  // NOLINT(modernize-use-nullptr): the compiler writes the 0
};

// In order, as far as the widest limb. One at the ray's own start is left out.
std::vector<RayHit> hits_along(const TriangleTree& tree, glm::vec3 from, glm::vec3 way) {
  const glm::vec3 to = from + widest_limb * way;
  std::vector<RayHit> hits;
  tree.for_each_in({min(from, to), max(from, to)}, [&](std::uint32_t triangle) {
    const glm::dmat3 at = tree.corners(triangle);
    const std::optional<Piercing> found = piercing_of(from, to, at);
    if (!found || found->share < 1e-6) return;
    hits.push_back({widest_limb * static_cast<float>(found->share),
                    dot(cross(at[1] - at[0], at[2] - at[0]), glm::dvec3(way)) > 0 ? 1 : -1});
  });
  std::ranges::sort(hits);
  return hits;
}

// How far it is out of all the skin's pieces, which may overlap. It is 0 if the point is in none, or too
// deep.
float way_out(const TriangleTree& skin, glm::vec3 from, glm::vec3 way) {
  float distance = 0;
  int left = 0, most_left = 0;
  for (const RayHit& hit : hits_along(skin, from, way)) {
    left += hit.leaves;
    if (left > most_left) std::tie(most_left, distance) = std::pair(left, hit.distance);
  }
  return distance;
}

// A unit vector for each vertex, or 0 where the garment is folded flat.
std::vector<glm::vec3> outwards_of(const TriangleMesh& garment, const Surface& skin) {
  Surface surface;
  surface.add(garment.positions, garment.triangles);
  const Wearing wearing(surface, skin);
  const Fans fans(garment.positions.size(), garment.triangles);
  std::vector<glm::vec3> outwards;
  for (const glm::vec3& own : garment.positions) {
    const auto area = [&](glm::ivec2 rim) {
      return cross(garment.positions[rim.x] - own, garment.positions[rim.y] - own);
    };
    glm::vec3 sum(0);
    for (const glm::ivec2 rim : fans.of(outwards.size())) sum += area(rim);
    outwards.push_back(
        std::copysign(1 / std::sqrt(dot(sum, sum) + 1e-36F), dot(sum, area(wearing.rims[outwards.size()]))) *
        sum);
  }
  return outwards;
}

// Of a vertex in the skin, in metres, or 0 if there is none.
struct WaysOut {
  float outward = 0, inward = 0;

  bool is_nearer_inward() const { return inward > 0 && inward < outward; }
};

// How far each vertex must go outward. A patch that is mostly nearer the inward side is in something that
// presses on the garment from outside, as a hand does on a skirt. It is left to the skin, as is one that is
// all nearer the outward side.
std::vector<float> lifts_of_cut_patches(const Fans& fans, std::span<const WaysOut> ways) {
  std::vector<float> lifts(ways.size());
  std::vector<bool> is_seen(ways.size());
  for (std::uint32_t seed = 0; seed < ways.size(); ++seed) {
    std::vector<std::uint32_t> patch;
    const auto add = [&](std::uint32_t vertex) {
      if (!is_seen[vertex] && ways[vertex].outward > 0) patch.push_back(vertex);
      is_seen[vertex] = true;
    };
    add(seed);
    for (std::size_t next = 0; next < patch.size();) {
      for (const glm::uvec2 rim : fans.of(patch[next++])) {
        add(rim.x);
        add(rim.y);
      }
    }
    const auto inward =
        std::ranges::count_if(patch, [&](std::uint32_t i) { return ways[i].is_nearer_inward(); });
    if (inward == 0 || 2 * inward > std::ssize(patch)) continue;
    for (const std::uint32_t i : patch) lifts[i] = ways[i].outward + tolerances.least_skin_gap;
  }
  return lifts;
}

// The cloth round a lifted patch follows it, so that no triangle is left to cut through the limb.
void draw_neighbours_along(const Fans& fans, std::span<const glm::vec3> outwards,
                           std::span<const float> lifts, std::span<glm::vec3> positions) {
  constexpr int passes = 12;
  std::vector<glm::vec3> moves(lifts.size(), glm::vec3(0)), next = moves;
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      glm::vec3 mean(0);
      for (const glm::uvec2 rim : fans.of(i))
        mean += (moves[rim.x] + moves[rim.y]) / static_cast<float>(2 * fans.of(i).size());
      next[i] = mean + std::max(lifts[i] - dot(mean, outwards[i]), 0.0F) * outwards[i];
    }
    std::swap(moves, next);
  }
  for (std::size_t i = 0; i < moves.size(); ++i) positions[i] += moves[i];
}

}  // namespace

void enclose_limbs(const TriangleMesh& skin, std::span<TriangleMesh> garments) {
  Surface skin_surface{.rest = skin.positions};
  add_primitives(skin.triangles, {}, {}, skin_surface);
  TriangleMesh all;
  std::vector<glm::vec3> outwards;
  for (const TriangleMesh& garment : garments) {
    std::ranges::copy(outwards_of(garment, skin_surface), std::back_inserter(outwards));
    for (const glm::uvec3& t : garment.triangles)
      all.triangles.push_back(t + static_cast<unsigned>(all.positions.size()));
    std::ranges::copy(garment.positions, std::back_inserter(all.positions));
  }

  const TriangleTree of_skin(skin), of_cloth(all);
  std::vector<WaysOut> ways(outwards.size());
  parallel_chunks(ways.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const float outward = way_out(of_skin, all.positions[i], outwards[i]);
      if (outward == 0) continue;
      // The side of a bodice must not go round the arm that lies against it in a sleeve.
      const std::vector<RayHit> cloth = hits_along(of_cloth, all.positions[i], outwards[i]);
      if (!cloth.empty() && cloth[0].distance < outward) continue;
      // What is deep in the trunk does not fit, and is not blown up until it does.
      const float inward = way_out(of_skin, all.positions[i], -outwards[i]);
      if (outward < tolerances.skin_reach || (inward > 0 && outward + inward < widest_limb))
        ways[i] = {outward, inward};
    }
  });
  const Fans fans(all.positions.size(), all.triangles);
  const std::vector<float> lifts = lifts_of_cut_patches(fans, ways);
  if (std::ranges::count(lifts, 0.0F) == std::ssize(lifts)) return;
  draw_neighbours_along(fans, outwards, lifts, all.positions);
  if (!untangle(all)) return;
  auto moved = all.positions.begin();
  for (TriangleMesh& garment : garments) {
    for (glm::vec3& position : garment.positions) position = *moved++;
  }
}

}  // namespace kinelab::sim
