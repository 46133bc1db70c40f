#include "sim/springs/sheet_slab.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/sheet_slab.cpp"
#include <hwy/foreach_target.h>

#include "sim/springs/spring-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using Cell = SheetSlab::Cell;
using Vectors = SheetSlab::Vectors;

HWY_INLINE Triples lanes_of(const Vectors& vectors, std::ptrdiff_t lane) {
  return load(reinterpret_cast<const float*>(&vectors) + lane, max_lanes);
}
HWY_INLINE void set_lanes(Vectors& vectors, std::size_t lane, const Triples& value) {
  store(value, reinterpret_cast<float*>(&vectors) + lane, max_lanes);
}
HWY_INLINE Motion lanes_of(const Cell& cell, std::ptrdiff_t lane) {
  return {lanes_of(cell.position, lane), lanes_of(cell.velocity, lane)};
}
HWY_INLINE void set_lanes(Cell& cell, std::size_t lane, const Motion& motion) {
  set_lanes(cell.position, lane, motion.position);
  set_lanes(cell.velocity, lane, motion.velocity);
}

HWY_INLINE bool is_row_all(const float* row, const Sheet& sheet, float value) {
  Mask differs = load(row + sheet.columns - lanes) != all(value);
  for (std::size_t i = 0; i + lanes < sheet.columns; i += lanes)
    differs = Or(differs, load(row + i) != all(value));
  return AllFalse(floats, differs);
}

// Most rows have no pin and no outside force, and are passed over quickly.
HWY_INLINE void load_surroundings(SheetSlab& slab, const Dynamics& dynamics, std::size_t row) {
  const Sheet& sheet = *dynamics.network.sheet;
  const auto for_each_particle = [&](const auto& use) {
    for (std::size_t lane = 0, column = 0; column < sheet.columns; ++lane) {
      for (std::size_t cell = 0; cell < sheet.cells && column < sheet.columns; ++cell, ++column)
        use(slab.start_of(row) + cell, lane, row * sheet.columns + column);
    }
  };
  std::fill_n(&slab.free_lanes[slab.start_of(row)], sheet.cells, 0xFFFF);
  if (!is_row_all(&dynamics.is_free[row * sheet.columns], sheet, 1)) {
    for_each_particle([&](std::size_t cell, std::size_t lane, std::size_t particle) {
      if (dynamics.is_free[particle] == 0) slab.free_lanes[cell] &= ~(1U << lane);
    });
  }

  const Vec3Array* const outside = dynamics.outside_force;
  bool is_pushed = false;
  for (std::size_t axis = 0; outside && axis < 3; ++axis)
    is_pushed =
        is_pushed || !is_row_all(&outside->flat()[axis * outside->stride() + row * sheet.columns], sheet, 0);
  slab.is_pushed[row - slab.first_row] = is_pushed ? 1 : 0;
  if (!is_pushed) return;
  for_each_particle([&](std::size_t cell, std::size_t lane, std::size_t particle) {
    const glm::vec3 force = (*outside)[particle];
    auto& value = slab.outside_forces[cell].value;
    value[0][lane] = force.x, value[1][lane] = force.y, value[2][lane] = force.z;
  });
}

// The lanes past the end of a row repeat its last particle, and have no springs.
HWY_FLATTEN void load_rows(SheetSlab& slab, const Dynamics& dynamics,
                           std::span<const PackedParticle> particles, std::size_t begin, std::size_t end) {
  const Sheet& sheet = *dynamics.network.sheet;
  for (std::size_t row = begin; row < end; ++row) {
    const PackedParticle* const first = &particles[row * sheet.columns];
    Cell* const cells = &slab.cells[slab.start_of(row)];
    for (std::size_t cell = 0; cell < sheet.cells; ++cell) {
      for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
        const std::uint32_t* const columns = &sheet.column_of[cell * max_lanes + lane];
        set_lanes(cells[cell], lane, gather_motion([&](std::size_t i) -> auto& {
                    return first[std::min<std::size_t>(columns[i], sheet.columns - 1)];
                  }));
      }
    }
    load_surroundings(slab, dynamics, row);
  }
}

HWY_FLATTEN void store_rows(const SheetSlab& slab, const Sheet& sheet, std::span<PackedParticle> particles,
                            std::size_t begin, std::size_t end) {
  PackedParticle spare;
  const std::size_t width = sheet.columns;
  for (std::size_t row = begin; row < end; ++row) {
    PackedParticle* const first = &particles[row * width];
    const Cell* const cells = &slab.cells[slab.start_of(row)];
    for (std::size_t cell = 0; cell < sheet.cells; ++cell) {
      for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
        const std::uint32_t* const columns = &sheet.column_of[cell * max_lanes + lane];
        scatter_motion(
            lanes_of(cells[cell], static_cast<std::ptrdiff_t>(lane)), [&](std::size_t i) -> auto& {
              return columns[i] < width ? first[columns[i]] : spare;
            });
      }
    }
  }
}

