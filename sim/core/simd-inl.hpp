// What the vector kernels share. Highway compiles each kernel file once for every instruction set, so
// this header has its toggling guard in place of #pragma once.
#if defined(KINELAB_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_SIMD_INL
#undef KINELAB_SIMD_INL
#else
#define KINELAB_SIMD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <glm/vec3.hpp>

#include "sim/core/aligned.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, max_lanes> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> integers;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Integers = hn::Vec<decltype(integers)>;
using Mask = hn::Mask<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(floats, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, floats, to); }
HWY_INLINE Floats clamp(Floats value, float low, float high) { return Min(Max(value, all(low)), all(high)); }
HWY_INLINE Floats mix(Floats a, Floats b, Floats share) { return MulAdd(b - a, share, a); }
HWY_INLINE float sum_of(Floats value) { return GetLane(SumOfLanes(floats, value)); }

// first, first + 1 and so on. Highway 1.0's Iota stores them one by one, and the load that follows stalls.
HWY_INLINE Integers counting_from(std::ptrdiff_t first) {
  static constexpr std::int32_t counts[max_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return LoadU(integers, counts) + Set(integers, static_cast<std::int32_t>(first));
}

// Lane i of the mask is bit i.
HWY_INLINE unsigned bits_of(Mask mask) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  StoreMaskBits(floats, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<unsigned>(bits);
}

// Lane i of the mask is bit first + i. It may read eight bytes.
HWY_INLINE Mask mask_of(const std::uint16_t* bits, std::size_t first) {
  if constexpr (lanes == max_lanes) return LoadMaskBits(floats, reinterpret_cast<const std::uint8_t*>(bits));
  // Without mask registers, Highway spreads the bits with four instructions, where a table takes one load.
  alignas(32) static constexpr auto masks = [] {
    std::array<std::array<std::int32_t, 8>, 256> table{};
    for (unsigned row = 0; row < table.size(); ++row) {
      for (unsigned lane = 0; lane < 8; ++lane) table[row][lane] = (row >> lane & 1) == 0 ? 0 : -1;
    }
    return table;
  }();
  const unsigned byte = reinterpret_cast<const std::uint8_t*>(bits)[first / 8];
  return MaskFromVec(BitCast(floats, LoadU(integers, &masks[byte][first % 8])));
}

// Stores the lanes whose bits are set side by side, and gives their number. It may overwrite a whole vector.
HWY_INLINE std::size_t append(Integers values, unsigned bits, std::int32_t* to) {
  bits &= (1U << lanes) - 1;
  if constexpr (lanes == max_lanes) {
    const std::uint16_t chosen[4] = {static_cast<std::uint16_t>(bits)};
    StoreU(Compress(values, RebindMask(integers, mask_of(chosen, 0))), integers, to);
  } else {
    // Highway 1.0 has such a table too, but copies it to the stack for each use.
    static constexpr auto orders = [] {
      std::array<std::array<std::int32_t, lanes>, 1U << std::min<std::size_t>(lanes, 8)> table{};
      for (unsigned row = 0; row < table.size(); ++row) {
        for (unsigned left = row, place = 0; left != 0; left &= left - 1)
          table[row][place++] = std::countr_zero(left);
      }
      return table;
    }();
    StoreU(TableLookupLanes(values, SetTableIndices(integers, orders[bits].data())), integers, to);
  }
  return std::popcount(bits);
}

// 1/x to 11 bits or more.
HWY_INLINE Floats rough_inverse(Floats x) {
  if constexpr (HWY_ARCH_X86) return ApproximateReciprocal(x);
  return all(1) / x;  // NEON's estimate has 8
}

// 1/√x to 11 bits or more.
HWY_INLINE Floats rough_inverse_sqrt(Floats x) {
  if constexpr (HWY_ARCH_X86 && lanes > 1 && HWY_TARGET != HWY_EMU128) return ApproximateReciprocalSqrt(x);
  return all(1) / Sqrt(x);  // other estimates are rougher
}

// 1/√x to the last bit or two: the estimate and one Newton step.
HWY_INLINE Floats inverse_sqrt(Floats x) {
  const Floats estimate = rough_inverse_sqrt(x);
  return estimate * NegMulAdd(x * estimate, all(0.5F) * estimate, all(1.5F));
}

// A point or direction in each lane. Unless its members are mutable, GCC 12 keeps a copy of every const one
// in memory.
struct Triples {
  mutable Floats x, y, z;
};

HWY_INLINE Triples all(glm::vec3 value) { return {all(value.x), all(value.y), all(value.z)}; }
// From three arrays that lie `stride` floats apart.
HWY_INLINE Triples load(const float* from, std::size_t stride) {
  return {load(from), load(from + stride), load(from + 2 * stride)};
}
HWY_INLINE void store(const Triples& value, float* to, std::size_t stride) {
  store(value.x, to);
  store(value.y, to + stride);
  store(value.z, to + 2 * stride);
}
HWY_INLINE Triples plus(const Triples& a, const Triples& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Triples minus(const Triples& a, const Triples& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Triples times(Floats s, const Triples& a) { return {s * a.x, s * a.y, s * a.z}; }
// a + s·b
HWY_INLINE Triples plus_times(const Triples& a, Floats s, const Triples& b) {
  return {MulAdd(s, b.x, a.x), MulAdd(s, b.y, a.y), MulAdd(s, b.z, a.z)};
}
// a − s·b
HWY_INLINE Triples minus_times(const Triples& a, Floats s, const Triples& b) {
  return {NegMulAdd(s, b.x, a.x), NegMulAdd(s, b.y, a.y), NegMulAdd(s, b.z, a.z)};
}
HWY_INLINE Floats dot(const Triples& a, const Triples& b) {
  return MulAdd(a.z, b.z, MulAdd(a.y, b.y, a.x * b.x));
}
// |a|², but never 0, so that it can be divided by.
HWY_INLINE Floats nonzero_square(const Triples& a) {
  return MulAdd(a.z, a.z, MulAdd(a.y, a.y, MulAdd(a.x, a.x, all(1e-30F))));
}
HWY_INLINE Triples cross(const Triples& a, const Triples& b) {
  return {MulSub(a.y, b.z, a.z * b.y), MulSub(a.z, b.x, a.x * b.z), MulSub(a.x, b.y, a.y * b.x)};
}
HWY_INLINE Triples select(Mask mask, const Triples& yes, const Triples& no) {
  return {IfThenElse(mask, yes.x, no.x), IfThenElse(mask, yes.y, no.y), IfThenElse(mask, yes.z, no.z)};
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
