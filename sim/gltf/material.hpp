#pragma once

#include <optional>

#include "sim/gltf/document.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim::gltf {

// Which texture coordinates a texture takes, and how KHR_texture_transform moves them.
struct UvMap {
  std::size_t set = 0;
  glm::dmat3 transform{1};
};

// A material, and what it needs of a primitive's vertices.
struct Appearance {
  Character::Material material;
  UvMap color_uvs;
  std::optional<UvMap> emission_uvs, normal_uvs, metal_roughness_uvs, occlusion_uvs;
  bool takes_vertex_colors = true;
};

// Reads materials, and decodes each image that they show once.
class MaterialReader {
 public:
  MaterialReader(Document& document, Character& character) : document_(document), character_(character) {}

  // `index` may be absent, for the default material.
  Appearance read(const Json& index);

 private:
  void read_emission(const Json& source, Appearance& appearance);
  void read_finish(const Json& source, Appearance& appearance);
  Character::Material::Texture texture_of(const Json& texture_info);
  int image_of(const Json& index);

  Document& document_;
  Character& character_;              // which gets the images
  std::map<int, int> image_numbers_;  // from the file's to the character's; -1 for one that cannot be read
  double image_bytes_ = 0;
};

}  // namespace kinelab::sim::gltf
