#pragma once

#include <kinelab/world.hpp>

#include "sim/contact/contact_round.hpp"
#include "sim/core/scratch.hpp"
#include "sim/springs/stepper.hpp"
#include "sim/world/body.hpp"
#include "sim/world/collider.hpp"
#include "sim/world/round_rate.hpp"
#include "sim/world/skin_collider.hpp"

namespace kinelab::sim {

struct Pin {
  PinDef def;
  std::vector<glm::vec3> places;  // of its particles, in the frame of the collider that holds them
  std::shared_ptr<const std::vector<SkinPlace>> skin_places;  // or on the skin that does
  bool has_let_go = false;
  glm::vec3 fabric_load{0};  // N, with which the rest of a piece of fabric pulled on them in the last substep
};

struct Hand {
  BodyId body;
  std::size_t particle;
  glm::vec3 target;
};

// For sleep.
struct Stillness {
  std::vector<glm::vec3> at;  // where the bodies' particles were, `duration` seconds ago
  double duration = 0;
};

// When contact first had to give up, in seconds.
struct Mishaps {
  std::optional<double> pinched_at, tangled_at;
  double tangled_for = 0;  // without a break
};

struct Workspace;

// All that a World is. Whatever never changes is behind a shared pointer, so a copy is cheap.
struct WorldState {
  WorldDef def;
  Scheme scheme;  // with a custom integrator, the one that it is paced as

  PackedParticles particles;  // of the bodies and the colliders, in the order that they were added
  std::vector<Body> bodies;
  std::vector<Rotation> rotations;  // for each body
  std::vector<Collider> colliders;
  std::vector<SkinCollider> skins;
  std::vector<Pin> pins;
  std::vector<Attachment> attachments;  // of the pins that are to a body
  std::vector<PinId> pin_of_attachment;
  std::vector<ForceDef> forces;
  std::optional<Hand> hand;

  Contacts contacts;
  double time = 0;
  double rounds_per_second = round_rate::least;
  float mean_speed = 0;  // m/s, of the particles in the last round
  int substeps_taken = 0;
  double substep = 0;  // s, of the last step that had any
  Stillness stillness;
  Mishaps mishaps;

  Scratch<Workspace> workspace;

  // These throw InputError if there is no such thing.
  const Body& body(BodyId id) const;
  const Collider& collider(ColliderId id) const;
  const SkinCollider& skin(SkinId id) const;
  std::size_t index_of(BodyId id, std::size_t particle) const;  // in `particles`

  std::span<const PackedParticle> particles_of(const Body& own) const {
    return std::span(particles).subspan(own.first, own.size());
  }
  std::size_t things() const { return bodies.size() + colliders.size() + skins.size(); }
  void wake() { stillness.duration = 0; }
};

}  // namespace kinelab::sim
