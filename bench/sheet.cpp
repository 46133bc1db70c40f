// A sheet hung by two corners, beside Bullet's at equal stretch.
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include "bench/bench.hpp"

namespace kinelab::bench {

namespace {

constexpr int frames = 240, settled_frames = 60;

struct Case {
  int side;
  int bullet_frames;  // its cost is the same in each, so a few tell the time
};

struct Effort {
  int substeps, iterations;
};

// Of the structural springs, over the last second.
struct Strain {
  double mean = 0, worst = 0;

  template <class Position>
  void add_frame(int side, const Position& position) {
    for (int i = 0; i < side * side; ++i) {
      for (const int next : {i % side + 1 < side ? i + 1 : side * side, i + side}) {
        if (next >= side * side) continue;
        const double strain = std::abs(glm::distance(position(i), position(next)) * (side - 1.0) - 1);
        mean += strain / (2.0 * side * (side - 1) * settled_frames);
        worst = std::max(worst, strain);
      }
    }
  }
  std::string text() const {
    return worst == 0 ? "not checked" : fmt::format("{:.2f}%, worst {:.0f}%", 100 * mean, 100 * worst);
  }
};

class BulletSheet {
 public:
  BulletSheet(int n, Effort effort) {
    world_.setGravity(world_.getWorldInfo().m_gravity = {0, -9.81F, 0});
    sheet_.reset(btSoftBodyHelpers::CreatePatch(world_.getWorldInfo(), {0, 0, 0}, {1, 0, 0}, {0, 0, 1},
                                                {1, 0, 1}, n, n, 1 + 2, true));
    for (int i = 0; i < n * n; ++i) {
      if (i % n + 2 < n) sheet_->appendLink(i, i + 2);
      if (i + 2 * n < n * n) sheet_->appendLink(i, i + 2 * n);
    }
    btSoftBodyHelpers::ReoptimizeLinkOrder(sheet_.get());
    sheet_->setTotalMass(0.2F);
    sheet_->getCollisionShape()->setMargin(0.25F);  // so that its tree of nodes is seldom updated
    set(effort);
    sheet_->m_cfg.collisions = 0;
    world_.addSoftBody(sheet_.get());
  }
  BulletSheet(const BulletSheet&) = delete;
  BulletSheet& operator=(const BulletSheet&) = delete;
  ~BulletSheet() { world_.removeSoftBody(sheet_.get()); }

  void set(Effort effort) {
    substeps_ = effort.substeps;
    sheet_->m_cfg.piterations = effort.iterations;
    sheet_->m_cfg.kDP = 0.1F / 60 / static_cast<float>(substeps_);
  }
  void step() {
    for (int i = 0; i < substeps_; ++i) world_.stepSimulation(1.0F / 60 / static_cast<float>(substeps_), 0);
  }
  glm::vec3 position(int node) const {
    const btVector3& at = sheet_->m_nodes[node].m_x;
    return {at.x(), at.y(), at.z()};
  }

 private:
  btSoftBodyRigidBodyCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btSoftRigidDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
  std::unique_ptr<btSoftBody> sheet_;
  int substeps_ = 0;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Bullet stretches by about 1% when substeps² × iterations is side²/10.24. This is the fastest such split on
// this machine. With one iteration it can hang.
Effort best_effort(int side) {
  BulletSheet trial(side, {1, 2});
  std::pair<double, Effort> best{1e300, {}};
  for (int turn = 0; turn < std::max(1, 512 / side - 1); ++turn) {
    for (const int iterations : {2, 3, 4, 6, 8, 12}) {
      const Effort effort{static_cast<int>(std::lround(side / std::sqrt(10.24 * iterations))), iterations};
      trial.set(effort);
      const double time = milliseconds_of([&] { trial.step(); });
      if (time < best.first) best = {time, effort};
    }
  }
  return best.second;
}

// Tethers let springs of a quarter of the stiffness stretch as little, in half the substeps.
struct OurSheet {
  OurSheet(int side, bool has_tethers)
      : simulation("hanging-cloth", {{"columns", std::to_string(side)},
                                     {"rows", std::to_string(side)},
                                     {"spring", has_tethers ? "15" : "60"},
                                     {"damper", has_tethers ? "0.001" : "0.002"},
                                     {"tethers", has_tethers ? "true" : "false"},
                                     {"shear", "0.5"},
                                     {"bend", "0.1"},
                                     {"drag", "0.1"},
                                     {"self_collision", "false"},
                                     {"ground", "false"}}),
        name(fmt::format("Hanging sheet{}, {}², a frame", has_tethers ? " with tethers" : "", side)) {}

  app::Simulation simulation;
  std::string name;
  std::vector<double> times;
  Strain strain;
};

void run_case(const Case& wanted) {
  std::array ours{OurSheet(wanted.side, false), OurSheet(wanted.side, true)};
  const Effort effort = best_effort(wanted.side);
  BulletSheet theirs(wanted.side, effort);
  std::vector<double> their_times;
  Strain their_strain;
  constexpr int turn = 20;  // frames
  for (int first = 0; first < frames; first += turn) {
    const bool is_settled = first >= frames - settled_frames;
    for (OurSheet& sheet : ours) {
      for (int i = 0; i < turn; ++i) {
        sheet.times.push_back(milliseconds_of([&] { sheet.simulation.step(); }));
        if (!is_settled) continue;
        const app::Body body = sheet.simulation.body().value();
        sheet.strain.add_frame(wanted.side, [&](int node) { return body.vertices[node]; });
      }
    }
    for (int i = 0; i < turn * wanted.bullet_frames / frames; ++i) {
      their_times.push_back(milliseconds_of([&] { theirs.step(); }));
      if (is_settled && wanted.bullet_frames == frames)
        their_strain.add_frame(wanted.side, [&](int node) { return theirs.position(node); });
    }
  }
  for (const OurSheet& sheet : ours) {
    report(sheet.name, median(sheet.times),
           fmt::format("Bullet, {} × {}", effort.substeps, effort.iterations), median(their_times),
           fmt::format("strain {}; Bullet's {}", sheet.strain.text(), their_strain.text()));
  }
}

}  // namespace

void hanging_sheet() {
  for (const Case& wanted : {Case{64, frames}, {128, frames}, {256, 12}}) run_case(wanted);
}

void largest_sheet_in_full() { run_case({256, frames}); }

}  // namespace kinelab::bench
