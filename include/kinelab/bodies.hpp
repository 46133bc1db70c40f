// Descriptions of the things that a World moves. Each is a plain struct with defaults, in metres, kilograms
// and seconds. World::add() checks it.
#pragma once

#include <kinelab/fabric.hpp>
#include <kinelab/geometry.hpp>
#include <optional>
#include <variant>
#include <vector>

namespace kinelab::sim {

// The textbook mass-spring material. Its constants belong to one spring, so they depend on the mesh.
struct SpringMaterial {
  float mass = 0.2F;     // kg, of the whole body, shared equally
  float spring = 100;    // N/m
  float damper = 0.02F;  // N·s/m, along the spring
  // What both constants are multiplied by for each kind of spring; 0 removes the kind.
  float structural = 1, shear = 1, bend = 0.01F;
  float friction = default_friction;
  // Whether no particle may get further from any pin than it starts. It is for a sheet of over 16 columns
  // that has up to four particles pinned to the world, under the integrator "auto"; World::warnings() says if
  // not. World::force() leaves out their pull.
  bool tethers = false;

  bool operator==(const SpringMaterial&) const = default;
};

// A textbook system: point masses, and springs between some of them. The points meet other things, but pass
// through each other, and the springs touch nothing. A list of one number serves for all.
struct PointsDef {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> velocities;  // one each, or none
  std::vector<float> mass{1};
  std::vector<glm::uvec2> springs;  // pairs of points, counted from 0
  std::vector<float> spring{100};   // N/m
  std::vector<float> damper{0};     // N·s/m
  std::vector<float> rest;          // m; with none, each spring's starting length
  float friction = default_friction;
  Placement placement;
  glm::vec3 velocity{0};  // is added to every point's
};

// A regular grid of particles about the origin, with x counting fastest, then y, then z. With one count above
// 1 it is a chain, with two a sheet and with three a solid block. The size along a count of 1 is not used.
struct LatticeDef {
  glm::vec3 size{1, 0, 1};
  glm::ivec3 count{21, 1, 21};
  SpringMaterial material;
  Placement placement;
  glm::vec3 velocity{0};
};

// Any triangle mesh as mass-spring cloth. It has a structural spring on each edge, and a bend spring across
// it.
struct ClothDef {
  TriangleMesh mesh;
  SpringMaterial material;
  Placement placement;
  glm::vec3 velocity{0};
};

// Particles, springs and triangles that you have laid out yourself.
struct ShapeDef {
  Shape shape;
  SpringMaterial material;
  glm::vec3 velocity{0};
};

// A rope with thickness, of `segments` + 1 particles. Its constants do not depend on that number.
struct RopeDef {
  glm::vec3 from{0, 1, 0}, to{1, 1, 0};
  // At rest; 0 takes the length that it starts with. If it is longer than from `from` to `to`, it starts
  // hanging in its catenary.
  float length = 0;
  std::vector<glm::vec3> path;  // if there is one, the rope starts along it, and `from` and `to` are not used
  int segments = 40;
  float radius = 0.005F;
  float density = 0.05F;  // kg/m
  float stretch = 1e4F;   // N, for a strain of 1
  float bending = 0;      // N·m²
  // Each segment has a damper of this times √(stretch·density) N·s/m. It stills the ringing of single
  // segments, and hardly slows a swing or a bounce.
  float damping = 0.2F;
  float friction = default_friction;
  Placement placement;
  glm::vec3 velocity{0};
};

// A solid sphere that spins and rolls. It is a body of one particle, at its centre.
struct BallDef {
  glm::vec3 position{0};
  glm::vec3 velocity{0};
  glm::vec3 spin{0};  // degrees a second
  float radius = 0.1F;
  float mass = 1;
  // From 0 to 1: the share of its speed that it keeps in a bounce on the ground or a collider. Two balls have
  // the geometric mean of theirs. On a body the bounce comes from that body's springs.
  float elasticity = 0;
  float friction = default_friction;
  std::optional<float> drag;  // 1/s, in place of the world's
};

using BodyDef = std::variant<PointsDef, LatticeDef, ClothDef, ShapeDef, RopeDef, BallDef, FabricDef>;

}  // namespace kinelab::sim
