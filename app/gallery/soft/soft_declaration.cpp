#include "app/gallery/soft/soft_scene.hpp"
#include "sim/ode/integrator.hpp"

namespace kinelab::app {

void SoftScene::declare(Declaration& scene, const Defaults& defaults, const std::string& force_help) {
  scene.mouse = "drag a particle to pull it; right-click or Ctrl-click one to pin or free it";
  scene.keys.push_back({"r", force_help});

  // The sliders end where `auto` still runs at a tenth of real time with all of them at their worst.
  scene.group = "Material";
  scene.number("spring", defaults.spring, "N/m", "The constant k of one spring")
      .log_slider(0, 20000)
      .non_negative()
      .keys("1", "2");
  scene.number("damper", defaults.damper, "N·s/m", "The constant c of the damper along one spring")
      .log_slider(0, std::max(0.25, 10 * defaults.damper))
      .non_negative()
      .keys("3", "4");
  scene.number("gravity", 9.81, "m/s²", "Downward").slider(0, 30).non_negative().keys("5", "6");
  scene.number("mass", defaults.mass, "kg", "Of the whole body, shared equally")
      .log_slider(defaults.mass / 4, defaults.mass * 25)
      .valid(1e-12, 1e12);
  scene.number("drag", defaults.drag, "1/s", "Air resistance: a force of -drag·m·v")
      .slider(0, 10)
      .non_negative();
  scene.number("friction", defaults.friction, "", "Coulomb's coefficient, static and sliding")
      .slider(0, 1.5)
      .non_negative();
  scene.number("force", defaults.force, "N", "The force of the key r").slider(0, 5 * defaults.force);
  scene.integer("force_steps", defaults.force_steps, "For how many steps it acts")
      .slider(0, 120)
      .non_negative();

  scene.group = "Solver";
  std::vector<std::string> integrators{"auto"};
  integrators.insert(integrators.end(), sim::method_names.begin(), sim::method_names.end());
  integrators.emplace_back("xpbd");
  scene.choice("integrator", "auto", integrators,
               "auto is always stable; the others are the textbook methods, faults and all");
  scene.stepping();
  scene.toggle("sleep", defaults.may_sleep, "Stop stepping once nothing has moved 0.5 mm in half a second");

  scene.group = "View";
  scene.toggle("wireframe", false, "Draw the triangles' edges");
  scene.toggle("show_strain", false, "Colour the body by its structural springs' strain");
  scene.toggle("show_structural", false, "Draw the structural springs");

  scene.group = "Shape";
  scene.list("pinned", {}, "", "The fixed particles, counted from 0").non_negative();

  scene.probes = {{"kinetic_energy", "J", "Of all that moves"},
                  {"potential_energy", "J", "Gravitational, zero at y = 0"},
                  {"spring_energy", "J", "Stored in the springs"},
                  {"energy", "J", "The sum of those three"},
                  {"mean_strain", "", "The mean of abs(length/rest - 1) over the structural springs"},
                  {"max_strain", "", "The largest of them"},
                  {"substeps_taken", "", "In the last step; 0 while asleep"}};
  scene.plots = {{"Energy", {"kinetic_energy", "potential_energy", "spring_energy", "energy"}},
                 {"Strain", {"mean_strain", "max_strain"}}};
}

void SoftScene::declare_sheet(Declaration& scene, const Sheet& sheet) {
  scene.category = "Cloth";
  scene.group = "Material";
  scene.number("shear", sheet.shear, "", "Scales the constants of the diagonal springs; 0 removes them")
      .log_slider(0, 1)
      .non_negative();
  scene
      .number("bend", sheet.bend, "",
              "Scales those of the springs between particles two apart; 0 removes them")
      .log_slider(0, 1)
      .non_negative();
  scene.group = "Solver";
  scene.toggle("self_collision", true, "Keep every triangle from passing through another");
  scene.group = "View";
  scene.toggle("show_shear", false, "Draw the shear springs");
  scene.toggle("show_bend", false, "Draw the bend springs");
  scene.group = "Shape";
  scene.integer("columns", sheet.columns, "Particles in a row").slider(2, 200).valid(2, 1e6).on_restart();
  scene.integer("rows", sheet.rows, "Rows of particles").slider(2, 200).valid(2, 1e6).on_restart();
  scene.number("width", sheet.width, "m", "The length of a row").slider(0.3, 3).valid(1e-4, 1e4).on_restart();
  scene.number("depth", sheet.depth, "m", "The length of a column")
      .slider(0.3, 3)
      .valid(1e-4, 1e4)
      .on_restart();
}

}  // namespace kinelab::app
