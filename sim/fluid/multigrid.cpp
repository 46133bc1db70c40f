#include "sim/fluid/multigrid.hpp"

#include "sim/fluid/same_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/multigrid.cpp"
#include <hwy/foreach_target.h>

#include "sim/fluid/laplacian-inl.hpp"

// Each half of a cycle is one pass over a band of rows. Its stages follow each other a row apart, through
// rings of four rows that stay in the cache, and the band's edges are computed twice so that no thread waits.
HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Two Jacobi sweeps with Chebyshev's weights for the eigenvalues from 0.75 to 2. A coarser grid cannot see
// those from 0.5 up, but what is left after a good first guess is mostly the finest: on a turbulent flow this
// range saves one iteration in four.
constexpr float gentle_weight = 0.5504F, bold_weight = 1.0718F;

struct Ring {
  float* first;
  std::size_t stride;

  float* row(int y) const { return first + (y & 3) * stride; }
  Rows rows(int y) const { return {row(y - 1), row(y), row(y + 1)}; }
};

HWY_INLINE Floats relaxed(const Openings::Row& open, const Rows& p, const float* flow, float weight,
                          std::size_t x) {
  return MulAdd(all(weight) * load(open.inverse_sum + x), load(flow + x) - outflow(open, p, x),
                load(p.here + x));
}

void relax_row(const Openings::Row open, const Rows p, const float* flow, float weight, std::size_t width,
               float* result) {
  for (std::size_t x = 0; x < width; x += lanes) store(relaxed(open, p, flow, weight, x), result + x);
}

// What both halves of a cycle keep while they pass over the rows [begin, end).
struct BandPass {
  const Openings& grid;
  const Field& flow;
  int begin, end;
  Ring first{scratch_rows(flow.stride(), 9), flow.stride()};
  Ring second{first.first + 4 * first.stride, first.stride};
  float* spare_row = first.first + 8 * first.stride;

  bool is_inside(int y, int margin) const {
    return y >= std::max(begin - margin, 0) && y < std::min(end + margin, grid.height());
  }
  // The middle stage, from the first ring into the second.
  void relax_boldly(int y) const {
    if (is_inside(y, 1))
      relax_row(grid.row(y), first.rows(y), flow.row(y), bold_weight, grid.width(), second.row(y));
  }
};

// Smooths from a pressure of 0, and sums what flow is left over each coarse cell.
void descend(const Openings& grid, const Field& flow, Field& smoothed, Field& coarse_flow, int begin,
             int end) {
  const std::size_t width = grid.width();
  const BandPass pass{grid, flow, begin, end};
  float* left_over = pass.spare_row;
  for (int y = begin - 2; y < end + 2; ++y) {
    if (pass.is_inside(y, 2)) {
      const float* scale = grid.row(y).inverse_sum;
      const float* from = flow.row(y);
      float* to = pass.first.row(y);
      for (std::size_t x = 0; x < width; x += lanes)
        store(all(gentle_weight) * load(scale + x) * load(from + x), to + x);
    }
    pass.relax_boldly(y - 1);
    const int done = y - 2;
    if (!pass.is_inside(done, 0)) continue;
    const Openings::Row open = grid.row(done);
    const Rows p = pass.second.rows(done);
    const float* from = flow.row(done);
    float* to = smoothed.row(done);
    const Floats kept = all(static_cast<float>(done % 2));
    for (std::size_t x = 0; x < width; x += lanes) {
      store(load(p.here + x), to + x);
      store(MulAdd(kept, load(left_over + x), load(from + x) - outflow(open, p, x)), left_over + x);
    }
    if (done % 2 == 0 && done + 1 < end) continue;
    float* coarse = coarse_flow.row(done / 2);
    for (std::size_t x = 0; x < width; x += 2 * lanes) {
      Floats even, odd;
      hn::LoadInterleaved2(floats, left_over + x, even, odd);
      store(even + odd, coarse + x / 2);
    }
  }
}

// Adds the coarse grid's answer, and smooths again in the opposite order. Gives the dot product with the
// flow.
double ascend(const Openings& grid, const Field& flow, const Field& smoothed, const Field& coarse_pressure,
              Field& pressure, int begin, int end) {
  const std::size_t width = grid.width();
  const BandPass pass{grid, flow, begin, end};
  float* correction = pass.spare_row;
  double product = 0;
  for (int y = begin - 2; y < end + 2; ++y) {
    if (pass.is_inside(y, 2)) {
      const float* coarse = coarse_pressure.row(y / 2);
      for (std::size_t x = 0; y % 2 == 0 && x < width; x += 2 * lanes)
        hn::StoreInterleaved2(load(coarse + x / 2), load(coarse + x / 2), floats, correction + x);
      const float* from = smoothed.row(y);
      float* to = pass.first.row(y);
      for (std::size_t x = 0; x < width; x += lanes) store(load(from + x) + load(correction + x), to + x);
      to[width] = 0;  // the other half of an odd grid's last coarse cell
    }
    pass.relax_boldly(y - 1);
    if (!pass.is_inside(y - 2, 0)) continue;
    const Openings::Row open = grid.row(y - 2);
    const Rows p = pass.second.rows(y - 2);
    const float* from = flow.row(y - 2);
    float* to = pressure.row(y - 2);
    Floats sum = all(0);
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats result = relaxed(open, p, from, gentle_weight, x);
      sum = MulAdd(result, load(from + x), sum);
      store(result, to + x);
    }
    product += sum_of(sum);
  }
  return product;
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(descend);
HWY_EXPORT(ascend);

std::vector<Openings> grid_hierarchy(Openings finest) {
  std::vector<Openings> grids{std::move(finest)};
  while (grids.back().width() > 1 || grids.back().height() > 1) grids.push_back(grids.back().coarser());
  return grids;
}

double Multigrid::cycle(std::span<const Openings> grids, const Field& flow, Field& pressure) {
  require(!grids.empty(), "the grids must be a grid_hierarchy(), and there are none");
  require_same_grid(flow, grids[0], pressure);
  require_separate(pressure, flow);
  require(grids.size() == 1
              ? flow.width() == 1 && flow.height() == 1
              : grids[1].width() == (flow.width() + 1) / 2 && grids[1].height() == (flow.height() + 1) / 2,
          "the grids must be a whole grid_hierarchy(), down to one cell");
  if (grids.size() == 1) return 0;  // a single cell's pressure drives nothing
  if (levels_.size() < grids.size()) levels_.resize(grids.size());
  Level& level = levels_[grids.size() - 1];
  if (level.smoothed.width() != flow.width() || level.smoothed.height() != flow.height()) {
    const Field coarse(grids[1].width(), grids[1].height());
    level = {Field(flow.width(), flow.height()), coarse, coarse};
  }
  for_each_band(flow, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(descend)(grids[0], flow, level.smoothed, level.coarse_flow, begin, end);
  });
  cycle(grids.subspan(1), level.coarse_flow, level.coarse_pressure);
  return sum_over_bands(flow,
                        [&](int begin, int end) {
                          return glm::dvec2(HWY_DYNAMIC_DISPATCH(ascend)(
                              grids[0], flow, level.smoothed, level.coarse_pressure, pressure, begin, end));
                        })
      .x;
}

}  // namespace kinelab::sim
#endif
