#include "sim/gltf/extensions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/io/text.hpp"

namespace kinelab::sim::gltf {

namespace {

constexpr std::string_view supported[] = {"EXT_mesh_gpu_instancing",
                                          "EXT_meshopt_compression",
                                          "EXT_texture_webp",
                                          "KHR_animation_pointer",
                                          "KHR_draco_mesh_compression",
                                          "KHR_materials_emissive_strength",
                                          "KHR_materials_pbrSpecularGlossiness",
                                          "KHR_materials_transmission",
                                          "KHR_materials_unlit",
                                          "KHR_mesh_quantization",
                                          "KHR_meshopt_compression",
                                          "KHR_node_visibility",
                                          "KHR_texture_transform",
                                          "VRM",
                                          "VRMC_materials_mtoon",
                                          "VRMC_vrm"};

// An extension is named VENDOR_subject_feature. These subjects leave the meshes and the clips as they are.
constexpr std::string_view harmless_subjects[] = {"audio",      "environment", "lights",  "lod",
                                                  "materials",  "node",        "packing", "springBone",
                                                  "techniques", "texture",     "xmp"};

bool only_changes_looks(const Document& document, std::string_view name) {
  const std::vector<std::string_view> words = split(name, '_');
  if (words.size() > 1 && std::ranges::count(harmless_subjects, words[1]) > 0) return true;
  const auto is_used_in = [&](std::initializer_list<std::string_view> lists) {
    return std::ranges::any_of(lists, [&](std::string_view list) { return document[list].mentions(name); });
  };
  return is_used_in({"materials", "textures", "images", "samplers", "cameras"}) &&
         !is_used_in(
             {"scenes", "nodes", "meshes", "skins", "animations", "accessors", "bufferViews", "buffers"});
}

}  // namespace

void check_extensions(Document& document) {
  for (const std::string_view list : {"extensionsRequired", "extensionsUsed"}) {
    for (const Json& extension : document[list].items()) {
      const std::string_view name = extension.text();
      if (std::ranges::count(supported, name) > 0) continue;
      if (list == "extensionsRequired" && !only_changes_looks(document, name)) {
        throw InputError(fmt::format(
            "it requires the extension {}, which may change its shape and which kinelab cannot decode; "
            "export it without",
            in_quotes(name)));
      }
      document.warn(fmt::format("leaving out the extension {}", in_quotes(name)));
    }
  }
}

}  // namespace kinelab::sim::gltf
