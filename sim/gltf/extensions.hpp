#pragma once

#include "sim/gltf/document.hpp"

namespace kinelab::sim::gltf {

// Warns of each extension that will be left out. Throws InputError if the file requires one without which
// its shape or motion could be wrong.
void check_extensions(Document& document);

}  // namespace kinelab::sim::gltf
