#pragma once

#include <kinelab/fabric.hpp>

namespace kinelab::sim {

// Throws InputError unless every number makes sense.
void require_valid(const FabricMaterial& material);

// What a squeezed thread's stiffness, in N/m, times its triangle's area may be at most, in N·m.
//
// A real thread buckles under the least load, into wrinkles that are too fine for a mesh. Triangles that
// resisted in full could not bend in two ways at once, and would lock into facets. So the stiffness follows
// Euler's load for a strip as long as the triangle, and a fine enough mesh keeps it all.
float squeezed_stiffness(const FabricMaterial& material);

}  // namespace kinelab::sim
