#pragma once

#include "sim/gltf/glb_file.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim::gltf {

// Writes parts as primitives, with their materials, and each image once.
class PartWriter {
 public:
  explicit PartWriter(GlbFile& file) : file_(file) {}

  // The part's vertices, skin weights, triangles and material. Morph targets are left to the caller.
  nlohmann::json primitive(const Character::Part& part,
                           const std::shared_ptr<const Character>& owner_of_images);

 private:
  int add_material(const Character::Part& part, const std::shared_ptr<const Character>& owner_of_images,
                   nlohmann::json& attributes);
  int add_texture(const Character::Material::Texture& texture, const std::shared_ptr<const Character>& owner);
  void add_influences(const Character::Part& part, nlohmann::json& attributes);

  GlbFile& file_;
  std::map<std::pair<std::shared_ptr<const Character>, int>, int> images_;  // from an owner's to the file's
};

// glTF's normals must be of length 1. One that has no direction is made to point up.
glm::vec3 unit_normal(glm::dvec3 normal);

}  // namespace kinelab::sim::gltf
