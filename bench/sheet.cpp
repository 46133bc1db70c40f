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

// Settings that give Bullet 1% of stretch. Other splits between substeps and iterations are no faster.
struct Case {
  int side, substeps, iterations;
  int bullet_frames;  // its cost is the same in each, so a few tell the time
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
  explicit BulletSheet(const Case& wanted) : substeps_(wanted.substeps) {
    const int n = wanted.side;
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
    sheet_->m_cfg.piterations = wanted.iterations;
    sheet_->m_cfg.kDP = 0.1F / 60 / static_cast<float>(substeps_);
    sheet_->m_cfg.collisions = 0;
    world_.addSoftBody(sheet_.get());
  }
  BulletSheet(const BulletSheet&) = delete;
  BulletSheet& operator=(const BulletSheet&) = delete;
  ~BulletSheet() { world_.removeSoftBody(sheet_.get()); }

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
  int substeps_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void run_case(const Case& wanted) {
  const std::string side = std::to_string(wanted.side);
  app::Simulation ours("hanging-cloth", {{"columns", side},
                                         {"rows", side},
                                         {"spring", "60"},
                                         {"damper", "0.002"},
                                         {"shear", "0.5"},
                                         {"bend", "0.1"},
                                         {"drag", "0.1"},
                                         {"self_collision", "false"},
                                         {"ground", "false"}});
  BulletSheet theirs(wanted);
  std::vector<double> our_times, their_times;
  Strain our_strain, their_strain;
  constexpr int turn = 20;  // frames
  for (int first = 0; first < frames; first += turn) {
    const bool is_settled = first >= frames - settled_frames;
    for (int i = 0; i < turn; ++i) {
      our_times.push_back(milliseconds_of([&] { ours.step(); }));
      if (!is_settled) continue;
      const app::Body body = ours.scene().body(ours.settings()).value();
      our_strain.add_frame(wanted.side, [&](int node) { return body.vertices[node]; });
    }
    for (int i = 0; i < turn * wanted.bullet_frames / frames; ++i) {
      their_times.push_back(milliseconds_of([&] { theirs.step(); }));
      if (is_settled && wanted.bullet_frames == frames)
        their_strain.add_frame(wanted.side, [&](int node) { return theirs.position(node); });
    }
  }
  report(fmt::format("Hanging sheet, {}², a frame", side), median(our_times), "Bullet", median(their_times),
         fmt::format("strain {}; Bullet's {}", our_strain.text(), their_strain.text()));
}

}  // namespace

void hanging_sheet() {
  for (const Case& wanted : {Case{64, 10, 4, frames}, {128, 20, 4, frames}, {256, 28, 8, 12}})
    run_case(wanted);
}

}  // namespace kinelab::bench
