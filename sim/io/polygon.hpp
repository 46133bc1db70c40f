#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace kinelab::sim {

// Splits a polygon of n corners into n - 2 triangles, wound as it is, which use each of its sides once. It
// may be concave, have corners in the middle of a side, or reach a hole by a bridge. One that is not flat is
// split as it looks along its mean normal. The triangles are indices into `corners`. The time grows with n².
std::vector<glm::uvec3> triangulate(std::span<const glm::dvec3> corners);

}  // namespace kinelab::sim
