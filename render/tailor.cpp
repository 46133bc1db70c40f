#include "render/tailor.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <unordered_map>

#include "render/gpu_geometry.hpp"

namespace kinelab::render {

namespace {

// The outline of a hem, from the front of the cloth round to its back. Each is outward and then along the
// normal, and the places are in thicknesses.
struct HemCorner {
  glm::vec2 place, normal;
};
constexpr std::array<HemCorner, 4> hem_outline{
    {{{-1.6F, 0}, {-0.3F, 1}}, {{0, 0.5F}, {0.5F, 1}}, {{0, -0.5F}, {0.5F, -1}}, {{-1.6F, 0}, {-0.3F, -1}}}};
constexpr unsigned hem_corners = hem_outline.size();

glm::vec3 unit_or_zero(glm::vec3 v) { return v / std::max(glm::length(v), 1e-30F); }

std::uint64_t edge_key(unsigned a, unsigned b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

// Each division makes four triangles of one. Beyond some thousands, an outline shows no corners.
int divisions_of(const Mesh& mesh, std::size_t triangles) {
  constexpr std::size_t most_triangles = 6400;
  constexpr int most_divisions = 3;
  int divisions = 0;
  if (!mesh.material.is_cloth || mesh.material.wireframe) return 0;
  while (divisions < most_divisions && (triangles *= 4) <= most_triangles) ++divisions;
  return divisions;
}

// Triangle t becomes 4t to 4t + 3. The new vertices are numbered from `first` + parents.size().
void divide(std::vector<glm::uvec3>& triangles, std::size_t first, std::vector<glm::uvec2>& parents) {
  std::unordered_map<std::uint64_t, unsigned> middles;
  const auto middle = [&](unsigned a, unsigned b) {
    const auto [entry, is_new] =
        middles.try_emplace(edge_key(a, b), static_cast<unsigned>(first + parents.size()));
    if (is_new) parents.emplace_back(a, b);
    return entry->second;
  };
  std::vector<glm::uvec3> finer;
  for (const glm::uvec3& t : triangles) {
    const glm::uvec3 m{middle(t.x, t.y), middle(t.y, t.z), middle(t.z, t.x)};
    finer.insert(finer.end(), {{t.x, m.x, m.z}, {m.x, t.y, m.y}, {m.z, m.y, t.z}, m});
  }
  triangles = std::move(finer);
}

}  // namespace

void Tailor::split_at_seams(const Geometry& source, std::vector<glm::uvec3>& triangles) {
  std::map<std::pair<unsigned, std::array<float, 5>>, unsigned> numbers;
  for (unsigned corner = 0; corner < 3 * triangles.size(); ++corner) {
    const glm::vec2 uv = print_->uvs.empty() ? glm::vec2(0) : print_->uvs[corner];
    const Color color = print_->colors.empty() ? Color(1) : print_->colors[corner];
    const int i = static_cast<int>(corner % 3);
    const auto [entry, is_new] =
        numbers.try_emplace({source.triangles[corner / 3][i], {uv.x, uv.y, color.r, color.g, color.b}},
                            static_cast<unsigned>(corner_of_vertex_.size()));
    if (is_new) corner_of_vertex_.push_back(corner);
    triangles[corner / 3][i] = entry->second;
  }
}

void Tailor::cut(const Geometry& source) {
  std::vector<glm::uvec3> of_points = source.triangles, of_vertices = source.triangles;
  point_parents_.clear();
  vertex_parents_.clear();
  corner_of_vertex_.clear();
  if (print_) split_at_seams(source, of_vertices);
  undivided_vertices_ = print_ ? corner_of_vertex_.size() : source_points_;
  for (int i = 0; i < divisions_; ++i) {
    divide(of_points, source_points_, point_parents_);
    divide(of_vertices, undivided_vertices_, vertex_parents_);
  }
  point_of_vertex_.assign(undivided_vertices_ + vertex_parents_.size(), 0);
  std::unordered_map<std::uint64_t, int> uses;
  for (std::size_t t = 0; t < of_points.size(); ++t) {
    for (int i = 0; i < 3; ++i) {
      point_of_vertex_[of_vertices[t][i]] = of_points[t][i];
      if (has_hem_) ++uses[edge_key(of_points[t][i], of_points[t][(i + 1) % 3])];
    }
  }

  rim_.clear();
  std::map<int, std::vector<glm::uvec3>> by_texture;
  for (std::size_t t = 0; t < of_points.size(); ++t) {
    const bool has_textures = print_ && !print_->texture_of_triangle.empty();
    std::vector<glm::uvec3>& patch =
        by_texture[has_textures ? print_->texture_of_triangle[t >> 2 * divisions_] : -1];
    patch.push_back(of_vertices[t]);
    for (int i = 0; i < 3 && has_hem_; ++i) {
      if (uses[edge_key(of_points[t][i], of_points[t][(i + 1) % 3])] != 1) continue;
      const auto first = static_cast<unsigned>(point_of_vertex_.size() + rim_.size() * 2 * hem_corners);
      rim_.emplace_back(of_vertices[t][i], of_vertices[t][(i + 1) % 3]);
      for (unsigned from = first; from + 1 < first + hem_corners; ++from) {
        const unsigned to = from + hem_corners;
        patch.insert(patch.end(), {{from, from + 1, to + 1}, {from, to + 1, to}});
      }
    }
  }
  patches_.clear();
  result_.triangles.clear();
  for (const auto& [texture, triangles] : by_texture) {
    patches_.push_back({result_.triangles.size(), triangles.size(), texture});
    result_.triangles.insert(result_.triangles.end(), triangles.begin(), triangles.end());
  }
}

// A new point is at the middle of the cubic curve that leaves each end of its edge square to the normal there
// (Vlachos, Peters, Boyd and Mitchell, "Curved PN Triangles", 2001).
void Tailor::place_points(const Geometry& source) {
  points_ = source.positions;
  normals_ = source.normals;
  if (normals_.empty()) smooth_normals(source, normals_);
  spacing_ = 0;
  for (const glm::uvec3& t : source.triangles) spacing_ += glm::distance(points_[t.x], points_[t.y]);
  spacing_ /= static_cast<float>(std::max<std::size_t>(source.triangles.size(), 1) << divisions_);
  for (glm::vec3& normal : normals_) normal = unit_or_zero(normal);
  for (const glm::uvec2 ends : point_parents_) {
    const glm::vec3 a = normals_[ends.x], b = normals_[ends.y], edge = points_[ends.y] - points_[ends.x];
    points_.push_back(points_[ends.x] + edge / 2.0F + (glm::dot(edge, b) * b - glm::dot(edge, a) * a) / 8.0F);
    normals_.push_back(unit_or_zero(a + b));
  }
}

void Tailor::place_hem(float thickness) {
  outward_.assign(rim_.empty() ? 0 : points_.size(), glm::vec3(0));
  for (const RimEdge& edge : rim_) {
    const unsigned from = point_of_vertex_[edge.x], to = point_of_vertex_[edge.y];
    for (const unsigned end : {from, to})
      outward_[end] += unit_or_zero(glm::cross(points_[to] - points_[from], normals_[end]));
  }
  for (const RimEdge& edge : rim_) {
    for (const unsigned end : {point_of_vertex_[edge.x], point_of_vertex_[edge.y]}) {
      const glm::mat2x3 frame(unit_or_zero(outward_[end]), normals_[end]);
      for (const HemCorner& corner : hem_outline) {
        result_.positions.push_back(points_[end] + frame * (thickness * corner.place));
        result_.normals.push_back(frame * corner.normal);
      }
    }
  }
}

template <class Value>
void Tailor::carry(const std::vector<Value>& of_points, const std::vector<Value>& of_corners,
                   std::vector<Value>& result) const {
  result.clear();
  if (of_points.empty() && of_corners.empty()) return;
  for (std::size_t vertex = 0; vertex < undivided_vertices_; ++vertex)
    result.push_back(of_corners.empty() ? of_points[point_of_vertex_[vertex]]
                                        : of_corners[corner_of_vertex_[vertex]]);
  for (const glm::uvec2 ends : vertex_parents_) result.push_back((result[ends.x] + result[ends.y]) / 2.0F);
  for (const RimEdge& edge : rim_) {
    for (const Value& value : {result[edge.x], result[edge.y]})
      result.insert(result.end(), hem_corners, value);
  }
}

const Geometry& Tailor::sew(const Mesh& mesh) {
  const Geometry& source = mesh.shared_geometry ? *mesh.shared_geometry : mesh.geometry;
  const int divisions = divisions_of(mesh, source.triangles.size());
  const bool has_hem = mesh.material.hem > 0 && !mesh.material.wireframe;
  if (divisions != divisions_ || has_hem != has_hem_ || mesh.print != print_ ||
      source.positions.size() != source_points_ || source.triangles != source_triangles_) {
    divisions_ = divisions;
    has_hem_ = has_hem;
    print_ = mesh.print;
    source_points_ = source.positions.size();
    source_triangles_ = source.triangles;
    cut(source);
  }
  place_points(source);
  result_.positions.clear();
  result_.normals.clear();
  for (const unsigned point : point_of_vertex_) {
    result_.positions.push_back(points_[point]);
    result_.normals.push_back(normals_[point]);
  }
  place_hem(mesh.material.hem);
  static const Print no_print;
  const Print& print = print_ ? *print_ : no_print;
  carry(source.uvs, print.uvs, result_.uvs);
  carry(source.colors, print.colors, result_.colors);
  return result_;
}

}  // namespace kinelab::render
