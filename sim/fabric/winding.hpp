#pragma once

#include <glm/vec3.hpp>
#include <span>

namespace kinelab::sim {

// Turns triangles over, so that neighbours go the same way round. Each connected piece takes the way that
// most of it had.
void wind_alike(std::span<glm::uvec3> triangles);

}  // namespace kinelab::sim
