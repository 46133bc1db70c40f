// Each garment is knitted in rows round the body. A longer row has more vertices, so that the triangles are
// all much the same size. Lengths are in metres, and the mannequin faces +z.
#include "sim/fabric/wardrobe.hpp"

#include <algorithm>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <span>

#include "sim/core/require.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

constexpr float pi = std::numbers::pi_v<float>;

using Curve = std::function<glm::vec3(float)>;  // of a number from 0 to 1
using Row = std::vector<std::uint32_t>;

// The numbers that cut a curve into equal parts of about this length. Both ends are among them.
std::vector<float> even_cuts(const Curve& curve, float length) {
  constexpr int samples = 400;
  std::vector<float> lengths{0};
  for (int i = 0; i < samples; ++i)
    lengths.push_back(lengths.back() + distance(curve(static_cast<float>(i) / samples),
                                                curve(static_cast<float>(i + 1) / samples)));
  const int parts = std::max(1, static_cast<int>(std::round(lengths.back() / length)));
  std::vector<float> cuts{0};
  for (int part = 1; part < parts; ++part) {
    const float wanted = lengths.back() * static_cast<float>(part) / static_cast<float>(parts);
    const auto after = std::ranges::upper_bound(lengths, wanted);
    cuts.push_back((static_cast<float>(after - lengths.begin()) - (*after - wanted) / (*after - after[-1])) /
                   samples);
  }
  cuts.push_back(1);
  return cuts;
}

// Fills the strip between two rows, always by the shorter diagonal.
void stitch(const Row& upper, const Row& lower, TriangleMesh& mesh) {
  const auto apart = [&](std::size_t i, std::size_t j) {
    return distance(mesh.positions[upper[i]], mesh.positions[lower[j]]);
  };
  for (std::size_t i = 0, j = 0; i + 1 < upper.size() || j + 1 < lower.size();) {
    if (j + 1 == lower.size() || (i + 1 < upper.size() && apart(i + 1, j) < apart(i, j + 1))) {
      mesh.triangles.emplace_back(upper[i], lower[j], upper[i + 1]);
      ++i;
    } else {
      mesh.triangles.emplace_back(upper[i], lower[j], lower[j + 1]);
      ++j;
    }
  }
}

