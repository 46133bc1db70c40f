// What this machine can do at best, for judging how near each kernel comes.
#include <fmt/core.h>

#include "bench/bench.hpp"
#include "sim/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/machine.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Twelve independent chains keep every unit busy.
float multiply_add(std::size_t count, float factor) {
  Triples a = all({1, 2, 3}), b = all({4, 5, 6}), c = all({7, 8, 9}), d = all({-1, -2, -3});
  const Triples one = all(glm::vec3(1));
  for (std::size_t done = 0; done < count; done += 12 * lanes) {
    a = plus_times(one, all(factor), a);
    b = plus_times(one, all(factor), b);
    c = plus_times(one, all(factor), c);
    d = plus_times(one, all(factor), d);
  }
  return sum_of(dot(a, b) + dot(c, d));
}

void add_in_place(float* values, std::size_t count) {
  for (std::size_t i = 0; i < count; i += lanes) store(load(values + i) + all(1), values + i);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {
HWY_EXPORT(multiply_add);
HWY_EXPORT(add_in_place);

void print_peaks() {
  constexpr std::size_t operations = 400'000'000;  // on each thread
  AlignedVector<float> values(12 << 20);
  const auto [arithmetic, memory] = bench::least_in_turns(
      10,
      [&] {
        parallel_chunks(available_threads(), 1, [&](std::size_t i, std::size_t /*end*/) {
          values[i] = HWY_DYNAMIC_DISPATCH(multiply_add)(operations, 0.5F);
        });
      },
      [&] {
        parallel_chunks(values.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
          HWY_DYNAMIC_DISPATCH(add_in_place)(&values[begin], end - begin);
        });
      });
  fmt::print(
      "\nWith {} threads this machine does {:.0f} float operations a nanosecond, and reads and writes {:.0f} "
      "GB/s over 50 MB.\n",
      available_threads(), static_cast<double>(operations) * available_threads() / arithmetic / 1e6,
      8e-6 * static_cast<double>(values.size()) / memory);
}
}  // namespace kinelab::sim

void kinelab::bench::machine() { sim::print_peaks(); }
#endif
