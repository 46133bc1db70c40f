#pragma once

#include <kinelab/geometry.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// "dress", "skirt" and "cape".
std::vector<std::string> garment_names();

// A garment that is cut for the mannequin's bind pose, with edges of about this many metres. The dress and
// the skirt stay on by themselves, and the cape must be pinned above 1.5 m. Throws InputError.
TriangleMesh garment_named(std::string_view name, float edge);

}  // namespace kinelab::sim
