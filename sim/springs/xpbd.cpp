#include "sim/springs/xpbd.hpp"

#include "sim/springs/checks.hpp"
#include "sim/springs/xpbd_substeps.hpp"

namespace kinelab::sim {

struct XpbdSolver::Workspace {
  PackedParticles particles;
  XpbdSubsteps substeps;
};

void XpbdSolver::step(const Dynamics& dynamics, Particles& particles, float h) {
  require_valid(dynamics, particles);
  require_step(h);
  Workspace& work = *workspace_;
  Dynamics unobstructed = dynamics;
  unobstructed.obstacles = {};  // which are the caller's to meet
  work.particles.resize(dynamics.network.particles);
  pack(particles.position, particles.velocity, work.particles);
  work.substeps.advance(unobstructed, work.particles, h, 1);
  unpack(work.particles, particles.position, particles.velocity);
}

}  // namespace kinelab::sim
