#include "sim/world/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "sim/core/parallel.hpp"
#include "sim/world/measures.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

std::string advice_for_scheme(const WorldState& world, double h) {
  std::optional<double> stable;
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    if (world.bodies[i].network->springs.empty()) continue;
    const std::optional<double> own = stable_step(dynamics_of(world, i), world.scheme);
    if (own && (!stable || *own < *stable)) stable = own;
  }
  std::string advice = "the forces are too large; lower them";
  if (stable == 0.0) {
    advice = "with no damping it gains energy at any step; add damper or drag, or choose another integrator";
  } else if (stable && *stable < h) {
    advice = fmt::format(
        "its largest stable step here is {:.3g} s; raise substeps, lower dt or choose another integrator",
        *stable);
  }
  return advice;
}

[[noreturn]] void diverge(const WorldState& world, std::string_view symptom, double h) {
  const CustomIntegrator* custom = world.def.custom_integrator.get();
  throw Diverged(fmt::format("{} diverged at a step of {:.3g} s ({}): {}",
                             custom != nullptr ? custom->name() : world.scheme.name(), h, symptom,
                             custom != nullptr ? "raise substeps or lower dt" : advice_for_scheme(world, h)));
}

}  // namespace

void check_for_divergence(const WorldState& world, double h) {
  constexpr float farthest = 1e15F;  // squares of anything larger overflow
  std::atomic<bool> is_finite = true;
  parallel_chunks(world.particles.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    const auto is_near = [&](const PackedParticle& particle) {
      return dot(particle.position, particle.position) < farthest * farthest;
    };
    if (!std::all_of(world.particles.data() + begin, world.particles.data() + end, is_near))
      is_finite = false;
  });
  if (!is_finite) diverge(world, "a position is no longer finite", h);
  if (world.scheme.kind == Scheme::Kind::automatic && world.def.substeps == 0) return;
  for (const Body& body : world.bodies) {
    for (const Spring& spring : body.network->springs) {
      if (!(strain_of(spring, world.particles_of(body)) < 999))
        diverge(world, "a spring is a thousand times its length", h);
    }
  }
}

void note_outcome(WorldState& world, CollisionResolver::Outcome outcome, double duration, double h) {
  using enum CollisionResolver::Outcome;
  // A tangle moves as one piece, so one that lasts would look like a body that has frozen.
  constexpr double longest_tangle = 0.1;  // s
  Mishaps& mishaps = world.mishaps;
  mishaps.tangled_for = outcome == tangled ? mishaps.tangled_for + duration : 0;
  if (outcome == pinched && !mishaps.pinched_at) mishaps.pinched_at = world.time;
  if (outcome != tangled) return;
  if (!mishaps.tangled_at) mishaps.tangled_at = world.time;
  if (world.scheme.kind != Scheme::Kind::automatic) diverge(world, "the cloth shook itself into a tangle", h);
  if (mishaps.tangled_for < longest_tangle) return;
  throw Diverged(
      fmt::format("at {:.3g} s there are over {} near pairs for each vertex, which contact cannot sort out; "
                  "use a more even mesh, "
                  "start things apart, or switch self_collision off",
                  world.time, tolerances.most_pairs_per_vertex));
}

}  // namespace kinelab::sim
