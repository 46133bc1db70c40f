#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "sim/core/aligned.hpp"
#include "sim/core/error.hpp"
#include "sim/core/random.hpp"

namespace kinelab::sim {

// Where particles are born, and what then moves them (Reeves, "Particle Systems: A Technique for Modeling
// a Class of Fuzzy Objects", 1983).
struct Emitter {
  double rate = 1000;  // particles a second
  int burst = 1;       // how many are born at one place and moment
  glm::vec3 position{0};
  glm::vec3 extent{0};  // m, the half axes of the ellipsoid round it in which they start
  glm::vec3 velocity{0};
  float spread = 0;    // m/s, the most that a velocity differs by; a burst's all differ by nearly that
  float lifespan = 1;  // s

  glm::vec3 acceleration{0};
  float drag = 0;        // 1/s
  float turbulence = 0;  // m/s², of a swirling field that has no divergence
};

// Particles that do not touch each other. They all live equally long, so the oldest come first.
class ParticleSystem {
 public:
  explicit ParticleSystem(std::uint64_t seed) : random_(seed) {}

  // Throws InputError if a value is out of range, or the emitter would keep more particles alive than the
  // limits allow.
  static void check(const Emitter& emitter);
  void step(const Emitter& emitter, float dt);
  // Adds one burst now, of this many.
  void emit(const Emitter& emitter, int count, float age = 0);

  std::size_t size() const { return end_ - first_; }
  // The memory that a copy takes, beside its own size.
  std::size_t heap_bytes() const { return column_count * columns_[x].size() * sizeof(float); }
  glm::vec3 position(std::size_t i) const { return {at(x, i), at(y, i), at(z, i)}; }
  glm::vec3 velocity(std::size_t i) const { return {at(vx, i), at(vy, i), at(vz, i)}; }
  float age(std::size_t i) const { return at(seconds, i); }
  // A random number in [0, 1) that the particles of a burst share.
  float family(std::size_t i) const { return at(tag, i); }

 private:
  enum Column { x, y, z, vx, vy, vz, seconds, tag, column_count };

  float at(Column column, std::size_t i) const {
    if (i >= size()) throw InputError("there is no such particle");
    return columns_[column][first_ + i];
  }
  void add_burst(const Emitter& emitter, int count, float age);
  void make_room(std::size_t count);
  glm::vec3 random_in_ball();

  std::array<AlignedVector<float>, column_count> columns_;
  std::size_t first_ = 0, end_ = 0;
  double owed_ = 0;  // bursts, less than one
  double time_ = 0;
  Random random_;
};

}  // namespace kinelab::sim
