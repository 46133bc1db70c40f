#pragma once

#include "sim/core/scratch.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// Extended position-based dynamics (Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of
// Compliant Constrained Dynamics", 2016), with each spring a constraint of compliance 1/k. It is stable at
// any step, and too soft if the step is so long that its passes run out. It holds only working memory.
class XpbdSolver {
 public:
  void step(const Dynamics& dynamics, Particles& particles, float h);

 private:
  struct Workspace;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