// One substep: slides the cross along each row, from the first row down. Its six springs share five loads,
// and the forces along the row stay in registers. The top particle then has all its forces and is not read
// again, so it moves in place.
template <bool bends>
class Sweep {
 public:
  Sweep(SheetSlab& slab, const Dynamics& dynamics, float h)
      : slab_(slab), sheet_(*dynamics.network.sheet), step_(dynamics, h) {
    for (std::size_t link = 0; link < link_count; ++link)
      laws_[link] = law_of(dynamics, sheet_.links[link], step_.gain());
  }

  HWY_INLINE void run(std::size_t begin, std::size_t end) {
    const std::size_t first = begin == 0 ? 0 : begin - 1;
    Vectors* on_top = &slab_.forces[1];
    Vectors* on_center = on_top + slab_.pitch;
    Vectors* on_bottom = on_center + slab_.pitch;
    std::fill_n(on_center, sheet_.cells, Vectors{});
    fill_borders(first);
    for (std::size_t row = first; row <= end; ++row) {
      fill_borders(row + 1);  // a turn early, because a load that spans two recent stores stalls
      fold_borders(on_top);
      for (std::ptrdiff_t lane = 0; lane < width; lane += lanes)
        slide(row, lane, row > begin, on_top, on_center, on_bottom);
      on_top = std::exchange(on_center, std::exchange(on_bottom, on_top));
    }
  }

 private:
  using enum Sheet::Link;
  static constexpr std::ptrdiff_t width = max_lanes;

  // The lane that is shifted in holds some other number of the row, which no spring uses.
  HWY_INLINE void fill_borders(std::size_t row) const {
    Cell* const first = &slab_.cells[slab_.start_of(row)];
    Cell* const last = first + sheet_.cells - 1;
    for (std::ptrdiff_t lane = 0; lane < width; lane += lanes) {
      set_lanes(last[1], lane, lanes_of(*first, lane + 1));
      set_lanes(first[-1], lane, lanes_of(*last, lane - 1));
    }
  }

  // Adds the forces on the border cells to the cells that they repeat.
  HWY_INLINE void fold_borders(Vectors* first) const {
    Vectors* const last = first + sheet_.cells - 1;
    for (std::ptrdiff_t lane = 0; lane < width; lane += lanes) {
      const auto sum = [&](const Vectors& own, const Vectors& border, std::ptrdiff_t shift,
                           int shifted_in) HWY_ATTR {
        const Mask is_shifted_in = RebindMask(floats, counting_from(lane) == Set(integers, shifted_in));
        return plus(lanes_of(own, lane),
                    select(is_shifted_in, all(glm::vec3(0)), lanes_of(border, lane + shift)));
      };
      const Triples on_first = sum(*first, last[1], -1, 0);
      set_lanes(*last, lane, sum(*last, first[-1], 1, width - 1));
      set_lanes(*first, lane, on_first);
    }
  }

  HWY_INLINE void slide(std::size_t row, std::ptrdiff_t lane, bool moves_top, const Vectors* on_top,
                        Vectors* on_center, Vectors* on_bottom) const {
    const auto cells = static_cast<std::ptrdiff_t>(sheet_.cells);
    const std::size_t top_start = slab_.start_of(row) - slab_.pitch;
    Cell* top = &slab_.cells[top_start];
    const Cell* center = top + slab_.pitch;
    const Cell* bottom = center + slab_.pitch;
    const std::uint16_t* sprung = &sheet_.sprung_lanes[row * cells * link_count];
    const std::uint16_t* const free_lanes = &slab_.free_lanes[top_start];
    const Vectors* const outside =
        moves_top && slab_.is_pushed[row - 1 - slab_.first_row] ? &slab_.outside_forces[top_start] : nullptr;

    const Triples none = all(glm::vec3(0));
    set_lanes(on_center[cells], lane, none);
    Triples left_sum = none;
    Triples center_sum = lanes_of(on_center[0], lane);
    for (std::ptrdiff_t i = 0; i < cells; ++i, ++top, ++center, ++bottom, sprung += link_count) {
      const auto pull = [&](Sheet::Link link, const Motion& first, const Motion& second, Triples& on_first,
                            Triples& on_second) HWY_ATTR {
        const Pull spring = pull_between(first, second, all(laws_[link]));
        const Floats strength = IfThenElseZero(mask_of(sprung + link, lane), spring.strength);
        on_first = plus_times(on_first, strength, spring.line);
        on_second = minus_times(on_second, strength, spring.line);
      };
      // In this order only the bottom and the right need stay in registers, which is 15% faster than others.
      Triples bottom_sum = none;
      Triples top_sum = lanes_of(on_top[i], lane);
      const Motion at_bottom = lanes_of(*bottom, lane);
      if constexpr (bends) pull(two_down, lanes_of(*top, lane), at_bottom, top_sum, bottom_sum);
      pull(down, lanes_of(*center, lane), at_bottom, center_sum, bottom_sum);
      pull(down_right, lanes_of(center[-1], lane), at_bottom, left_sum, bottom_sum);
      Triples right_sum = lanes_of(on_center[i + 1], lane);
      const Motion at_right = lanes_of(center[1], lane);
      pull(down_left, at_right, at_bottom, right_sum, bottom_sum);
      set_lanes(on_bottom[i], lane, bottom_sum);
      if constexpr (bends) pull(two_across, lanes_of(center[-1], lane), at_right, left_sum, right_sum);
      set_lanes(on_center[i - 1], lane, left_sum);
      pull(across, lanes_of(*center, lane), at_right, center_sum, right_sum);
      left_sum = center_sum;
      center_sum = right_sum;
      if (!moves_top) continue;
      if (outside) top_sum = plus_times(top_sum, all(step_.gain()), lanes_of(outside[i], lane));
      set_lanes(*top, lane, step_(lanes_of(*top, lane), top_sum, mask_of(free_lanes + i, lane)));
    }
    set_lanes(on_center[cells - 1], lane, left_sum);
    set_lanes(on_center[cells], lane, center_sum);
  }

