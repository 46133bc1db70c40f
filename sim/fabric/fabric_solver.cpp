#include "sim/fabric/fabric_solver.hpp"

#include <algorithm>

#include "sim/core/batcher.hpp"
#include "sim/core/parallel.hpp"
#include "sim/fabric/material.hpp"

namespace kinelab::sim {

namespace {

using fabric_kernels::ParticleBlock;
using fabric_kernels::TriangleBatch;

constexpr double air_period = 1 / 120.0;  // s, for which its force is held
constexpr float no_tether = 1e18F;        // m

// Two pins that part stretch the edge between them. A thread that ran almost along it would fling the third
// corner, to take up that stretch. So there the warp is turned onto the edge.
FabricMesh::Triangle as_solved(const Fabric& fabric, std::uint32_t index,
                               std::span<const float> inverse_mass) {
  const FabricMesh::Triangle& own = fabric.mesh->triangles[index];
  for (int i = 0; i < 3 && fabric.pins_can_part; ++i) {
    const glm::uvec3 corner(own.corner[i], own.corner[(i + 1) % 3], own.corner[(i + 2) % 3]);
    if (inverse_mass[corner.x] > 0 || inverse_mass[corner.y] > 0) continue;
    FabricMesh::Triangle turned = along_first_edge(*fabric.mesh, corner);
    turned.fullness = own.fullness;
    return turned;
  }
  return own;
}

std::vector<TriangleBatch> batches_of(const Fabric& fabric, std::span<const std::uint32_t> triangles,
                                      std::span<const float> inverse_mass) {
  const FabricMesh& mesh = *fabric.mesh;
  std::vector<TriangleBatch> batches;
  const auto corners = [&](std::uint32_t triangle, const auto& visit) {
    for (int i = 0; i < 3; ++i) visit(mesh.triangles[triangle].corner[i]);
  };
  const auto add_batch = [&](std::span<const std::uint32_t> members) {
    TriangleBatch& batch = batches.emplace_back();
    batch.size = members.size();
    for (std::size_t lane = 0; lane < max_lanes; ++lane) {
      const FabricMesh::Triangle triangle =
          as_solved(fabric, members[std::min(lane, batch.size - 1)], inverse_mass);
      for (int i = 0; i < 3; ++i) {
        batch.corner[i][lane] = triangle.corner[i];
        batch.inverse_mass[i][lane] = inverse_mass[triangle.corner[i]];
      }
      for (int i = 0; i < 2; ++i) {
        batch.warp[i][lane] = triangle.warp[i];
        batch.weft[i][lane] = triangle.weft[i];
      }
      batch.area[lane] = triangle.area;
      batch.sheared_area[lane] = triangle.fullness < 1 ? 0 : triangle.area;
    }
  };
  std::vector<std::uint32_t> marks(mesh.rest.size());
  Batcher batcher(marks, corners, add_batch);
  for (const std::uint32_t triangle : triangles) batcher.add(triangle);
  batcher.finish();
  // Each batch waits for the results of the one before it, so the processor is given two runs to work on in
  // turn.
  std::vector<TriangleBatch> mixed(batches.size());
  const std::size_t half = (batches.size() + 1) / 2;
  for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] = batches[i / 2 + i % 2 * half];
  return mixed;
}

// As many whole substeps as fit in the period, shortened so that they share the round evenly.
int interval_for(double period, float h, int substeps) {
  const int most = static_cast<int>(std::clamp<double>(period / h + 1e-3, 1, substeps));
  const int intervals = (substeps + most - 1) / most;
  return (substeps + intervals - 1) / intervals;
}

}  // namespace

