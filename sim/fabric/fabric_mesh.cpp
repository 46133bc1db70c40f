#include "sim/fabric/fabric_mesh.hpp"

#include <algorithm>
#include <bit>
#include <glm/matrix.hpp>
#include <numeric>

#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

FabricMesh::Triangle woven(std::span<const glm::vec3> positions, glm::uvec3 corner, glm::dvec3 warp) {
  const glm::dvec3 origin = positions[corner.x];
  const glm::dvec3 first = glm::dvec3(positions[corner.y]) - origin,
                   second = glm::dvec3(positions[corner.z]) - origin;
  const glm::dvec3 normal = cross(first, second);
  require(length(normal) > 0, "the triangle of particles {}, {} and {} has no area", corner.x, corner.y,
          corner.z);
  // A triangle that faces along the warp has no trace of it, so it takes that of another axis.
  glm::dvec3 weft = cross(normal, warp);
  if (length(weft) <= 1e-4 * length(normal) * length(warp))
    weft = cross(normal, std::abs(warp.x) < 0.7 * length(warp) ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
  weft = normalize(weft);
  warp = normalize(cross(weft, normal));
  const glm::dmat2 gradients =
      inverse(glm::dmat2(dot(first, warp), dot(first, weft), dot(second, warp), dot(second, weft)));
  return {corner, gradients[0], gradients[1], static_cast<float>(length(normal) / 2)};
}

// No triangle counts as more than a few times as fine as most of the area is.
double fineness_of(const FabricMesh& mesh) {
  constexpr double usual_share = 0.8, most_over_usual = 4;
  std::vector<std::pair<double, double>> finenesses;  // each with its share of the area
  for (const auto& [corner, warp, weft, area, fullness] : mesh.triangles) {
    const glm::vec3 weights = area / glm::vec3(mesh.particle_area[corner.x], mesh.particle_area[corner.y],
                                               mesh.particle_area[corner.z]);
    finenesses.emplace_back((weighted_square(warp, weights) + weighted_square(weft, weights)) / 2,
                            area / mesh.area);
  }
  std::ranges::sort(finenesses);
  double mean = 0, covered = 0, most = 0;
  for (const auto& [own, share] : finenesses) {
    if (covered < usual_share) most = most_over_usual * own;
    covered += share;
    mean += share * std::min(own, most);
  }
  return mean;
}

// A sliver is thin beside both its own length and the mesh's usual edge.
void mark_slivers(FabricMesh& mesh) {
  const auto usual_edge = static_cast<float>(1 / std::sqrt(mesh.fineness));
  for (FabricMesh::Triangle& triangle : mesh.triangles) {
    const glm::mat3 at(mesh.rest[triangle.corner.x], mesh.rest[triangle.corner.y],
                       mesh.rest[triangle.corner.z]);
    const glm::vec3 base = std::ranges::max(std::array{at[1] - at[0], at[2] - at[1], at[0] - at[2]}, {},
                                            [](glm::vec3 edge) { return length(edge); });
    const float fullness = 2 * triangle.area / length(base) / (0.15F * std::min(usual_edge, length(base)));
    if (fullness >= 1) continue;
    triangle = woven(mesh.rest, triangle.corner, base);
    triangle.fullness = fullness;
  }
}

// Cuts the particles, in this order, into equal slabs.
void cut_into_slabs(FabricMesh& mesh, std::span<const std::uint32_t> order, std::size_t count) {
  std::vector<std::size_t> slab_of(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) slab_of[order[i]] = i * count / order.size();
  std::vector<FabricMesh::Slab> slabs(count);
  std::vector<std::uint32_t> seam;
  for (std::uint32_t i = 0; i < order.size(); ++i) slabs[slab_of[i]].particles.push_back(i);
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3 corner = mesh.triangles[i].corner;
    const bool is_inside = slab_of[corner.x] == slab_of[corner.y] && slab_of[corner.x] == slab_of[corner.z];
    (is_inside ? slabs[slab_of[corner.x]].triangles : seam).push_back(i);
  }
  if (!mesh.slabs.empty() && 2 * seam.size() >= mesh.seam_triangles.size()) return;
  mesh.slabs = std::move(slabs);
  mesh.seam_triangles = std::move(seam);
}

