#pragma once

#include <filesystem>

#include "sim/motion/take.hpp"

namespace kinelab::app {

// The motion in a .bvh or .amc file, or in the animations of a glTF. It has one or the other.
struct MotionFile {
  std::string path;
  std::shared_ptr<const sim::MotionClip> capture;
  std::shared_ptr<const sim::Character> character;

  std::vector<std::string> animation_names() const;
  // `animation` is a name or a number from 0. Throws sim::InputError.
  sim::Take take(const std::string& animation) const;
  std::vector<std::string> warnings() const {
    return capture ? capture->warnings : std::vector<std::string>();
  }
};

// An .amc with no `asf_path` takes the skeleton beside it. Throws sim::InputError.
MotionFile read_motion_file(const std::string& path, const std::string& asf_path);

// Throws sim::InputError.
std::shared_ptr<const sim::Character> read_character_file(const std::string& path);

bool is_gltf_name(const std::filesystem::path& path);
bool is_capture_name(const std::filesystem::path& path);

// An item that has no name is known by its number.
template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names;
  for (const Item& item : items)
    names.push_back(item.name.empty() ? std::to_string(names.size()) : item.name);
  return names;
}

// By name, or else by number. Blank is -1, and so is "0" if there is nothing to choose from. Throws
// sim::InputError, which names the parameter and the `owner` of the names.
int chosen_among(const std::vector<std::string>& names, const std::string& wanted, std::string_view parameter,
                 std::string_view owner = "the character");

}  // namespace kinelab::app
