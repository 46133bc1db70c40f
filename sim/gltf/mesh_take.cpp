#include "sim/gltf/mesh_take.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace kinelab::sim::gltf {

namespace {

bool needs_normals(const MovingMesh& mesh) { return mesh.is_smooth && !mesh.part.triangles.empty(); }

// A seam of a texture splits vertices, and must not show as a crease.
std::vector<std::uint32_t> normal_sharers(const Character::Part& part) {
  std::map<std::array<std::uint32_t, 6>, std::uint32_t> firsts;  // by bits, which also a NaN can be sorted by
  std::vector<std::uint32_t> sharers;
  for (std::uint32_t i = 0; i < part.positions.size(); ++i) {
    const std::array key{part.positions[i], part.normals.empty() ? glm::vec3(0) : part.normals[i]};
    sharers.push_back(firsts.try_emplace(std::bit_cast<std::array<std::uint32_t, 6>>(key), i).first->second);
  }
  return sharers;
}

std::vector<std::uint32_t> loose_points(const MovingMesh& mesh) {
  std::vector<bool> is_used(mesh.part.positions.size());
  for (const glm::uvec3& t : mesh.part.triangles) is_used[t.x] = is_used[t.y] = is_used[t.z] = true;
  for (const glm::uvec2& line : mesh.lines) is_used[line.x] = is_used[line.y] = true;
  std::vector<std::uint32_t> points;
  for (std::uint32_t i = 0; i < is_used.size(); ++i) {
    if (!is_used[i]) points.push_back(i);
  }
  return points;
}

}  // namespace

MeshTake::MeshTake(MovingMesh first, std::int64_t first_frame)
    : first_(std::move(first)), frames_{first_frame, 1} {
  if (needs_normals(first_)) sharers_ = normal_sharers(first_.part);
  first_.part.normals = normals_of(first_.part.positions);
}

double MeshTake::bytes_per_frame(const MovingMesh& mesh) {
  const auto vectors = static_cast<double>(sizeof(glm::vec3) * mesh.part.positions.size());
  return (needs_normals(mesh) ? 2 : 1) * (vectors + GlbFile::bytes_per_accessor);
}

bool MeshTake::can_go_on_with(const MovingMesh& mesh) const {
  return mesh.name == first_.name && mesh.part.positions.size() == first_.part.positions.size() &&
         mesh.part.triangles == first_.part.triangles && mesh.lines == first_.lines;
}

// Each triangle counts by its area.
std::vector<glm::vec3> MeshTake::normals_of(std::span<const glm::vec3> positions) const {
  if (sharers_.empty()) return {};
  std::vector<glm::dvec3> sums(positions.size(), glm::dvec3(0));
  for (const glm::uvec3& t : first_.part.triangles) {
    const glm::dvec3 normal = glm::cross(positions[t.y] - positions[t.x], positions[t.z] - positions[t.x]);
    for (int corner = 0; corner < 3; ++corner) sums[sharers_[t[corner]]] += normal;
  }
  std::vector<glm::vec3> normals;
  for (const std::uint32_t sharer : sharers_) normals.push_back(unit_normal(sums[sharer]));
  return normals;
}

void MeshTake::add(const MovingMesh& mesh, GlbFile& file) {
  ++frames_.count;
  if (first_.part.positions.empty()) return;
  if (targets_.empty()) add_target(first_.part.positions, file);
  add_target(mesh.part.positions, file);
}

// A target holds the changes from the first frame.
void MeshTake::add_target(std::vector<glm::vec3> positions, GlbFile& file) {
  std::vector<glm::vec3> normals = normals_of(positions);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] -= first_.part.positions[i];
  for (std::size_t i = 0; i < normals.size(); ++i) normals[i] -= first_.part.normals[i];
  nlohmann::json target{{"POSITION", file.add_attribute(positions, /*with_bounds=*/true)}};
  if (!normals.empty()) target["NORMAL"] = file.add_attribute(normals);
  targets_.push_back(std::move(target));
}

void MeshTake::finish(bool is_at_end, GlbFile& file, PartWriter& parts, Channels& channels) {
  if (first_.part.positions.empty()) return;
  frames_.is_at_end = is_at_end;
  nlohmann::json mesh{{"name", first_.name}};
  nlohmann::json primitive = parts.primitive(first_.part, first_.owner_of_images);
  if (!targets_.empty()) primitive["targets"] = targets_;
  if (!first_.part.triangles.empty()) mesh["primitives"].push_back(primitive);
  const auto add_primitive = [&](int mode, std::span<const std::uint32_t> indices) {
    primitive["mode"] = mode;
    primitive["indices"] = file.add_indices(indices);
    mesh["primitives"].push_back(primitive);
  };
  constexpr int points_mode = 0, lines_mode = 1;
  if (!first_.lines.empty()) add_primitive(lines_mode, {&first_.lines.front().x, 2 * first_.lines.size()});
  const std::vector<std::uint32_t> points = loose_points(first_);
  if (!points.empty()) add_primitive(points_mode, points);
  for (std::int64_t i = 0; i < std::ssize(targets_); ++i)
    mesh["extras"]["targetNames"].push_back(fmt::format("{:04}", frames_.first + i));

  const int node = file.add("nodes", {{"name", first_.name}, {"mesh", file.add("meshes", std::move(mesh))}});
  file.attach(node, -1);
  // In a cloud of particles, one that is born may take the number of one that has died.
  const bool is_cloud = points.size() == first_.part.positions.size();
  if (!targets_.empty())
    channels.add(node, "weights", frames_, file.add_identity(targets_.size()), /*is_blended=*/!is_cloud);
  channels.show_only_during(node, frames_);
}

}  // namespace kinelab::sim::gltf
