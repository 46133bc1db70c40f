#include "sim/rig/decompose.hpp"

namespace kinelab::sim {

namespace {

glm::dvec3 diagonal_of(const glm::dmat3& matrix) { return {matrix[0][0], matrix[1][1], matrix[2][2]}; }

}  // namespace

Transform decompose(const glm::dmat4& matrix) {
  const glm::dmat3 linear(matrix);
  const double determinant = glm::determinant(linear);
  if (!std::isnormal(determinant)) return {.translation = position_of(matrix), .stretch = linear};

  // Gram and Schmidt's orthogonalisation.
  const glm::dvec3 x = glm::sign(determinant) * glm::normalize(linear[0]);
  const glm::dvec3 y = glm::normalize(linear[1] - glm::dot(x, linear[1]) * x);
  const glm::dmat3 turn(x, y, glm::cross(x, y));
  glm::dmat3 stretch = glm::transpose(turn) * linear;

  constexpr double rounding = 1e-4;  // rad: the shear that matrices from a file's floats have by chance
  const glm::dvec3 scale = glm::abs(diagonal_of(stretch));
  if (std::abs(stretch[1][0]) <= rounding * scale.y &&
      std::hypot(stretch[2][0], stretch[2][1]) <= rounding * scale.z)
    stretch = scaling(diagonal_of(stretch));
  return {position_of(matrix), glm::normalize(glm::quat_cast(turn)), stretch};
}

bool is_scaling(const glm::dmat3& stretch) { return stretch == scaling(diagonal_of(stretch)); }

}  // namespace kinelab::sim