  SheetSlab& slab_;
  const Sheet& sheet_;
  EulerStep step_;
  Law<float> laws_[link_count];
};

HWY_FLATTEN void sweep_rows(SheetSlab& slab, const Dynamics& dynamics, std::size_t begin, std::size_t end,
                            float h) {
  if (dynamics.network.sheet->bends()) return Sweep<true>(slab, dynamics, h).run(begin, end);
  Sweep<false>(slab, dynamics, h).run(begin, end);
}

// A particle at the end of its tether loses its outward speed.
HWY_FLATTEN void tether_rows(SheetSlab& slab, const Sheet& sheet, glm::vec2 spacing, std::size_t anchor,
                             glm::vec3 place, std::size_t begin, std::size_t end) {
  const std::size_t anchor_row = anchor / sheet.columns;
  const Floats anchor_column = all(static_cast<float>(anchor % sheet.columns));
  for (std::size_t row = begin; row < end; ++row) {
    const Floats down = all(spacing.y * (static_cast<float>(row) - static_cast<float>(anchor_row)));
    for (std::size_t i = 0; i < sheet.cells * max_lanes; i += lanes) {
      const std::size_t cell = slab.start_of(row) + i / max_lanes, lane = i % max_lanes;
      const Integers column = LoadU(integers, reinterpret_cast<const std::int32_t*>(&sheet.column_of[i]));
      const Floats across = all(spacing.x) * (ConvertTo(floats, column) - anchor_column);
      const Floats rest_square = MulAdd(across, across, MulAdd(down, down, all(1e-30F)));
      const Motion motion = lanes_of(slab.cells[cell], static_cast<std::ptrdiff_t>(lane));
      const Triples line = minus(motion.position, all(place));
      const Floats square = nonzero_square(line);
      const Mask is_taut = And(square > rest_square, mask_of(&slab.free_lanes[cell], lane));
      if (AllFalse(floats, is_taut)) continue;
      const Floats inverse = inverse_sqrt(square);
      const Floats excess = NegMulAdd(rest_square * inverse_sqrt(rest_square), inverse, all(1));
      const Floats outward = Max(dot(motion.velocity, line), all(0)) * inverse * inverse;
      set_lanes(slab.cells[cell], lane,
                {minus_times(motion.position, IfThenElseZero(is_taut, excess), line),
                 minus_times(motion.velocity, IfThenElseZero(is_taut, outward), line)});
    }
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(load_rows);
HWY_EXPORT(store_rows);
HWY_EXPORT(sweep_rows);
HWY_EXPORT(tether_rows);

void SheetSlab::load(const Dynamics& dynamics, std::span<const PackedParticle> particles, std::size_t begin,
                     std::size_t end) {
  const Sheet& sheet = *dynamics.network.sheet;
  pitch = sheet.cells + 2;
  first_row = begin;
  cells.resize((end - begin + 4) * pitch);
  // Even a spring that is masked out would pass on an old NaN.
  std::fill_n(cells.rbegin(), 2 * pitch, Cell{});
  free_lanes.resize(cells.size());
  if (dynamics.outside_force) outside_forces.resize(cells.size());
  is_pushed.resize(end - begin);
  forces.resize(3 * pitch + 1);
  HWY_DYNAMIC_DISPATCH(load_rows)(*this, dynamics, particles, begin, end);
}

void SheetSlab::store(const Sheet& sheet, std::span<PackedParticle> particles, std::size_t begin,
                      std::size_t end) const {
  HWY_DYNAMIC_DISPATCH(store_rows)(*this, sheet, particles, begin, end);
}

void SheetSlab::copy(const Sheet& sheet, const SheetSlab& other, std::size_t begin, std::size_t end) {
  for (std::size_t row = begin; row < end; ++row)
    std::copy_n(&other.cells[other.start_of(row)], sheet.cells, &cells[start_of(row)]);
}

void SheetSlab::substep(const Dynamics& dynamics, std::size_t begin, std::size_t end, float h) {
  HWY_DYNAMIC_DISPATCH(sweep_rows)(*this, dynamics, begin, end, h);
}

void SheetSlab::tether(const Sheet& sheet, glm::vec2 spacing, std::size_t anchor, glm::vec3 place,
                       std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(tether_rows)(*this, sheet, spacing, anchor, place, begin, end);
}

}  // namespace kinelab::sim
#endif