// Slabs that are runs of the particles' own order keep to their own lines of the cache, so an order along an
// axis is taken only if its seams are much shorter.
void choose_slabs(FabricMesh& mesh) {
  constexpr std::size_t least_to_share = 1500, least_triangles = 12000, most_slabs = 8;
  const std::size_t size = mesh.triangles.size();
  const std::size_t count =
      size < least_to_share ? 1
                            : std::clamp<std::size_t>(std::bit_floor(size / least_triangles), 2, most_slabs);
  std::vector<std::uint32_t> order(mesh.rest.size());
  std::iota(order.begin(), order.end(), 0);
  cut_into_slabs(mesh, order, count);
  for (int axis = 0; axis < 3 && count > 1; ++axis) {
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return mesh.rest[i][axis]; });
    cut_into_slabs(mesh, order, count);
  }
}

// The side of a square is 1/√2 of its diagonal, and a strip is as long as its own. The two ends of a long
// line through the mesh are found by going twice to the farthest point.
double extent_of(std::span<const glm::vec3> positions, double area) {
  const auto farthest_from = [&](glm::vec3 from) {
    return std::ranges::max(positions, {}, [&](glm::vec3 to) { return glm::distance(from, to); });
  };
  const glm::vec3 end = farthest_from(positions[0]);
  const double diagonal = glm::distance(end, farthest_from(end));
  return std::sqrt(std::max(diagonal * diagonal - area, diagonal * diagonal / 2));
}

}  // namespace

FabricMesh::FabricMesh(std::span<const glm::vec3> positions, std::span<const glm::uvec3> corners,
                       std::span<const glm::vec3> warp, bool rests_curved)
    : rest(positions.begin(), positions.end()), particle_area(positions.size()), keeps_curves(rests_curved) {
  for (const glm::uvec3& corner : corners) {
    const Triangle& added =
        triangles.emplace_back(woven(positions, corner, warp[warp.size() == 1 ? 0 : triangles.size()]));
    area += added.area;
    for (int i = 0; i < 3; ++i) particle_area[corner[i]] += added.area / 3;
  }
  const auto unused = std::ranges::find(particle_area, 0.0F);
  require(unused == particle_area.end(), "position {} is in no triangle", unused - particle_area.begin());
  fineness = fineness_of(*this);
  mark_slivers(*this);
  extent = extent_of(positions, area);
  choose_slabs(*this);
}

FabricMesh::Triangle along_first_edge(const FabricMesh& mesh, glm::uvec3 corner) {
  FabricMesh::Triangle triangle = woven(mesh.rest, corner, mesh.rest[corner.y] - mesh.rest[corner.x]);
  triangle.warp.y = 0;
  return triangle;
}

FabricStrain strain_of(const FabricMesh::Triangle& triangle, std::span<const PackedParticle> particles) {
  const glm::vec3 origin = particles[triangle.corner.x].position;
  const glm::mat2x3 edges(glm::vec3(particles[triangle.corner.y].position) - origin,
                          glm::vec3(particles[triangle.corner.z].position) - origin);
  const glm::vec3 warp = edges * triangle.warp, weft = edges * triangle.weft;
  if (triangle.fullness < 1) return {length(warp) - 1, triangle.fullness * (length(weft) - 1), 0};
  const float sine = dot(warp, weft) / (length(warp) * length(weft) + 1e-30F);
  return {length(warp) - 1, length(weft) - 1, std::asin(std::clamp(sine, -1.0F, 1.0F))};
}

}  // namespace kinelab::sim
