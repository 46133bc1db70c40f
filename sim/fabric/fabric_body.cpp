#include "sim/fabric/fabric_body.hpp"

#include <algorithm>
#include <limits>

#include "sim/fabric/material.hpp"

namespace kinelab::sim {

namespace {

// Weaker gravity is no reason for a softer cloth, which would show when it is handled.
double weight_per_area(const FabricMaterial& material, double gravity) {
  return material.density * std::max(std::abs(gravity), 9.81);
}

std::vector<bool> flags_of(std::span<const std::uint32_t> chosen, std::size_t count) {
  std::vector<bool> flags(count);
  for (const std::uint32_t i : chosen) flags[i] = true;
  return flags;
}

}  // namespace

FabricSupport::FabricSupport(const FabricMesh& mesh, std::vector<std::uint32_t> fixed_particles)
    : fixed(std::move(fixed_particles)), bending(mesh, flags_of(fixed, mesh.rest.size())) {
  if (!fixed.empty()) to_fixed = geodesics_from(mesh, fixed);
}

void Fabric::fix(std::vector<std::uint32_t> particles) {
  if (!support || support->fixed != particles)
    support = std::make_shared<FabricSupport>(*mesh, std::move(particles));
}

// News crosses one triangle in a substep, which caps the stiffness that a solver can show. The cap is put
// where it lengthens the hanging cloth by too little to see.
double Fabric::thread_substep(double gravity, double load) const {
  constexpr double extra_strain = 0.003;
  const double tension = (weight_per_area(material, gravity) + load / mesh->area) * mesh->extent / 2;  // N/m
  const double compliance = extra_strain / tension + 0.05 / std::max(material.warp, material.weft);
  return std::sqrt(compliance * stiffness_cap(1));
}

// A held force that looks ahead by up to its period is stable for √2 radians of the stiffest vibration.
double Fabric::bending_period() const {
  constexpr double radians = 1.3;
  return radians / std::sqrt(support->bending.stiffest_mode * material.bending / material.density);
}

float Fabric::tether_strain(float gravity) const {
  if (material.stretch_limit == 0) return std::numeric_limits<float>::infinity();
  const double on_bias = (1 / material.warp + 1 / material.weft + 1 / material.shear) / 4;
  const double compliance = std::max<double>(1 / std::min(material.warp, material.weft), on_bias);
  return std::max(material.stretch_limit,
                  static_cast<float>(2 * weight_per_area(material, gravity) * mesh->extent * compliance));
}

double Fabric::energy(std::span<const PackedParticle> particles, double h) const {
  const double cap = stiffness_cap(h), squeezed = squeezed_stiffness(material);
  double twice = 0;
  for (const FabricMesh::Triangle& triangle : mesh->triangles) {
    const auto add = [&](double strain, double stiffness, bool is_squeezed) {
      const double own = triangle.area * std::min(stiffness, cap);
      twice += (is_squeezed ? std::min(own, squeezed) : own) * strain * strain;
    };
    const auto [warp, weft, shear] = strain_of(triangle, particles);
    add(warp, material.warp, warp < 0);
    add(weft, material.weft, weft < 0);
    add(shear, material.shear, false);
  }
  return twice / 2 + (support ? material.bending * support->bending.energy(particles) : 0);
}

}  // namespace kinelab::sim
