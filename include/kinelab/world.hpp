// A World holds bodies, colliders, pins and forces, and steps them together.
#pragma once

#include <kinelab/bodies.hpp>
#include <kinelab/colliders.hpp>
#include <kinelab/custom_integrator.hpp>
#include <kinelab/errors.hpp>
#include <kinelab/pins.hpp>
#include <memory>
#include <span>
#include <string>

namespace kinelab::sim {

// The surroundings, and how they are stepped.
struct WorldDef {
  float gravity = 9.81F;  // m/s², downward
  glm::vec3 wind{0};      // m/s. It presses on triangles. With none, only fabric feels the air.
  float gusts = 0;        // from 0 for a steady wind, to 1 for one whose speed varies by a third
  float drag = 0;         // 1/s: a force of −drag·m·v on everything
  bool ground = true;     // at y = 0
  float ground_friction = default_friction;
  bool self_collision = true;  // whether a body meets itself; different things always meet
  // "auto", which is always stable, or "explicit-euler", "semi-implicit-euler", "verlet", "midpoint", "rk4",
  // "implicit-euler" or "xpbd". Fabric has one solver, whatever this is.
  std::string integrator = "auto";
  // In each step; 0 takes as many as the stiffest body needs.
  int substeps = 0;
  // Whether it stops stepping once nothing has moved 0.5 mm in half a second, until it is disturbed.
  bool may_sleep = false;
  // The most that a step may use, or 0 for no limit. The result is the same.
  int threads = 0;
  // With `substeps` at 0, a named integrator takes just enough to be stable, which shows its faults. With
  // this it takes as many as "auto", which follows a small body closely. Either way, implicit Euler takes
  // one, or as many as contact needs.
  bool prefers_accuracy = false;
  // Takes the place of `integrator`. With `substeps` at 0 it gets enough for the midpoint method to be
  // stable.
  std::shared_ptr<const CustomIntegrator> custom_integrator;

  bool operator==(const WorldDef&) const = default;
};

// Of one body, or of all together.
struct Measures {
  double mass = 0;         // kg
  glm::dvec3 momentum{0};  // kg·m/s
  // J. The kinetic energy counts a ball's spin, and the potential energy is 0 at y = 0.
  double kinetic_energy = 0, potential_energy = 0, spring_energy = 0;
  // |length/rest − 1|, over the structural springs. In fabric it is the stretch of the threads, and a thread
  // that has gone slack counts as 0.
  double mean_strain = 0, max_strain = 0;
};

struct WorldState;

// Everything touches everything else, with Coulomb friction and equal and opposite forces, and nothing passes
// through anything but a skin.
//
// It is a value. A copy steps on to the same bits as its original, with any number of threads, so a copy is
// also a way to save and restore. Two worlds may step at once on two threads.
//
// A wrong argument to any function throws InputError, and leaves the world as it was.
class World {
 public:
  World() : World(WorldDef()) {}
  explicit World(const WorldDef& def);
  World(const World& other);
  World(World&& other);  // leaves the other empty
  World& operator=(World other) noexcept;
  ~World();

  // Adds a thing, at any time. It must not start crossing another.
  BodyId add(BodyDef def);
  ColliderId add(const ColliderDef& def);
  SkinId add(const SkinDef& def);
  PinId add(const PinDef& def);
  ForceId add(const ForceDef& def);

  // Says that fabric is a garment on a skin, as both were when they were added. Parts of the skin that are
  // outside it then, such as hands, will not get caught inside it. Its triangles must all go the same way
  // round.
  void wear(BodyId garment, SkinId skin);

