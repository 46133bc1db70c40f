#pragma once

#include <kinelab/fabric.hpp>

namespace kinelab::sim {

// The work of untangled(), in place. It says whether no crossing is left; if one is, the mesh is of no use.
bool untangle(TriangleMesh& mesh);

}  // namespace kinelab::sim
