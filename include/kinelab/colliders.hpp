// Descriptions of the things that push, and that nothing pushes back.
#pragma once

#include <kinelab/bodies.hpp>

namespace kinelab::sim {

// Every point within `radius` of some points, segments and triangles. Any shape that can be said so is a
// collider, with no more code: a sphere is one point, and a capsule one segment.
//
// It is a shell, open or closed, and concave too. Nothing passes through it, but what starts deep inside
// stays there.
struct ColliderShape {
  std::vector<glm::vec3> points;
  std::vector<glm::uvec2> segments;  // these two name points, counted from 0
  std::vector<glm::uvec3> triangles;
  float radius = 0;  // must be above 0 if there are no triangles
};

// These throw InputError if a length is not above 0.
ColliderShape sphere_collider(float radius);
// About the origin. Its edges are rounded by a millimetre, or less if it is small, so that a thing that
// starts exactly on a face knows which side it is on.
ColliderShape box_collider(glm::vec3 size);
ColliderShape capsule_collider(glm::vec3 from, glm::vec3 to, float radius);
ColliderShape mesh_collider(TriangleMesh mesh);

// Where a collider is at one time.
struct ColliderKey {
  double time = 0;  // s, as World::time() counts
  glm::vec3 position{0};
  glm::vec3 rotation{0};  // degrees, as in a Placement
};

struct ColliderDef {
  ColliderShape shape;
  Placement placement;  // a shape with a radius must have the same scale along each axis
  // It moves by these two, turning about its position...
  glm::vec3 velocity{0};
  glm::vec3 spin{0};  // degrees a second
  // ...or else by keys, at rising times. Positions and angles change evenly from the placement to the first
  // key, and from each key to the next. After the last it stays.
  std::vector<ColliderKey> keys;
  float friction = default_friction;
  bool is_sticky = false;  // nothing slides on it, whatever the frictions are
};

// A collider that bends, such as a character's skin. World::move() says where its points go.
//
// Its triangles face outward: their corners go anticlockwise as seen from there. It may be in pieces that
// overlap, and may pass through itself. It pushes out any particle that is up to 4 cm inside it, so cloth
// that it has pinched comes free. It meets only particles, so a part that is thinner than their spacing can
// slip between them.
struct SkinDef {
  TriangleMesh mesh;
  float friction = default_friction;
};

// The garments, pushed out of the skin wherever they are inside it or too near it. One that cuts through
// a limb goes round the outside of it. None that did not cross before does after. Throws InputError if a mesh
// would not do for a SkinDef or a FabricDef.
std::vector<TriangleMesh> fitted_over(const SkinDef& skin, std::vector<TriangleMesh> garments);

}  // namespace kinelab::sim
