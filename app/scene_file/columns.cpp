#include "app/scene_file/columns.hpp"

#include <fmt/core.h>

#include "app/cloth/shadow.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

constexpr std::size_t most_plots = 3, most_curves = 6;

bool has_motion_columns(const Thing& thing) {
  return thing.kind->id == ThingKind::Id::ball || thing.kind->id == ThingKind::Id::probe;
}

std::size_t column_named_by(const ThingValues& exact, std::span<const Probe> measured) {
  const std::string& name = exact.text("of");
  const std::size_t place = std::ranges::find(measured, name, &Probe::name) - measured.begin();
  if (place < measured.size()) return place;
  if (name.empty()) exact.fail("of", "this is missing; it takes a column's name, such as \"bob.y\"");
  std::vector<std::string> names;
  for (const Probe& probe : measured) names.push_back(probe.name);
  exact.fail("of",
             fmt::format("there is no column {}{}", sim::in_quotes(name), sim::suggestion(name, names)));
}

double exact_value(const ThingValues& exact, double time) {
  double value = 0;
  const std::vector<double>& terms = exact.list("polynomial");
  for (std::size_t power = terms.size(); power-- > 0;) value = value * time + terms[power];
  const std::vector<double>& waves = exact.list("waves");
  for (std::size_t i = 0; i < waves.size(); i += 3)
    value += waves[i] * std::cos(waves[i + 1] * time + glm::radians(waves[i + 2]));
  return value;
}

// The position and the velocity of the particles' centre of mass.
std::array<glm::dvec3, 2> mean_motion(const sim::World& world, sim::BodyId body,
                                      std::span<const std::size_t> particles) {
  glm::dvec3 moment(0), momentum(0);
  double total = 0;
  for (const std::size_t i : particles) {
    const double mass = world.mass(body, i);
    moment += mass * glm::dvec3(world.position(body, i));
    momentum += mass * glm::dvec3(world.velocity(body, i));
    total += mass;
  }
  return {moment / total, momentum / total};
}

// Its area and its drape coefficient.
std::array<double, 2> measure_shadow(const Part& shadow, std::span<const Part> parts,
                                     const Settings& settings, const sim::World& world) {
  std::vector<bool> is_held(world.size(shadow.body));
  for (const Part& pin : parts) {
    if (pin.kind() != ThingKind::Id::pin || pin.selects_from != shadow.selects_from ||
        world.time() >= ThingValues(settings, *pin.thing).number("until"))
      continue;
    for (const std::size_t particle : pin.particles) is_held[particle] = true;
  }
  const sim::Shape& shape = world.shape(shadow.body);
  std::vector<glm::vec3> positions;
  world.copy_positions(shadow.body, positions);
  return {shadow_area(positions, shape.triangles),
          drape_coefficient(shape.positions, positions, shape.triangles, is_held)};
}

}  // namespace

