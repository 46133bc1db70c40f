#include "sim/springs/shape.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <map>
#include <set>
#include <span>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

namespace {

void require_side(int particles, double length) {
  require(particles >= 2, "a side needs at least 2 particles, not {}", particles);
  require(length > 0 && is_finite(length), "a side's length must be above 0 and finite, not {}", length);
}

// Springs from each point of a lattice to the one that is `step` further on.
struct Stencil {
  glm::ivec3 step;
  SpringKind kind;
};

// Particles at origin + axes·(x, y, z), with x counting fastest.
Shape lattice(glm::ivec3 size, glm::dvec3 origin, const std::array<glm::dvec3, 3>& axes,
              std::span<const Stencil> stencils) {
  require_room_for(1.0 * size.x * size.y * size.z);
  require_finite("a shape's place", origin);
  const auto index = [&](glm::ivec3 at) {
    return static_cast<std::uint32_t>((at.z * size.y + at.y) * size.x + at.x);
  };
  const auto offset = [&](glm::dvec3 at) { return at.x * axes[0] + at.y * axes[1] + at.z * axes[2]; };
  Shape shape;
  for (int i = 0; i < size.x * size.y * size.z; ++i) {
    const glm::ivec3 at(i % size.x, i / size.x % size.y, i / (size.x * size.y));
    shape.positions.emplace_back(origin + offset(at));
    for (const Stencil& stencil : stencils) {
      const glm::ivec3 other = at + stencil.step;
      if (any(lessThan(other, glm::ivec3(0))) || any(greaterThanEqual(other, size))) continue;
      shape.springs.push_back(
          {index(at), index(other), static_cast<float>(glm::length(offset(stencil.step))), stencil.kind});
    }
  }
  return shape;
}

// Two triangles for each cell of a grid of particles. The diagonals alternate, so no direction is favoured.
void add_surface(Shape& shape, std::uint32_t first, glm::uvec2 counts, glm::uvec2 strides) {
  for (std::uint32_t j = 0; j + 1 < counts.y; ++j) {
    for (std::uint32_t i = 0; i + 1 < counts.x; ++i) {
      const std::uint32_t corner = first + i * strides.x + j * strides.y;
      std::array ring{corner, corner + strides.y, corner + strides.y + strides.x, corner + strides.x};
      std::rotate(ring.begin(), ring.begin() + (i + j) % 2, ring.end());
      shape.triangles.emplace_back(ring[0], ring[1], ring[2]);
      shape.triangles.emplace_back(ring[0], ring[2], ring[3]);
    }
  }
}

}  // namespace

Shape sheet_shape(int columns, int rows, glm::vec3 center, glm::vec3 across, glm::vec3 along) {
  require_side(columns, glm::length(glm::dvec3(across)));
  require_side(rows, glm::length(glm::dvec3(along)));
  using enum SpringKind;
  const Stencil stencils[] = {{{1, 0, 0}, structural}, {{0, 1, 0}, structural}, {{1, 1, 0}, shear},
                              {{-1, 1, 0}, shear},     {{2, 0, 0}, bend},       {{0, 2, 0}, bend}};
  const std::array axes{glm::dvec3(across) / (columns - 1.0), glm::dvec3(along) / (rows - 1.0),
                        glm::dvec3(0)};
  Shape shape = lattice({columns, rows, 1}, center - (across + along) / 2.0F, axes, stencils);
  add_surface(shape, 0, {columns, rows}, {1, columns});
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      shape.uvs.emplace_back(column * glm::length(axes[0]), row * glm::length(axes[1]));
    }
  }
  return shape;
}

Shape rope_shape(int nodes, glm::dvec3 start, glm::dvec3 end) {
  require_side(nodes, glm::distance(start, end));
  const Stencil stencils[] = {{{1, 0, 0}, SpringKind::structural}};
  return lattice({nodes, 1, 1}, start, {(end - start) / (nodes - 1.0), glm::dvec3(0), glm::dvec3(0)},
                 stencils);
}

Shape cube_shape(int resolution, float size) {
  return block_shape(glm::ivec3(resolution), {-size / 2, 0, -size / 2}, glm::dvec3(size));
}

Shape block_shape(glm::ivec3 counts, glm::dvec3 corner, glm::dvec3 size) {
  for (int axis = 0; axis < 3; ++axis) require_side(counts[axis], size[axis]);
  // The 13 neighbours that come later in the numbering.
  std::vector<Stencil> stencils;
  for (int i = 14; i < 27; ++i) {
    const glm::ivec3 step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    const bool on_a_face = step.x * step.x + step.y * step.y + step.z * step.z == 2;
    stencils.push_back({step, on_a_face ? SpringKind::shear : SpringKind::structural});
  }
  const glm::dvec3 cell = size / (glm::dvec3(counts) - 1.0);
  Shape shape =
      lattice(counts, corner, {glm::dvec3(cell.x, 0, 0), glm::dvec3(0, cell.y, 0), glm::dvec3(0, 0, cell.z)},
              stencils);
  const glm::uvec3 strides(1, counts.x, counts.x * counts.y);
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    add_surface(shape, 0, {counts[u], counts[v]}, {strides[u], strides[v]});
    add_surface(shape, (counts[axis] - 1) * strides[axis], {counts[v], counts[u]}, {strides[v], strides[u]});
  }
  return shape;
}

Shape mesh_shape(std::vector<glm::vec3> positions, std::vector<glm::uvec3> triangles) {
  require_room_for(static_cast<double>(positions.size()));
  Shape shape{std::move(positions), {}, std::move(triangles)};
  require_valid(shape);
  using Ends = std::pair<std::uint32_t, std::uint32_t>;
  std::map<Ends, std::uint32_t> far_corner_of_edge;
  std::set<Ends> across_edges;
  for (const glm::uvec3& triangle : shape.triangles) {
    for (int i = 0; i < 3; ++i) {
      const auto [edge, is_new] =
          far_corner_of_edge.emplace(std::minmax(triangle[(i + 1) % 3], triangle[(i + 2) % 3]), triangle[i]);
      if (!is_new && edge->second != triangle[i]) across_edges.insert(std::minmax(edge->second, triangle[i]));
    }
  }
  const auto join = [&](Ends ends, SpringKind kind) {
    const float rest = glm::distance(shape.positions[ends.first], shape.positions[ends.second]);
    if (rest > 0) shape.springs.push_back({ends.first, ends.second, rest, kind});
  };
  for (const auto& edge : far_corner_of_edge) join(edge.first, SpringKind::structural);
  for (const Ends& ends : across_edges) {
    if (!far_corner_of_edge.contains(ends)) join(ends, SpringKind::bend);
  }
  return shape;
}

}  // namespace kinelab::sim
