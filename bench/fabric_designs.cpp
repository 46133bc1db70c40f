// What three designs of a fabric solver give for their time. The two that lost are here in their plainest
// form: one thread, no vectors, no bending and no contact. So that the times compare, ours is also run
// without vectors.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <Eigen/Dense>
#include <Eigen/SparseCholesky>
#include <kinelab/world.hpp>

#include "bench/bench.hpp"
#include "sim/fabric/fabric_mesh.hpp"
#include "tests/support/laboratory.hpp"

namespace kinelab::bench {

namespace {

using Eigen::Vector3d;
using Points = Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>;

constexpr double gravity = 9.81, frame = 1 / 60.0;
constexpr sim::FabricMaterial cotton{.bending = 0, .damping = 0, .air = 0, .stretch_limit = 0};

// A sheet that is held along its side at x = 0. Each backward Euler step leaves its positions to solve().
class ImplicitSheet {
 public:
  ImplicitSheet(const sim::TriangleMesh& sheet, int steps_a_frame)
      : mesh(sheet.positions, sheet.triangles, std::array{glm::vec3(1, 0, 0)}, false),
        steps(steps_a_frame),
        h(frame / steps),
        x(mesh.rest.size(), 3),
        v(Points::Zero(x.rows(), 3)),
        inertia(x.rows()) {
    for (Eigen::Index i = 0; i < x.rows(); ++i) {
      x.row(i) << mesh.rest[i].x, mesh.rest[i].y, mesh.rest[i].z;
      inertia[i] = is_held(i) ? 1e12 : cotton.density * mesh.particle_area[i] / (h * h);
    }
  }

  void step_frame(const auto& solve) {
    for (int step = 0; step < steps; ++step) {
      const Points before = x;
      for (Eigen::Index i = 0; i < x.rows(); ++i) {
        if (!is_held(i)) x.row(i) += h * v.row(i) + Eigen::RowVector3d(0, -gravity * h * h, 0);
      }
      solve(Points(x));
      v = (x - before) / h;
    }
  }

  bool is_held(Eigen::Index i) const { return mesh.rest[i].x == 0; }

  static Vector3d gradient(glm::vec2 thread) { return {-thread.x - thread.y, thread.x, thread.y}; }
  Vector3d along(const sim::FabricMesh::Triangle& t, glm::vec2 thread) const {
    return thread.x * (x.row(t.corner.y) - x.row(t.corner.x)) +
           thread.y * (x.row(t.corner.z) - x.row(t.corner.x));
  }

  // What the threads' pull on a corner is, for each unit of their gradients there.
  std::pair<Vector3d, Vector3d> stresses(const sim::FabricMesh::Triangle& t) const {
    const Vector3d u = along(t, t.warp), w = along(t, t.weft), warp = u.normalized(), weft = w.normalized();
    const double shear = warp.dot(weft);
    return {t.area * (cotton.warp * (u - warp) + cotton.shear * shear * (weft - shear * warp)),
            t.area * (cotton.weft * (w - weft) + cotton.shear * shear * (warp - shear * weft))};
  }

