#pragma once

#include <memory>

#include "sim/core/scratch.hpp"
#include "sim/fluid/projection.hpp"

namespace kinelab::sim {

// A closed box of incompressible fluid, driven by its temperature. Units are cells and steps, and up is row
// 0. It is a value, and a copy steps on to the same bits with any number of threads.
class Fluid {
 public:
  static constexpr double widest_blur = 1e6;

  struct Constants {
    double heat = 0;  // the share by which the bottom row nears 1, and the top row −1, each step
    double buoyancy = 0;
    double diffuse = 0, viscosity = 0;  // the variance of each step's blur, up to widest_blur
    bool confine = false;               // keep the kinetic energy through the projection and the advection
    bool tconfine = false;              // keep the temperature's mean and variance through the advection
    bool maccormack = false;
    double vorticity_confinement = 0;
  };
  struct Measures {
    double kinetic_energy;
    double divergence;  // RMS, just after the last projection
    double temperature_mean, temperature_variance;
  };
  // A round brush, in cells from the top left corner.
  struct Disc {
    glm::vec2 center;
    float radius;
  };

  // Throws InputError if a grid of this size is over the limit or the memory.
  static void check_size(double width, double height);
  // At rest, with a temperature that is uniformly random in ±noise.
  Fluid(int width, int height, double noise, std::uint64_t seed);

  void step(const Constants& constants);

  // Each blends toward its value, fully at the disc's centre.
  void stir(Disc disc, glm::vec2 velocity);
  void warm(Disc disc, float temperature);
  void set_solid(Disc disc, bool is_solid);

  const Field& temperature() const { return temperature_; }
  const Velocity& velocity() const { return velocity_; }
  const Field& pressure() const { return pressure_; }
  bool is_solid(int x, int y) const {
    if (x < 0 || x >= pressure_.width() || y < 0 || y >= pressure_.height())
      throw InputError("the cell is beyond the grid");
    return !is_solid_.empty() && is_solid_[static_cast<std::size_t>(y) * pressure_.width() + x] != 0;
  }
  const Projection::Result& last_projection() const { return last_projection_; }
  Measures measure() const;
  // The memory that a copy takes, beside its own size.
  std::size_t heap_bytes() const {
    return temperature_.heap_bytes() + velocity_.x.heap_bytes() + velocity_.y.heap_bytes() +
           pressure_.heap_bytes() + earlier_pressure_.heap_bytes() + is_solid_.size();
  }

 private:
  struct Workspace;

  const Openings& openings() const { return grids_->front(); }
  void heat_rows(double heat);
  void diffuse(Field& field, double t, bool is_velocity);
  void carry(bool maccormack);
  void restore_energy(double wanted, double present);
  void restore_moments(glm::dvec2 wanted);

  Field temperature_;
  Velocity velocity_;
  Field pressure_, earlier_pressure_;  // of the last two steps, from which the next is guessed
  std::vector<std::uint8_t> is_solid_;
  std::shared_ptr<const std::vector<Openings>> grids_;  // null when the obstacles have changed
  Projection::Result last_projection_;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
