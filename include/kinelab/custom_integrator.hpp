// An integrator of your own, to drive the mass-spring bodies of a World.
#pragma once

#include <functional>
#include <span>
#include <string>

namespace kinelab::sim {

// A one-step method for x″ = a(x, x′). Copies of a world share it, so it should keep no state. It is called
// on the thread that steps the world, for one body at a time.
class CustomIntegrator {
 public:
  // Fills `a` for any positions and velocities, with gravity and drag. All three are as long as the state.
  using Acceleration =
      std::function<void(std::span<const double> x, std::span<const double> v, std::span<double> a)>;

  struct State {
    std::span<double> x, v;
    int dimensions;  // how many numbers in a row belong to one point: 3 for a particle, 1 for an angle
  };

  virtual ~CustomIntegrator() = default;
  // For messages.
  virtual std::string name() const = 0;
  // Advances the state by h seconds. What it throws comes out of World::step.
  virtual void step(const Acceleration& acceleration, State state, double h) const = 0;
};

}  // namespace kinelab::sim
