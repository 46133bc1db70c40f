#pragma once

#include <kinelab/fabric.hpp>
#include <span>

namespace kinelab::sim {

// Where a garment's wall cuts through a limb, the nearest skin is on both sides of it. Pushed there, the wall
// would part round the limb, and leave the arm outside its sleeve with triangles stretched through it.
//
// This moves such a wall to the limb's outer side. It makes no crossing. The skin's triangles face outward,
// and each garment's are wound alike.
void enclose_limbs(const TriangleMesh& skin, std::span<TriangleMesh> garments);

}  // namespace kinelab::sim
