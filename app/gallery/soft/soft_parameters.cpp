#include "app/gallery/soft/soft_parameters.hpp"

#include <fmt/core.h>

namespace kinelab::app {

SoftParameters::SoftParameters(const Defaults& defaults) {
  // The sliders end where `auto` still runs at a tenth of real time with all of them at their worst.
  scene.group = "Material";
  if (defaults.offers_fabric) {
    std::vector<std::string> fabrics = sim::fabric_names();
    fabrics.insert(fabrics.begin(), "springs");
    fabric = scene
                 .choice("fabric", "springs", fabrics,
                         "springs is the textbook's cloth. The others are measured fabrics in real air, and "
                         "ignore the springs' constants, mass, drag and integrator")
                 .on_restart();
  }
  spring = scene.number("spring", defaults.spring, "N/m", "The constant k of one spring")
               .log_slider(0, 20000)
               .non_negative()
               .keys("1", "2");
  damper = scene.number("damper", defaults.damper, "N·s/m", "The constant c of the damper along one spring")
               .log_slider(0, std::max(0.25, 10 * defaults.damper))
               .non_negative()
               .keys("3", "4");
  gravity = scene.number("gravity", 9.81, "m/s²", "Downward").slider(0, 30).non_negative().keys("5", "6");
  mass = scene.number("mass", defaults.mass, "kg", "Of the whole body, shared equally")
             .log_slider(defaults.mass / 4, defaults.mass * 25)
             .valid(1e-12, 1e12);
  drag = scene.number("drag", defaults.drag, "1/s", "Air resistance: a force of -drag·m·v")
             .slider(0, 10)
             .non_negative();
  friction = scene.number("friction", defaults.friction, "", "Coulomb's coefficient, static and sliding")
                 .slider(0, 1.5)
                 .non_negative();
  force = scene.number("force", defaults.force, "N", "The force of the key r").slider(0, 5 * defaults.force);
  if (defaults.offers_fabric)
    scene[force].help +=
        fmt::format(". On fabric it is multiplied by the sheet's mass over {} kg", defaults.mass);
  force_steps = scene.integer("force_steps", defaults.force_steps, "For how many steps it acts")
                    .slider(0, 120)
                    .non_negative();

  scene.group = "Solver";
  integrator = scene.integrator("auto", {"auto"}, "xpbd",
                                "auto is always stable; the others are the textbook methods, faults and all");
  dt = scene.time_step();
  substeps = scene.substeps();
  sleep = scene.toggle("sleep", defaults.may_sleep,
                       "Stop stepping once nothing has moved 0.5 mm in half a second");

  scene.group = "View";
  wireframe = scene.toggle("wireframe", false, "Draw the triangles' edges");
  show_strain = scene.toggle("show_strain", false,
                             "Colour the body by the strain of its structural springs or its threads");
  show_structural = scene.toggle("show_structural", false, "Draw the structural springs");

  scene.group = "Shape";
  pinned = scene.list("pinned", {}, "", "The fixed particles, counted from 0").non_negative();
}

SheetParameters::SheetParameters(const Defaults& defaults, const Sheet& sheet) : SoftParameters(defaults) {
  scene.group = "Material";
  shear =
      scene.number("shear", sheet.shear, "", "Scales the constants of the diagonal springs; 0 removes them")
          .log_slider(0, 1)
          .non_negative();
  bend = scene
             .number("bend", sheet.bend, "",
                     "Scales those of the springs between particles two apart; 0 removes them")
             .log_slider(0, 1)
             .non_negative();
  scene.group = "Solver";
  self_collision = scene.toggle("self_collision", true, "Keep every triangle from passing through another");
  scene.group = "View";
  show_shear = scene.toggle("show_shear", false, "Draw the shear springs");
  show_bend = scene.toggle("show_bend", false, "Draw the bend springs");
  scene.group = "Shape";
  columns =
      scene.integer("columns", sheet.columns, "Particles in a row").slider(2, 200).valid(2, 1e6).on_restart();
  rows = scene.integer("rows", sheet.rows, "Rows of particles").slider(2, 200).valid(2, 1e6).on_restart();
  width = scene.number("width", sheet.width, "m", "The length of a row")
              .slider(0.3, 3)
              .valid(1e-4, 1e4)
              .on_restart();
  depth = scene.number("depth", sheet.depth, "m", "The length of a column")
              .slider(0.3, 3)
              .valid(1e-4, 1e4)
              .on_restart();
}

sim::LatticeDef SheetParameters::level_sheet(const Settings& settings, float height) const {
  return {.size = {settings.real(width), 0, settings.real(depth)},
          .count = {settings[columns], 1, settings[rows]},
          .placement = {.position = {0, height, 0}}};
}

std::size_t SheetParameters::middle(const Settings& settings) const {
  return settings[rows] / 2 * settings[columns] + settings[columns] / 2;
}

}  // namespace kinelab::app
