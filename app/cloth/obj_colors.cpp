#include "app/cloth/obj_colors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <set>

#include "sim/core/limits.hpp"
#include "sim/io/image.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/mtl_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

// Files that were made on Windows have backslashes, letters of the wrong case, and their author's folders.
fs::path named_file(const fs::path& naming_file, std::string name) {
  std::ranges::replace(name, '\\', '/');
  fs::path written = naming_file.parent_path() / name;
  std::error_code error;
  if (fs::exists(written, error)) return written;
  for (const fs::path& folder : {written.parent_path(), naming_file.parent_path()}) {
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
         entry.increment(error)) {
      const fs::path found = entry->path().filename();
      if (sim::equal_ignoring_case(found.string(), written.filename().string())) return folder / found;
    }
  }
  return written;
}

// By vertex, for those whose `v` line ends with red, green and blue. They are sRGB, up to 1 or up to 255.
std::map<std::size_t, render::Color> vertex_colors(const sim::ObjFile& file) {
  std::map<std::size_t, render::Color> colors;
  double largest = 0;
  for (const auto& [vertex, extras] : file.vertex_extras) {
    const std::vector<std::string_view> words = sim::split(sim::trimmed(extras), ' ');
    for (int i = 0; i < 3 && words.size() >= 3; ++i) {
      const double value = std::clamp(sim::parse_number(words[i]), 0.0, 255.0);
      colors[vertex][i] = static_cast<float>(value);
      largest = std::max(largest, value);
    }
  }
  const float white = largest >= 2 ? 255 : 1;
  for (auto& [vertex, color] : colors)
    color = {glm::convertSRGBToLinear(glm::min(glm::vec3(color) / white, 1.0F)), 1};
  return colors;
}

class ObjColors {
 public:
  ObjColors(sim::ObjSurface& surface, const fs::path& path)
      : file_(surface.file), path_(path), warnings_(surface.mesh.warnings) {}

  std::shared_ptr<const render::Print> read() {
    for (const auto& [label, line] : file_.line_of_label) {
      if (!label.starts_with("mtllib ")) continue;
      names_a_library_ = true;
      read_libraries(label.substr(7), line);
    }
    const std::map<std::size_t, render::Color> painted = vertex_colors(file_);
    if (painted.empty() && materials_.empty()) return {};
    bool has_colors = !painted.empty();
    const Material* material = nullptr;
    auto label = file_.labels.begin();
    for (std::size_t face = 0; face < file_.faces.size(); ++face) {
      for (; label != file_.labels.end() && label->first <= face; ++label) {
        if (label->second.starts_with("usemtl ")) material = material_of(label->second);
      }
      has_colors = add_face(file_.faces[face], material ? *material : Material(), painted) || has_colors;
    }
    return has_colors ? std::make_shared<render::Print>(std::move(print_)) : nullptr;
  }

 private:
  struct Material : sim::MtlFile::Material {
    fs::path library;
  };

  void warn(const fs::path& file, int line, std::string_view message) {
    constexpr std::size_t most_warnings = 20;
    const std::string located = fmt::format("{}:{}: {}", file.string(), line, message);
    if (warned_.size() < most_warnings && warned_.insert(located).second) warnings_.push_back(located);
  }

  // The line is one name with spaces in it, or else several names.
  void read_libraries(const std::string& names, int line) {
    const bool is_one = sim::lower_case(names).find(".mtl ") == std::string::npos;
    for (const std::string_view name :
         is_one ? std::vector<std::string_view>{names} : sim::split(names, ' ')) {
      try {
        const fs::path library = named_file(path_, std::string(name));
        const sim::MtlFile read = sim::read_mtl_file(sim::read_file(library), library.string());
        warnings_.insert(warnings_.end(), read.warnings.begin(), read.warnings.end());
        for (const auto& [key, material] : read.materials)
          materials_.emplace(key, Material{material, library});
      } catch (const std::runtime_error& failure) {  // on Windows, also for a name that is not UTF-8
        warn(path_, line, fmt::format("{}; drawing the mesh without those materials", failure.what()));
        lacks_a_library_ = true;
      }
    }
  }

