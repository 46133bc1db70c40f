// Moves points between small records, anywhere in memory, and the lanes of vectors. Loading each record
// whole and transposing is several times as fast as the processors' gather instructions. The guard is
// Highway's.
#if defined(KINELAB_PACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_PACKED_INL
#undef KINELAB_PACKED_INL
#else
#define KINELAB_PACKED_INL
#endif

#include "sim/core/packed.hpp"
#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// In these, at(lane) is the address of that lane's record.
#if HWY_TARGET == HWY_SCALAR

template <class At>
HWY_INLINE Triples gather(const At& at) {
  return load(at(0), 1);
}

template <class At>
HWY_INLINE void scatter(const Triples& value, const At& at) {
  store(value, at(0), 1);
}

template <class At>
HWY_INLINE void gather_adjacent(const At& at, Floats& first, Floats& second) {
  first = load(at(0));
  second = load(at(0) + 1);
}

#else

// Fills a vector with records of `size` floats: those of lane `first` and of every size-th lane after it.
template <std::size_t size, class Tag, class At>
HWY_INLINE hn::Vec<Tag> load_records(Tag tag, std::size_t first, const At& at) {
  if constexpr (hn::MaxLanes(tag) == size) {
    return LoadU(tag, at(first));
  } else {
    constexpr hn::Half<Tag> half;
    return Combine(tag, load_records<size>(half, first + hn::MaxLanes(half), at),
                   load_records<size>(half, first, at));
  }
}

template <std::size_t size, class Tag, class At>
HWY_INLINE void store_records(hn::Vec<Tag> records, Tag tag, std::size_t first, const At& at) {
  if constexpr (hn::MaxLanes(tag) == size) {
    StoreU(records, tag, at(first));
  } else {
    constexpr hn::Half<Tag> half;
    store_records<size>(LowerHalf(half, records), half, first, at);
    store_records<size>(UpperHalf(half, records), half, first + hn::MaxLanes(half), at);
  }
}

// Transposes each 4 × 4 block.
HWY_INLINE void transpose(Floats& a, Floats& b, Floats& c, Floats& d) {
  const Floats low_ac = InterleaveLower(floats, a, c), high_ac = InterleaveUpper(floats, a, c);
  const Floats low_bd = InterleaveLower(floats, b, d), high_bd = InterleaveUpper(floats, b, d);
  a = InterleaveLower(floats, low_ac, low_bd);
  b = InterleaveUpper(floats, low_ac, low_bd);
  c = InterleaveLower(floats, high_ac, high_bd);
  d = InterleaveUpper(floats, high_ac, high_bd);
}

template <std::size_t size = 4, class At>
HWY_INLINE Triples gather(const At& at, std::size_t first = 0) {
  Floats x = load_records<size>(floats, first, at), y = load_records<size>(floats, first + 1, at);
  Floats z = load_records<size>(floats, first + 2, at), w = load_records<size>(floats, first + 3, at);
  transpose(x, y, z, w);
  return {x, y, z};
}

template <std::size_t size = 4, class At>
HWY_INLINE void scatter(const Triples& value, const At& at, std::size_t first = 0) {
  Floats a = value.x, b = value.y, c = value.z, d = all(0);
  transpose(a, b, c, d);
  store_records<size>(a, floats, first, at);
  store_records<size>(b, floats, first + 1, at);
  store_records<size>(c, floats, first + 2, at);
  store_records<size>(d, floats, first + 3, at);
}

// For records of two floats.
template <class At>
HWY_INLINE void gather_adjacent(const At& at, Floats& first, Floats& second) {
  const Floats evens = load_records<2>(floats, 0, at), odds = load_records<2>(floats, 1, at);
  first = OddEven(DupEven(odds), evens);
  second = OddEven(odds, DupOdd(evens));
}

#endif

struct TwoTriples {
  Triples first, second;
};

// These take two records that lie side by side, in one load or store if the vectors are wide enough.
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

// Swaps the odd blocks of four in `a` with the even ones in `b`.
HWY_INLINE TwoTriples trade_blocks(const Triples& a, const Triples& b) {
  const auto evens = [](Floats p, Floats q) HWY_ATTR { return OddEvenBlocks(SwapAdjacentBlocks(q), p); };
  const auto odds = [](Floats p, Floats q) HWY_ATTR { return OddEvenBlocks(q, SwapAdjacentBlocks(p)); };
  return {{evens(a.x, b.x), evens(a.y, b.y), evens(a.z, b.z)},
          {odds(a.x, b.x), odds(a.y, b.y), odds(a.z, b.z)}};
}

template <class At>
HWY_INLINE TwoTriples gather_two(const At& at) {
  return trade_blocks(gather<8>(at, 0), gather<8>(at, 4));
}

template <class At>
HWY_INLINE void scatter_two(const Triples& first, const Triples& second, const At& at) {
  const TwoTriples traded = trade_blocks(first, second);
  scatter<8>(traded.first, at, 0);
  scatter<8>(traded.second, at, 4);
}

#else

template <class At>
HWY_INLINE TwoTriples gather_two(const At& at) {
  return {gather(at), gather([&](std::size_t lane) { return at(lane) + 4; })};
}

template <class At>
HWY_INLINE void scatter_two(const Triples& first, const Triples& second, const At& at) {
  scatter(first, at);
  scatter(second, [&](std::size_t lane) { return at(lane) + 4; });
}

#endif

struct Motion {
  Triples position, velocity;
};

// In these, particle(lane) is that lane's PackedParticle.
template <class Particle>
HWY_INLINE Motion gather_motion(const Particle& particle) {
  const TwoTriples both = gather_two([&](std::size_t lane) { return &particle(lane).position.x; });
  return {both.first, both.second};
}

template <class Particle>
HWY_INLINE void scatter_motion(const Motion& motion, const Particle& particle) {
  scatter_two(motion.position, motion.velocity, [&](std::size_t lane) { return &particle(lane).position.x; });
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
