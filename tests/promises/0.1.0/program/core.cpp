#include <cstdint>
#include <numeric>

#include "check.hpp"
#include "sim/core/aligned.hpp"
#include "sim/core/contact_timer.hpp"
#include "sim/core/curves.hpp"
#include "sim/core/denormals.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/packed.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/random.hpp"
#include "sim/core/scratch.hpp"
#include "sim/core/vec3_array.hpp"
#include "sim/ode/integrator.hpp"
#include "sim/ode/pendulum.hpp"
#include "sim/particles/particle_system.hpp"

namespace user {
namespace {

void use_arrays() {
  CHECK(padded_to_lanes(max_lanes + 1) == 2 * max_lanes);
  const AlignedVector<float> aligned(3, 0, CacheLineAllocator<float>());
  CHECK(reinterpret_cast<std::uintptr_t>(aligned.data()) %
            std::size_t(CacheLineAllocator<float>::alignment) ==
        0);

  Vec3Array positions(max_lanes), velocities;
  velocities.resize(positions.stride());
  positions.set(2, {1, 2, 3});
  positions.add(2, {1, 1, 1});
  CHECK(near(positions[2], {2, 3, 4}) && positions.flat()[2 + max_lanes] == 3);
  PackedParticles packed(max_lanes);
  pack(positions, velocities, 3, packed);
  CHECK(packed[2].position == glm::vec4(2, 3, 4, 0) && packed[2].velocity == glm::vec4(0));
  packed[1] = PackedParticle{{5, 6, 7, 0}, {8, 9, 10, 0}};
  unpack(packed, 3, positions, velocities);
  CHECK(near(positions[1], {5, 6, 7}) && near(velocities[1], {8, 9, 10}));

  const Scratch<std::vector<int>> scratch;
  scratch->push_back(1);
  CHECK((*scratch).size() == 1 && Scratch<std::vector<int>>(scratch)->empty());
}

void use_threads() {
  set_thread_count(2);
  CHECK(thread_count() == 2);
  std::vector<std::size_t> sums(3);
  parallel_chunks(3 * particle_chunk - 1, particle_chunk,
                  [&](std::size_t begin, std::size_t end) { sums[begin / particle_chunk] = end - begin; });
  CHECK(sums[0] == particle_chunk && sums[2] == particle_chunk - 1);
  set_thread_count(0);

  const double before = ContactTimer::total_seconds();
  {
    const ContactTimer timer;
    [[maybe_unused]] const FlushDenormals flush;
    volatile float small = 1e-30F;
    for (int i = 0; i < 10000; ++i) small = small * 0.5F;
    CHECK(small == 0);
  }
  CHECK(ContactTimer::total_seconds() > before);
}

void use_numbers() {
  using Numbers = std::vector<double>;
  CHECK(curves::piecewise(Numbers{7, 2, 9}, 3) == 9);
  CHECK(near(curves::lerp(Numbers{0, 1, 4, 9}, 1), 3));
  CHECK(near(curves::bezier(Numbers{0, 0, 0, 0, 1, 1}, 0.5), 0.125));
  CHECK(near(curves::auto_bezier(Numbers{0, 0, 1, 2, 3, 6}, 2), 4));

  // The first output of SplitMix64 from a state of 0, which is where seed 0 starts.
  CHECK(Random(0).bits() == 0xe220a8397b1dcdaf);
  Random random(1, 2);
  double sum = 0;
  for (int i = 0; i < 10000; ++i) sum += random.uniform() + random.uniform(2, 4);
  CHECK(near(sum / 10000, 3.5, 0.03));

  // A limit may rise.
  CHECK(limits::file_bytes >= 1 << 30 && limits::image_side >= 16384 && limits::image_pixels >= 8192 * 8192);
  CHECK(limits::grid_cells >= 4096 * 4096 && limits::spring_particles >= 2048 * 2048);
  CHECK(limits::free_particles >= 20'000'000 && limits::frames >= 10'000'000 && limits::joints >= 20'000);
  CHECK(limits::nesting_depth >= 1000 && limits::coordinate >= 1e12);
  CHECK(limits::subsamples >= 1'000'000 && limits::sweep_runs >= 1024);
  CHECK(throws([] { limits::require_within(3, 2, "things"); }));
  CHECK(throws([] { limits::require_memory(1e30, "a thing"); }));
  CHECK(throws([] { limits::require_image_size(0, 1); }));
  CHECK(throws<std::runtime_error>([] { throw Diverged("far"); }));
}

// x″ = −x
struct Oscillator {
  double drag() const { return 0; }
  void accelerate(std::span<const double> x, std::span<const double> /*v*/, std::span<double> a) {
    a[0] = -x[0];
  }
  void solve_implicit(std::span<const double> x, std::span<double> v, double h) {
    v[0] = (v[0] - h * x[0]) / (1 + h * h);
  }
};

void use_integrators() {
  constexpr double h = 0.1;
  const std::pair<Method, double> after_one_step[] = {{Method::explicit_euler, 1},
                                                      {Method::semi_implicit_euler, 1 - h * h},
                                                      {Method::verlet, 1 - h * h / 2},
                                                      {Method::midpoint, 1 - h * h / 2},
                                                      {Method::rk4, 1 - h * h / 2 + h * h * h * h / 24},
                                                      {Method::implicit_euler, 1 / (1 + h * h)}};
  Integrator<double> integrator;
  for (const auto& [method, wanted] : after_one_step) {
    Oscillator system;
    double x[] = {1}, v[] = {0};
    integrator.step(method, system, Integrator<double>::Values(x), v, h);
    CHECK(near(x[0], wanted, 1e-14));
  }
  CHECK(method_names[static_cast<int>(Method::rk4)] == "rk4");

  const Pendulum pendulum{2, 8};
  const Swing<1> start{{1e-3}, {0}};
  Swing<1> swing = start;
  const DoublePendulum pair{{1, 2}, {3, 4}, 10};
  Swing<2> swings{.theta = {pi / 2, pi / 2}, .omega = {0, 0}};
  for (int i = 0; i < 1000; ++i) {
    pendulum.step(Method::rk4, swing, 1e-3, integrator);
    pair.step(Method::rk4, swings, 1e-3, integrator);
  }
  const double small_swing = 1e-3 * std::cos(std::sqrt(pendulum.gravity / pendulum.length));
  CHECK(near(swing.theta[0], small_swing, 1e-9) && near(pendulum.exact_theta(start, 1), small_swing, 1e-9));
  CHECK(near(pendulum.energy({{pi}, {1}}), 2 * 8 * 2 + 2));
  CHECK(swings.theta[0] < 1 &&
        near(pair.energy(swings), pair.gravity * (7 * pair.length[0] + pair.mass[1] * 2), 1e-5));
}

void use_particles() {
  const Emitter in_order{0, 1, {1, 2, 3}, {0, 0, 0}, {4, 0, 0}, 0, 2, {0, -10, 0}, 0, 0};
  ParticleSystem::check(in_order);
  ParticleSystem thrown(1);
  thrown.emit(in_order, 2);
  thrown.emit(in_order, 1, 0.25F);
  thrown.step(in_order, 0.5F);
  CHECK(thrown.size() == 3 && near(thrown.position(0), {3, 0.75, 3}) && near(thrown.age(2), 0.75));
  CHECK(thrown.family(0) == thrown.family(1));

  const Emitter by_name{.rate = 1000,
                        .burst = 1,
                        .position = {0, 0, 0},
                        .extent = {1, 1, 1},
                        .velocity = {0, 1, 0},
                        .spread = 1,
                        .lifespan = 0.5F,
                        .acceleration = {0, 0, 0},
                        .drag = 1,
                        .turbulence = 1};
  ParticleSystem steady(1);
  for (int i = 0; i < 10; ++i) steady.step(by_name, 0.1F);
  CHECK(near(static_cast<double>(steady.size()), 500, 2));
}

}  // namespace

void use_core() {
  use_arrays();
  use_threads();
  use_numbers();
  use_integrators();
  use_particles();
}

}  // namespace user