  const Material* material_of(const std::string& label) {
    const std::string name = label.substr(7);
    auto found = materials_.find(name);
    if (found == materials_.end()) {
      found = std::ranges::find_if(
          materials_, [&](const auto& entry) { return sim::equal_ignoring_case(entry.first, name); });
    }
    if (found != materials_.end()) return &found->second;
    if (names_a_library_ && !lacks_a_library_) {
      warn(
          path_, file_.line_of_label.at(label),
          fmt::format("no `mtllib` has the material {}; drawing its faces without it", sim::in_quotes(name)));
    }
    return nullptr;
  }

  // Its place among the print's, or -1. Each image is read once.
  int texture_of(const Material& material) {
    const auto [entry, is_new] =
        textures_.try_emplace({material.library, material.image, material.is_clamped}, -1);
    if (!is_new) return entry->second;
    try {
      const fs::path path = named_file(material.library, material.image);
      sim::Image image = sim::decode_image(sim::read_file(path), path.string());
      // The renderer holds a copy of each, and its smaller versions.
      const double bytes = texture_bytes_ + 2.5 * static_cast<double>(image.bytes.size());
      sim::limits::require_memory(bytes, "the mesh's textures");
      texture_bytes_ = bytes;
      const auto wrap = material.is_clamped ? render::Texture::Wrap::clamp : render::Texture::Wrap::repeat;
      entry->second = static_cast<int>(print_.textures.size());
      print_.textures.push_back(std::make_shared<render::Texture>(
          render::Texture{image.width, image.height, std::move(image.bytes), wrap, wrap}));
    } catch (const std::runtime_error& failure) {
      warn(material.library, material.image_line,
           fmt::format("{}; drawing without that texture", failure.what()));
    }
    return entry->second;
  }

  // A texture takes the place of the vertices' colours, and they take that of `Kd`, since exporters write a
  // grey or black `Kd` beside both. False if the face has none of the three.
  bool add_face(std::span<const sim::ObjFile::Corner> face, const Material& material,
                const std::map<std::size_t, render::Color>& painted) {
    constexpr glm::vec3 undyed(0.8F);
    int texture = material.image.empty() ? -1 : texture_of(material);
    if (texture >= 0 && std::ranges::count(face, -1, &sim::ObjFile::Corner::uv) > 0) {
      warn(
          material.library, material.image_line,
          "some faces of this material have no texture coordinates (`vt`); drawing them without its texture");
      texture = -1;
    }
    print_.texture_of_triangle.push_back(texture);
    for (const sim::ObjFile::Corner& corner : face) {
      const auto own = painted.find(corner.vertex);
      print_.colors.push_back(texture >= 0           ? render::Color(1)
                              : own != painted.end() ? own->second
                                                     : render::Color(material.color.value_or(undyed), 1));
      const glm::vec2 uv =
          texture < 0 ? glm::vec2(0) : material.offset + material.scale * glm::vec2(file_.uvs[corner.uv]);
      print_.uvs.emplace_back(uv.x, 1 - uv.y);  // in an OBJ file v runs upward
    }
    return texture >= 0 || material.color.has_value();
  }

  const sim::ObjFile& file_;
  const fs::path& path_;
  std::vector<std::string>& warnings_;
  std::set<std::string> warned_;
  std::map<std::string, Material> materials_;
  std::map<std::tuple<fs::path, std::string, bool>, int> textures_;
  double texture_bytes_ = 0;
  bool names_a_library_ = false, lacks_a_library_ = false;
  render::Print print_;
};

}  // namespace

std::shared_ptr<const render::Print> read_obj_colors(sim::ObjSurface& surface, const fs::path& path) {
  return ObjColors(surface, path).read();
}

}  // namespace kinelab::app
