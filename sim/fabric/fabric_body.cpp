#include "sim/fabric/fabric_body.hpp"

#include <algorithm>
#include <limits>

#include "sim/core/parallel.hpp"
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

// J, of a triangle whose forces are those of pull_threads(). The vectors are for the warp, the weft and the
// shear, and the stiffnesses are times the area.
double wrinkled_energy(glm::dvec3 strain, glm::dvec3 stiffness, double buckling) {
  const glm::dvec3 load = stiffness * strain;
  // The shear that goes into wrinkles, if the threads that are given a 1 have not buckled.
  const auto angle_with = [&](double warp, double weft) {
    return (2 * load.z - warp * (load.x + buckling) - weft * (load.y + buckling)) /
           (2 * stiffness.z + (warp * stiffness.x + weft * stiffness.y) / 2);
  };
  const double angle =
      std::max(0.0, std::min({strain.z, angle_with(1, 0), angle_with(0, 1), angle_with(1, 1)}));
  double energy = buckling * angle + stiffness.z * (strain.z - angle) * (strain.z - angle) / 2;
  for (const int thread : {0, 1}) {
    const double own = strain[thread] + angle / 2, elastic = std::max(own, -buckling / stiffness[thread]);
    const double crowded = std::max(std::min(elastic, 0.0) - strain[thread], 0.0);
    energy +=
        stiffness[thread] * elastic * elastic / 2 +
        buckling * (elastic - own + crowded * crowded * crowded / (3.0 * crowding_strain * crowding_strain));
  }
  return energy;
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

// Alone, the threads at that particle would stretch by a third. Tethers and more passes take most of that
// away.
double Fabric::substep_for_point_load(double force) const {
  const double stiffness = 3 * force * std::sqrt(mesh->fineness);  // N/m
  return std::max(exact_substep(), std::sqrt(stiffness_cap(1) / (stiffness + 1e-30)));
}

double Fabric::exact_substep() const {
  return std::sqrt(stiffness_cap(1) / std::max({material.warp, material.weft, material.shear}));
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

Fabric::Stress Fabric::stress(std::span<const PackedParticle> particles, double h) const {
  const double cap = stiffness_cap(h), buckling = buckling_moment(material, mesh->fineness);
  const glm::dvec3 stiffness = min(glm::dvec3(material.warp, material.weft, material.shear), cap);
  constexpr std::size_t chunk = 2048;
  std::vector<Stress> parts(mesh->triangles.size() / chunk + 1);
  parallel_chunks(mesh->triangles.size(), chunk, [&](std::size_t begin, std::size_t end) {
    Stress sum;
    for (const FabricMesh::Triangle& triangle : std::span(mesh->triangles).subspan(begin, end - begin)) {
      const auto [warp, weft, shear] = strain_of(triangle, particles);
      sum.energy +=
          wrinkled_energy({warp, weft, std::abs(shear)}, double{triangle.area} * stiffness, buckling);
      sum.mean_strain += triangle.area * (std::max(warp, 0.0F) + std::max(weft, 0.0F)) / 2;
      sum.max_strain = std::max<double>({sum.max_strain, warp, weft});
    }
    parts[begin / chunk] = sum;
  });
  Stress all{support ? material.bending * support->bending.energy(particles) : 0};
  for (const Stress& part : parts)
    all = {all.energy + part.energy, all.mean_strain + part.mean_strain / mesh->area,
           std::max(all.max_strain, part.max_strain)};
  return all;
}

}  // namespace kinelab::sim
