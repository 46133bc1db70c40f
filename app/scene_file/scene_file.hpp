// A user's own scene, written as TOML. docs/scene-files.md describes it.
//
// To run one, give it to a Recording: session.open(start_of(read_scene_text(path, text))). While it runs,
// Declaration::scene_file is the file, and each key is the parameter NAME.KEY in the group NAME. So
// Settings::changes() is what differs from the text. Dragging a collider changes its NAME.position.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "app/scene/scene.hpp"
#include "app/scene_file/kinds.hpp"

namespace kinelab::app {

struct MeshFile;

// One table.
struct Thing {
  const ThingKind* kind;
  std::string name;  // "world" and "camera" for those two
  int line = 0;      // of its heading; 0 for a [world] or [camera] that is not written
  // For each of kind->keys. A mesh's path has the scene file's folder before it.
  std::vector<Value> values;
  std::vector<int> lines;           // 0 for a key that is left at its default
  std::size_t first_parameter = 0;  // where its keys start among the scene's parameters

  // A key's place in those lists. Throws std::logic_error if its kind has no such key.
  std::size_t place_of(std::string_view key) const;
  // Of the parameter that a key is.
  template <class H>
  H handle(std::string_view key) const {
    return Declaration::handle_at<H>(first_parameter + place_of(key));
  }
};

// It never changes, and holds the meshes that it names, so it runs the same whatever happens to the disk.
// Only a character's files are read each time that the scene starts.
struct SceneFile {
  static constexpr int version = 1;
  static constexpr std::int64_t most_things = 1000, most_particles = 2'000'000, most_bytes = 4 << 20;

  std::filesystem::path path;  // which need not exist
  std::string text;
  // True if it came out of a recording. What is now at `path` may then be something else.
  bool is_copy = false;

  std::string title, advice;
  std::vector<Thing> things;  // the world, the others in the file's order, and the camera
  std::map<std::string, std::shared_ptr<const MeshFile>> meshes;  // by their paths as written
  std::vector<std::filesystem::path> inputs;                      // itself, and all that it names

  const Thing* find(std::string_view name) const;
  // What the text means by a mesh's path.
  std::string resolve(std::string written) const;
};

// These three throw sim::InputError with the file, the line and the cause. Some mistakes, such as a pin that
// selects nothing, come to light only when the scene starts; they are reported in the same way.
std::shared_ptr<const SceneFile> read_scene_file(const std::filesystem::path& path);
// The text as if it were saved at that path.
std::shared_ptr<const SceneFile> read_scene_text(const std::filesystem::path& path, std::string text);
// The same, with each mesh's OBJ text in place of its file.
std::shared_ptr<const SceneFile> read_scene_copy(const std::filesystem::path& path, std::string text,
                                                 const std::map<std::string, std::string>& meshes);

// Its name is the file's path.
SceneType scene_type_of(std::shared_ptr<const SceneFile> file);

// Of all its bodies and colliders together, without making them.
double count_particles(const Settings& settings);

}  // namespace kinelab::app
