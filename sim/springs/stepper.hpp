#pragma once

#include <kinelab/custom_integrator.hpp>
#include <optional>

#include "sim/ode/integrator.hpp"
#include "sim/springs/implicit.hpp"
#include "sim/springs/kernels.hpp"
#include "sim/springs/xpbd.hpp"

namespace kinelab::sim {

// How a body is advanced: by the fast path, by a textbook method or by XPBD.
struct Scheme {
  enum class Kind { automatic, textbook, xpbd };
  Kind kind = Kind::automatic;
  Method method = Method::semi_implicit_euler;  // for the textbook kind

  // "auto", one of method_names, or "xpbd". Throws InputError for any other name.
  static Scheme named(std::string_view name);
  std::string_view name() const;
  bool is(Method textbook) const { return kind == Kind::textbook && method == textbook; }
  bool operator==(const Scheme&) const = default;
};

// The longest step, in seconds, at which semi-implicit Euler is stable in every pose. It may be infinite.
double stable_step(const Dynamics& dynamics);
// The same for any explicit scheme, on the stiffest vibration. It is 0 if no step is stable, as for explicit
// Euler with no damping, and nothing for a scheme that is stable at every step.
std::optional<double> stable_step(const Dynamics& dynamics, Scheme scheme);

// The number of equal parts that a step of dt is taken in unless the user says otherwise.
double default_substeps(const Dynamics& dynamics, Scheme scheme, double dt);

// Takes substeps, and throws InputError if an argument makes no sense. It holds only working memory.
class Stepper {
 public:
  void advance(const Dynamics& dynamics, Scheme scheme, Particles& particles, float h, int substeps);
  // The integrator sees the state in double precision, which is rounded again after each substep.
  void advance(const Dynamics& dynamics, const CustomIntegrator& integrator, Particles& particles, float h,
               int substeps);

 private:
  struct System;

  // False if there is nothing to move.
  bool prepare(const Dynamics& dynamics, const Particles& particles, float h, int substeps);
  template <class Substep>
  void repeat(const Dynamics& dynamics, Particles& particles, int substeps, const Substep& substep);
  void advance_in_slabs(const Dynamics& dynamics, Particles& particles, float h, int substeps);
  std::vector<kernels::ForceRing> rings_;  // for each slab
  Particles next_;
  Integrator<float> integrator_;
  ImplicitSolver implicit_;
  XpbdSolver xpbd_;
};

}  // namespace kinelab::sim
