// Where two parts of a mesh pass through each other, they meet along a line. The vertices go downhill in that
// line's length until it is gone (Volino and Magnenat-Thalmann, "Resolving Surface Collisions through
// Intersection Contour Minimization", 2006). That needs no history, and no inside or outside.
#include "sim/contact/untangling.hpp"

#include <algorithm>

#include "sim/contact/closest.hpp"
#include "sim/contact/contact_mesh.hpp"
#include "sim/contact/triangle_tree.hpp"
#include "sim/core/interruption.hpp"

namespace kinelab::sim {

namespace {

bool has_corner(glm::uvec3 triangle, std::uint32_t vertex) {
  return any(equal(triangle, glm::uvec3(vertex)));
}

glm::dvec3 unit_or_zero(glm::dvec3 v) { return v / std::sqrt(dot(v, v) + 1e-300); }

class Untangler {
 public:
  explicit Untangler(TriangleMesh& mesh)
      : mesh_(mesh),
        modelled_(mesh.positions),
        tree_(mesh),
        fans_(mesh.positions.size(), mesh.triangles),
        is_suspect_(mesh.positions.size(), true),
        most_crossings_(3 * mesh.triangles.size() + 100) {
    for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
      double sum = 0;
      for (const glm::ivec2 rim : fans_.of(i)) sum += distance(mesh.positions[rim.x], mesh.positions[rim.y]);
      spacing_.push_back(sum / static_cast<double>(std::max<std::size_t>(fans_.of(i).size(), 1)));
    }
  }

  // Says whether no crossing is left.
  bool run() {
    constexpr int most_steps = 400, parting_steps = 20;
    find_crossings();
    if (crossings_.empty()) return true;
    // With more than this, it is making the tangle worse.
    most_crossings_ = std::min(most_crossings_, 3 * crossings_.size() + 100);
    is_suspect_.assign(is_suspect_.size(), false);
    for (int step = 0; !crossings_.empty(); ++step) {
      if (step == most_steps || crossings_.size() > most_crossings_) return false;
      shorten_lines();
      limit_strain();
      find_crossings();
    }
    for (int step = 0; step < parting_steps; ++step) part_layers();
    return true;
  }

 private:
  // An edge of one triangle, from its corner `first` to the next, that passes through another.
  struct Crossing {
    std::uint32_t triangle;
    int first;
    std::uint32_t pierced;
    Piercing at;
  };

  // Calls visit(a, b) and visit(b, a) for the triangles that may be within this share of an edge of each
  // other, if either has a suspect corner. It stops once there are too many crossings.
  void for_each_pair(double share, const auto& visit) const {
    const auto is_suspect = [&](std::uint32_t triangle) {
      const glm::uvec3 corner = mesh_.triangles[triangle];
      return is_suspect_[corner.x] || is_suspect_[corner.y] || is_suspect_[corner.z];
    };
    for (std::uint32_t a = 0; a < mesh_.triangles.size() && crossings_.size() <= most_crossings_; ++a) {
      if (!is_suspect(a)) continue;
      if (a % 64 == 0) Interruption::allow();
      const auto margin = static_cast<float>(share * spacing_[mesh_.triangles[a].x]);
      tree_.for_each_in({tree_.bounds(a).low - margin, tree_.bounds(a).high + margin}, [&](std::uint32_t b) {
        if (b <= a && is_suspect(b)) return;
        visit(a, b);
        visit(b, a);
      });
    }
  }

  void find_crossings() {
    tree_.refit();
    crossings_.clear();
    for_each_pair(0, [&](std::uint32_t a, std::uint32_t b) {
      for (int i = 0; i < 3; ++i) {
        const std::uint32_t from = mesh_.triangles[a][i], to = mesh_.triangles[a][(i + 1) % 3];
        if (has_corner(mesh_.triangles[b], from) || has_corner(mesh_.triangles[b], to)) continue;
        if (const auto at = piercing_of(mesh_.positions[from], mesh_.positions[to], tree_.corners(b)))
          crossings_.push_back({a, i, b, *at});
      }
    });
  }

  // How fast the line in the edge's own triangle shortens, as the edge moves. It has no limit for an edge
  // that grazes, so it is softened there.
  glm::dvec3 downhill(const Crossing& crossing) const {
    constexpr double steepest = 3;
    const glm::dmat3 own = tree_.corners(crossing.triangle), other = tree_.corners(crossing.pierced);
    const glm::dvec3 edge = own[(crossing.first + 1) % 3] - own[crossing.first];
    const glm::dvec3 own_normal = cross(own[1] - own[0], own[2] - own[0]);
    const glm::dvec3 normal = unit_or_zero(cross(other[1] - other[0], other[2] - other[0]));
    glm::dvec3 line = unit_or_zero(cross(normal, own_normal));
    if (dot(line, cross(own_normal, edge)) < 0) line = -line;
    const glm::dvec3 slope = line - dot(edge, line) / dot(edge, normal) * normal;
    return slope / std::sqrt(1 + dot(slope, slope) / (steepest * steepest));
  }

