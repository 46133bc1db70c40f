#pragma once

#include <map>
#include <string>

#include "sim/gltf/elements.hpp"

namespace kinelab::sim::gltf {

// What KHR_draco_mesh_compression holds for one primitive.
struct DracoMesh {
  struct Attribute {
    std::string bytes;
    Layout layout;
  };
  std::map<std::size_t, Attribute> attributes;  // by the ids that the extension lists
  std::vector<double> indices;                  // three to a triangle
};

// Throws InputError.
DracoMesh decode_draco(std::string_view compressed);

}  // namespace kinelab::sim::gltf