void FabricSolver::lay_out(const Fabric& fabric, float gravity, std::optional<std::uint32_t> held) {
  if (!slabs_.empty() && held == held_) return;
  const FabricMesh& mesh = *fabric.mesh;
  const FabricSupport& support = *fabric.support;
  inverse_mass_.clear();
  for (const float area : mesh.particle_area) inverse_mass_.push_back(1 / (fabric.material.density * area));
  for (const std::uint32_t particle : support.fixed) inverse_mass_[particle] = 0;
  held_ = held;
  to_hand_.clear();
  if (held) {
    inverse_mass_[*held] = 0;
    to_hand_ = geodesics_from(mesh, {&*held, 1});
  }
  const float stretch = 1 + fabric.tether_strain(gravity);
  const auto tether = [&](const std::vector<Geodesic>& ways, std::uint32_t i) {
    return ways.empty() || inverse_mass_[i] == 0 ? no_tether : std::min(stretch * ways[i].length, no_tether);
  };

  seam_.batches = batches_of(fabric, mesh.seam_triangles, inverse_mass_);
  slabs_.assign(mesh.slabs.size(), {});
  for (std::size_t s = 0; s < slabs_.size(); ++s) {
    const std::vector<std::uint32_t>& particles = mesh.slabs[s].particles;
    slabs_[s].batches = batches_of(fabric, mesh.slabs[s].triangles, inverse_mass_);
    for (std::size_t first = 0; first < particles.size(); first += max_lanes) {
      ParticleBlock& block = slabs_[s].blocks.emplace_back();
      block.size = std::min(max_lanes, particles.size() - first);
      for (std::size_t lane = 0; lane < max_lanes; ++lane) {
        const std::uint32_t i = block.particle[lane] = particles[first + std::min(lane, block.size - 1)];
        block.inverse_mass[lane] = inverse_mass_[i];
        block.anchor[lane] = support.fixed.empty() ? 0 : support.to_fixed[i].source;
        block.to_anchor[lane] = tether(support.to_fixed, i);
        block.to_hand[lane] = tether(to_hand_, i);
      }
    }
  }
  for (auto* list : {&ahead_, &outside_forces_, &forces_, &kicks_}) list->resize(mesh.rest.size());
  normals_.resize(mesh.keeps_curves ? support.bending.hinges.size() : 0);
  anchors_.resize(support.fixed.size());
}

void FabricSolver::start(const Fabric& fabric, const Round& round) {
  lay_out(fabric, round.gravity, round.held);
  fabric_ = &fabric;
  round_ = round;
  done_ = 0;
  // It is a little over the tethers', so that hanging from those takes no more passes.
  locking_strain_ = std::min(1.25F * fabric.tether_strain(round.gravity), no_tether);
  // A taut sheet can vibrate in time with a held force, which then feeds it. Within this the substeps damp it
  // more.
  const double period = fabric.bending_period(), unfed = std::cbrt(3 * round.h * period * period);
  bending_interval_ = interval_for(std::min({period, unfed, air_period}), round.h, round.substeps);
  air_interval_ =
      bending_interval_ * std::max(interval_for(air_period, round.h, round.substeps) / bending_interval_, 1);
}

// A force that is held comes late by half its interval, which would feed vibrations. So bending is found
// where the particles will be by then. Looking further ahead is a damper, as far as the interval can bear it.
void FabricSolver::look_ahead(std::span<const PackedParticle> particles, bool finds_air) {
  const FabricMaterial& material = fabric_->material;
  const float interval = round_.h * static_cast<float>(bending_interval_);
  const float lead = (interval - round_.h) / 2 + std::min(material.damping, interval / 2);
  const fabric_kernels::Air air{round_.wind, material.air, material.density,
                                round_.h * static_cast<float>(air_interval_)};
  parallel_chunks(slabs_.size(), 1, [&](std::size_t s, std::size_t /*end*/) {
    const std::vector<std::uint32_t>& own = fabric_->mesh->slabs[s].particles;
    for (const std::uint32_t i : own) ahead_[i] = particles[i].position + lead * particles[i].velocity;
    if (!finds_air) return;
    for (const std::uint32_t i : own)
      outside_forces_[i] = {round_.outside_force != nullptr ? (*round_.outside_force)[i] : glm::vec3(0), 0};
    if (material.air > 0) add_air_drag(slabs_[s].batches, air, particles.data(), outside_forces_.data());
  });
  if (finds_air && material.air > 0)
    add_air_drag(seam_.batches, air, particles.data(), outside_forces_.data());
  if (normals_.empty()) return;
  parallel_chunks(normals_.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    const auto position = [&](std::uint32_t i) { return glm::vec3(ahead_[i]); };
    for (std::size_t i = begin; i < end; ++i)
      normals_[i] = {fabric_->support->bending.hinges[i].normal(position), 0};
  });
}

void FabricSolver::find_kicks(std::span<const std::uint32_t> chosen) {
  // Only a user's own `substeps` can be too few for the bending, and World::warnings() then says so.
  const auto share = static_cast<float>(std::min(1.0, std::pow(fabric_->bending_period() / round_.h, 2)));
  fabric_kernels::bend(chosen, fabric_->support->bending, share * fabric_->material.bending, ahead_.data(),
                       normals_.empty() ? nullptr : normals_.data(), outside_forces_.data(), forces_.data());
  const glm::vec4 fall(0, -round_.gravity, 0, 0);
  for (const std::uint32_t i : chosen)
    kicks_[i] = inverse_mass_[i] > 0 ? round_.h * (inverse_mass_[i] * forces_[i] + fall) : glm::vec4(0);
}

