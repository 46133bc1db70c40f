#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/parameter.hpp"

namespace kinelab::app {

struct Key {
  std::string name, help;
};

// A number that the scene reports each frame, for plots and CSV.
struct Probe {
  std::string name, unit, help;
};

// A plot that the window opens with.
struct Plot {
  std::string title;
  std::vector<std::string> probes;
  std::string against;  // a probe for the horizontal axis, or empty for time
};

struct Preset {
  std::string name, help;
  std::vector<Assignment> assignments;
};

struct SceneFile;

// All that a scene says about itself.
struct Declaration {
  std::string name;
  std::string category;  // its heading in the scene list
  std::string summary;   // one line
  std::string advice;    // two or three sentences on what to try
  std::string mouse;     // what the mouse does in it, for the help
  std::vector<Parameter> parameters;
  std::vector<Key> keys;  // those that Scene::press_key handles; a parameter declares its own
  std::vector<Probe> probes;
  std::vector<Plot> plots;
  std::vector<Preset> presets;
  std::string time_step = "dt";                 // the parameter that is the length of a step
  std::shared_ptr<const SceneFile> scene_file;  // that all this came from, unless the scene is built in

  // The heading of the parameters added from now on. The window starts with the first two groups open.
  std::string group;
  // This and the name of one of Scene::joints() is the group that appears at that joint in the joint tree.
  static constexpr const char* joint_group = "joint ";

  // Each adds a parameter. The reference is good until the next is added.
  Parameter& number(std::string parameter, double initial, std::string unit, std::string help);
  Parameter& integer(std::string parameter, int initial, std::string help);
  Parameter& toggle(std::string parameter, bool initial, std::string help);
  Parameter& choice(std::string parameter, std::string initial, std::vector<std::string> choices,
                    std::string help);
  Parameter& list(std::string parameter, std::vector<double> initial, std::string unit, std::string help);
  Parameter& text(std::string parameter, std::string initial, std::string help);
  // A path, empty at first. The scene restarts when it is set, and in the window when the file is saved.
  Parameter& file(std::string parameter, std::string help);

  // Adds `dt` and `substeps`, which every stepped scene has.
  void stepping(int substeps = 0);

  // A parameter added earlier, to change what a shared declaration said.
  Parameter& operator[](std::string_view parameter);
  const Parameter* find(std::string_view parameter) const;
  // Throws sim::InputError, with the nearest name, if there is none of this one.
  const Preset& preset(std::string_view preset_name) const;
};

// The scene's own keys and those of its parameters.
std::vector<Key> keys_of(const Declaration& declaration);

}  // namespace kinelab::app
