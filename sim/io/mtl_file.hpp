#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// The colours of a Wavefront material library. Highlights, bumps and transparency are left out.
struct MtlFile {
  struct Material {
    std::optional<glm::vec3> color;  // `Kd`; linear, from 0 to 1
    std::string image;               // `map_Kd`'s path as it is written, or empty
    int image_line = 0;
    glm::vec2 scale{1}, offset{0};  // the image is read at offset + scale · uv
    bool is_clamped = false;        // otherwise it repeats
  };

  std::map<std::string, Material> materials;
  std::vector<std::string> warnings;  // each is "file:line: ..."
};

// A line that makes no sense is skipped, with a warning. Throws InputError with the file and line if it is
// not text.
MtlFile read_mtl_file(std::string_view text, const std::string& file_name);

}  // namespace kinelab::sim
