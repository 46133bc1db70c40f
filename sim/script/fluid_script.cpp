#include "sim/script/fluid_script.hpp"

#include <fmt/core.h>

#include "sim/core/limits.hpp"

namespace kinelab::sim {

FluidScript::FluidScript(std::string_view text, const std::string& file_name) {
  ScriptReader reader(text, file_name, ScriptKind::fluid);
  while (reader.next_command()) {
    const std::string_view keyword = reader.keyword();
    if (keyword == "pngs") {
      reader.at_this_line([&] { Fluid::check_size(reader.header().width, reader.header().height); });
    } else if (keyword == "heat") {
      constants.heat = reader.number_at(0);
      constants.buoyancy = reader.number_at(1);
      noise = std::abs(reader.number_at(2));
      if (constants.heat < 0 || constants.heat > 2)
        reader.warn("a heating rate outside 0 to 2 makes the temperature grow without bound");
    } else if (keyword == "diffuse" || keyword == "viscosity") {
      const double t = reader.number_at(0);
      if (t < 0 || t > Fluid::widest_blur)
        reader.fail(fmt::format("t must be from 0 to {}, not {}", Fluid::widest_blur, t));
      (keyword == "diffuse" ? constants.diffuse : constants.viscosity) = t;
    } else if (keyword == "subsample") {
      steps_per_image = static_cast<int>(reader.count_at(0, limits::subsamples, "steps for each image"));
    }
    constants.confine |= keyword == "confine";
    constants.tconfine |= keyword == "tconfine";
  }
  header = reader.finish();
}

}  // namespace kinelab::sim
