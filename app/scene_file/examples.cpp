#include "app/scene_file/examples.hpp"

#include "app/assets.hpp"

namespace kinelab::app {

std::span<const std::shared_ptr<const SceneFile>> example_scenes() {
  static const auto all = [] {
    std::vector<std::shared_ptr<const SceneFile>> files;
    for (const std::string name : {"flag", "tablecloth", "curtain", "hammock", "fabrics", "cantilever",
                                   "hanging-strip", "cusick-drape", "rope-bridge", "catenary", "atwood",
                                   "capstan", "newtons-cradle", "coupled-oscillators", "rolling-ball"})
      files.push_back(read_scene_copy(name, std::string(embedded_asset(name + ".toml")), {}));
    return files;
  }();
  return all;
}

std::shared_ptr<const SceneFile> find_example(std::string_view name) {
  for (const std::shared_ptr<const SceneFile>& file : example_scenes()) {
    if (file->path.string() == name) return file;
  }
  return nullptr;
}

std::shared_ptr<const SceneFile> empty_scene() { return read_scene_copy("untitled", "version = 1\n", {}); }

}  // namespace kinelab::app
