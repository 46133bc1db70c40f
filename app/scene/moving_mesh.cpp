#include "app/scene/moving_mesh.hpp"

#include <glm/gtc/color_space.hpp>
#include <map>

namespace kinelab::app {

namespace {

// The file's vertices in their order. glTF gives a vertex one texture coordinate, so one that has several is
// repeated at the end.
sim::Character::Part part_of(const sim::ObjFile& file) {
  sim::Character::Part part{.positions = {file.vertices.begin(), file.vertices.end()}};
  if (!file.uvs.empty()) part.uvs.assign(file.vertices.size(), glm::vec2(0));
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> numbers;  // by vertex and texture coordinate
  std::vector<bool> is_taken(file.vertices.size());
  const auto number_of = [&](sim::ObjFile::Corner corner) {
    if (file.uvs.empty()) return corner.vertex;
    const auto [entry, is_new] = numbers.try_emplace({corner.vertex, corner.uv}, corner.vertex);
    if (!is_new) return entry->second;
    if (is_taken[corner.vertex]) {
      entry->second = part.positions.size();
      part.positions.emplace_back(file.vertices[corner.vertex]);
      part.uvs.emplace_back(0);
    }
    is_taken[corner.vertex] = true;
    // In an OBJ file v runs upward.
    if (corner.uv >= 0) part.uvs[entry->second] = {file.uvs[corner.uv].x, 1 - file.uvs[corner.uv].y};
    return entry->second;
  };
  for (const auto& face : file.faces)
    part.triangles.push_back({number_of(face.at(0)), number_of(face.at(1)), number_of(face.at(2))});
  return part;
}

// One check of render::Pattern::woven, whose dyed bands are centred on whole texture coordinates.
sim::Image check_of(glm::vec3 dye) {
  const glm::vec3 undyed = glm::mix(dye, glm::vec3(0.9, 0.85, 0.76), 0.72F);
  constexpr int bands[] = {1, 0, 0, 1};
  constexpr float dyed_by_bands[] = {0, 0.675F, 1};
  sim::Image image(4, 4, 3);
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x) {
      const glm::vec3 color =
          glm::convertLinearToSRGB(glm::mix(undyed, dye, dyed_by_bands[bands[x] + bands[y]]));
      for (int c = 0; c < 3; ++c) image.bytes[image.offset(x, y) + c] = std::lround(255 * color[c]);
    }
  }
  return image;
}

void weave(sim::MovingMesh& mesh) {
  sim::Character::Material& material = mesh.part.material;
  mesh.owner_of_images =
      std::make_shared<sim::Character>(sim::Character{.images = {check_of(material.color)}});
  material.color = glm::vec4(1);
  material.image = 0;
  material.is_blocky = true;
}

}  // namespace

sim::MovingMesh moving_mesh(std::string name, Body body, const render::DrawList& drawn,
                            const render::Color& color) {
  const render::Mesh* look = nullptr;
  for (const render::Mesh& mesh : drawn.meshes) {
    if (look == nullptr && !body.vertices.empty() && mesh.geometry.positions == body.vertices) look = &mesh;
  }
  const std::optional<sim::ObjFile> file =
      body.source ? body.source->as_one_file(body.vertices) : std::nullopt;
  sim::MovingMesh mesh{.name = std::move(name), .is_smooth = look == nullptr || !look->material.faceted};
  if (file) {
    mesh.part = part_of(*file);
  } else {
    mesh.part = {.positions = std::move(body.vertices), .triangles = std::move(body.triangles)};
    mesh.lines = std::move(body.lines);
  }
  const bool has_one_color = look != nullptr && (!look->print || look->print->colors.empty());
  mesh.part.material = {
      .color = has_one_color ? look->material.color : color, .roughness = 0.8F, .name = mesh.name};
  if (look == nullptr || file) return mesh;
  mesh.part.uvs = look->geometry.uvs;
  mesh.part.colors = look->geometry.colors;
  if (look->material.pattern == render::Pattern::woven && !mesh.part.uvs.empty()) weave(mesh);
  return mesh;
}

}  // namespace kinelab::app
