#pragma once

namespace kinelab::sim {

// The incomplete elliptic integral of the first kind, F(angle, k), for 0 ≤ k < 1. It is std::ellint_1, which
// LLVM's standard library lacks.
double elliptic_integral(double angle, double k);

// Its inverse: Jacobi's am(u, k).
double jacobi_amplitude(double u, double k);

}  // namespace kinelab::sim
