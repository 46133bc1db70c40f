#include "sim/gltf/material.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/limits.hpp"

namespace kinelab::sim::gltf {

namespace {

using Material = Character::Material;

// The values of a sampler, which are OpenGL's.
constexpr int nearest = 9728, clamp_to_edge = 33071, mirrored_repeat = 33648;

Material::Wrap wrap_of(const Json& mode) {
  if (mode.number(0) == clamp_to_edge) return Material::Wrap::clamp;
  return mode.number(0) == mirrored_repeat ? Material::Wrap::mirror : Material::Wrap::repeat;
}

// Scales, then turns, then shifts. The turn is anticlockwise on the image, whose v runs downward.
UvMap uv_map_of(const Json& texture_info) {
  const Json transform = texture_info.extension("KHR_texture_transform");
  const glm::dvec2 scale = transform["scale"].vector(glm::dvec2(1));
  const double angle = transform["rotation"].number(0);
  const Json set = (transform["texCoord"].is_index() ? transform : texture_info)["texCoord"];
  return {set.is_index() ? set.count() : 0,
          {scale.x * glm::dvec3(std::cos(angle), -std::sin(angle), 0),
           scale.y * glm::dvec3(std::sin(angle), std::cos(angle), 0),
           glm::dvec3(transform["offset"].vector(glm::dvec2(0)), 1)}};
}

// Some exporters add or drop the opacity.
glm::vec4 color_of(const Json& factor, glm::vec4 otherwise) {
  for (int i = 0; i < 4; ++i) otherwise[i] = static_cast<float>(factor.item(i).number(otherwise[i]));
  return glm::clamp(otherwise, 0.0F, 1.0F);
}

void read_opacity(const Json& source, Material& material) {
  enum Mode { opaque, mask, blend };
  constexpr std::string_view modes[] = {"OPAQUE", "MASK", "BLEND"};
  const int mode = source["alphaMode"] ? source["alphaMode"].choice(modes) : opaque;
  if (mode == mask) material.cutout = static_cast<float>(source["alphaCutoff"].number(0.5));
  material.is_translucent = mode == blend;

  // Glass is drawn as a thin veil, with no refraction, so that it does not hide what is behind it.
  const Json glass = source.extension("KHR_materials_transmission");
  const double transmission = std::clamp(glass["transmissionFactor"].number(0), 0.0, 1.0);
  if (transmission == 0 || mode == mask || glass["transmissionTexture"]) return;
  material.color.a = (mode == blend ? material.color.a : 1) * static_cast<float>(1 - 0.8 * transmission);
  material.is_translucent = true;
}

// If VRM's toon shader, MToon, draws the material: its place in Unity's render queue, from where translucent
// things start.
std::optional<int> toon_layer(const Json& source, const Json& vrm0_properties) {
  constexpr double translucent_queue = 3000, writes_depth_queue = 2500;
  const auto layer = [](double queue) {
    return static_cast<int>(std::clamp(queue - translucent_queue, -1e4, 1e4));
  };
  if (const Json toon = source.extension("VRMC_materials_mtoon")) {
    return layer((toon["transparentWithZWrite"].flag(false) ? writes_depth_queue : translucent_queue) +
                 toon["renderQueueOffsetNumber"].number(0));
  }
  if (vrm0_properties["shader"].text("") != "VRM/MToon") return {};
  return layer(vrm0_properties["renderQueue"].number(translucent_queue));
}

}  // namespace

int MaterialReader::image_of(const Json& index) {
  const Json image = document_.follow(index, "images");
  const auto [entry, is_new] = image_numbers_.emplace(static_cast<int>(index.count()), -1);
  if (!is_new) return entry->second;
  std::vector<Image>& images = character_.images;
  try {
    std::string bytes = image["bufferView"].is_index()
                            ? std::string(document_.view_bytes(image["bufferView"]))
                            : document_.uri_bytes(image);
    images.push_back(decode_image(bytes, image.place()));
    character_.image_files.push_back(std::move(bytes));
  } catch (const InputError& error) {
    document_.warn(fmt::format("leaving out {}", error.what()));
    return -1;
  }
  image_bytes_ += static_cast<double>(images.back().bytes.size() + character_.image_files.back().size());
  limits::require_memory(3 * image_bytes_, "its textures");  // the renderer keeps copies
  return entry->second = static_cast<int>(images.size()) - 1;
}

Material::Texture MaterialReader::texture_of(const Json& texture_info) {
  if (!texture_info["index"].is_index()) return {};
  const Json texture = document_.follow(texture_info["index"], "textures");
  const Json sources[] = {texture.extension("EXT_texture_webp")["source"], texture["source"]};
  if (std::ranges::none_of(sources, &Json::is_index))
    document_.warn("leaving out the textures that have no PNG, JPEG or WebP image");
  int image = -1;
  for (const Json& source : sources) {
    if (image < 0 && source.is_index()) image = image_of(source);
  }
  const Json sampler =
      texture["sampler"].is_index() ? document_.follow(texture["sampler"], "samplers") : Json();
  return {image, wrap_of(sampler["wrapS"]), wrap_of(sampler["wrapT"]),
          sampler["magFilter"].number(0) == nearest};
}

void MaterialReader::read_emission(const Json& source, Appearance& appearance) {
  const double strength = source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
  const glm::vec3 emission = glm::vec3(color_of(source["emissiveFactor"], glm::vec4(0))) *
                             static_cast<float>(std::max(strength, 0.0));
  if (emission == glm::vec3(0)) return;
  if (const Json texture_info = source["emissiveTexture"]; texture_info["index"].is_index()) {
    appearance.material.emission_texture = texture_of(texture_info);
    if (appearance.material.emission_texture.image < 0) return;  // or all of it would glow
    appearance.emission_uvs = uv_map_of(texture_info);
  }
  appearance.material.emission = emission;
}

void MaterialReader::read_finish(const Json& source, Appearance& appearance) {
  const auto share = [](const Json& factor) {
    return static_cast<float>(std::clamp(factor.number(1), 0.0, 1.0));
  };
  Material& material = appearance.material;
  const Json surface =
      source.extension("KHR_materials_pbrSpecularGlossiness") ? Json() : source["pbrMetallicRoughness"];
  const Json metal_roughness = surface["metallicRoughnessTexture"], occlusion = source["occlusionTexture"];
  material.metal_roughness_texture = texture_of(metal_roughness);
  material.occlusion_texture = texture_of(occlusion);
  if (material.metal_roughness_texture.image >= 0)
    appearance.metal_roughness_uvs = uv_map_of(metal_roughness);
  if (material.occlusion_texture.image >= 0) appearance.occlusion_uvs = uv_map_of(occlusion);
  if (surface) material.metallic = share(surface["metallicFactor"]);
  material.roughness_scale = share(surface["roughnessFactor"]);
  material.occlusion_strength = share(occlusion["strength"]);
}

Appearance MaterialReader::read(const Json& index) {
  Appearance appearance{{.is_double_sided = false, .roughness = 1}};
  if (!index.is_index()) return appearance;
  const Json source = document_.follow(index, "materials");
  const Json metallic = source["pbrMetallicRoughness"];
  const Json glossy = source.extension("KHR_materials_pbrSpecularGlossiness");
  const Json texture_info = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"];
  const Material::Texture texture = texture_of(texture_info);
  Material& material = appearance.material;
  material = {color_of(glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"], glm::vec4(1)),
              texture.image, texture.wrap_u, texture.wrap_v, texture.is_blocky};
  appearance.color_uvs = uv_map_of(texture_info);
  material.name = source["name"].text("");
  material.is_double_sided = source["doubleSided"].flag(false);
  read_opacity(source, material);
  const double roughness =
      glossy ? 1 - glossy["glossinessFactor"].number(1) : metallic["roughnessFactor"].number(1);
  if (!metallic["metallicRoughnessTexture"] && !glossy["specularGlossinessTexture"])  // which it only scales
    material.roughness = static_cast<float>(std::clamp(roughness, 0.0, 1.0));

  // MToon in full light is its colour plus its emission.
  const std::optional<int> layer =
      toon_layer(source, document_["extensions"]["VRM"]["materialProperties"].item(index.count()));
  material.layer = layer.value_or(0);
  material.is_unlit = layer || source.extension("KHR_materials_unlit");
  appearance.takes_vertex_colors = !layer;
  if (layer || !material.is_unlit) read_emission(source, appearance);

  if (material.is_unlit) return appearance;
  material.normal_texture = texture_of(source["normalTexture"]);
  material.normal_scale = static_cast<float>(source["normalTexture"]["scale"].number(1));
  if (material.normal_texture.image >= 0) appearance.normal_uvs = uv_map_of(source["normalTexture"]);
  read_finish(source, appearance);
  return appearance;
}

}  // namespace kinelab::sim::gltf
