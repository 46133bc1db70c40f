#include "app/scene_file/obj_groups.hpp"

#include <fmt/format.h>

#include "app/scene/moving_mesh.hpp"
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/geometries.hpp"
#include "app/scene_file/pieces.hpp"

namespace kinelab::app {

namespace {

class ObjGroups : public ObjLayout {
 public:
  struct Group {
    std::string name;
    Body own;  // with no vertices; its indices count from its own first
    std::size_t vertices;
    std::shared_ptr<const MeshFile> mesh;
    sim::Placement placement;  // for the mesh's vertices that no face uses
  };
  std::vector<Group> groups;

  std::string obj_text(std::span<const glm::vec3> vertices) const override {
    std::string text;
    std::size_t written = 0, written_uvs = 0;
    for (const Group& group : groups) {
      text += fmt::format("o {}\n", group.name);
      const std::span<const glm::vec3> own = vertices.first(group.vertices);
      vertices = vertices.subspan(group.vertices);
      if (group.mesh) {
        const sim::ObjFile file = moved_file(group, own);
        text += sim::write_obj_file(file, written, written_uvs);
        written += file.vertices.size();
        written_uvs += file.uvs.size();
      } else {
        text += plain_obj_text(own, group.own.triangles, group.own.lines, written);
        written += own.size();
      }
    }
    return text;
  }

  std::optional<sim::ObjFile> as_one_file(std::span<const glm::vec3> vertices) const override {
    if (groups.size() != 1 || !groups[0].mesh) return {};
    return moved_file(groups[0], vertices);
  }

 private:
  static sim::ObjFile moved_file(const Group& group, std::span<const glm::vec3> points) {
    const sim::ObjSurface& surface = group.mesh->surface;
    sim::ObjFile file = surface.file;
    std::erase_if(file.labels, [](const auto& label) { return label.second.starts_with('o'); });
    std::ranges::copy(positions_in_file_order(surface, points, group.placement), file.vertices.begin());
    return file;
  }
};

Body body_alone(const Part& part, const sim::World& world) {
  if (part.character) return {part.character->vertices_at(world.time()), part.character->triangles()};
  Body body{.triangles = world.shape(part.body).triangles};
  if (part.kind() == ThingKind::Id::ball) {
    static const render::Geometry sphere = sphere_geometry(12);
    const sim::RigidPose pose{world.position(part.body), world.orientation(part.body)};
    for (const glm::vec3& point : sphere.positions)
      body.vertices.push_back(pose.apply(world.radius(part.body) * point));
    body.triangles = sphere.triangles;
    return body;
  }
  world.copy_positions(part.body, body.vertices);
  if (body.triangles.empty()) {
    for (const sim::Spring& spring : world.springs(part.body)) body.lines.emplace_back(spring.a, spring.b);
  }
  return body;
}

}  // namespace

Body grouped_bodies(const Settings& settings, std::span<const Part> parts, const sim::World& world) {
  Body all;
  auto layout = std::make_shared<ObjGroups>();
  for (const Part& part : parts) {
    if (!part.is_piece()) continue;
    Body own = body_alone(part, world);
    const auto first = static_cast<unsigned>(all.vertices.size());
    all.vertices.insert(all.vertices.end(), own.vertices.begin(), own.vertices.end());
    for (const glm::uvec3& triangle : own.triangles) all.triangles.push_back(first + triangle);
    for (const glm::uvec2& line : own.lines) all.lines.push_back(first + line);
    layout->groups.push_back({part.thing->name,
                              {{}, std::move(own.triangles), std::move(own.lines)},
                              own.vertices.size(),
                              part.mesh,
                              ThingValues(settings, *part.thing).placement()});
  }
  all.source = std::move(layout);
  return all;
}

std::vector<sim::MovingMesh> named_meshes(const Settings& settings, std::span<const Part> parts,
                                          const sim::World& world, const render::DrawList& drawn) {
  std::vector<sim::MovingMesh> meshes;
  for (const Part& part : parts) {
    if (!part.thing->kind->is_body()) continue;
    meshes.push_back(moving_mesh(part.thing->name, grouped_bodies(settings, {&part, 1}, world), drawn,
                                 ThingValues(settings, *part.thing).color()));
  }
  return meshes;
}

}  // namespace kinelab::app
