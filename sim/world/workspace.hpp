#pragma once

#include "sim/core/thread_limit.hpp"
#include "sim/fabric/fabric_solver.hpp"
#include "sim/springs/spring_solver.hpp"
#include "sim/world/state.hpp"

namespace kinelab::sim {

// What a step works with, and can be made again from the state.
struct Workspace {
  struct ForBody {
    SpringSolver solver;
    FabricSolver fabric_solver;
    Vec3Array outside_force;  // N
    bool is_pushed = false;
  };

  struct ForSkin {
    SkinContact contact;
    std::vector<Move> moves;
  };

  // Chosen when the world changes, not in the loop.
  bool is_stale = true;
  Proxies proxies;                // the bodies, and then the colliders
  AlignedVector<float> mobility;  // for each particle, as Dynamics::is_free
  bool has_contact = false;       // whether any two things, or any two parts of one, can meet
  bool has_balls = false;
  std::size_t body_particles = 0;

  std::vector<ForBody> bodies;
  std::vector<ForSkin> skins;
  ContactRound round;
  ImpulseSolver impulses;
  ThreadLimit threads;
  // The rest of what a round changes, to take it back.
  std::vector<Rotation> rotations_before;
  std::vector<Attachment> attachments_before;
  std::vector<TrackedContact> tracked_before;
};

// After a thing has been added or changed.
inline void note_change(WorldState& world) {
  world.workspace->is_stale = true;
  world.wake();
}

// Brings the workspace up to date, if the world has changed or been copied.
Workspace& prepare(WorldState& world);

// What moves one body's particles, as of the last prepare().
Dynamics dynamics_of(const WorldState& world, std::size_t body);

}  // namespace kinelab::sim
