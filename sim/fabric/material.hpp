#pragma once

#include <kinelab/fabric.hpp>

namespace kinelab::sim {

// Throws InputError unless every number makes sense.
void require_valid(const FabricMaterial& material);

// What a material becomes in so many seconds, on its way to another. Stretched cloth that grew stiff at once
// would be a catapult, so its threads stiffen, and their limit shrinks, by a factor of e in a tenth of a
// second at most.
FabricMaterial eased(const FabricMaterial& from, FabricMaterial to, double seconds);

// A squeezed thread buckles into wrinkles that are too fine for the mesh, and then carries little more (Choi
// and Ko, "Stable but Responsive Cloth", 2002). Triangles that resisted in full could not bend in two ways at
// once, and would lock into facets.
//
// This is the load at which it buckles, in N/m, times its triangle's area. `fineness` is FabricMesh's.
float buckling_moment(const FabricMaterial& material, double fineness);

// The wrinkles crowd each other: the load is 1 + (strain/this)² times that at which they began.
inline constexpr float crowding_strain = 0.15F;

}  // namespace kinelab::sim
