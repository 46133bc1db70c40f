#include "sim/fluid/forces.hpp"

#include "sim/fluid/same_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/forces.cpp"
#include <hwy/foreach_target.h>

#include "sim/fluid/laplacian-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

HWY_INLINE void store_speed(Floats speed, const float* open, float* to) {
  store(load(open) * clamp(speed, -largest_fluid_value, largest_fluid_value), to);
}

void lift_band(const Field& temperature, float buoyancy, const Openings& openings, Velocity& velocity,
               int begin, int end) {
  const std::size_t width = openings.width();
  for (int y = begin; y < end; ++y) {
    const Rows t = rows_of(temperature, y);
    const float* open = openings.row(y).top;
    float* v = velocity.y.row(y);
    for (std::size_t x = 0; x < width; x += lanes)
      store_speed(NegMulAdd(all(buoyancy / 2), load(t.above + x) + load(t.here + x), load(v + x)), open + x,
                  v + x);
  }
}

void scale_band(float factor, const Openings& openings, Velocity& velocity, int begin, int end) {
  const std::size_t width = openings.width();
  for (int y = begin; y < end; ++y) {
    for (const auto& [speeds, open] :
         {std::pair{velocity.x.row(y), openings.row(y).left}, {velocity.y.row(y), openings.row(y).top}}) {
      for (std::size_t x = 0; x < width; x += lanes)
        store_speed(all(factor) * load(speeds + x), open + x, speeds + x);
    }
  }
}

void curl_band(const Velocity& velocity, Field& vorticity, int begin, int end) {
  const std::size_t width = vorticity.width();
  for (int y = begin; y < end; ++y) {
    const Rows u = rows_of(velocity.x, y);
    const Rows v = rows_of(velocity.y, y);
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats du = load(u.below + x) + load(u.below + x + 1) - load(u.above + x) - load(u.above + x + 1);
      const Floats dv =
          load(v.here + x + 1) + load(v.below + x + 1) - load(v.here + x - 1) - load(v.below + x - 1);
      store(all(0.25F) * (du - dv), vorticity.row(y) + x);
    }
    std::fill_n(vorticity.row(y) + width, lanes, 0.0F);
  }
}

// Each face is pushed along itself, by the slope of |curl| across it.
void confine_band(const Field& vorticity, float strength, const Openings& openings, Velocity& velocity,
                  int begin, int end) {
  const auto push = [strength](const float* here, std::ptrdiff_t back, std::ptrdiff_t aside) HWY_ATTR {
    const auto size = [here](std::ptrdiff_t offset) HWY_ATTR { return Abs(load(here + offset)); };
    const Floats along = size(0) - size(back);
    const Floats across = all(0.25F) * (size(aside) + size(back + aside) - size(-aside) - size(back - aside));
    return all(strength / 2) * (load(here) + load(here + back)) * across *
           inverse_sqrt(MulAdd(along, along, MulAdd(across, across, all(1e-20F))));
  };
  const auto stride = static_cast<std::ptrdiff_t>(vorticity.stride());
  for (int y = begin; y < end; ++y) {
    float* u = velocity.x.row(y);
    float* v = velocity.y.row(y);
    for (int x = 0; x < openings.width(); x += lanes) {
      store_speed(load(u + x) - push(vorticity.row(y) + x, -1, stride), openings.row(y).left + x, u + x);
      store_speed(load(v + x) + push(vorticity.row(y) + x, -stride, 1), openings.row(y).top + x, v + x);
    }
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(lift_band);
HWY_EXPORT(scale_band);
HWY_EXPORT(curl_band);
HWY_EXPORT(confine_band);

void add_buoyancy(const Field& temperature, float buoyancy, const Openings& openings, Velocity& velocity) {
  require_finite("the buoyancy", buoyancy);
  require_same_grid(temperature, openings, velocity.x, velocity.y);
  for_each_band(temperature, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(lift_band)(temperature, buoyancy, openings, velocity, begin, end);
  });
}

void scale_velocity(float factor, const Openings& openings, Velocity& velocity) {
  require_finite("the velocity's factor", factor);
  require_same_grid(velocity.x, velocity.y, openings);
  for_each_band(velocity.x, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(scale_band)(factor, openings, velocity, begin, end);
  });
}

void find_vorticity(const Velocity& velocity, Field& vorticity) {
  require_same_grid(velocity.x, velocity.y, vorticity);
  require_separate(vorticity, velocity.x, velocity.y);
  for_each_band(vorticity, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(curl_band)(velocity, vorticity, begin, end);
  });
}

void confine_vorticity(const Field& vorticity, float strength, const Openings& openings, Velocity& velocity) {
  require_finite("the confinement's strength", strength);
  require_same_grid(vorticity, openings, velocity.x, velocity.y);
  for_each_band(vorticity, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(confine_band)(vorticity, strength, openings, velocity, begin, end);
  });
}

}  // namespace kinelab::sim
#endif
