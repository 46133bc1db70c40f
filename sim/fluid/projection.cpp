#include "sim/fluid/projection.hpp"

#include <utility>

#include "sim/fluid/same_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/projection.cpp"
#include <hwy/foreach_target.h>

#include "sim/fluid/laplacian-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Sums the squares of the divergence and of the velocity. With a pressure, it also writes the flow that a
// further pressure must drive out of each cell.
glm::dvec2 measure_band(const Velocity& velocity, const Openings* grid, const Field* pressure,
                        Field* residual, int begin, int end) {
  glm::dvec2 sums(0);
  const std::size_t width = velocity.x.width();
  for (int y = begin; y < end; ++y) {
    const float* u = velocity.x.row(y);
    const Rows v = rows_of(velocity.y, y);
    const Openings::Row open = grid ? grid->row(y) : Openings::Row{};
    const Rows p = grid ? rows_of(*pressure, y) : Rows{};
    float* to = grid ? residual->row(y) : nullptr;
    Floats divergences = all(0);
    Floats speeds = all(0);
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats inflow = (load(u + x) - load(u + x + 1)) + (load(v.here + x) - load(v.below + x));
      divergences = MulAdd(inflow, inflow, divergences);
      speeds += MulAdd(load(u + x), load(u + x), load(v.here + x) * load(v.here + x));
      if (to != nullptr) store(inflow - outflow(open, p, x), to + x);
    }
    sums += glm::dvec2(sum_of(divergences), sum_of(speeds));
  }
  return sums;
}

// next = estimate + share·direction. Gives next·A·next, as a sum over the faces, so no row below is needed.
double turn_direction(const Openings& grid, const Field& estimate, const Field& direction, float share,
                      Field& next, int begin, int end) {
  double total = 0;
  const std::size_t width = grid.width();
  for (int y = begin; y < end; ++y) {
    const Openings::Row open = grid.row(y);
    const Rows z = rows_of(estimate, y);
    const Rows d = rows_of(direction, y);
    float* to = next.row(y);
    Floats sum = all(0);
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats here = MulAdd(all(share), load(d.here + x), load(z.here + x));
      const Floats across = here - MulAdd(all(share), load(d.here + x - 1), load(z.here + x - 1));
      const Floats down = here - MulAdd(all(share), load(d.above + x), load(z.above + x));
      sum += MulAdd(load(open.left + x) * across, across, load(open.top + x) * down * down);
      store(here, to + x);
    }
    total += sum_of(sum);
  }
  return total;
}

// Gives the squared residual that is left.
double move_along(const Openings& grid, const Field& direction, float length, Field& pressure,
                  Field& residual, int begin, int end) {
  double total = 0;
  const std::size_t width = grid.width();
  for (int y = begin; y < end; ++y) {
    const Openings::Row open = grid.row(y);
    const Rows d = rows_of(direction, y);
    float* p = pressure.row(y);
    float* r = residual.row(y);
    Floats sum = all(0);
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats left = NegMulAdd(all(length), outflow(open, d, x), load(r + x));
      store(MulAdd(all(length), load(d.here + x), load(p + x)), p + x);
      store(left, r + x);
      sum = MulAdd(left, left, sum);
    }
    total += sum_of(sum);
  }
  return total;
}

void subtract_gradient(const Openings& grid, const Field& pressure, Velocity& velocity, int begin, int end) {
  const std::size_t width = grid.width();
  for (int y = begin; y < end; ++y) {
    const Openings::Row open = grid.row(y);
    const Rows p = rows_of(pressure, y);
    float* u = velocity.x.row(y);
    float* v = velocity.y.row(y);
    for (std::size_t x = 0; x < width; x += lanes) {
      store(NegMulAdd(load(open.left + x), load(p.here + x) - load(p.here + x - 1), load(u + x)), u + x);
      store(NegMulAdd(load(open.top + x), load(p.here + x) - load(p.above + x), load(v + x)), v + x);
    }
  }
}

