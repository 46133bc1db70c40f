#pragma once

#include "sim/fluid/openings.hpp"

namespace kinelab::sim {

// Where a field's numbers are.
enum class Place { cell, left_face, top_face };

// Carries a field one step along the velocity, by looking backward with bilinear weights (Stam, "Stable
// Fluids", 1999). Off the grid a face's number is 0, and a cell's is that of the nearest cell. Closed faces
// become 0.
void advect(const Field& field, Place place, const Velocity& velocity, const Openings& openings,
            Field& result);

// Improves what advect() gave by half of the error that carrying it back again shows, within the range of the
// four numbers it came from (Selle and others, "An Unconditionally Stable MacCormack Method", 2008).
void correct_advection(const Field& field, const Field& advected, Place place, const Velocity& velocity,
                       const Openings& openings, Field& result);

}  // namespace kinelab::sim
