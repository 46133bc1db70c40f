#include "app/cloth/panels.hpp"

#include <array>
#include <complex>
#include <glm/geometric.hpp>
#include <map>
#include <utility>

#include "app/cloth/weave.hpp"

namespace kinelab::app {

namespace {

using Flat = std::complex<double>;  // a point of the plane, which a product turns

// The mesh, cut along its seams. A point on a seam is there once for each panel.
struct Panels {
  std::vector<Flat> points;
  std::vector<glm::uvec3> triangles;
  std::vector<bool> is_mirrored;  // for each triangle: its corners run clockwise
};

double signed_area(Flat a, Flat b, Flat c) { return (std::conj(b - a) * (c - a)).imag() / 2; }

// `corner(t, i)` gives a number that tells the panel apart from the vertex's others, and the place in it.
template <class Corner>
Panels cut(std::span<const glm::uvec3> triangles, const Corner& corner) {
  Panels panels;
  std::map<std::tuple<unsigned, int, double, double>, unsigned> numbers;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    glm::uvec3& corners = panels.triangles.emplace_back();
    for (int i = 0; i < 3; ++i) {
      const auto [panel, place] = corner(t, i);
      const auto [entry, is_new] = numbers.try_emplace({triangles[t][i], panel, place.real(), place.imag()},
                                                       static_cast<unsigned>(panels.points.size()));
      if (is_new) panels.points.push_back(place);
      corners[i] = entry->second;
    }
  }
  return panels;
}

// Empty if many triangles have no area in the texture, or if it is cut into scraps, as a scanner's is.
Panels texture_islands(std::span<const glm::uvec3> triangles, const sim::ObjSurface& file) {
  bool is_whole = true;
  Panels panels = cut(triangles, [&](std::size_t t, int i) {
    const int uv = file.file.faces[t][triangles[t][i] == file.mesh.triangles[t][i] ? i : (3 - i) % 3].uv;
    is_whole = is_whole && uv >= 0 && length(file.file.uvs[uv]) < 1e9;
    return std::pair(0, is_whole ? Flat(file.file.uvs[uv].x, file.file.uvs[uv].y) : Flat());
  });
  std::size_t without_area = 0;
  for (const glm::uvec3& t : panels.triangles) {
    const double area = signed_area(panels.points[t.x], panels.points[t.y], panels.points[t.z]);
    panels.is_mirrored.push_back(area < 0);
    without_area += area == 0 ? 1 : 0;
  }
  const bool has_scraps = panels.points.size() > 3 * file.mesh.positions.size() / 2 + 16;
  return is_whole && !has_scraps && 20 * without_area <= triangles.size() ? panels : Panels();
}

// As seen along the axis in which the mesh is thinnest. Which way a triangle faces is averaged with its
// neighbours, so that a pleat makes no seam.
Panels front_and_back(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles) {
  constexpr int smoothing_rounds = 12;
  const std::vector<glm::vec2> seen = weave_uvs(positions, {}, glm::vec3(1));
  const auto place = [&](unsigned vertex) { return Flat(seen[vertex].x, seen[vertex].y); };
  std::vector<double> facing;
  for (const glm::uvec3& t : triangles) facing.push_back(signed_area(place(t.x), place(t.y), place(t.z)));
  for (int round = 0; round < smoothing_rounds; ++round) {
    std::vector<glm::dvec2> sums(positions.size(), glm::dvec2(0));  // and how many they are of
    for (std::size_t t = 0; t < triangles.size(); ++t) {
      for (int i = 0; i < 3; ++i) sums[triangles[t][i]] += glm::dvec2(facing[t], 1);
    }
    for (std::size_t t = 0; t < triangles.size(); ++t) {
      const glm::dvec2 sum = sums[triangles[t].x] + sums[triangles[t].y] + sums[triangles[t].z];
      facing[t] = sum.x / sum.y;
    }
  }
  Panels panels = cut(triangles, [&](std::size_t t, int i) {
    return std::pair(facing[t] < 0 ? 1 : 0, place(triangles[t][i]));
  });
  for (const double way : facing) panels.is_mirrored.push_back(way < 0);
  return panels;
}

// Liu, Zhang, Xu, Gotsman and Gortler, "A Local/Global Approach to Mesh Parameterization", 2008, with equal
// weights. In turns, each triangle's true shape is turned to fit the layout, and the layout is fitted to
// them.
class Relaxation {
 public:
  Relaxation(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles, Panels& panels)
      : points_(panels.points), triangles_(panels.triangles) {
    double true_length = 0, flat_length = 0;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
      const glm::dvec3 a = positions[triangles[t].y] - positions[triangles[t].x],
                       b = positions[triangles[t].z] - positions[triangles[t].x];
      const double base = std::max(length(a), 1e-30), height = length(cross(a, b)) / base;
      const Flat apex(dot(a, b) / base, panels.is_mirrored[t] ? -height : height);
      true_sides_.push_back({base, apex - base, -apex});
      true_length += base;
      flat_length += std::abs(side(points_, t, 0));
    }
    for (Flat& point : points_) point *= true_length / std::max(flat_length, 1e-30);
    before_ = points_;
  }