std::uint32_t add_vertex(glm::vec3 position, TriangleMesh& mesh) {
  mesh.positions.push_back(position);
  return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

// The surface is a point for each `round` and `down`, both from 0 to 1. Gives its top row.
Row knit(const std::function<glm::vec3(float, float)>& surface, bool is_tube, float edge,
         TriangleMesh& mesh) {
  Row top, above;
  for (const float down : even_cuts([&](float v) { return surface(0.25F, v); }, 0.9F * edge)) {
    Row row;
    for (const float round : even_cuts([&](float u) { return surface(u, down); }, edge))
      row.push_back(is_tube && round == 1 ? row[0] : add_vertex(surface(round, down), mesh));
    if (above.empty()) top = row;
    if (!above.empty()) stitch(above, row, mesh);
    above = row;
  }
  return top;
}

// A quadratic B-spline that runs from the first of the points to the last.
template <class Point>
Point smoothly_along(std::span<const Point> points, float share) {
  const auto last = std::ssize(points) - 1;
  const float place = share * static_cast<float>(last);
  const auto i = static_cast<std::ptrdiff_t>(std::round(place));
  const float t = place - static_cast<float>(i) + 0.5F;
  const Point before = i > 0 ? points[i - 1] : 2.0F * points[0] - points[1],
              after = i < last ? points[i + 1] : 2.0F * points[last] - points[last - 1];
  return points[i] + (1 - t) * (1 - t) / 2 * (before - points[i]) + t * t / 2 * (after - points[i]);
}

// Each section is its height, and how far it reaches to the side, the front and the back. The angle is from
// the front, toward the mannequin's left.
glm::vec3 on_tube(std::span<const glm::vec4> sections, float angle, float down) {
  const glm::vec4 section = smoothly_along(sections, down);
  return {section[1] * std::sin(angle), section[0], section[std::cos(angle) > 0 ? 2 : 3] * std::cos(angle)};
}

TriangleMesh skirt(float edge) {
  const glm::vec4 sections[] = {{1.1, 0.126, 0.098, 0.092},
                                {1.05, 0.134, 0.104, 0.1},
                                {0.95, 0.215, 0.17, 0.185},
                                {0.56, 0.46, 0.43, 0.44}};
  TriangleMesh mesh;
  knit([&](float round, float down) { return on_tube(sections, 2 * pi * (round + 0.5F), down); }, true, edge,
       mesh);
  return mesh;
}

// It joins the vertices of the top row that lie between two distances from the middle, front to back.
void add_strap(const Row& top, float side, float edge, TriangleMesh& mesh) {
  const auto end_at = [&](float facing) {
    Row end(top.begin(), top.end() - 1);
    const auto off_centre = [&](std::uint32_t i) {
      return std::abs(side * mesh.positions[i].x - 0.092F) + (facing * mesh.positions[i].z < 0 ? 1.0F : 0.0F);
    };
    std::ranges::sort(end, {}, off_centre);
    end.resize(1 + static_cast<std::size_t>(std::max(1.0F, std::round(0.055F / edge))));
    std::ranges::sort(end, {}, [&](std::uint32_t i) { return mesh.positions[i].x; });
    return end;
  };
  const Row front = end_at(1), back = end_at(-1);
  const auto along = [&](std::size_t i, float share) {
    const glm::vec3 from = mesh.positions[front[i]], to = mesh.positions[back[i]];
    const float x = 0.85F * (from.x + to.x) / 2 + 0.01F * side, height = 1.512F - 0.25F * std::abs(x);
    const glm::vec3 arch[] = {from, {x, height - 0.02F, 0.025F}, {x, height, -0.065F}, to};
    return smoothly_along<glm::vec3>(arch, share);
  };
  Row below = front;
  for (const float share : even_cuts([&](float s) { return along(front.size() / 2, s); }, edge)) {
    if (share == 0) continue;
    Row row = back;
    for (std::size_t i = 0; i < row.size() && share < 1; ++i) row[i] = add_vertex(along(i, share), mesh);
    stitch(row, below, mesh);
    below = row;
  }
}

TriangleMesh dress(float edge) {
  const glm::vec4 sections[] = {{1.28, 0.158, 0.122, 0.112}, {1.19, 0.142, 0.112, 0.102},
                                {1.09, 0.128, 0.1, 0.094},   {1.04, 0.14, 0.11, 0.108},
                                {0.94, 0.215, 0.17, 0.185},  {0.47, 0.46, 0.43, 0.44}};
  const auto surface = [&](float round, float down) {
    const float angle = 2 * pi * (round + 0.5F), across = std::abs(std::sin(angle));
    // The top edge rises to the straps, and dips under the arms and at the neck.
    const float rise =
        0.075F * glm::smoothstep(1.02F, 0.65F, across) - 0.04F * glm::smoothstep(0.5F, 0.0F, across);
    return on_tube(sections, angle, down) + glm::vec3(0, rise * glm::smoothstep(0.45F, 0.0F, down), 0);
  };
  TriangleMesh mesh;
  const Row top = knit(surface, true, edge, mesh);
  for (const float side : {-1.0F, 1.0F}) add_strap(top, side, edge, mesh);
  return mesh;
}

// It goes nearly round the neck, but only behind the arms.
TriangleMesh cape(float edge) {
  const glm::vec4 sections[] = {
      {1.52, 0.06, 0.056, 0.058}, {1.47, 0.18, 0.08, 0.095}, {1.33, 0.32, 0.1, 0.17}, {0.5, 0.72, 0.1, 0.5}};
  const auto surface = [&](float round, float down) {
    const float half_angle = glm::mix(0.37F * pi, 0.62F * pi, glm::smoothstep(0.62F, 0.0F, down));
    return on_tube(sections, pi + (2 * round - 1) * half_angle, down) - glm::vec3(0, 0, 0.022F);
  };
  TriangleMesh mesh;
  knit(surface, false, edge, mesh);
  return mesh;
}

}  // namespace

std::vector<std::string> garment_names() { return {"dress", "skirt", "cape"}; }

TriangleMesh garment_named(std::string_view name, float edge) {
  require(edge >= 0.002F && edge <= 0.1F, "a garment's edge must be from 0.002 to 0.1 m, not {:g}", edge);
  if (name == "dress") return dress(edge);
  if (name == "skirt") return skirt(edge);
  require(name == "cape", "there is no garment {}{}", in_quotes(name), suggestion(name, garment_names()));
  return cape(edge);
}

}  // namespace kinelab::sim
