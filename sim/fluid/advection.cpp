#include "sim/fluid/advection.hpp"

#include "sim/fluid/same_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/advection.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// The four numbers round a point, and where it lies between them.
struct Patch {
  Floats top_left, top_right, bottom_left, bottom_right, across, down;

  HWY_INLINE Floats value() const {
    return mix(mix(top_left, top_right, across), mix(bottom_left, bottom_right, across), down);
  }
};

template <Place place>
struct Sampler {
  const Field& field;
  const Velocity& velocity;
  int y;
  const float* u = velocity.x.row(y);
  const float* v = velocity.y.row(y);
  std::ptrdiff_t stride = static_cast<std::ptrdiff_t>(field.stride());
  // Faces run from wall to wall, and along a wall to a row or column of zeros beyond it.
  glm::vec2 low{place == Place::top_face ? -1 : 0, (place == Place::left_face ? -1 : 0) - y};
  glm::vec2 high{field.width() - (place == Place::cell ? 1 : 0),
                 field.height() - (place == Place::cell ? 1 : 0) - y};

  // Of `source`, at this many steps along the velocity from the places from x on.
  HWY_INLINE Patch at(const float* source, std::ptrdiff_t x, float steps) const {
    const auto two = [](const float* first, std::ptrdiff_t next)
                         HWY_ATTR { return load(first) + load(first + next); };
    Floats dx, dy;
    if constexpr (place == Place::cell) {
      dx = all(steps / 2) * two(u + x, 1);
      dy = all(steps / 2) * two(v + x, stride);
    } else if constexpr (place == Place::left_face) {
      dx = all(steps) * load(u + x);
      dy = all(steps / 4) * (two(v + x, stride) + two(v + x - 1, stride));
    } else {
      dx = all(steps / 4) * (two(u + x, 1) + two(u + x - stride, 1));
      dy = all(steps) * load(v + x);
    }
    // The move is kept apart from the position, which would swallow a small one.
    const Floats columns = ConvertTo(floats, counting_from(x));
    dx = Min(Max(dx, all(low.x) - columns), all(high.x) - columns);
    dy = clamp(dy, low.y, high.y);
    HWY_ALIGN std::int32_t indices[lanes];
    hn::Store(ConvertTo(integers, Floor(dy)) * hn::Set(integers, static_cast<int>(stride)) +
                  ConvertTo(integers, columns + Floor(dx)),
              integers, indices);
    Patch patch;
    gather_adjacent([&](std::size_t i) { return source + indices[i]; }, patch.top_left, patch.top_right);
    gather_adjacent([&](std::size_t i) { return source + stride + indices[i]; }, patch.bottom_left,
                    patch.bottom_right);
    patch.across = dx - Floor(dx);
    patch.down = dy - Floor(dy);
    return patch;
  }
};

template <Place place>
void advect_rows(const Field& field, const Field* advected, const Velocity& velocity,
                 const Openings& openings, Field& result, int begin, int end) {
  const int width = field.width();
  for (int y = begin; y < end; ++y) {
    const Sampler<place> sampler{field, velocity, y};
    const float* open = place == Place::left_face ? openings.row(y).left : openings.row(y).top;
    const float* from = field.row(y);
    float* to = result.row(y);
    for (int x = 0; x < width; x += lanes) {
      const Patch source = sampler.at(from, x, -1);
      Floats value = source.value();
      if (advected != nullptr) {
        value = MulAdd(all(0.5F), load(from + x) - sampler.at(advected->row(y), x, 1).value(), value);
        value = Max(
            value, Min(Min(source.top_left, source.top_right), Min(source.bottom_left, source.bottom_right)));
        value = Min(
            value, Max(Max(source.top_left, source.top_right), Max(source.bottom_left, source.bottom_right)));
      }
      store(place == Place::cell ? value : value * load(open + x), to + x);
    }
    std::fill_n(to + width, lanes, 0.0F);
  }
}

void advect_band(const Field& field, const Field* advected, Place place, const Velocity& velocity,
                 const Openings& openings, Field& result, int begin, int end) {
  const auto rows = place == Place::cell        ? advect_rows<Place::cell>
                    : place == Place::left_face ? advect_rows<Place::left_face>
                                                : advect_rows<Place::top_face>;
  rows(field, advected, velocity, openings, result, begin, end);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(advect_band);

namespace {

void carry(const Field& field, const Field* advected, Place place, const Velocity& velocity,
           const Openings& openings, Field& result) {
  require(place >= Place::cell && place <= Place::top_face, "there is no such place in a cell");
  const Field& first_try = advected != nullptr ? *advected : field;
  require_same_grid(field, first_try, velocity.x, velocity.y, openings, result);
  require_separate(result, field, first_try, velocity.x, velocity.y);
  for_each_band(field, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(advect_band)(field, advected, place, velocity, openings, result, begin, end);
  });
}

}  // namespace

void advect(const Field& field, Place place, const Velocity& velocity, const Openings& openings,
            Field& result) {
  carry(field, nullptr, place, velocity, openings, result);
}

void correct_advection(const Field& field, const Field& advected, Place place, const Velocity& velocity,
                       const Openings& openings, Field& result) {
  carry(field, &advected, place, velocity, openings, result);
}

}  // namespace kinelab::sim
#endif
