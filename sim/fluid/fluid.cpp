#include "sim/fluid/fluid.hpp"

#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "sim/core/limits.hpp"
#include "sim/core/random.hpp"
#include "sim/core/require.hpp"
#include "sim/fluid/advection.hpp"
#include "sim/fluid/blur.hpp"
#include "sim/fluid/forces.hpp"

namespace kinelab::sim {

namespace {

float bounded(double value, double most = largest_fluid_value) {
  return static_cast<float>(std::clamp(value, -most, most));
}

// The mean and the variance. Four sums side by side keep the processor busy.
glm::dvec2 moments_of(const Field& field) {
  const double origin = field(0, 0);
  const glm::dvec2 sums =
      sum_over_bands(field,
                     [&](int begin, int end) {
                       glm::dvec4 plain(0), squared(0);
                       for (int y = begin; y < end; ++y) {
                         for (int x = 0; x < field.width(); x += 4) {
                           const float* at = field.row(y) + x;
                           glm::dvec4 four = glm::dvec4(at[0], at[1], at[2], at[3]) - origin;
                           for (int i = field.width() - x; i < 4; ++i) four[i] = 0;
                           plain += four;
                           squared += four * four;
                         }
                       }
                       return glm::dvec2(glm::dot(plain, glm::dvec4(1)), glm::dot(squared, glm::dvec4(1)));
                     }) /
      (1.0 * field.width() * field.height());
  return {origin + sums.x, std::max(sums.y - sums.x * sums.x, 0.0)};
}

// Calls paint(x, y, weight) for each cell under the disc.
template <class Paint>
void under(Fluid::Disc disc, const Field& field, const Paint& paint) {
  require_finite("a disc", disc.center, disc.radius);
  require_non_negative("a disc's radius", disc.radius);
  const glm::vec2 size(field.width(), field.height());
  const glm::ivec2 low = glm::clamp(disc.center - disc.radius, glm::vec2(0), size);
  const glm::ivec2 high = glm::clamp(disc.center + disc.radius + 1.0F, glm::vec2(0), size);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const float out = glm::distance(glm::vec2(x, y) + 0.5F, disc.center) / disc.radius;
      if (out < 1) paint(x, y, (1 - out * out) * (1 - out * out));
    }
  }
}

}  // namespace

struct Fluid::Workspace {
  struct Kernel {
    double t = -1;
    std::vector<float> weights;
  };

  Projection projection;
  Field spare, temperature;
  Velocity velocity;
  Kernel kernels[2];
};

void Fluid::check_size(double width, double height) {
  require(width >= 1 && height >= 1, "a grid must be at least 1 x 1, not {} x {}", width, height);
  const std::string name = fmt::format("a grid of {} x {}", width, height);
  limits::require_within(width * height, limits::grid_cells, fmt::format("cells in {}", name));
  constexpr double bytes_each = 76;
  limits::require_memory(bytes_each * (width + 32) * (height + 3), name);
}

Fluid::Fluid(int width, int height, double noise, std::uint64_t seed) {
  check_size(width, height);
  require_finite("the noise", noise);
  temperature_ = velocity_.x = velocity_.y = pressure_ = earlier_pressure_ = Field(width, height);
  Random random(seed);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) temperature_(x, y) = bounded(noise * random.uniform(-1, 1));
  }
}

void Fluid::step(const Constants& constants) {
  require_finite("the heat and the buoyancy", constants.heat, constants.buoyancy);
  require_non_negative("the vorticity confinement", constants.vorticity_confinement);
  for (const double t : {constants.diffuse, constants.viscosity})
    require(t >= 0 && t <= widest_blur, "diffuse and viscosity must be from 0 to {}, not {}", widest_blur, t);
  Workspace& work = *workspace_;
  for (Field* field : {&work.spare, &work.temperature, &work.velocity.x, &work.velocity.y})
    field->match(pressure_);
  if (!grids_) {
    grids_ = std::make_shared<std::vector<Openings>>(
        grid_hierarchy({pressure_.width(), pressure_.height(), is_solid_}));
    scale_velocity(1, openings(), velocity_);
  }

  heat_rows(constants.heat);
  add_buoyancy(temperature_, bounded(constants.buoyancy, 1e20), openings(), velocity_);
  if (constants.vorticity_confinement > 0) {
    find_vorticity(velocity_, work.spare);
    confine_vorticity(work.spare, bounded(constants.vorticity_confinement), openings(), velocity_);
  }
  if (constants.viscosity > 0) {
    for (Field* part : {&velocity_.x, &velocity_.y}) diffuse(*part, constants.viscosity, true);
    scale_velocity(1, openings(), velocity_);
  }

  extrapolate(pressure_, earlier_pressure_);
  last_projection_ = work.projection.project(*grids_, velocity_, pressure_);
  if (constants.confine)
    restore_energy(last_projection_.before.kinetic_energy, last_projection_.after.kinetic_energy);

  const double energy = constants.confine ? measure_flow(velocity_).kinetic_energy : 0;
  const glm::dvec2 moments = constants.tconfine ? moments_of(temperature_) : glm::dvec2(0);
  carry(constants.maccormack);
  if (constants.confine) restore_energy(energy, measure_flow(velocity_).kinetic_energy);
  if (constants.tconfine) restore_moments(moments);
  if (constants.diffuse > 0) diffuse(temperature_, constants.diffuse, false);
}

