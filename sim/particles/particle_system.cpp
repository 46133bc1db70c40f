#include "sim/particles/particle_system.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/core/limits.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/require.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/particles/particle_system.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Two parabolas that come within 6% of sin(2π·turns).
HWY_INLINE Floats wave(Floats turns) {
  const Floats phase = turns - Round(turns);
  return phase * NegMulAdd(all(16), Abs(phase), all(8));
}

// Exact for a constant acceleration with no drag. Each part of the swirl depends only on the other two
// coordinates, as in the Arnold–Beltrami–Childress flow, so it gathers the particles nowhere.
void move_particles(const std::array<float*, 7>& columns, std::size_t begin, std::size_t end,
                    const Emitter& emitter, float time, float dt) {
  const Floats kept = all(std::exp(-emitter.drag * dt));
  const Floats drift = all(time);
  const auto swirl = [&](Floats a, Floats b) HWY_ATTR {
    return wave(MulAdd(all(1.3F), a, drift)) + wave(MulSub(all(2.1F), b, drift));
  };
  for (std::size_t i = begin; i < end; i += lanes) {
    Triples p{load(columns[0] + i), load(columns[1] + i), load(columns[2] + i)};
    const Triples v{load(columns[3] + i), load(columns[4] + i), load(columns[5] + i)};
    const Triples a = plus_times(all(emitter.acceleration), all(emitter.turbulence),
                                 {swirl(p.y, p.z), swirl(p.z, p.x), swirl(p.x, p.y)});
    const Triples w = times(kept, plus_times(v, all(dt), a));
    p = plus_times(p, all(dt / 2), plus(v, w));
    const Floats results[] = {p.x, p.y, p.z, w.x, w.y, w.z, load(columns[6] + i) + all(dt)};
    for (std::size_t column = 0; column < columns.size(); ++column)
      store(results[column], columns[column] + i);
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(move_particles);

namespace {

void check_values(const Emitter& e) {
  require_finite("an emitter's values", e.rate, e.position, e.extent, e.velocity, e.spread, e.acceleration,
                 e.drag, e.turbulence);
  require_non_negative("an emitter's rate", e.rate);
  require_non_negative("an emitter's lifespan", e.lifespan);
  require(e.burst >= 1, "a burst must have at least 1 particle, not {}", e.burst);
}

}  // namespace

void ParticleSystem::check(const Emitter& emitter) {
  check_values(emitter);
  const double count = emitter.rate * emitter.lifespan + emitter.burst;
  limits::require_within(count, limits::free_particles, "particles (rate times lifespan)");
  constexpr double bytes_each = 160;  // with room to grow, and as sprites
  limits::require_memory(bytes_each * count, "this many particles");
}

void ParticleSystem::step(const Emitter& emitter, float dt) {
  check_values(emitter);
  require_finite("the step", dt);
  require_non_negative("the step", dt);
  limits::require_within(emitter.rate * std::min(dt, emitter.lifespan) + emitter.burst,
                         limits::free_particles, "particles born in one step");
  std::array<float*, 7> moving{};
  const std::size_t start = first_ / max_lanes * max_lanes;
  for (std::size_t column = 0; column < moving.size(); ++column)
    moving[column] = columns_[column].data() + start;
  const auto phase = static_cast<float>(std::fmod(0.4 * time_, 1));
  parallel_chunks(padded_to_lanes(end_) - start, 32768, [&](std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(move_particles)(moving, begin, end, emitter, phase, dt);
  });
  time_ += dt;

  // Each is born at its own moment within the step, or they would come out in sheets.
  const double bursts_a_second = emitter.rate / emitter.burst;
  owed_ += bursts_a_second * dt;
  owed_ = std::min(owed_, bursts_a_second * emitter.lifespan + 1);
  while (owed_ >= 1) add_burst(emitter, emitter.burst, static_cast<float>(--owed_ / bursts_a_second));
  while (first_ < end_ && age(0) >= emitter.lifespan) ++first_;
}

void ParticleSystem::emit(const Emitter& emitter, int count, float age) {
  check_values(emitter);
  require_finite("the age", age);
  require_non_negative("the age", age);
  require_non_negative("the number of particles", count);
  limits::require_within(count, limits::free_particles, "particles");
  add_burst(emitter, count, age);
}

void ParticleSystem::add_burst(const Emitter& emitter, int count, float age) {
  make_room(count);
  const glm::vec3 place = emitter.position + emitter.extent * random_in_ball();
  const auto family = static_cast<float>(random_.uniform());
  for (int i = 0; i < count; ++i, ++end_) {
    glm::vec3 scatter = random_in_ball();
    if (emitter.burst > 1) scatter /= std::pow(glm::dot(scatter, scatter) + 1e-9F, 0.35F);
    const glm::vec3 launch = emitter.velocity + emitter.spread * scatter;
    const glm::vec3 v = launch + age * emitter.acceleration;
    const glm::vec3 p = place + age / 2 * (launch + v);
    const float values[] = {p.x, p.y, p.z, v.x, v.y, v.z, age, family};
    for (int column = 0; column < column_count; ++column) columns_[column][end_] = values[column];
  }
}

// The living are moved down over the dead only when the end is reached, and half as much again is kept free.
void ParticleSystem::make_room(std::size_t count) {
  if (end_ + count <= columns_[0].size()) return;
  const std::size_t room = std::max(columns_[0].size(), padded_to_lanes((size() + count) * 3 / 2));
  for (AlignedVector<float>& column : columns_) {
    if (first_ > 0) std::copy(column.data() + first_, column.data() + end_, column.data());
    column.resize(room);
  }
  end_ = size();
  first_ = 0;
}

glm::vec3 ParticleSystem::random_in_ball() {
  for (;;) {
    const glm::vec3 point{random_.uniform(-1, 1), random_.uniform(-1, 1), random_.uniform(-1, 1)};
    if (glm::dot(point, point) <= 1) return point;
  }
}

}  // namespace kinelab::sim
#endif