void declare_columns(const Settings& settings, Declaration& scene) {
  std::vector<Probe>& probes = scene.probes;
  probes = {{"kinetic_energy", "J", "Of all that moves, with the balls' spin"},
            {"potential_energy", "J", "Gravitational, zero at y = 0"},
            {"spring_energy", "J", "Stored in the springs and the fabric"},
            {"energy", "J", "The sum of those three"},
            {"momentum_x", "kg·m/s", "Of all the bodies and balls"},
            {"momentum_y", "kg·m/s", "The same along y"},
            {"momentum_z", "kg·m/s", "The same along z"},
            {"substeps_taken", "", "In the last step; 0 while asleep"}};
  Plot probed{"Position"}, forces{"Force"}, heights{"Height"}, strains{"Strain"};
  for (const Thing& thing : scene.scene_file->things) {
    const std::string& name = thing.name;
    if (has_motion_columns(thing)) {
      for (const char axis : {'x', 'y', 'z'})
        probes.push_back({name + "." + axis, "m", "The position of its centre of mass"});
      for (const char axis : {'x', 'y', 'z'})
        probes.push_back({name + ".v" + axis, "m/s", "The velocity of that"});
      if (thing.kind->is_body()) {
        heights.probes.push_back(name + ".y");
      } else {
        probed.probes.insert(probed.probes.end(), {name + ".x", name + ".y", name + ".z"});
      }
    } else if (thing.kind->is_body()) {
      probes.push_back({name + ".mean_strain", "",
                        "The mean of abs(length/rest - 1) over its structural springs or threads"});
      probes.push_back({name + ".max_strain", "", "The largest of them"});
      strains.probes.push_back(name + ".max_strain");
    } else if (thing.kind->id == ThingKind::Id::pin) {
      probes.push_back({name + ".force", "N", "The size of the force with which it holds"});
      forces.probes.push_back(name + ".force");
    } else if (thing.kind->id == ThingKind::Id::shadow) {
      probes.push_back({name + ".area", "m²", "Of the shadow straight down"});
      probes.push_back(
          {name + ".drape", "", "The share of the cloth's unpinned area that its shadow covers"});
    }
  }
  const std::size_t measured = probes.size();
  scene.plots.clear();
  for (const Thing& thing : scene.scene_file->things) {
    if (thing.kind->id != ThingKind::Id::exact) continue;
    const Probe of = probes[column_named_by({settings, thing}, std::span(probes).first(measured))];
    probes.push_back({thing.name + ".value", of.unit, "What " + of.name + " should be"});
    probes.push_back({thing.name + ".error", of.unit, of.name + " less that"});
    scene.yardsticks.push_back({of.name, thing.name + ".value"});
    if (scene.plots.size() < most_plots)
      scene.plots.push_back({thing.name, {of.name, thing.name + ".value"}});
  }
  const Plot energy{"Energy", {"kinetic_energy", "potential_energy", "spring_energy", "energy"}};
  for (Plot plot : {probed, energy, heights, forces, strains}) {
    plot.probes.resize(std::min(plot.probes.size(), most_curves));
    if (!plot.probes.empty() && scene.plots.size() < 2) scene.plots.push_back(std::move(plot));
  }
}

void measure_columns(const Settings& settings, std::span<const Part> parts, const sim::World& world,
                     std::span<double> columns) {
  constexpr std::size_t totals = 8;
  std::size_t next = totals;
  sim::Measures all;
  for (const Part& part : parts) {
    const bool is_body = part.thing->kind->is_body();
    const sim::Measures own = is_body ? world.measure(part.body) : sim::Measures();
    all.kinetic_energy += own.kinetic_energy;
    all.potential_energy += own.potential_energy;
    all.spring_energy += own.spring_energy;
    all.momentum += own.momentum;
    if (has_motion_columns(*part.thing)) {
      for (const glm::dvec3& vector :
           mean_motion(world, part.body, is_body ? world.all_particles(part.body) : part.particles)) {
        for (int axis = 0; axis < 3; ++axis) columns[next++] = vector[axis];
      }
    } else if (is_body) {
      columns[next++] = own.mean_strain;
      columns[next++] = own.max_strain;
    } else if (part.kind() == ThingKind::Id::pin) {
      columns[next++] = length(glm::dvec3(world.force(part.pin)));
    } else if (part.kind() == ThingKind::Id::shadow) {
      for (const double value : measure_shadow(part, parts, settings, world)) columns[next++] = value;
    }
  }
  std::ranges::copy(std::array<double, totals>{all.kinetic_energy, all.potential_energy, all.spring_energy,
                                               all.kinetic_energy + all.potential_energy + all.spring_energy,
                                               all.momentum.x, all.momentum.y, all.momentum.z,
                                               1.0 * world.substeps_taken()},
                    columns.begin());
  const std::span<const Probe> measured = std::span(settings.declaration().probes).first(next);
  for (const Part& part : parts) {
    if (part.kind() != ThingKind::Id::exact) continue;
    const ThingValues exact(settings, *part.thing);
    const double value = exact_value(exact, std::min(world.time(), exact.number("until")));
    columns[next++] = value;
    columns[next++] = columns[column_named_by(exact, measured)] - value;
  }
}

}  // namespace kinelab::app
