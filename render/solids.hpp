#pragma once

#include "render/draw/mesh.hpp"

// The meshes that spheres, boxes, rods and bones are instances of.
namespace kinelab::render::solids {

// Of radius 1.
Geometry sphere(int segments);
// From −1 to 1.
Geometry box();
// These two have radius 1, and run from z = 0 to z = 1.
Geometry rod();
Geometry bone();

}  // namespace kinelab::render::solids
