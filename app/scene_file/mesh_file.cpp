#include "app/scene_file/mesh_file.hpp"

#include "app/cloth/obj_colors.hpp"
#include "sim/core/require.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"
#include "sim/skin/bind_pose.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::app {

namespace {

std::string obj_of(const sim::Character& character) {
  const sim::CharacterPose pose = pose_of(character, nullptr, 0);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  std::string text;
  const auto out = std::back_inserter(text);
  std::size_t first = 1;
  for (const sim::Character::Part& part : character.parts) {
    for (const glm::vec3& v : posed_vertices(character, part, pose, world, sim::SkinningMethod::linear))
      fmt::format_to(out, "v {} {} {}\n", v.x, v.y, v.z);
    for (const glm::uvec3& t : part.triangles)
      fmt::format_to(out, "f {} {} {}\n", first + t.x, first + t.y, first + t.z);
    first += part.positions.size();
  }
  return text;
}

}  // namespace

std::shared_ptr<const MeshFile> read_mesh_file(const std::filesystem::path& path) {
  std::string bytes = sim::read_file(path);
  const std::string extension = sim::lower_case(path.extension().string());
  if (extension == ".obj") return read_mesh_text(std::move(bytes), path.string());
  sim::require(extension == ".gltf" || extension == ".glb" || extension == ".vrm",
               "{} is not an .obj, .gltf, .glb or .vrm file", path.string());
  return read_mesh_text(obj_of(sim::read_gltf(bytes, path)), path.string());
}

std::shared_ptr<const MeshFile> read_mesh_text(std::string obj, const std::string& name) {
  sim::ObjSurface surface = sim::read_obj_surface(obj, name);
  sim::restore_coordinates(surface);
  std::shared_ptr<const render::Print> colors = read_obj_colors(surface, name);
  return std::make_shared<const MeshFile>(MeshFile{std::move(obj), std::move(surface), std::move(colors)});
}

}  // namespace kinelab::app
