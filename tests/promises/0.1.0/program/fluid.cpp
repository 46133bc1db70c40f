#include "sim/fluid/fluid.hpp"

#include "check.hpp"
#include "sim/fluid/advection.hpp"
#include "sim/fluid/blur.hpp"
#include "sim/fluid/field.hpp"
#include "sim/fluid/forces.hpp"
#include "sim/fluid/multigrid.hpp"
#include "sim/fluid/openings.hpp"
#include "sim/fluid/picture.hpp"
#include "sim/fluid/projection.hpp"

namespace user {
namespace {

constexpr int side = 12;

// constant + across·x + down·y
Field ramp(float constant, float across, float down) {
  Field field(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) field(x, y) = constant + across * x + down * y;
  }
  return field;
}

void use_fields() {
  const Field columns = ramp(0, 1, 0);
  Field other;
  other.match(columns);
  CHECK(other.width() == side && other.height() == side && other.stride() == Field::stride_for(side));
  CHECK(columns.row(3)[5] == 5 && columns(side, 0) == 0);
  for_each_band(other, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) other.row(y)[0] = 2;
  });
  CHECK(sum_over_bands(other, [&](int begin, int end) {
          return glm::dvec2(end - begin, other(0, begin));
        }).x == side);
  other.clear();
  CHECK(other(0, 0) == 0 && scratch_rows(other.stride(), 2)[1] == 0);

  const std::vector<float> kernel = discrete_gaussian(0.5);
  CHECK(near(kernel[1], std::exp(-0.5) * std::cyl_bessel_i(1, 0.5), 1e-5));
  blur(ramp(1, 0, 0), kernel, Beyond::mirror, other);
  CHECK(near(other(0, 0), 1));
  blur(ramp(1, 0, 0), kernel, Beyond::zero, other);
  CHECK(near(other(0, 0), std::pow((1 + kernel[0]) / 2, 2), 1e-5));

  std::vector<std::uint8_t> pixels(side * side * 4);
  paint_temperature(ramp(-1, 1, 0), pixels, 4);
  CHECK(pixels[1] == 0xB2 && pixels[2] == 255 && pixels[3] == 255 && pixels[8] == 255);
}

void use_kernels() {
  const Openings open(side, side, {});
  const Openings::Row row = open.row(0);
  CHECK(row.left[0] == 0 && row.left[1] == 1 && row.top[1] == 0 && row.bottom[1] == 1 &&
        row.inverse_sum[0] == 0.5F);
  CHECK(open.coarser().width() == side / 2 && open.coarser().height() == side / 2);

  Velocity flow{ramp(1, 0, 0), ramp(0, 0, 0)};
  scale_velocity(0.25F, open, flow);
  CHECK(flow.x(0, 3) == 0 && flow.x(1, 3) == 0.25F);
  const Field columns = ramp(0, 1, 0);
  Field carried(side, side), corrected(side, side);
  for (const Place place : {Place::cell, Place::left_face, Place::top_face}) {
    advect(columns, place, flow, open, carried);
    correct_advection(columns, carried, place, flow, open, corrected);
    CHECK(near(carried(6, 6), 5.75) && near(corrected(6, 6), 5.75));
  }
  add_buoyancy(ramp(2, 0, 0), 0.5F, open, flow);
  CHECK(flow.y(4, 4) == -1 && largest_fluid_value >= 1e9F);

  // A rigid turn at 1 rad a step has a curl of 2, with no slope for the confinement to act on.
  Velocity turn{.x = ramp(0, 0, 1), .y = ramp(0, -1, 0)};
  Field curl(side, side);
  find_vorticity(turn, curl);
  confine_vorticity(curl, 0.1F, open, turn);
  CHECK(near(curl(6, 6), 2) && near(turn.x(6, 6), 6));
}

void use_pressure() {
  const std::vector<Openings> grids = grid_hierarchy(Openings(side, side, {}));
  CHECK(grids.back().width() == 1);
  Field source(side, side), pressure(side, side), earlier(side, side);
  source(2, 2) = 1;
  source(9, 9) = -1;
  const double product = Multigrid().cycle(grids, source, pressure);
  CHECK(product > 0 && near(product, pressure(2, 2) - pressure(9, 9), 1e-5));

  // An even flow in a closed box is all the gradient of a pressure.
  Velocity flow{ramp(1, 0, 0), ramp(0, 0, 0)};
  scale_velocity(1, grids[0], flow);
  const FlowMeasures measures = measure_flow(flow);
  CHECK(near(measures.kinetic_energy, side * (side - 1) / 2.0) &&
        near(measures.squared_divergence, 2 * side));
  pressure.clear();
  const Projection::Result result = Projection().project(grids, flow, pressure);
  CHECK(result.iterations > 0 && near(pressure(6, 6) - pressure(5, 6), 1, 0.01));
  CHECK(result.after.squared_divergence <=
        std::pow(Projection::tolerance, 2) * result.before.squared_divergence);

  pressure = earlier = ramp(3, 0, 0);
  extrapolate(pressure, earlier);
  CHECK(pressure(1, 1) == 3 && earlier(1, 1) == 3);
}

void use_box() {
  CHECK(throws([] { Fluid::check_size(1e6, 1e6); }) && Fluid::widest_blur >= 1e6);
  Fluid heated(side, side, 0, 1);
  heated.step(Fluid::Constants{0.5, 0, 0, 0, false, false, false, 0});
  const Fluid::Measures level = heated.measure();
  CHECK(heated.temperature()(3, side - 1) == 0.5F && level.kinetic_energy == 0 && level.divergence == 0);
  CHECK(near(level.temperature_mean, 0) && near(level.temperature_variance, 0.5 / side));

  Fluid stirred(32, 32, 0, 1);
  const Fluid::Disc brush{.center = {16.5F, 16.5F}, .radius = 5};
  stirred.warm(brush, 0.75F);
  stirred.stir(brush, {0.5F, 0});
  stirred.set_solid({{4, 4}, 2}, true);
  CHECK(stirred.temperature()(16, 16) == 0.75F && stirred.velocity().x(16, 16) == 0.5F &&
        stirred.is_solid(4, 4));
  const double heat = stirred.measure().temperature_mean;
  stirred.step({.heat = 0,
                .buoyancy = 0.1,
                .diffuse = 0.1,
                .viscosity = 0.1,
                .confine = true,
                .tconfine = true,
                .maccormack = true,
                .vorticity_confinement = 0.01});
  CHECK(near(stirred.measure().temperature_mean, heat) && stirred.velocity().y(16, 16) < 0);
  CHECK(stirred.last_projection().iterations > 0 && stirred.pressure().width() == 32);
}

}  // namespace

void use_fluid() {
  use_fields();
  use_kernels();
  use_pressure();
  use_box();
}

}  // namespace user
