#include "app/gallery/motion/motion_file.hpp"

#include "app/gallery/mocap/edited_clip.hpp"
#include "sim/core/require.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

bool is_gltf_name(const std::filesystem::path& path) {
  const std::string extension = sim::lower_case(path.extension().string());
  return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

bool is_capture_name(const std::filesystem::path& path) {
  const std::string extension = sim::lower_case(path.extension().string());
  return extension == ".bvh" || extension == ".amc";
}

std::shared_ptr<const sim::Character> read_character_file(const std::string& path) {
  return std::make_shared<const sim::Character>(sim::read_gltf(sim::read_file(path), path));
}

MotionFile read_motion_file(const std::string& path, const std::string& asf_path) {
  sim::require(
      asf_path.empty() || sim::lower_case(std::filesystem::path(path).extension().string()) == ".amc",
      "{} has its own skeleton; leave out `skeleton`, which is for an .amc file", path);
  if (is_capture_name(path)) return {path, std::make_shared<sim::MotionClip>(load_motion(path, asf_path))};
  sim::require(is_gltf_name(path), "{}: a motion is a .bvh, .amc, .gltf, .glb or .vrm file", path);
  const auto character = read_character_file(path);
  sim::require(!character->animations.empty(), "{} has no animation to take a motion from", path);
  return {path, nullptr, character};
}

std::vector<std::string> MotionFile::animation_names() const {
  return character ? names_of(character->animations) : std::vector<std::string>();
}

sim::Take MotionFile::take(const std::string& animation) const {
  if (capture) {
    chosen_among({}, animation, "animation", path);  // which refuses any but the first
    return sim::take_of(capture);
  }
  return sim::take_of(character, std::max(chosen_among(animation_names(), animation, "animation", path), 0));
}

int chosen_among(const std::vector<std::string>& names, const std::string& wanted, std::string_view parameter,
                 std::string_view owner) {
  if (const auto found = std::ranges::find(names, wanted); found != names.end())
    return static_cast<int>(found - names.begin());
  for (int i = 0; i < std::ssize(names); ++i) {
    if (wanted == std::to_string(i) || sim::equal_ignoring_case(names[i], wanted)) return i;
  }
  if (wanted.empty() || wanted == "0") return -1;
  throw sim::InputError(fmt::format("{}: there is no {} among the {} that {} has{}", parameter,
                                    sim::in_quotes(wanted), names.size(), owner,
                                    sim::suggestion(wanted, names)));
}

}  // namespace kinelab::app
