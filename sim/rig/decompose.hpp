#pragma once

#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// An affine matrix as a translation, a rotation and a stretch. Unless the matrix shears or flattens, the
// stretch is a scale along the axes, which is negative along x for a mirror.
Transform decompose(const glm::dmat4& matrix);

// Whether a stretch only scales along the axes.
bool is_scaling(const glm::dmat3& stretch);

}  // namespace kinelab::sim
