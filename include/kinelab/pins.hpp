// The names of a World's things, and descriptions of what holds and pushes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <variant>
#include <vector>

namespace kinelab::sim {

// What World::add() gives back. Each kind counts from 0, and stays good in a copy of the world.
enum class BodyId : std::uint32_t {};
enum class ColliderId : std::uint32_t {};
enum class SkinId : std::uint32_t {};
enum class PinId : std::uint32_t {};
enum class ForceId : std::uint32_t {};

inline constexpr double forever = std::numeric_limits<double>::infinity();

// Holds some particles of a body where they are, relative to the world, a collider, a skin or another body.
//
// A ball or a body feels the pull. A particle is tied to its own place on or in a ball, and turns with it. On
// any other body it is tied to the nearest particle, by a rod if the two are apart.
//
// On a skin it follows the nearest triangle. Cloth there still gives way to cloth, so it never crosses.
struct PinDef {
  BodyId body{};
  std::vector<std::size_t> particles;                           // counted from 0 within the body
  std::variant<std::monostate, ColliderId, BodyId, SkinId> to;  // the world, unless it is given
  double until = forever;                                       // s, as World::time() counts; it then lets go
};

// A steady push for a while.
struct ForceDef {
  BodyId body{};
  std::vector<std::size_t> particles;
  glm::vec3 force{0};  // N, shared equally among the particles
  double start = 0, until = forever;
};

}  // namespace kinelab::sim
