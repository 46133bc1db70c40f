#include "sim/fabric/bending.hpp"

#include <algorithm>
#include <numeric>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

// Of a triangle, opposite one of its corners.
struct Side {
  std::pair<std::uint32_t, std::uint32_t> ends;
  std::uint32_t triangle;
  int corner;

  auto operator<=>(const Side&) const = default;  // NOLINT(modernize-use-nullptr): the compiler writes the 0
};

glm::dvec3 fold_of(const Bending::Hinge& hinge, const auto& position) {
  glm::dvec3 fold(0);
  for (int i = 1; i < 4; ++i)
    fold += glm::dvec3(hinge.weights[i] * (position(hinge.corner[i]) - position(hinge.corner[0])));
  return fold;
}

// Each far corner counts by one over its height above the edge, less the point of the edge that is below it.
Bending::Hinge hinge_between(const FabricMesh& mesh, const Side& one, const Side& other) {
  Bending::Hinge hinge{{one.ends.first, one.ends.second, mesh.triangles[one.triangle].corner[one.corner],
                        mesh.triangles[other.triangle].corner[other.corner]}};
  const auto rest = [&](std::uint32_t i) { return mesh.rest[i]; };
  const glm::dvec3 edge = rest(hinge.corner[1]) - rest(hinge.corner[0]);
  glm::dvec4 weights(0);
  for (const int far : {2, 3}) {
    const glm::dvec3 arm = rest(hinge.corner[far]) - rest(hinge.corner[0]);
    const double along = dot(arm, edge) / dot(edge, edge);
    weights[far] = 1 / length(arm - along * edge);
    weights[0] -= (1 - along) * weights[far];
    weights[1] -= along * weights[far];
  }
  hinge.weights = weights;
  hinge.rest_fold = mesh.keeps_curves ? dot(glm::vec3(fold_of(hinge, rest)), hinge.normal(rest)) : 0;
  return hinge;
}

// Where more than two triangles meet at an edge, the pair that is flattest is one sheet and has the hinge.
// The others are paired likewise, and one that is left over swings freely. `neighbour` is set for each side.
void find_hinges(const FabricMesh& mesh, Bending& bending, std::vector<glm::uvec3>& neighbour) {
  constexpr std::ptrdiff_t most_compared = 8;
  std::vector<Side> sides;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const glm::uvec3 corner = mesh.triangles[t].corner;
    for (int i = 0; i < 3; ++i)
      sides.push_back({std::minmax(corner[(i + 1) % 3], corner[(i + 2) % 3]), t, i});
  }
  std::ranges::sort(sides);
  const auto sharpness = [&](const Side& one, const Side& other) {
    return length(fold_of(hinge_between(mesh, one, other), [&](std::uint32_t i) { return mesh.rest[i]; }));
  };
  for (auto first = sides.begin(); first != sides.end(); ++first) {
    const auto last = std::find_if(first, first + std::min(sides.end() - first, most_compared),
                                   [&](const Side& side) { return side.ends != first->ends; });
    if (last - first < 2) continue;
    for (auto one = first; last - first > 2 && one != last; ++one) {
      for (auto other = one + 1; other != last; ++other) {
        if (sharpness(*one, *other) >= sharpness(first[0], first[1])) continue;
        std::iter_swap(first, one);
        std::iter_swap(first + 1, other);
      }
    }
    for (const auto& [own, other] : {std::pair(first[0], first[1]), std::pair(first[1], first[0])}) {
      bending.elements[own.triangle].hinge[own.corner] = static_cast<int>(bending.hinges.size());
      neighbour[own.triangle][own.corner] = other.triangle;
    }
    bending.hinges.push_back(hinge_between(mesh, first[0], first[1]));
    ++first;
  }
}

