// The pressure's operator, for the kernels of the multigrid and the projection.
#if defined(KINELAB_LAPLACIAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_LAPLACIAN_INL
#undef KINELAB_LAPLACIAN_INL
#else
#define KINELAB_LAPLACIAN_INL
#endif

#include "sim/core/simd-inl.hpp"
#include "sim/fluid/openings.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// A row of a field, with its neighbours.
struct Rows {
  const float *above, *here, *below;
};

inline Rows rows_of(const Field& field, int y) { return {field.row(y - 1), field.row(y), field.row(y + 1)}; }

// The flow out of the cells from x on that this pressure drives: minus its Laplacian. It is a sum of
// differences, which loses no digits to a pressure that is large and smooth.
HWY_INLINE Floats outflow(const Openings::Row& open, const Rows& p, std::size_t x) {
  const Floats here = load(p.here + x);
  const Floats across = MulAdd(load(open.left + x), here - load(p.here + x - 1),
                               load(open.left + x + 1) * (here - load(p.here + x + 1)));
  return MulAdd(load(open.top + x), here - load(p.above + x),
                MulAdd(load(open.bottom + x), here - load(p.below + x), across));
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