  // The paper moves each line's surroundings as one. Here the slope is spread along the mesh instead, so that
  // the cloth round a line goes with it.
  void shorten_lines() {
    constexpr std::size_t spreading_passes = 16;
    constexpr double step_share = 0.2;  // of an edge, for the vertex that moves most
    std::vector<glm::dvec3> slopes(mesh_.positions.size(), glm::dvec3(0)), next = slopes;
    std::vector<std::uint32_t> reached;
    std::vector<bool> is_reached(slopes.size());
    const auto add = [&](std::uint32_t vertex, glm::dvec3 slope) {
      slopes[vertex] += slope;
      if (!is_reached[vertex]) reached.push_back(vertex);
      is_reached[vertex] = true;
    };
    double edge = 0;
    for (const Crossing& crossing : crossings_) {
      const glm::dvec3 slope = downhill(crossing);
      const glm::uvec3 own = mesh_.triangles[crossing.triangle];
      add(own[crossing.first], (1 - crossing.at.share) * slope);
      add(own[(crossing.first + 1) % 3], crossing.at.share * slope);
      for (int i = 0; i < 3; ++i) add(mesh_.triangles[crossing.pierced][i], -crossing.at.weights[i] * slope);
      // Its slopes may cancel, so that it does not move. It must be found again all the same.
      for (int i = 0; i < 3; ++i) is_suspect_[own[i]] = true;
      edge += spacing_[own[crossing.first]] / static_cast<double>(crossings_.size());
    }
    for (std::size_t pass = 0, grown = 0; pass < spreading_passes; ++pass) {
      for (const std::size_t end = reached.size(); grown < end; ++grown) {
        for (const glm::uvec2 rim : fans_.of(reached[grown])) {
          for (const std::uint32_t neighbour : {rim.x, rim.y}) add(neighbour, glm::dvec3(0));
        }
      }
      for (const std::uint32_t i : reached) {
        glm::dvec3 sum = 2.0 * slopes[i];
        for (const glm::uvec2 rim : fans_.of(i)) sum += slopes[rim.x] + slopes[rim.y];
        next[i] = sum / (2.0 * static_cast<double>(1 + fans_.of(i).size()));
      }
      std::swap(slopes, next);
    }
    double steepest = 1e-30;
    for (const std::uint32_t i : reached) steepest = std::max(steepest, length(slopes[i]));
    for (const std::uint32_t i : reached) {
      if (length(slopes[i]) < 1e-3 * steepest) continue;
      mesh_.positions[i] += step_share * edge / steepest * slopes[i];
      is_suspect_[i] = true;
    }
  }

  // The untangled mesh becomes the cloth's rest shape, so its edges should keep their lengths.
  void limit_strain() {
    constexpr float most_strain = 0.1F;
    for (std::uint32_t i = 0; i < modelled_.size(); ++i) {
      if (!is_suspect_[i]) continue;
      for (const glm::uvec2 rim : fans_.of(i)) {
        for (const std::uint32_t j : {rim.x, rim.y}) {
          const glm::vec3 line = mesh_.positions[j] - mesh_.positions[i];
          const float now = length(line), rest = distance(modelled_[i], modelled_[j]);
          const float excess = now - std::clamp(now, (1 - most_strain) * rest, (1 + most_strain) * rest);
          if (excess == 0 || now == 0) continue;
          mesh_.positions[i] += excess / now / 2 * line;
          mesh_.positions[j] -= excess / now / 2 * line;
          is_suspect_[j] = true;
        }
      }
    }
  }

  // The layers have only just come apart, and contact needs room between them. A move that would make a
  // crossing is taken back.
  void part_layers() {
    constexpr double gap_share = 0.1;                                       // of an edge
    std::vector<glm::dvec4> pushes(mesh_.positions.size(), glm::dvec4(0));  // the fourth is their weight
    const auto part = [&](PairKind kind, glm::uvec4 vertex) {
      Corners corners;
      double gap = 1e300;
      for (int i = 0; i < 4; ++i) {
        corners[i] = mesh_.positions[vertex[i]];
        gap = std::min(gap, gap_share * spacing_[vertex[i]]);
      }
      const Closest near = closest(kind, corners);
      for (int i = 0; i < 4 && near.distance < gap; ++i)
        pushes[vertex[i]] +=
            glm::dvec4(near.weights[i] * (gap - near.distance) / 2 * near.normal, std::abs(near.weights[i]));
    };
    for_each_pair(gap_share, [&](std::uint32_t a, std::uint32_t b) {
      const glm::uvec3 one = mesh_.triangles[a], other = mesh_.triangles[b];
      if (has_corner(other, one.x) || has_corner(other, one.y) || has_corner(other, one.z)) return;
      for (int i = 0; i < 3; ++i) {
        part(PairKind::vertex_triangle, {one[i], other});
        for (int j = 0; j < 3 && a < b; ++j)
          part(PairKind::edge_edge, {one[i], one[(i + 1) % 3], other[j], other[(j + 1) % 3]});
      }
    });
    const std::vector<glm::vec3> before = mesh_.positions;
    for (std::uint32_t i = 0; i < pushes.size(); ++i) {
      is_suspect_[i] = pushes[i].w > 0;
      if (is_suspect_[i]) mesh_.positions[i] += glm::dvec3(pushes[i]) / std::max(pushes[i].w, 1.0);
    }
    for (find_crossings(); !crossings_.empty(); find_crossings()) {
      for (const Crossing& crossing : crossings_) {
        for (const std::uint32_t triangle : {crossing.triangle, crossing.pierced}) {
          const glm::uvec3 corner = mesh_.triangles[triangle];
          for (int i = 0; i < 3; ++i) mesh_.positions[corner[i]] = before[corner[i]];
        }
      }
    }
  }

  TriangleMesh& mesh_;
  std::vector<glm::vec3> modelled_;
  TriangleTree tree_;
  Fans fans_;
  std::vector<double> spacing_;   // the mean edge round each vertex
  std::vector<bool> is_suspect_;  // for each vertex; two triangles that have none are known to be apart
  std::vector<Crossing> crossings_;
  std::size_t most_crossings_;  // with more it gives up; at first, enough for every edge to cross something
};

}  // namespace

bool untangle(TriangleMesh& mesh) { return Untangler(mesh).run(); }

}  // namespace kinelab::sim
