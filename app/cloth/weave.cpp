#include "app/cloth/weave.hpp"

#include <algorithm>
#include <utility>

#include "render/draw/mesh.hpp"

namespace kinelab::app {

namespace {

// Each direction spreads outward to the triangles that have none. `reached` lists those that have one.
void spread(const sim::TriangleMesh& mesh, std::vector<std::size_t> reached, std::vector<glm::vec3>& warp) {
  std::vector<std::vector<std::size_t>> bare_round(mesh.positions.size());
  for (std::size_t t = 0; t < warp.size(); ++t) {
    for (int i = 0; i < 3 && warp[t] == glm::vec3(0); ++i) bare_round[mesh.triangles[t][i]].push_back(t);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::size_t from = reached[next];
    for (int i = 0; i < 3; ++i) {
      for (const std::size_t t : std::exchange(bare_round[mesh.triangles[from][i]], {})) {
        if (warp[t] != glm::vec3(0)) continue;
        warp[t] = warp[from];
        reached.push_back(t);
      }
    }
  }
  const glm::vec3 for_loose_pieces = warp[reached[0]];
  std::ranges::replace(warp, glm::vec3(0), for_loose_pieces);
}

}  // namespace

std::vector<glm::vec3> texture_warp(const sim::ObjSurface& surface, std::span<const glm::vec3> positions) {
  constexpr double least_sine = 1e-3;  // of the angle at a corner of the texture's triangle
  std::vector<glm::vec3> warp(surface.mesh.triangles.size(), glm::vec3(0));
  std::vector<std::size_t> textured;
  for (std::size_t t = 0; t < warp.size(); ++t) {
    const std::vector<sim::ObjFile::Corner>& face = surface.file.faces[t];
    if (std::ranges::any_of(face, [](const sim::ObjFile::Corner& corner) { return corner.uv < 0; })) continue;
    const auto uv = [&](int i) { return glm::dvec2(surface.file.uvs[face[i].uv]); };
    const auto point = [&](int i) { return glm::dvec3(positions[surface.mesh.triangles[t][i]]); };
    const glm::dvec2 a = uv(1) - uv(0), b = uv(2) - uv(0);
    const double determinant = a.x * b.y - a.y * b.x;
    const glm::dvec3 along_u = (b.y * (point(1) - point(0)) - a.y * (point(2) - point(0))) / determinant;
    if (!(std::abs(determinant) > least_sine * length(a) * length(b)) || !std::isnormal(length(along_u)))
      continue;
    warp[t] = normalize(along_u);
    textured.push_back(t);
  }
  if (textured.empty()) return {};
  spread(surface.mesh, std::move(textured), warp);
  return warp;
}

std::vector<glm::vec2> weave_uvs(std::span<const glm::vec3> positions, std::span<const glm::vec3> warp,
                                 glm::vec3 scale) {
  render::Bounds bounds;
  for (const glm::vec3& position : positions) bounds.add(scale * position);
  const glm::vec3 size = bounds.high - bounds.low;
  const int thinnest = size.y <= std::min(size.x, size.z) ? 1 : size.x < size.z ? 0 : 2;
  glm::vec3 normal(0), along(0);
  normal[thinnest] = 1;
  for (const glm::vec3& direction : warp) along += normalize(scale * direction);
  along[thinnest] = 0;
  // Round a tube the directions cancel.
  const bool agrees = length(along) > 0.5F * static_cast<float>(warp.size());
  along = agrees ? normalize(along) : thinnest == 1 ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
  std::vector<glm::vec2> uvs;
  for (const glm::vec3& position : positions) {
    const glm::vec3 offset = scale * position - bounds.low;
    uvs.emplace_back(dot(offset, along), dot(offset, cross(along, normal)));
  }
  return uvs;
}

}  // namespace kinelab::app