// Beside a pin or the hand, a few triangles carry the whole cloth, and one pass cannot hold them. Threads
// that have reached their limit get more passes, in which they do not give at all.
void FabricSolver::tighten(Slab& slab, std::span<PackedParticle> particles, glm::vec4* impulses) const {
  constexpr int most_passes = 8;
  constexpr float rigid = 1e12F;  // N/m
  const fabric_kernels::Stiffness stiffness{rigid, rigid, 0, 0, locking_strain_, locking_strain_};
  for (int pass = 0; pass < most_passes && !slab.overstretched.empty(); ++pass) {
    std::swap(slab.overstretched, slab.being_tightened);
    slab.overstretched.clear();
    for (const TriangleBatch* batch : slab.being_tightened)
      pull_threads({batch, 1}, stiffness, round_.h, particles.data(), impulses, slab.overstretched);
  }
  slab.overstretched.clear();
}

void FabricSolver::substep(std::span<PackedParticle> particles) {
  const FabricMaterial& material = fabric_->material;
  const FabricSupport& support = *fabric_->support;
  const float h = round_.h;
  const bool finds_forces = done_ % bending_interval_ == 0;
  if (finds_forces) look_ahead(particles, done_ % air_interval_ == 0);
  const bool measures = ++done_ == round_.substeps && round_.measures_loads && !anchors_.empty();
  if (measures) impulses_.assign(particles.size(), glm::vec4(0));
  glm::vec4* const impulses = measures ? impulses_.data() : nullptr;

  std::ranges::transform(support.fixed, anchors_.begin(), [&](std::uint32_t i) { return particles[i]; });
  const PackedParticle hand = particles[held_.value_or(0)];
  const fabric_kernels::Flight flight{h, round_.drag, round_.obstacles,
                                      anchors_.empty() ? nullptr : anchors_.data(), held_ ? &hand : nullptr};
  const fabric_kernels::Stiffness stiffness{
      material.warp,  material.weft, material.shear, buckling_moment(material, fabric_->mesh->fineness), 0,
      locking_strain_};

  parallel_chunks(slabs_.size(), 1, [&](std::size_t s, std::size_t /*end*/) {
    const std::vector<std::uint32_t>& own = fabric_->mesh->slabs[s].particles;
    if (finds_forces) find_kicks(own);
    fabric_kernels::kick(own, kicks_.data(), particles.data());
    pull_threads(slabs_[s].batches, stiffness, h, particles.data(), impulses, slabs_[s].overstretched);
    tighten(slabs_[s], particles, impulses);
  });
  pull_threads(seam_.batches, stiffness, h, particles.data(), impulses, seam_.overstretched);
  tighten(seam_, particles, impulses);
  parallel_chunks(slabs_.size(), 1, [&](std::size_t s, std::size_t /*end*/) {
    fabric_kernels::move(slabs_[s].blocks, flight, particles.data());
  });
}

void FabricSolver::advance(std::span<PackedParticle> particles, int substeps) {
  for (int i = 0; i < substeps; ++i) substep(particles);
}

std::vector<glm::vec3> FabricSolver::loads(std::span<const PackedParticle> particles) const {
  std::vector<glm::vec3> loads;
  for (const std::uint32_t i : fabric_->support->fixed)
    loads.emplace_back(forces_[i] + impulses_[i] / round_.h);
  for (const Slab& slab : slabs_) {
    for (const ParticleBlock& block : slab.blocks) {
      for (std::size_t lane = 0; lane < block.size; ++lane) {
        if (block.pull[lane] == 0) continue;
        const glm::vec3 line =
            particles[block.particle[lane]].position - anchors_[block.anchor[lane]].position;
        loads[block.anchor[lane]] +=
            block.pull[lane] / (block.inverse_mass[lane] * round_.h * round_.h) * normalize(line);
      }
    }
  }
  return loads;
}

glm::vec3 FabricSolver::within_reach(const Fabric& fabric, float gravity,
                                     std::span<const PackedParticle> particles, std::uint32_t held,
                                     glm::vec3 target) {
  constexpr int passes = 8;
  lay_out(fabric, gravity, held);
  // With half the tethers' strain, those to the hand and those to the pins are never taut against each other.
  const float stretch = 1 + fabric.tether_strain(gravity) / 2;
  for (int pass = 0; pass < passes; ++pass) {
    for (const std::uint32_t i : fabric.support->fixed) {
      const glm::vec3 line = target - glm::vec3(particles[i].position);
      const float excess = length(line) - stretch * to_hand_[i].length;
      if (i != held && excess > 0) target -= excess * normalize(line);
    }
  }
  return target;
}

}  // namespace kinelab::sim
