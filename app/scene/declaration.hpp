#pragma once

#include <kinelab/custom_integrator.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/handle.hpp"

namespace kinelab::app {

struct Key {
  std::string name, help;
};

// A number that the scene reports each frame, for plots and CSV.
struct Probe {
  std::string name, unit, help;
};

// A probe by which `converge` judges a run.
struct Yardstick {
  std::string probe;
  std::string exact;  // the probe that has its closed form, if there is one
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
  std::vector<Key> keys;  // those that TakesKeys::press_key handles; a parameter declares its own
  std::vector<Probe> probes;
  std::vector<Plot> plots;
  std::vector<Yardstick> yardsticks;  // with none, a run is judged by the positions of its bodies
  std::vector<Preset> presets;
  std::shared_ptr<const SceneFile> scene_file;  // that all this came from, unless the scene is built in
  std::shared_ptr<const sim::CustomIntegrator> custom_integrator;  // a choice of `integrator`, by its name

  // The heading of the parameters added from now on. The window starts with the first two groups open.
  std::string group;
  // This and the name of one of HasJoints::joints() is the group that appears at that joint in the joint
  // tree.
  static constexpr const char* joint_group = "joint ";

  std::optional<Handle<double>> dt;  // the length of a step; a Playable scene has none

  // Sets `group`, as in scene.in("View").toggle(...).
  Declaration& in(std::string_view heading);

  // Each adds a parameter, and gives its handle.
  Declared<Handle<double>> number(std::string_view parameter, double initial, std::string_view unit,
                                  std::string_view help);
  Declared<Handle<int>> integer(std::string_view parameter, int initial, std::string_view help);
  Declared<Handle<bool>> toggle(std::string_view parameter, bool initial, std::string_view help);
  Declared<ChoiceHandle> choice(std::string_view parameter, std::string_view initial,
                                std::vector<std::string> choices, std::string_view help);
  Declared<Handle<std::vector<double>>> list(std::string_view parameter, std::vector<double> initial,
                                             std::string_view unit, std::string_view help);
  // A list of exactly three numbers.
  Declared<Handle<glm::dvec3>> vector(std::string_view parameter, glm::dvec3 initial, std::string_view unit,
                                      std::string_view help);
  Declared<Handle<std::string>> text(std::string_view parameter, std::string_view initial,
                                     std::string_view help);
  // A path, empty at first. The scene restarts when it is set, and in the window when the file is saved.
  Declared<Handle<std::string>> file(std::string_view parameter, std::string_view help);
  // `dt` and `substeps`. Every scene that is not Playable has the first.
  Declared<Handle<double>> time_step();
  Declared<Handle<int>> substeps(int initial = 0);
  // `integrator`: a choice of the textbook methods, with any others before and after them.
  Declared<ChoiceHandle> integrator(std::string_view initial, std::vector<std::string> before,
                                    std::string_view after, std::string_view help);

  // Adds a parameter that is described in full. H must suit its kind.
  template <class H>
  Declared<H> add(Parameter parameter) {
    parameters.push_back(std::move(parameter));
    return {handle_at<H>(parameters.size() - 1), parameters.back()};
  }
  // For parameters that were added from a table, and so are known by their places.
  template <class H>
  static H handle_at(std::size_t place) {
    H handle;
    handle.place_ = place;
    return handle;
  }

  // A parameter added earlier, as to change what a shared declaration said.
  Parameter& operator[](AnyHandle handle) { return parameters.at(handle.place()); }
  const Parameter& operator[](AnyHandle handle) const { return parameters.at(handle.place()); }
  // For a name that a user gave. Null if there is none.
  const Parameter* find(std::string_view parameter) const;
  // A scene file has `dt`, `substeps` and `integrator` in its world, as `world.dt`. Other names stay as they
  // are.
  std::string solver_name(std::string_view parameter) const;
  // Throws sim::InputError, with the nearest name, if there is no such probe.
  std::size_t place_of_probe(std::string_view probe_name) const;
  // Throws sim::InputError, with the nearest name, if there is none of this one.
  const Preset& preset(std::string_view preset_name) const;
};

// The base of a scene's struct of handles, in which each member's initialiser declares its parameter.
struct Parameters {
  using Number = Handle<double>;
  using Integer = Handle<int>;
  using Toggle = Handle<bool>;
  using Choice = ChoiceHandle;
  using List = Handle<std::vector<double>>;
  using Vector = Handle<glm::dvec3>;
  using Text = Handle<std::string>;  // also a file

  Declaration scene;  // only its parameters are used
};

// The scene's own keys and those of its parameters.
std::vector<Key> keys_of(const Declaration& declaration);

}  // namespace kinelab::app
