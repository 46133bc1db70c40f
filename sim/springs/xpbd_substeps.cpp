// The unknowns are the velocities, which are the moves over h: differences of positions would lose most of
// their digits. A spring's impulse, in N·s, is the paper's λ/h.
#include "sim/springs/xpbd_substeps.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/xpbd_substeps.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/ground-inl.hpp"
#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

struct ConstraintEnd {
  Motion motion;
  Floats mobility;  // 1/kg
};

// The spring's and the damper's constants are multiplied by h.
struct Constraint {
  Floats rest, spring, damper;
};

// Sums of sizes over all the springs, in N·s.
struct PassResult {
  float impulse;
  float change;    // that the pass made to the impulses
  float rounding;  // what the last bit of a spring's length is worth
};

// One pass over the constraints.
class ConstraintPass {
 public:
  explicit ConstraintPass(float h) : h_(all(h)) {}

  // The paper's equation 26, multiplied through by the stiffness, which may be 0.
  HWY_INLINE void project(const Constraint& constraint, Mask exists, ConstraintEnd& a, ConstraintEnd& b,
                          float* impulses) {
    const auto& [rest, spring, damper] = constraint;
    // The springs that make a rope resist bending have a constant below 0.
    const Floats resistance = MulAdd(h_, Abs(spring), damper);
    const Floats share = IfThenElseZero(exists, all(1) / MulAdd(resistance, a.mobility + b.mobility, all(1)));
    const Triples opening = minus(b.motion.velocity, a.motion.velocity);
    const Triples line = plus_times(minus(b.motion.position, a.motion.position), h_, opening);
    const Floats square = nonzero_square(line);
    const Floats inverse_length = inverse_sqrt(square);
    // The impulse that is wanted is spring·(length − rest) + damper·opening·line/length.
    const Floats impulse = load(impulses);
    const Floats change = share * MulSub(MulAdd(spring, square, damper * dot(opening, line)), inverse_length,
                                         MulAdd(spring, rest, impulse));
    store(impulse + change, impulses);
    a.motion.velocity = plus_times(a.motion.velocity, a.mobility * inverse_length * change, line);
    b.motion.velocity = minus_times(b.motion.velocity, b.mobility * inverse_length * change, line);
    total_ += Abs(impulse + change);
    changed_ += Abs(change);
    preload_ = MulAdd(Abs(spring), rest, preload_);
  }

  PassResult result() const {
    return {sum_of(total_), sum_of(changed_), std::numeric_limits<float>::epsilon() * sum_of(preload_)};
  }

 private:
  Floats h_, total_ = all(0), changed_ = all(0), preload_ = all(0);
};

HWY_FLATTEN PassResult lattice_pass(const Dynamics& dynamics, LatticeBatches& lattice, float* impulses,
                                    float h) {
  const auto read = [](const float* place) HWY_ATTR {
    return ConstraintEnd{{load(place + LatticeBatches::position, max_lanes),
                          load(place + LatticeBatches::velocity, max_lanes)},
                         load(place + LatticeBatches::mobility)};
  };
  const Floats spring = all(h * dynamics.spring), damper = all(h * dynamics.damper);
  const Network::Band* const bands = dynamics.network.bands.data();
  float* const cells = lattice.cells.data();
  ConstraintPass pass(h);
  for (const LatticeBatches::Batch& batch : lattice.batches) {
    const Network::Band& band = bands[batch.band];
    const Constraint constraint{all(band.rest), spring * all(band.scale), damper * all(band.scale)};
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes, impulses += lanes) {
      float *place_a = cells + batch.a + lane, *place_b = cells + batch.b + lane;
      ConstraintEnd a = read(place_a), b = read(place_b);
      pass.project(constraint, mask_of(&batch.sprung_lanes, lane), a, b, impulses);
      store(a.motion.velocity, place_a + LatticeBatches::velocity, max_lanes);
      store(b.motion.velocity, place_b + LatticeBatches::velocity, max_lanes);
    }
  }
  return pass.result();
}

HWY_FLATTEN PassResult mesh_pass(const Dynamics& dynamics, const MeshBatches& mesh, PackedParticle* particles,
                                 float* impulses, float h) {
  const Floats spring = all(h * dynamics.spring), damper = all(h * dynamics.damper);
  ConstraintPass pass(h);
  for (const MeshBatches::Batch& batch : mesh.batches) {
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes, impulses += lanes) {
      const auto particle_a = [&](std::size_t i) -> auto& { return particles[batch.a[lane + i]]; };
      const auto particle_b = [&](std::size_t i) -> auto& { return particles[batch.b[lane + i]]; };
      ConstraintEnd a{gather_motion(particle_a), load(batch.mobility_a + lane)};
      ConstraintEnd b{gather_motion(particle_b), load(batch.mobility_b + lane)};
      pass.project({load(batch.rest + lane), spring * load(batch.stiffness + lane),
                    damper * load(batch.damping + lane)},
                   FirstN(floats, lanes), a, b, impulses);
      scatter_motion(a.motion, particle_a);
      scatter_motion(b.motion, particle_b);
    }
  }
  return pass.result();
}

// Takes passes, from impulses of 0, until what the rest would still change is small.
template <class Pass>
void converge(std::span<float> impulses, const Pass& pass) {
  constexpr int most_passes = 20;
  constexpr float tolerance = 2e-3F;  // of the impulses
  std::ranges::fill(impulses, 0.0F);
  float earlier_change = 0;
  for (int i = 0; i < most_passes; ++i) {
    const auto [impulse, change, rounding] = pass();
    // Each change is about the same share of the one before, so those to come are a geometric series.
    if (change <= rounding || change * change < tolerance * impulse * (earlier_change - change)) return;
    earlier_change = change;
  }
}