void Fluid::heat_rows(double heat) {
  for (const auto& [y, goal] : {std::pair{temperature_.height() - 1, 1.0}, {0, -1.0}}) {
    for (float& t : std::span(temperature_.row(y), temperature_.width())) t = bounded(t + heat * (goal - t));
  }
}

void Fluid::diffuse(Field& field, double t, bool is_velocity) {
  Workspace::Kernel& kernel = workspace_->kernels[is_velocity ? 1 : 0];
  if (kernel.t != t) kernel = {t, discrete_gaussian(t)};
  blur(field, kernel.weights, is_velocity ? Beyond::zero : Beyond::mirror, workspace_->spare);
  std::swap(field, workspace_->spare);
}

void Fluid::carry(bool maccormack) {
  Workspace& work = *workspace_;
  const auto carry_field = [&](const Field& field, Place place, Field& result) {
    advect(field, place, velocity_, openings(), maccormack ? work.spare : result);
    if (maccormack) correct_advection(field, work.spare, place, velocity_, openings(), result);
  };
  carry_field(temperature_, Place::cell, work.temperature);
  carry_field(velocity_.x, Place::left_face, work.velocity.x);
  carry_field(velocity_.y, Place::top_face, work.velocity.y);
  std::swap(temperature_, work.temperature);
  std::swap(velocity_, work.velocity);
}

// What is a millionth of the speed that there was is rounding, and scaling it up would make motion of
// nothing.
void Fluid::restore_energy(double wanted, double present) {
  if (present > 1e-12 * wanted)
    scale_velocity(static_cast<float>(std::sqrt(wanted / present)), openings(), velocity_);
}

void Fluid::restore_moments(glm::dvec2 wanted) {
  const glm::dvec2 present = moments_of(temperature_);
  if (!(present.y > 1e-12 * (wanted.y + wanted.x * wanted.x))) return;
  const double factor = std::sqrt(wanted.y / present.y);
  for_each_band(temperature_, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (float& t : std::span(temperature_.row(y), temperature_.width()))
        t = bounded(wanted.x + factor * (t - present.x));
    }
  });
}

void Fluid::stir(Disc disc, glm::vec2 velocity) {
  require_finite("the velocity", velocity);
  under(disc, pressure_, [&](int x, int y, float weight) {
    if (is_solid(x, y)) return;
    if (x > 0 && !is_solid(x - 1, y))
      velocity_.x(x, y) = std::lerp(velocity_.x(x, y), bounded(velocity.x), weight);
    if (y > 0 && !is_solid(x, y - 1))
      velocity_.y(x, y) = std::lerp(velocity_.y(x, y), bounded(velocity.y), weight);
  });
}

void Fluid::warm(Disc disc, float temperature) {
  require_finite("the temperature", temperature);
  under(disc, pressure_, [&](int x, int y, float weight) {
    if (!is_solid(x, y)) temperature_(x, y) = std::lerp(temperature_(x, y), bounded(temperature), weight);
  });
}

void Fluid::set_solid(Disc disc, bool is_solid) {
  is_solid_.resize(static_cast<std::size_t>(pressure_.width()) * pressure_.height());
  under(disc, pressure_, [&](int x, int y, float /*weight*/) {
    if (this->is_solid(x, y) == is_solid) return;
    is_solid_[static_cast<std::size_t>(y) * pressure_.width() + x] = is_solid ? 1 : 0;
    temperature_(x, y) = 0;
    grids_.reset();
  });
}

Fluid::Measures Fluid::measure() const {
  const glm::dvec2 moments = moments_of(temperature_);
  return {measure_flow(velocity_).kinetic_energy,
          std::sqrt(last_projection_.after.squared_divergence / pressure_.width() / pressure_.height()),
          moments.x, moments.y};
}

}  // namespace kinelab::sim
