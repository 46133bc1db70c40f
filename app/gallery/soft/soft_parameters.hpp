#pragma once

#include <kinelab/bodies.hpp>

#include "app/scene/settings.hpp"

namespace kinelab::app {

// The parameters that every mass-spring scene has. Those that a scene adds come under Shape unless it says
// otherwise.
struct SoftParameters : Parameters {
  struct Defaults {
    double spring, damper, mass, drag, friction;
    double force;  // of the key r
    int force_steps;
    bool may_sleep = false;
    bool offers_fabric = false;
  };
  explicit SoftParameters(const Defaults& defaults);

  Number spring, damper, gravity, mass, drag, friction, force, dt;
  Integer force_steps, substeps;
  Choice integrator;
  Toggle sleep, wireframe, show_strain, show_structural;
  List pinned;
  // Only some scenes declare these.
  std::optional<Choice> fabric;
  std::optional<Number> shear, bend;
  std::optional<Toggle> self_collision, show_shear, show_bend;
};

// Those of a rectangle of cloth.
struct SheetParameters : SoftParameters {
  struct Sheet {
    int columns, rows;
    double width, depth, shear, bend;
  };
  SheetParameters(const Defaults& defaults, const Sheet& sheet);

  // A level sheet of the size that is set, centred at this height.
  sim::LatticeDef level_sheet(const Settings& settings, float height) const;
  // The particle in the middle of it.
  std::size_t middle(const Settings& settings) const;

  Integer columns, rows;
  Number width, depth;
};

}  // namespace kinelab::app
