// A step is cut into rounds, and a round into substeps. Materials move their particles at every substep.
// Contact holds what it knows of apart between substeps, and searches for what is new at the end of each
// round.
#include "sim/world/step.hpp"

#include <algorithm>

#include "sim/core/contact_timer.hpp"
#include "sim/core/denormals.hpp"
#include "sim/core/interruption.hpp"
#include "sim/core/parallel.hpp"
#include "sim/world/calming.hpp"
#include "sim/world/divergence.hpp"
#include "sim/world/fabric.hpp"
#include "sim/world/forces.hpp"
#include "sim/world/pacing.hpp"
#include "sim/world/pins.hpp"
#include "sim/world/sleep.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

struct Round {
  float h;  // s, of each substep
  int substeps;
  double end;  // s, on the world's clock
  bool ends_step, may_retake_for_impact;

  float duration() const { return h * static_cast<float>(substeps); }
};

void start_colliders(WorldState& world, const Round& round) {
  for (std::size_t i = 0; i < world.colliders.size(); ++i)
    world.workspace->proxies.list[world.bodies.size() + i].motion =
        world.colliders[i].motion_between(world.time, round.end);
}

void finish_colliders(WorldState& world, const Round& round) {
  for (std::size_t i = 0; i < world.colliders.size(); ++i) {
    if (world.workspace->proxies.list[world.bodies.size() + i].motion)
      world.colliders[i].place(round.end, world.particles);
  }
}

// Semi-implicit Euler, with the drag taken at the end so that it is stable at any step.
void move_ball(const Dynamics& dynamics, PackedParticle& ball, float h) {
  if (dynamics.is_free[0] > 0) {
    glm::vec3 acceleration(0, -dynamics.gravity, 0);
    if (dynamics.outside_force != nullptr) acceleration += (*dynamics.outside_force)[0] / dynamics.mass;
    ball.velocity = (ball.velocity + glm::vec4(h * acceleration, 0)) / (1 + h * dynamics.drag);
  }
  ball.position += h * ball.velocity;
}

void move_bodies(WorldState& world, float h, int substeps) {
  Workspace& work = *world.workspace;
  const CustomIntegrator* custom = world.def.custom_integrator.get();
  const auto move = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Body& body = world.bodies[i];
      const std::span particles = std::span(world.particles).subspan(body.first, body.room());
      if (body.kind == Body::Kind::ball) {
        move_ball(dynamics_of(world, i), particles[0], h);
      } else if (body.kind == Body::Kind::fabric) {
        work.bodies[i].fabric_solver.advance(particles.first(body.size()), substeps);
      } else if (custom != nullptr) {
        work.bodies[i].solver.advance(dynamics_of(world, i), *custom, particles, h, substeps);
      } else {
        work.bodies[i].solver.advance(dynamics_of(world, i), world.scheme, particles, h, substeps);
      }
    }
  };
  // A large body shares its own work among the threads. Small ones go to a thread in groups that are worth
  // handing over.
  const std::size_t mean_work = work.body_particles * substeps / world.bodies.size();
  if (world.bodies.size() < 8 || custom != nullptr) return move(0, world.bodies.size());
  parallel_chunks(world.bodies.size(), 1 + particle_chunk / (mean_work + 1), move);
}

// With the impulses of balls, ropes and attachments after each, if there are any.
void move_and_hold(WorldState& world, float h, int first_substep, int substeps) {
  Workspace& work = *world.workspace;
  if (!work.has_balls && world.attachments.empty() && world.contacts.tracked.empty())
    return move_bodies(world, h, substeps);
  for (int i = first_substep; i < first_substep + substeps; ++i) {
    move_bodies(world, h, 1);
    const ContactTimer timer;
    work.impulses.solve(
        {work.proxies, world.particles, world.rotations, h, h * static_cast<float>(i), world.def.gravity},
        world.contacts.tracked, world.attachments);
  }
}

void search_skins(WorldState& world, double begin, double end) {
  Workspace& work = *world.workspace;
  for (std::size_t i = 0; i < world.skins.size(); ++i) {
    SkinCollider& skin = world.skins[i];
    work.skins[i].contact.search(skin.moving_between(begin, end, work.skins[i].moves), work.proxies,
                                 world.particles, skin.nearest);
  }
}