void extrapolate_band(const Field& pressure, Field& earlier, int begin, int end) {
  constexpr float kept_trend = 0.8F;  // small eddies move on within a step
  const std::size_t width = pressure.width();
  for (int y = begin; y < end; ++y) {
    const float* now = pressure.row(y);
    float* other = earlier.row(y);
    for (std::size_t x = 0; x < width; x += lanes)
      store(mix(load(now + x), load(other + x), all(-kept_trend)), other + x);
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(measure_band);
HWY_EXPORT(turn_direction);
HWY_EXPORT(move_along);
HWY_EXPORT(subtract_gradient);
HWY_EXPORT(extrapolate_band);

namespace {

FlowMeasures measure(const Velocity& velocity, const Openings* grid, const Field* pressure, Field* residual) {
  require_same_grid(velocity.x, velocity.y);
  const glm::dvec2 sums = sum_over_bands(velocity.x, [&](int begin, int end) {
    return HWY_DYNAMIC_DISPATCH(measure_band)(velocity, grid, pressure, residual, begin, end);
  });
  return {sums.x, sums.y / 2};
}

}  // namespace

FlowMeasures measure_flow(const Velocity& velocity) { return measure(velocity, nullptr, nullptr, nullptr); }

void extrapolate(Field& pressure, Field& earlier) {
  require_same_grid(pressure, earlier);
  for_each_band(pressure, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(extrapolate_band)(pressure, earlier, begin, end);
  });
  std::swap(pressure, earlier);
}

// Goes on until the squared residual is `wanted`. It gives up where rounding has taken over.
int Projection::solve(std::span<const Openings> grids, Field& pressure, double wanted) {
  constexpr int most_iterations = 200;
  double last_product = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int iteration = 1;; ++iteration) {
    const double product = multigrid_.cycle(grids, residual_, estimate_);
    if (!(product > 0)) return iteration;
    const auto share = static_cast<float>(iteration == 1 ? 0 : product / last_product);
    last_product = product;
    const double curvature = sum_over_bands(pressure, [&](int begin, int end) {
                               return glm::dvec2(HWY_DYNAMIC_DISPATCH(turn_direction)(
                                   grids[0], estimate_, iteration == 1 ? estimate_ : direction_, share,
                                   next_direction_, begin, end));
                             }).x;
    if (!(curvature > 1e-6 * product)) return iteration;
    std::swap(direction_, next_direction_);
    const double left = sum_over_bands(pressure, [&](int begin, int end) {
                          return glm::dvec2(HWY_DYNAMIC_DISPATCH(move_along)(
                              grids[0], direction_, static_cast<float>(product / curvature), pressure,
                              residual_, begin, end));
                        }).x;
    least = std::min(least, left);
    if (left <= wanted || left > 1e4 * least || iteration == most_iterations) return iteration;
  }
}

Projection::Result Projection::project(std::span<const Openings> grids, Velocity& velocity, Field& pressure) {
  require(!grids.empty(), "the grids must be a grid_hierarchy(), and there are none");
  require_same_grid(pressure, grids[0], velocity.x, velocity.y);
  require_separate(pressure, velocity.x, velocity.y);
  for (Field* field : {&residual_, &estimate_, &direction_, &next_direction_}) field->match(pressure);
  Result result{measure(velocity, grids.data(), &pressure, &residual_)};
  const double wanted = tolerance * tolerance * result.before.squared_divergence;
  const auto finish = [&](Field& found, double squared_residual) {
    result.iterations += solve(grids, found, squared_residual);
    for_each_band(found, [&](int begin, int end) {
      HWY_DYNAMIC_DISPATCH(subtract_gradient)(grids[0], found, velocity, begin, end);
    });
    result.after = measure_flow(velocity);
  };
  if (wanted == 0) {
    pressure.clear();
    return {result.before, result.before};
  }
  finish(pressure, 0.9 * wanted);

  // A large pressure rounds too coarsely in floats, so what divergence it leaves gets a small one of its own.
  // So does a velocity that was nearly all gradient, where the rest could be mostly the solver's error.
  double energy = result.before.kinetic_energy;
  for (int round = 0; round < 5 && result.after.squared_divergence > 0; ++round) {
    const bool was_cancelled =
        result.after.kinetic_energy < 1e-3 * std::exchange(energy, result.after.kinetic_energy);
    if (!was_cancelled && result.after.squared_divergence <= wanted) break;
    refinement_.match(pressure);
    refinement_.clear();
    const double present = measure(velocity, grids.data(), &refinement_, &residual_).squared_divergence;
    finish(refinement_, std::max(was_cancelled ? 0 : 0.5 * wanted, tolerance * tolerance * present));
    if (result.after.squared_divergence > 0.5 * present) break;
  }
  if (result.after.kinetic_energy < 1e-12 * result.before.kinetic_energy) {
    velocity.x.clear();
    velocity.y.clear();
    result.after = {};
  }
  return result;
}

}  // namespace kinelab::sim
#endif
