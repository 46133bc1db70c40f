#include "app/simulation/scene_copy.hpp"

#include "app/scene_file/mesh_file.hpp"

namespace kinelab::app {

namespace {

// A string of many lines that reads back to the same bytes. TOML must be UTF-8 and an OBJ file need not be,
// so for `is_raw` text each byte stands as the character of that number.
std::string long_string(std::string_view text, bool is_raw) {
  std::string result = "\"\"\"\n";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '\r') {
      result += "\\r";
    } else if (byte == '\\' || (byte == '"' && (i + 1 == text.size() || text[i + 1] == '"'))) {
      result += {'\\', text[i]};
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f || (is_raw && byte > 0x7f)) {
      result += fmt::format("\\u{:04x}", byte);
    } else {
      result += text[i];
    }
  }
  return result + "\"\"\"\n";
}

// In UTF-8, a character from 128 to 255 is two bytes: 110000xx 10xxxxxx.
std::string raw_bytes(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_pair = (text[i] & 0xfe) == 0xc2 && i + 1 < text.size();
    bytes += is_pair ? static_cast<char>((text[i] & 3) << 6 | (text[i + 1] & 0x3f)) : text[i];
    if (is_pair) ++i;
  }
  return bytes;
}

}  // namespace

std::string copy_as_toml(const SceneFile& file) {
  std::string text =
      "\n# The scene file and its meshes, as they were.\n[copy]\ntext = " + long_string(file.text, false);
  if (!file.meshes.empty()) text += "\n[copy.meshes]\n";
  for (const auto& [name, mesh] : file.meshes)
    text += toml_string(name) + " = " + long_string(mesh->text, true);
  return text;
}

std::shared_ptr<const SceneFile> read_copy(const TomlFile& recording, const toml::node& copy,
                                           const std::filesystem::path& path) {
  const toml::table& table = recording.as<toml::table>(copy, "a table");
  recording.allow_only(table, {"text", "meshes"});
  std::map<std::string, std::string> meshes;
  if (const toml::node* all = table.get("meshes")) {
    for (const auto& [name, text] : recording.as<toml::table>(*all, "a table of meshes"))
      meshes[std::string(name.str())] =
          raw_bytes(recording.as<std::string>(text, "an OBJ file's text").get());
  }
  const toml::node& node = recording.required(table, "text");
  const std::string& text = recording.as<std::string>(node, "a scene file's text").get();
  std::shared_ptr<const SceneFile> file;
  recording.at(node, [&] { file = read_scene_copy(path, text, meshes); });
  return file;
}

}  // namespace kinelab::app
