#include "sim/springs/implicit.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/implicit_chebyshev.hpp"
#include "sim/springs/implicit_newton.hpp"

namespace kinelab::sim {

namespace {

// A chain's matrix has factors that stay near the diagonal, so Newton's method is cheap for it.
bool is_a_chain(const Network& network) {
  constexpr std::size_t narrow_band = 4;
  return std::ranges::all_of(network.springs,
                             [](const Spring& spring) { return spring.b - spring.a <= narrow_band; });
}

}  // namespace

struct ImplicitSolver::Methods {
  ChebyshevSolver chebyshev;
  NewtonSolver newton;
};

void ImplicitSolver::solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h) {
  require_valid(dynamics);
  require_step(h);
  require(x.size() / 3 >= dynamics.network.particles && v.size() == x.size(),
          "the arrays must be equally long, with room for every particle");
  if (dynamics.network.particles == 0) return;
  if (is_a_chain(dynamics.network) || !methods_->chebyshev.solve(dynamics, x, v, h))
    methods_->newton.solve(dynamics, x, v, h);
}

}  // namespace kinelab::sim
