#pragma once

#include <glm/vec4.hpp>

#include "sim/contact/obstacles.hpp"
#include "sim/contact/pair_search.hpp"

namespace kinelab::sim {

// A vertex and a triangle, or two edges, that are near each other. The weights give the line between their
// closest points, which is taken to keep its direction for a while.
struct Contact {
  std::array<std::int32_t, 4> vertex;
  glm::vec4 weights;
  glm::vec3 normal;
  float rest_gap;  // m
};
using Touch = Contact;

// The moves of a surface's vertices over a short time, which contact may change the ends of.
struct Moving {
  std::span<Move> moves;
  std::span<const float> is_free;  // inverse masses, in any unit; 0 for a vertex that cannot be moved
  const Obstacles& obstacles;
  float duration;  // s
};

// Pushes each contact apart in turn, with Coulomb friction, so that it ends no nearer than its rest gap. One
// that starts nearer parts by at most `parting` metres, since parting squeezed layers at once would fling
// them apart. If there are velocities, those of a contact that is pushed stop closing and lose speed to the
// friction too. Throws InputError if a contact names a vertex that is not there.
void push_apart(std::span<const Contact> contacts, const Moving& motion, float parting,
                std::span<glm::vec4> velocities = {});

// Takes a vertex that other layers have pressed into an obstacle out again, with the friction of that load.
void keep_out(const Obstacles& obstacles, Move& move);

}  // namespace kinelab::sim