// The energy is half the area times the sum of the squared curvatures. A fold is spread over the two
// triangles beside it, or over one if the other is clamped.
glm::dmat3 stiffness_of(const FabricMesh& mesh, const FabricMesh::Triangle& own, glm::ivec3 hinge,
                        glm::dvec3 neighbour_area) {
  glm::dmat3 edge, stiffness;
  for (int i = 0; i < 3; ++i)
    edge[i] = mesh.rest[own.corner[(i + 2) % 3]] - mesh.rest[own.corner[(i + 1) % 3]];
  for (int i = 0; i < 9; ++i)
    stiffness[i / 3][i % 3] = std::pow(dot(normalize(edge[i / 3]), normalize(edge[i % 3])), 2);
  // Nothing holds a free edge, so it takes whatever angle leaves the least energy.
  for (int i = 0; i < 3; ++i) {
    if (hinge[i] < 0 && stiffness[i][i] > 1e-9)
      stiffness -= outerProduct(stiffness[i], stiffness[i]) / stiffness[i][i];
  }
  glm::dvec3 curvature;  // of a fold of 1
  for (int i = 0; i < 3; ++i)
    curvature[i] = hinge[i] < 0 ? 0 : length(edge[i]) / (own.area + neighbour_area[i]);
  return matrixCompMult(stiffness, outerProduct(curvature, curvature)) * static_cast<double>(own.area);
}

// Calls visit(particle, weight, hinge) for each way that a fold of the element pushes a particle.
void for_each_push(const Bending& bending, const Bending::Element& element, const auto& visit) {
  for (int pair = 0; pair < 9; ++pair) {
    const int pushing = element.hinge[pair / 3], folded = element.hinge[pair % 3];
    if (pushing < 0 || folded < 0) continue;
    const Bending::Hinge& hinge = bending.hinges[pushing];
    for (int i = 0; i < 4; ++i)
      visit(hinge.corner[i], hinge.weights[i] * element.stiffness[pair / 3][pair % 3], folded);
  }
}

// A triangle's stiffest vibration grows as the fourth power of its fineness, so slivers and tiny triangles
// would set the step for all. They are softened until they vibrate no faster than a few times what nine
// tenths of the area does. So small a part holds little of a fold's angle, even then.
void soften_outliers(const FabricMesh& mesh, Bending& bending) {
  constexpr double usual_share = 0.9, most_over_usual = 3;
  std::vector<double> rate(mesh.rest.size());
  for (const Bending::Element& element : bending.elements) {
    for_each_push(bending, element, [&](std::uint32_t particle, float weight, int hinge) {
      rate[particle] += std::abs(weight) * dot(abs(bending.hinges[hinge].weights), glm::vec4(1)) /
                        mesh.particle_area[particle];
    });
  }
  std::vector<std::uint32_t> order(rate.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(rate[i], i); });
  double most = 0, area = 0;
  for (auto i = order.begin(); i != order.end() && area < usual_share * mesh.area; ++i) {
    area += mesh.particle_area[*i];
    most = most_over_usual * rate[*i];
  }
  // Whole rows of slivers can touch more than a tenth of the area. Sound meshes come to between 250 and
  // 1,200.
  most = std::min(most, 1500 * mesh.fineness * mesh.fineness);
  for (Bending::Element& element : bending.elements) {
    double worst = most;
    for_each_push(bending, element, [&](std::uint32_t particle, float /*weight*/, int /*hinge*/) {
      worst = std::max(worst, rate[particle]);
    });
    if (worst > most) element.stiffness *= most / worst;
  }
}

// add(row, entry) is for terms(row) to call; entries in one column are summed.
SparseRows sum_rows(std::size_t rows, std::size_t columns, const auto& terms) {
  SparseRows matrix;
  std::vector<std::int64_t> place(columns, -1);
  for (std::uint32_t row = 0; row < rows; ++row) {
    terms(row, [&](std::uint32_t column, float value) {
      if (place[column] < matrix.first.back()) {
        place[column] = std::ssize(matrix.entries);
        matrix.entries.push_back({column, 0});
      }
      matrix.entries[place[column]].value += value;
    });
    matrix.first.push_back(static_cast<std::uint32_t>(matrix.entries.size()));
  }
  return matrix;
}