  sim::FabricMesh mesh;
  int steps;
  double h;
  Points x, v;
  Eigen::VectorXd inertia;  // kg/s²
};

// Bouaziz and others, "Projective Dynamics", 2014, as Newton's method with one stored factorisation.
auto projective_dynamics(ImplicitSheet& sheet, int iterations) {
  std::vector<Eigen::Triplet<double>> terms;
  for (int i = 0; i < sheet.x.rows(); ++i) terms.emplace_back(i, i, sheet.inertia[i]);
  for (const sim::FabricMesh::Triangle& t : sheet.mesh.triangles) {
    const Vector3d a = ImplicitSheet::gradient(t.warp), b = ImplicitSheet::gradient(t.weft);
    const Eigen::Matrix3d block = t.area * ((cotton.warp + 2 * cotton.shear) * a * a.transpose() +
                                            (cotton.weft + 2 * cotton.shear) * b * b.transpose());
    for (int i = 0; i < 9; ++i) terms.emplace_back(t.corner[i / 3], t.corner[i % 3], block(i / 3, i % 3));
  }
  Eigen::SparseMatrix<double> matrix(sheet.x.rows(), sheet.x.rows());
  matrix.setFromTriplets(terms.begin(), terms.end());
  const auto factors = std::make_shared<Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>>(matrix);
  return [&sheet, iterations, factors](const Points& flight) {
    for (int iteration = 0; iteration < iterations; ++iteration) {
      Eigen::MatrixX3d force = sheet.inertia.asDiagonal() * (flight - sheet.x);
      for (const sim::FabricMesh::Triangle& t : sheet.mesh.triangles) {
        const auto [on_warp, on_weft] = sheet.stresses(t);
        const Vector3d a = ImplicitSheet::gradient(t.warp), b = ImplicitSheet::gradient(t.weft);
        for (int i = 0; i < 3; ++i) force.row(t.corner[i]) -= a[i] * on_warp + b[i] * on_weft;
      }
      sheet.x += Eigen::MatrixX3d(factors->solve(force));
    }
  };
}

// Chen and others, "Vertex Block Descent", 2024: Newton's method for one vertex at a time.
auto vertex_block_descent(ImplicitSheet& sheet, int iterations) {
  std::vector<std::vector<std::pair<const sim::FabricMesh::Triangle*, int>>> corners_of(sheet.x.rows());
  for (const sim::FabricMesh::Triangle& t : sheet.mesh.triangles) {
    for (int i = 0; i < 3; ++i) corners_of[t.corner[i]].emplace_back(&t, i);
  }
  return [&sheet, iterations, corners_of](const Points& flight) {
    for (Eigen::Index turn = 0; turn < iterations * sheet.x.rows(); ++turn) {
      const Eigen::Index i = turn % sheet.x.rows();
      Vector3d force = sheet.inertia[i] * (flight.row(i) - sheet.x.row(i));
      Eigen::Matrix3d stiffness = sheet.inertia[i] * Eigen::Matrix3d::Identity();
      for (const auto& [t, corner] : corners_of[i]) {
        const auto [on_warp, on_weft] = sheet.stresses(*t);
        const double a = ImplicitSheet::gradient(t->warp)[corner],
                     b = ImplicitSheet::gradient(t->weft)[corner];
        force -= a * on_warp + b * on_weft;
        const Vector3d u = sheet.along(*t, t->warp), w = sheet.along(*t, t->weft), both = a * w + b * u;
        stiffness +=
            t->area * (cotton.warp * a * a * u * u.transpose() + cotton.weft * b * b * w * w.transpose() +
                       cotton.shear * both * both.transpose());
        stiffness.diagonal().array() +=
            a * a * std::max(on_warp.dot(u), 0.0) + b * b * std::max(on_weft.dot(w), 0.0);
      }
      sheet.x.row(i) += stiffness.inverse() * force;
    }
  };
}

// The sheet starts level and swings down. It should lose no energy, and stretch by under 0.02%.
constexpr int frames = 24;

void print_row(const std::string& design, double milliseconds, double kinetic, double potential,
               double stretch) {
  fmt::print("| {} | {:.0f} | {:.1f}% | {:.2f}% |\n", design, milliseconds / frames,
             100 * (1 + kinetic / potential), 100 * stretch);
  std::fflush(stdout);
}

void try_implicit(const sim::TriangleMesh& mesh, std::string_view name, int steps, int iterations,
                  const auto& design) {
  ImplicitSheet sheet(mesh, steps);
  const auto solve = design(sheet, iterations);
  const double time = milliseconds_of([&] {
    for (int i = 0; i < frames; ++i) sheet.step_frame(solve);
  });
  double kinetic = 0, potential = 0, stretch = 0;
  for (Eigen::Index i = 0; i < sheet.x.rows(); ++i) {
    kinetic += sheet.mesh.particle_area[i] * sheet.v.row(i).squaredNorm() / 2;
    potential += sheet.mesh.particle_area[i] * gravity * sheet.x(i, 1);
  }
  for (const sim::FabricMesh::Triangle& t : sheet.mesh.triangles)
    stretch += t.area * (sheet.along(t, t.warp).norm() - 1);
  print_row(fmt::format("{}, {} steps of {} iterations", name, steps, iterations), time, kinetic, potential,
            stretch / sheet.mesh.area);
}

void try_ours(const sim::TriangleMesh& mesh, std::string_view name, int substeps) {
  sim::World world({.ground = false, .self_collision = false, .substeps = substeps, .threads = 1});
  const sim::BodyId body = world.add(sim::FabricDef{mesh, cotton});
  world.add(sim::PinDef{body, world.particles_within(body, {-1, -1, -1}, {1e-6F, 1, 2})});
  world.step(0);
  const double time = milliseconds_of([&] {
    for (int i = 0; i < frames; ++i) world.step(frame);
  });
  const std::vector<sim::FabricStrain> strains = world.strains(body);
  double stretch = 0;
  for (const sim::FabricStrain& strain : strains)
    stretch += strain.warp / static_cast<double>(strains.size());
  print_row(fmt::format("{}, {} substeps", name, world.substeps_taken()), time,
            world.measure().kinetic_energy, world.measure().potential_energy, stretch);
}

}  // namespace

void fabric_designs() {
  const sim::TriangleMesh mesh = test::rectangle_of(test::Grain::equilateral, {1, 1}, 1 / 64.0);
  fmt::print("| Design | ms a frame | Energy lost | Mean stretch |\n| --- | --- | --- | --- |\n");
  try_ours(mesh, "Small steps", 0);
  try_ours(mesh, "Small steps, short enough to be explicit", 400);
  hwy::DisableTargets(~HWY_STATIC_TARGET);
  try_ours(mesh, "Small steps without vectors", 0);
  hwy::DisableTargets(0);
  for (const auto& [steps, iterations] : {std::pair(1, 20), {10, 2}, {48, 1}})
    try_implicit(mesh, "Projective dynamics", steps, iterations, projective_dynamics);
  for (const auto& [steps, iterations] : {std::pair(4, 10), {20, 2}, {48, 1}})
    try_implicit(mesh, "Vertex block descent", steps, iterations, vertex_block_descent);
}

}  // namespace kinelab::bench