  // The fit is by conjugate gradients, and need not be exact, since the next round goes on from it.
  void round() {
    constexpr int iterations = 12;
    coast();
    std::vector<Flat> residual(points_.size()), pull;
    for (std::size_t t = 0; t < triangles_.size(); ++t) {
      Flat turn;
      for (int i = 0; i < 3; ++i) turn += side(points_, t, i) * std::conj(true_sides_[t][i]);
      turn /= std::max(std::abs(turn), 1e-300);
      for (int i = 0; i < 3; ++i) spread(turn * true_sides_[t][i] - side(points_, t, i), t, i, residual);
    }
    std::vector<Flat> direction = residual;
    double error = inner(residual, residual);
    const double small_error = 1e-12 * error + 1e-24;
    for (int iteration = 0; iteration < iterations && error > small_error; ++iteration) {
      pull.assign(points_.size(), Flat());
      for (std::size_t t = 0; t < triangles_.size(); ++t) {
        for (int i = 0; i < 3; ++i) spread(side(direction, t, i), t, i, pull);
      }
      const double stride = error / inner(direction, pull), error_before = error;
      for (std::size_t p = 0; p < points_.size(); ++p) {
        points_[p] += stride * direction[p];
        residual[p] -= stride * pull[p];
      }
      error = inner(residual, residual);
      for (std::size_t p = 0; p < points_.size(); ++p)
        direction[p] = residual[p] + error / error_before * direction[p];
    }
  }

 private:
  // A long strip bends only a little in each round, so the layout keeps most of its last move.
  void coast() {
    constexpr double momentum = 0.8;
    for (std::size_t p = 0; p < points_.size(); ++p)
      points_[p] += momentum * (points_[p] - std::exchange(before_[p], points_[p]));
  }
  // Side i runs from corner i to the next.
  Flat side(const std::vector<Flat>& values, std::size_t t, int i) const {
    return values[triangles_[t][(i + 1) % 3]] - values[triangles_[t][i]];
  }
  void spread(Flat along_side, std::size_t t, int i, std::vector<Flat>& sums) const {
    sums[triangles_[t][(i + 1) % 3]] += along_side;
    sums[triangles_[t][i]] -= along_side;
  }
  static double inner(const std::vector<Flat>& a, const std::vector<Flat>& b) {
    double sum = 0;
    for (std::size_t p = 0; p < a.size(); ++p) sum += a[p].real() * b[p].real() + a[p].imag() * b[p].imag();
    return sum;
  }

  std::vector<Flat>& points_;
  std::vector<Flat> before_;  // the points, a round ago
  const std::vector<glm::uvec3>& triangles_;
  std::vector<std::array<Flat, 3>> true_sides_;
};

}  // namespace

std::vector<glm::vec2> flat_panels(std::span<const glm::vec3> positions,
                                   std::span<const glm::uvec3> triangles, const sim::ObjSurface* file) {
  constexpr int rounds = 40;
  Panels panels = file != nullptr ? texture_islands(triangles, *file) : Panels();
  if (panels.points.empty()) panels = front_and_back(positions, triangles);
  Relaxation relaxation(positions, triangles, panels);
  for (int round = 0; round < rounds; ++round) relaxation.round();
  std::vector<glm::vec2> uvs;
  for (const glm::uvec3& t : panels.triangles) {
    for (int i = 0; i < 3; ++i) uvs.emplace_back(panels.points[t[i]].real(), panels.points[t[i]].imag());
  }
  return uvs;
}

}  // namespace kinelab::app
