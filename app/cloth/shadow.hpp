#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace kinelab::app {

// m², of the shadow that the triangles cast straight down. Where they overlap, it counts once.
double shadow_area(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles);

// The share of a cloth's free area that its shadow covers: 1 if it stays level, and 0 if it hangs straight
// down (Cusick, "The Measurement of Fabric Drape", 1968). The part that is not free is the triangles whose
// corners are all held.
double drape_coefficient(std::span<const glm::vec3> rest, std::span<const glm::vec3> positions,
                         std::span<const glm::uvec3> triangles, const std::vector<bool>& is_held);

}  // namespace kinelab::app
