#include "sim/gltf/part_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/skin/skinning.hpp"

namespace kinelab::sim::gltf {

namespace {

// Each joint once, the heaviest first, and none of weight 0.
std::vector<Character::Influence> distinct_influences(std::span<const Character::Influence> influences) {
  std::vector<Character::Influence> distinct;
  for (const Character::Influence& influence : influences) {
    const auto same = std::ranges::find(distinct, influence.joint, &Character::Influence::joint);
    if (same != distinct.end()) {
      same->weight += influence.weight;
    } else if (influence.weight > 0) {
      distinct.push_back(influence);
    }
  }
  normalize_influences(distinct);
  return distinct;
}

// All but its textures.
nlohmann::json factors_of(const Character::Material& source, GlbFile& file) {
  nlohmann::json material{{"doubleSided", source.is_double_sided}};
  if (!source.name.empty()) material["name"] = source.name;
  const glm::vec4 color = glm::clamp(source.color, 0.0F, 1.0F);
  material["pbrMetallicRoughness"] = {
      {"baseColorFactor", {color.r, color.g, color.b, color.a}},
      {"metallicFactor", source.metallic},
      {"roughnessFactor",
       source.metal_roughness_texture.image < 0 ? source.roughness : source.roughness_scale}};
  if (source.is_translucent) {
    material["alphaMode"] = "BLEND";
  } else if (source.cutout > 0) {
    material["alphaMode"] = "MASK";
    material["alphaCutoff"] = source.cutout;
  }
  const auto extension = [&](const char* name) -> nlohmann::json& {
    file.use_extension(name);
    return material["extensions"][name] = nlohmann::json::object();
  };
  const float strength = std::max({source.emission.r, source.emission.g, source.emission.b, 1.0F});
  const glm::vec3 emission = source.emission / strength;
  if (emission != glm::vec3(0)) material["emissiveFactor"] = {emission.r, emission.g, emission.b};
  if (source.is_unlit) {
    extension("KHR_materials_unlit");
  } else if (strength > 1) {
    extension("KHR_materials_emissive_strength")["emissiveStrength"] = strength;
  }
  return material;
}

}  // namespace

glm::vec3 unit_normal(glm::dvec3 normal) {
  return std::isnormal(glm::length(normal)) ? glm::normalize(normal) : glm::dvec3(0, 1, 0);
}

nlohmann::json PartWriter::primitive(const Character::Part& part,
                                     const std::shared_ptr<const Character>& owner_of_images) {
  nlohmann::json attributes{{"POSITION", file_.add_attribute(part.positions, /*with_bounds=*/true)}};
  if (std::vector<glm::vec3> normals = part.normals; !normals.empty()) {
    std::ranges::transform(normals, normals.begin(), unit_normal);
    attributes["NORMAL"] = file_.add_attribute(normals);
  }
  if (std::vector<glm::vec4> colors = part.colors; !colors.empty()) {
    for (glm::vec4& color : colors) color = glm::clamp(color, 0.0F, 1.0F);
    attributes["COLOR_0"] = file_.add_attribute(colors);
  }
  if (part.skin >= 0) add_influences(part, attributes);
  nlohmann::json result{{"material", add_material(part, owner_of_images, attributes)}};
  result["attributes"] = std::move(attributes);
  if (!part.triangles.empty())
    result["indices"] = file_.add_indices({&part.triangles.front().x, 3 * part.triangles.size()});
  return result;
}

// In sets of four.
void PartWriter::add_influences(const Character::Part& part, nlohmann::json& attributes) {
  const std::size_t vertices = part.positions.size(), count = part.influences_per_vertex;
  std::vector<std::vector<std::uint16_t>> joints;
  std::vector<std::vector<float>> weights;
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    std::size_t i = 0;
    for (const auto& [joint, weight] :
         distinct_influences(std::span(part.influences).subspan(vertex * count, count))) {
      if (i / 4 == joints.size()) {
        joints.emplace_back(4 * vertices);
        weights.emplace_back(4 * vertices);
      }
      joints[i / 4][4 * vertex + i % 4] = static_cast<std::uint16_t>(joint);
      weights[i / 4][4 * vertex + i % 4] = weight;
      ++i;
    }
  }
  for (std::size_t set = 0; set < joints.size(); ++set) {
    attributes[fmt::format("JOINTS_{}", set)] = file_.add_joints(joints[set]);
    attributes[fmt::format("WEIGHTS_{}", set)] = file_.add_floats(weights[set], 4, GlbFile::vertices);
  }
}