void assemble(const FabricMesh& mesh, Bending& bending) {
  const std::size_t count = mesh.rest.size();
  std::vector<std::vector<std::uint32_t>> elements_of(count);
  for (std::uint32_t e = 0; e < bending.elements.size(); ++e) {
    for_each_push(bending, bending.elements[e], [&](std::uint32_t particle, float /*weight*/, int /*hinge*/) {
      if (elements_of[particle].empty() || elements_of[particle].back() != e)
        elements_of[particle].push_back(e);
    });
  }
  const SparseRows by_fold = sum_rows(count, bending.hinges.size(), [&](std::uint32_t row, const auto& add) {
    for (const std::uint32_t e : elements_of[row]) {
      for_each_push(bending, bending.elements[e], [&](std::uint32_t particle, float weight, int hinge) {
        if (particle == row) add(hinge, weight);
      });
    }
  });
  bending.by_position = sum_rows(count, count, [&](std::uint32_t row, const auto& add) {
    for (const auto [column, weight] : by_fold.row(row)) {
      const Bending::Hinge& hinge = bending.hinges[column];
      for (int i = 0; i < 4; ++i) {
        if (hinge.corner[i] != row) add(hinge.corner[i], -weight * hinge.weights[i]);
      }
    }
  });
  if (!mesh.keeps_curves) return;
  bending.by_normal = by_fold;
  for (auto& [hinge, weight] : bending.by_normal.entries) weight *= bending.hinges[hinge].rest_fold;
}

// Gershgorin's bound. It holds for any positive weights on the particles, and each round of the power method
// gives weights that make it tighter.
double stiffest_mode_of(const FabricMesh& mesh, const SparseRows& matrix) {
  std::vector<double> weight(mesh.rest.size(), 1), next = weight;
  double bound = 0;
  for (int round = 0; round < 4; ++round) {
    bound = 0;
    for (std::size_t i = 0; i < weight.size(); ++i) {
      double diagonal = 0, others = 0;
      for (const auto [column, value] : matrix.row(i)) {
        diagonal += value;
        others += std::abs(value) * weight[column];
      }
      next[i] = (std::abs(diagonal) * weight[i] + others) / mesh.particle_area[i] + 1e-30;
      bound = std::max(bound, next[i] / weight[i]);
    }
    std::swap(weight, next);
  }
  return bound;
}

}  // namespace

Bending::Bending(const FabricMesh& mesh, const std::vector<bool>& is_fixed)
    : elements(mesh.triangles.size(), {glm::ivec3(-1), glm::mat3(0)}) {
  std::vector<glm::uvec3> neighbour(mesh.triangles.size(), glm::uvec3(0));
  find_hinges(mesh, *this, neighbour);
  const auto free_area = [&](std::size_t t) {
    const glm::uvec3 corner = mesh.triangles[t].corner;
    return is_fixed[corner.x] && is_fixed[corner.y] && is_fixed[corner.z] ? 0 : mesh.triangles[t].area;
  };
  for (std::size_t t = 0; t < elements.size(); ++t) {
    if (free_area(t) == 0) continue;
    elements[t].stiffness =
        stiffness_of(mesh, mesh.triangles[t], elements[t].hinge,
                     {free_area(neighbour[t].x), free_area(neighbour[t].y), free_area(neighbour[t].z)});
  }
  soften_outliers(mesh, *this);
  assemble(mesh, *this);
  // Normals that turn with the positions add to the stiffness.
  stiffest_mode = (mesh.keeps_curves ? 2 : 1) * stiffest_mode_of(mesh, by_position);
}

double Bending::energy(std::span<const PackedParticle> particles) const {
  const auto position = [&](std::uint32_t i) { return glm::vec3(particles[i].position); };
  std::vector<glm::vec3> folds(hinges.size() + 1);  // the first is for free edges
  constexpr std::size_t chunk = 4096;
  parallel_chunks(hinges.size(), chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      folds[i + 1] = fold_of(hinges[i], position);
      if (hinges[i].rest_fold != 0) folds[i + 1] -= hinges[i].rest_fold * hinges[i].normal(position);
    }
  });
  std::vector<double> sums(elements.size() / chunk + 1);
  parallel_chunks(elements.size(), chunk, [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (const auto& [hinge, stiffness] : std::span(elements).subspan(begin, end - begin)) {
      const glm::mat3 own(folds[hinge.x + 1], folds[hinge.y + 1], folds[hinge.z + 1]),
          moments = own * stiffness;
      sum += dot(own[0], moments[0]) + dot(own[1], moments[1]) + dot(own[2], moments[2]);
    }
    sums[begin / chunk] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / 2;
}

}  // namespace kinelab::sim
