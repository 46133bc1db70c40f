#pragma once

#include <memory>

#include "sim/contact/balls.hpp"
#include "sim/contact/touch.hpp"
#include "sim/core/scratch.hpp"
#include "sim/springs/stepper.hpp"

namespace kinelab::sim {

// A mass-spring body in its surroundings: cloth, a rope or a jelly. It is a value, and a copy steps on to
// the same bits with any number of threads.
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

  std::size_t size() const { return shape_->positions.size(); }
  const Shape& shape() const { return *shape_; }
  std::span<const Spring> springs() const { return network_->springs; }
  glm::vec3 position(std::size_t particle) const { return glm::vec3(particles_[particle].position); }
  glm::vec3 velocity(std::size_t particle) const { return glm::vec3(particles_[particle].velocity); }
  void copy_positions(std::vector<glm::vec3>& positions) const;
  // length/rest − 1
  float strain(const Spring& spring) const;
  std::span<const Ball> balls() const { return balls_; }
  bool is_asleep() const;
  int substeps_taken() const { return substeps_taken_; }
  Measures measure() const;

 private:
  struct Workspace;
  struct Push {
    std::size_t particle = 0;
    glm::vec3 force{0};
    int steps = 0;
  };
  struct Hand {
    std::size_t particle;
    glm::vec3 target;
  };

  Dynamics dynamics() const;
  Particles& unpacked();
  int choose_substeps(double dt);
  bool try_round(float h, int substeps);
  float take_round(float h, int substeps);
  void advance(const Dynamics& forces, float h, int substeps);
  void lead_by_hand(float duration);
  void check_finite(double h) const;
  [[noreturn]] void diverge(std::string_view symptom, double h) const;
  void watch_for_rest(double dt);

  Constants constants_;
  std::shared_ptr<const Shape> shape_, fixture_;
  std::shared_ptr<const Network> network_;
  std::shared_ptr<const Surface> surface_;  // made when self-collision is first switched on
  PackedParticles particles_;               // then the fixture's vertices, and room for whole vectors
  std::size_t stride_ = 0;                  // of every Vec3Array
  AlignedVector<float> is_free_;
  std::vector<Ball> balls_;
  std::vector<Touch> touches_;  // from the last search
  bool is_rubbing_ = false;     // whether there were any at the start of this step
  Push push_;
  std::optional<Hand> hand_;
  double time_ = 0;
  double round_rate_ = 0;  // a second
  int substeps_taken_ = 0;
  std::vector<glm::vec3> still_at_;  // where the particles were `still_for_` seconds ago
  double still_for_ = 0;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