int PartWriter::add_material(const Character::Part& part,
                             const std::shared_ptr<const Character>& owner_of_images,
                             nlohmann::json& attributes) {
  // Textures that lie alike share one set of coordinates.
  std::vector<const std::vector<glm::vec2>*> sets;
  const auto set_of = [&](const std::vector<glm::vec2>& uvs) {
    const std::size_t set =
        std::ranges::find_if(sets, [&](const auto* known) { return *known == uvs; }) - sets.begin();
    if (set == sets.size()) {
      sets.push_back(&uvs);
      attributes[fmt::format("TEXCOORD_{}", set)] = file_.add_attribute(uvs);
    }
    return set;
  };
  if (!part.uvs.empty()) set_of(part.uvs);  // also with no texture, for one that is put on later

  const Character::Material& source = part.material;
  nlohmann::json material = factors_of(source, file_);
  const auto put = [&](nlohmann::json& holder, const char* key, const Character::Material::Texture& texture,
                       const std::vector<glm::vec2>& uvs) {
    if (texture.image < 0 || uvs.empty()) return false;
    holder[key] = {{"index", add_texture(texture, owner_of_images)}, {"texCoord", set_of(uvs)}};
    return true;
  };
  nlohmann::json& surface = material["pbrMetallicRoughness"];
  put(surface, "baseColorTexture", {source.image, source.wrap_u, source.wrap_v, source.is_blocky}, part.uvs);
  put(surface, "metallicRoughnessTexture", source.metal_roughness_texture, part.metal_roughness_uvs);
  if (!put(material, "emissiveTexture", source.emission_texture, part.emission_uvs) &&
      source.emission_texture.image >= 0)
    material.erase("emissiveFactor");  // or all of it would glow
  if (put(material, "normalTexture", source.normal_texture, part.normal_uvs))
    material["normalTexture"]["scale"] = source.normal_scale;
  if (put(material, "occlusionTexture", source.occlusion_texture, part.occlusion_uvs))
    material["occlusionTexture"]["strength"] = source.occlusion_strength;
  return file_.add_once("materials", material);
}

int PartWriter::add_texture(const Character::Material::Texture& texture,
                            const std::shared_ptr<const Character>& owner) {
  const auto [image, is_new] = images_.try_emplace({owner, texture.image});
  if (is_new) {
    std::string bytes =
        texture.image < std::ssize(owner->image_files) ? owner->image_files[texture.image] : "";
    const bool is_jpeg = bytes.starts_with("\xFF\xD8\xFF");
    if (!is_jpeg && !bytes.starts_with("\x89PNG")) bytes = encode_png(owner->images.at(texture.image));
    image->second = file_.add("images", {{"bufferView", file_.add_view(std::move(bytes), GlbFile::other)},
                                         {"mimeType", is_jpeg ? "image/jpeg" : "image/png"}});
  }
  // A sampler's values are OpenGL's. The wraps are in the order of Material::Wrap.
  constexpr int wraps[] = {10497, 33071, 33648}, blocky = 9728, smooth = 9729;
  constexpr int blocky_mipmaps = 9986, smooth_mipmaps = 9987;
  const int sampler =
      file_.add_once("samplers", {{"wrapS", wraps[static_cast<int>(texture.wrap_u)]},
                                  {"wrapT", wraps[static_cast<int>(texture.wrap_v)]},
                                  {"magFilter", texture.is_blocky ? blocky : smooth},
                                  {"minFilter", texture.is_blocky ? blocky_mipmaps : smooth_mipmaps}});
  return file_.add_once("textures", {{"source", image->second}, {"sampler", sampler}});
}

}  // namespace kinelab::sim::gltf
