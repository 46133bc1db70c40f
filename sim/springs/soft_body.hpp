#pragma once

#include <memory>

#include "sim/contact/balls.hpp"
#include "sim/contact/touch.hpp"
#include "sim/core/scratch.hpp"
#include "sim/springs/stepper.hpp"

namespace kinelab::sim {

// One mass-spring body in its surroundings: cloth, a rope or a jelly. It is a World with that body in it, and
// new programs should use <kinelab/world.hpp>. It is a value, and a copy steps on to the same bits with any
// number of threads. A wrong argument throws InputError.
class SoftBody {
 public:
  struct Constants {
    float spring = 100;  // N/m, of one spring
    float damper = 0;    // N·s/m
    float mass = 1;      // kg, of the whole body
    float gravity = 9.81F;
    float drag = 0;  // 1/s
    KindScales scales{1, 1, 1};
    float wind = 0;  // m/s
    Scheme scheme;
    int substeps = 0;  // 0 for default_substeps()
    Obstacles obstacles;
    bool self_collision = false;
    // Whether it stops being stepped once it has lain still for a while, until it is disturbed.
    bool may_sleep = false;

    bool operator==(const Constants&) const = default;
  };

  // In joules; the potential energy is zero at y = 0. Strain is |length/rest − 1|, of structural springs.
  struct Measures {
    double kinetic_energy = 0, potential_energy = 0, spring_energy = 0;
    double mean_strain = 0, max_strain = 0;
  };

  // `fixture` is a mesh that never moves, and that self-collision also keeps the triangles out of.
  explicit SoftBody(Shape shape, const Shape& fixture = {});
  SoftBody(const SoftBody& other);
  SoftBody& operator=(const SoftBody& other);
  ~SoftBody();

  void configure(const Constants& constants);
  // These particles are fixed where they are, and all others are free.
  void pin(std::span<const std::size_t> pinned);
  // Applies a force in newtons during the next steps, in place of any earlier one.
  void push(std::size_t particle, glm::vec3 force, int steps);
  // Leads a particle toward the target, as a hand of limited speed and strength would.
  void hold(std::size_t particle, glm::vec3 target);
  void let_go();
  void set_motion(std::size_t particle, glm::vec3 position, glm::vec3 velocity);
  void add_ball(const Ball& ball);

  // Throws Diverged, with the largest stable step if there is one.
  void step(double dt);

  std::size_t size() const;
  const Shape& shape() const;
  std::span<const Spring> springs() const;
  glm::vec3 position(std::size_t particle) const;
  glm::vec3 velocity(std::size_t particle) const;
  void copy_positions(std::vector<glm::vec3>& positions) const;
  // length/rest − 1
  float strain(const Spring& spring) const;
  std::span<const Ball> balls() const;
  bool is_asleep() const;
  int substeps_taken() const;
  Measures measure() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kinelab::sim