  // Each of these takes effect from the next step.
  void change(const WorldDef& def);
  // For a lattice, a cloth or a shape. This is quick enough to call at every step.
  void change(BodyId body, const SpringMaterial& material);
  // For fabric; likewise. Once time has passed, threads stiffen over a few tenths of a second, not at once.
  void change(BodyId body, const FabricMaterial& material);
  // The body takes the new masses, springs and friction, and its particles stay as they are. So there must be
  // as many.
  void change(BodyId body, BodyDef def);
  // The collider jumps to the new placement, through whatever is in the way. It must have as many points as
  // before.
  void change(ColliderId collider, const ColliderDef& def);
  // The pin lets go, and holds the new particles where they now are.
  void change(PinId pin, const PinDef& def);
  void change(ForceId force, const ForceDef& def);
  void set_friction(ColliderId collider, float friction, bool is_sticky = false);
  void set_friction(SkinId skin, float friction);
  // The skin's points go to these positions during the next step, in straight lines, and then stay.
  void move(SkinId skin, std::span<const glm::vec3> positions);
  // The collider moves on from where it is, in place of any keys. The spin is in degrees a second.
  void set_velocity(ColliderId collider, glm::vec3 velocity, glm::vec3 spin = glm::vec3(0));
  // Puts a particle somewhere else, through whatever is in the way.
  void set_motion(BodyId body, std::size_t particle, glm::vec3 position, glm::vec3 velocity);
  // Leads one particle toward the target, as a hand of limited speed and strength would, until let_go().
  void hold(BodyId body, std::size_t particle, glm::vec3 target);
  void let_go();

  // Advances by dt seconds. Throws Diverged, with the largest stable step if there is one; the world is
  // then of no use. A step of 0 only does the setting up that would make the first step slow.
  void step(double dt);

  const WorldDef& def() const;
  double time() const;  // s
  bool is_asleep() const;
  int substeps_taken() const;  // in the last step; 0 while asleep
  // What has gone wrong so far without stopping it, in sentences that say what to do.
  std::vector<std::string> warnings() const;
  // The memory that a copy takes. It shares the shapes, which never change, with its original.
  std::size_t bytes() const;

  std::vector<BodyId> bodies() const;
  // As it started. A span or reference is good until that body is changed.
  const Shape& shape(BodyId body) const;
  // Those of the shape that its material does not remove. For fabric they are its edges.
  std::span<const Spring> springs(BodyId body) const;
  std::size_t size(BodyId body) const;  // its number of particles
  float radius(BodyId body) const;      // of a ball or a rope, or else 0
  float mass(BodyId body, std::size_t particle) const;
  glm::vec3 position(BodyId body, std::size_t particle = 0) const;
  glm::vec3 velocity(BodyId body, std::size_t particle = 0) const;
  // Replaces the contents with those of all its particles.
  void copy_positions(BodyId body, std::vector<glm::vec3>& positions) const;
  void copy_velocities(BodyId body, std::vector<glm::vec3>& velocities) const;
  float strain(BodyId body, const Spring& spring) const;   // length/rest − 1, or 0 if it has no rest length
  std::vector<FabricStrain> strains(BodyId fabric) const;  // for each triangle of its shape
  glm::quat orientation(BodyId ball) const;
  glm::vec3 spin(BodyId ball) const;  // degrees a second

  // Selections for pins and forces, by where the particles are now.
  std::vector<std::size_t> all_particles(BodyId body) const;
  std::size_t nearest_particle(BodyId body, glm::vec3 point) const;
  std::vector<std::size_t> particles_within(BodyId body, glm::vec3 corner, glm::vec3 opposite_corner) const;

  // The shape is at its scale, and the pose takes it to the world.
  const ColliderShape& shape(ColliderId collider) const;
  RigidPose pose(ColliderId collider) const;

  // N, that the pin puts on its particles. On a ball or a body it is the mean over the last step. On the
  // world or a collider it is what balances their weight, springs, ties and forces now, and leaves out what
  // touches them.
  glm::vec3 force(PinId pin) const;
  Measures measure(BodyId body) const;
  Measures measure() const;

 private:
  std::unique_ptr<WorldState> state_;
};

}  // namespace kinelab::sim