// Replaces each motion by change(first particle, motion, mobility), a vector at a time.
template <class Change>
HWY_INLINE void change_motions(const Dynamics& dynamics, PackedParticle* particles, const Change& change) {
  for (std::size_t i = 0; i < dynamics.network.particles; i += lanes) {
    const auto particle = [&](std::size_t lane) -> auto& { return particles[i + lane]; };
    scatter_motion(change(i, gather_motion(particle), load(&dynamics.is_free[i])), particle);
  }
}

// Gives the particles the velocities that they would reach with no springs.
HWY_FLATTEN void predict(const Dynamics& dynamics, PackedParticle* particles, float h) {
  const Vec3Array* const outside = dynamics.outside_force;
  const float fall = h * dynamics.gravity, gain = h / dynamics.mass, kept = 1 / (1 + h * dynamics.drag);
  change_motions(dynamics, particles, [&](std::size_t i, const Motion& motion, Floats mobility) HWY_ATTR {
    Triples velocity = motion.velocity;
    velocity.y -= all(fall);
    if (outside)
      velocity = plus_times(velocity, all(gain) * mobility, load(&outside->flat()[i], outside->stride()));
    return Motion{motion.position, select(mobility > all(0), times(all(kept), velocity), motion.velocity)};
  });
}

void solve_mesh(const Dynamics& dynamics, const MeshBatches& mesh, PackedParticle* particles,
                std::span<float> impulses, float h) {
  converge(impulses, [&] { return mesh_pass(dynamics, mesh, particles, impulses.data(), h); });
}

void solve_lattice(const Dynamics& dynamics, LatticeBatches& lattice, PackedParticle* particles,
                   std::span<float> impulses, float h) {
  // Calls use(place, particle), where particle(lane) is the one that belongs in that lane.
  const auto for_each_place = [&, run = lattice.run](const auto& use) HWY_ATTR {
    for (std::size_t cell = 0; cell < run; ++cell) {
      for (std::size_t first = 0; first < max_lanes; first += lanes) {
        use(
            &lattice.cells[cell * LatticeBatches::cell_size + first], [&](std::size_t lane) -> auto& {
              return particles[(first + lane) * run + cell];
            });
      }
    }
  };
  for_each_place([](float* place, const auto& particle) HWY_ATTR {
    const Motion motion = gather_motion(particle);
    store(motion.position, place + LatticeBatches::position, max_lanes);
    store(motion.velocity, place + LatticeBatches::velocity, max_lanes);
  });
  converge(impulses, [&] { return lattice_pass(dynamics, lattice, impulses.data(), h); });
  for_each_place([](const float* place, const auto& particle) HWY_ATTR {
    scatter(load(place + LatticeBatches::velocity, max_lanes),
            [&](std::size_t lane) { return &particle(lane).velocity.x; });
  });
}

HWY_FLATTEN void move_particles(const Dynamics& dynamics, PackedParticle* particles, float h) {
  const Obstacles obstacles = dynamics.obstacles;
  change_motions(dynamics, particles, [&](std::size_t, const Motion& motion, Floats mobility) HWY_ATTR {
    Triples velocity = motion.velocity;
    if (!obstacles.ground) return Motion{plus_times(motion.position, all(h), velocity), velocity};
    const Triples position = moved_over_ground(motion.position, mobility > all(0), obstacles.clearance,
                                               obstacles.friction, times(all(h), velocity), velocity);
    return Motion{position, velocity};
  });
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(predict);
HWY_EXPORT(solve_mesh);
HWY_EXPORT(solve_lattice);
HWY_EXPORT(move_particles);

void XpbdSubsteps::arrange(const Network& network) {
  *this = {};
  const std::size_t batches = network.bands.empty() ? mesh_.emplace(network).batches.size()
                                                    : lattice_.emplace(network).batches.size();
  impulses_.resize(batches * max_lanes);
  particles_.resize(lattice_ ? lattice_->run * max_lanes : padded_to_lanes(network.particles + 1));
  serial_ = network.serial;
}

void XpbdSubsteps::advance(const Dynamics& dynamics, std::span<PackedParticle> particles, float h,
                           int substeps) {
  if (serial_ != dynamics.network.serial) arrange(dynamics.network);
  // Drag slows what the springs add too.
  const float inverse_mass = 1 / (dynamics.mass * (1 + h * dynamics.drag));
  if (lattice_) lattice_->set_mobilities(dynamics, inverse_mass);
  if (mesh_) mesh_->set_mobilities(dynamics, inverse_mass);
  const std::size_t count = dynamics.network.particles;
  std::fill(std::copy_n(particles.begin(), count, particles_.begin()), particles_.end(), PackedParticle{});

  for (int i = 0; i < substeps; ++i) {
    HWY_DYNAMIC_DISPATCH(predict)(dynamics, particles_.data(), h);
    if (lattice_) HWY_DYNAMIC_DISPATCH(solve_lattice)(dynamics, *lattice_, particles_.data(), impulses_, h);
    if (mesh_) HWY_DYNAMIC_DISPATCH(solve_mesh)(dynamics, *mesh_, particles_.data(), impulses_, h);
    HWY_DYNAMIC_DISPATCH(move_particles)(dynamics, particles_.data(), h);
  }
  std::copy_n(particles_.begin(), count, particles.begin());
}

}  // namespace kinelab::sim
#endif
