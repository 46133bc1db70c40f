#include "sim/springs/implicit_newton.hpp"

#include <fmt/core.h>

#include <Eigen/SparseCholesky>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim {

using Eigen::Matrix3d;
using Eigen::Matrix3Xd;
using Eigen::Vector3d;

// The equation is residual(w) = m·(w − v) − h·F(x + h·w, w) = 0, for the new velocities w.
struct NewtonSolver::Workspace {
  const Dynamics* dynamics = nullptr;
  double h = 0;
  Matrix3Xd start, free_momentum, velocity, residual, direction, trial;
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::SparseMatrix<double> jacobian;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> cholesky;

  struct Stretch {
    Vector3d direction;
    double length, tension;
  };

  Stretch stretch_of(std::size_t index, const Matrix3Xd& w) const {
    const Network& network = dynamics->network;
    const Spring& spring = network.springs[index];
    const Vector3d closing = w.col(spring.b) - w.col(spring.a);
    const Vector3d d = start.col(spring.b) - start.col(spring.a) + h * closing;
    const double length = std::max(d.norm(), 1e-15);
    const double tension = network.stiffness_of(index) * dynamics->spring * (length - spring.rest) +
                           network.damping_of(index) * dynamics->damper * closing.dot(d) / length;
    return {d / length, length, tension};
  }

  double mass_of(Eigen::Index particle) const {
    return dynamics->mass / dynamics->network.mobility_of(particle);
  }
  double inertia_of(Eigen::Index particle) const { return mass_of(particle) * (1 + h * dynamics->drag); }
  double freedom_of(Eigen::Index particle) const { return dynamics->is_free[particle] > 0 ? 1 : 0; }

  void find_residual(const Matrix3Xd& w) {
    residual = -free_momentum;
    for (std::size_t i = 0; i < dynamics->network.springs.size(); ++i) {
      const Spring& spring = dynamics->network.springs[i];
      const Stretch stretch = stretch_of(i, w);
      residual.col(spring.a) -= h * stretch.tension * stretch.direction;
      residual.col(spring.b) += h * stretch.tension * stretch.direction;
    }
    for (Eigen::Index i = 0; i < residual.cols(); ++i)
      residual.col(i) = freedom_of(i) * (residual.col(i) + inertia_of(i) * w.col(i));
  }

  void add_block(std::uint32_t row, std::uint32_t column, const Matrix3d& block) {
    const double weight = freedom_of(row) * freedom_of(column);
    for (int i = 0; i < 9; ++i)
      entries.emplace_back(3 * row + i / 3, 3 * column + i % 3, weight * block(i / 3, i % 3));
  }

  // A squeezed spring's sideways stiffness is negative, and may leave the matrix with no Cholesky factors.
  // So only `compression_share`, from 0 to 1, of it is counted. False if that was too much.
  bool factorise(double compression_share, bool is_first) {
    entries.clear();
    for (Eigen::Index i = 0; i < velocity.size(); ++i) entries.emplace_back(i, i, inertia_of(i / 3));
    const Network& network = dynamics->network;
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
      const Spring& spring = network.springs[i];
      const Stretch stretch = stretch_of(i, velocity);
      const Matrix3d along = stretch.direction * stretch.direction.transpose();
      const double axial =
          h * (h * network.stiffness_of(i) * dynamics->spring + network.damping_of(i) * dynamics->damper);
      const double sideways =
          h * h * stretch.tension / stretch.length * (stretch.tension < 0 ? compression_share : 1);
      const Matrix3d block = axial * along + sideways * (Matrix3d::Identity() - along);
      add_block(spring.a, spring.a, block);
      add_block(spring.b, spring.b, block);
      add_block(spring.b, spring.a, -block);  // the factorisation reads only the lower half
    }
    jacobian.resize(velocity.size(), velocity.size());
    jacobian.setFromTriplets(entries.begin(), entries.end());
    if (is_first) cholesky.analyzePattern(jacobian);
    cholesky.factorize(jacobian);
    return cholesky.info() == Eigen::Success && cholesky.vectorD().minCoeff() > 0;
  }

  // Moves along `direction` to about where the residual is square to it, which is the lowest point of the
  // step's energy on that line. Leaves the residual of the new velocities.
  void search_line() {
    const auto slope = [&] { return residual.cwiseProduct(direction).sum(); };
    const double at_start = slope();
    double low = 0;
    double high = 0;
    double length = 1;
    for (int attempt = 0; attempt < 30; ++attempt) {
      trial = velocity + length * direction;
      find_residual(trial);
      if (std::abs(slope()) <= 0.2 * std::abs(at_start)) break;
      (slope() < 0 ? low : high) = length;
      length = high > 0 ? (low + high) / 2 : 2 * length;
    }
    velocity.swap(trial);
  }

  // Between factorisations, the directions are made conjugate (Polak and Ribière), so that each of the
  // cheap iterations keeps what the ones before it found.
  void iterate() {
    constexpr int most_iterations = 2000;
    constexpr int iterations_per_factorisation = 12;
    find_residual(velocity);
    Matrix3Xd newton_step(3, velocity.cols());
    Matrix3Xd earlier_residual;
    double earlier_descent = 0;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const bool is_fresh = iteration % iterations_per_factorisation == 0;
      if (iteration == 0 || (is_fresh && !factorise(0.9, false))) factorise(0, iteration == 0);
      newton_step.reshaped() = cholesky.solve(-residual.reshaped());
      const double remaining = newton_step.lpNorm<Eigen::Infinity>();
      if (!(remaining > 1e-7 + 1e-4 * velocity.lpNorm<Eigen::Infinity>())) {
        velocity += newton_step;
        return;
      }
      const double descent = newton_step.cwiseProduct(residual).sum();
      const double kept =
          is_fresh ? 0 : (descent - newton_step.cwiseProduct(earlier_residual).sum()) / earlier_descent;
      if (kept > 0) direction = newton_step + kept * direction;
      if (!(kept > 0) || direction.cwiseProduct(residual).sum() >= 0) direction = newton_step;
      earlier_residual = residual;
      earlier_descent = descent;
      search_line();
    }
    throw Diverged(
        fmt::format("Newton's method did not solve implicit Euler's equation in {} iterations at a step "
                    "of {:.3g} s; lower dt or raise substeps",
                    most_iterations, h));
  }
};

void NewtonSolver::solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h) {
  using Planes = Eigen::Matrix<float, 3, Eigen::Dynamic, Eigen::RowMajor>;
  const auto stride = static_cast<Eigen::Index>(x.size() / 3);
  const auto count = static_cast<Eigen::Index>(dynamics.network.particles);
  const auto read = [&](std::span<const float> flat) -> Matrix3Xd {
    return Eigen::Map<const Planes>(flat.data(), 3, std::ssize(flat) / 3).leftCols(count).cast<double>();
  };
  limits::require_memory(20e3 * static_cast<double>(count), "implicit Euler on this many particles");
  Workspace& newton = *workspace_;
  newton.dynamics = &dynamics;
  newton.h = h;
  newton.start = read(x);
  newton.velocity = read(v);
  newton.free_momentum = newton.velocity;
  newton.free_momentum.row(1).array() -= h * dynamics.gravity;
  for (Eigen::Index i = 0; i < count; ++i) newton.free_momentum.col(i) *= newton.mass_of(i);
  if (dynamics.outside_force) newton.free_momentum += h * read(dynamics.outside_force->flat());
  newton.iterate();
  Eigen::Map<Planes>(v.data(), 3, stride).leftCols(count) = newton.velocity.cast<float>();
}

}  // namespace kinelab::sim