void take_substeps(WorldState& world, const Round& round) {
  Workspace& work = *world.workspace;
  const int pushes = pushes_in(world, round.duration(), round.substeps);
  const int searches = skin_searches_in(round.duration(), pushes);
  for (int push = 0, done = 0, searched = 0; push < pushes; ++push) {
    if (push * searches >= searched * pushes) {
      const double now = world.time + round.h * static_cast<double>(done);
      search_skins(world, now, now + round.duration() / static_cast<double>(searches));
      ++searched;
    }
    const int taken = (round.substeps - done) / (pushes - push);
    const float duration = round.h * static_cast<float>(taken);
    move_and_hold(world, round.h, done, taken);
    if (!world.contacts.of_cloth.empty()) work.round.hold_cloth_apart(world.particles, duration);
    for (Workspace::ForSkin& skin : work.skins) skin.contact.hold_out(world.particles, duration);
    done += taken;
  }
  // Creep matters only when things are calm, and then rounds are few.
  if (is_calm(world)) work.round.note_anchors(world.particles, world.contacts);
}

void save_for_retake(WorldState& world) {
  Workspace& work = *world.workspace;
  work.rotations_before = world.rotations;
  work.attachments_before = world.attachments;
  work.tracked_before = world.contacts.tracked;
  work.round.start(work.proxies, world.particles, world.contacts);
}

void take_back(WorldState& world) {
  Workspace& work = *world.workspace;
  world.rotations = work.rotations_before;
  world.attachments = work.attachments_before;
  world.contacts.tracked = work.tracked_before;
  work.round.take_back(work.proxies, world.particles, world.contacts);
}

enum class Result { kept, missed_an_impact, too_violent };

// Corrects whatever has crossed during the round, or else takes the round back.
Result resolve_contact(WorldState& world, const Round& round) {
  Workspace& work = *world.workspace;
  if (work.round.detect(work.proxies, world.particles, world.contacts) && round.may_retake_for_impact) {
    take_back(world);
    return Result::missed_an_impact;
  }
  const CollisionResolver::Outcome outcome =
      work.round.correct(work.proxies, world.particles, round.duration());
  const bool can_shorten = round.substeps > 1 && world.rounds_per_second < round_rate::most;
  const double excess = round_rate::excess_of(recoil_speed(world, work.round.corrections()),
                                              world.rounds_per_second, work.body_particles);
  world.rounds_per_second = round_rate::next(world.rounds_per_second, excess);
  if (can_shorten && round_rate::is_too_violent(excess)) {
    take_back(world);
    return Result::too_violent;
  }
  note_outcome(world, outcome, round.duration(), round.h);
  world.mean_speed = work.round.mean_move(work.proxies) / round.duration();
  work.round.keep(work.proxies, world.contacts);
  return Result::kept;
}

Result take_round(WorldState& world, const Round& round) {
  start_colliders(world, round);
  gather_outside_forces(world, round.duration());
  Grip grip(world, round.duration());
  carry_pinned_particles(world, round.end, round.duration());
  if (world.workspace->has_contact) save_for_retake(world);
  start_fabrics(world, round.h, round.substeps, round.ends_step);

  take_substeps(world, round);

  finish_colliders(world, round);
  if (round.ends_step) note_loads_of_fabrics(world);
  check_for_divergence(world, round.h);
  grip.yield();
  if (world.workspace->has_contact) return resolve_contact(world, round);
  world.rounds_per_second = round_rate::next(world.rounds_per_second, 0);
  return Result::kept;
}

void take_rounds(WorldState& world, double dt) {
  const int substeps = world.substeps_taken = substeps_in(world, dt);
  const double start = world.time, h = world.substep = dt / substeps;
  for (Attachment& attachment : world.attachments) attachment.impulse = glm::vec3(0);
  for (int done = 0, impacts = 0; done < substeps;) {
    Interruption::allow();
    const int taken = (substeps - done) / rounds_in(world, h, substeps - done);
    const Round round{static_cast<float>(h), taken, start + dt * (done + taken) / substeps,
                      done + taken == substeps, impacts < round_rate::most_retakes_for_impacts};
    const Result result = take_round(world, round);
    impacts = result == Result::missed_an_impact ? impacts + 1 : 0;
    if (result != Result::kept) continue;
    done += taken;
    world.time = round.end;
  }
  for (Attachment& attachment : world.attachments)
    attachment.mean_force = attachment.impulse / static_cast<float>(dt);
}

}  // namespace

void step_world(WorldState& world, double dt) {
  const double end = world.time + dt;
  let_go_of_pins(world, world.time + dt / 2);
  for (SkinCollider& skin : world.skins) skin.start_step(world.time, dt);
  ease_fabrics(world, dt);
  wake_if_driven(world, dt);
  world.substeps_taken = 0;
  if (world.bodies.empty()) {
    for (const Collider& collider : world.colliders) collider.place(end, world.particles);
  } else if (!is_asleep(world)) {
    prepare(world).threads.run(world.def.threads, [&] {
      const FlushDenormals flush;
      expect_pushes(world, dt);
      calm_bodies(world, dt);
      take_rounds(world, dt);
    });
    watch_for_rest(world, dt);
  }
  for (SkinCollider& skin : world.skins) skin.finish_step();
  world.time = end;
}

}  // namespace kinelab::sim
