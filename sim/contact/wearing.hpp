#pragma once

#include <glm/vec2.hpp>

#include "sim/contact/surface.hpp"

namespace kinelab::sim {

// Which side of a garment each part of a skin belongs on, as they were modelled. It never changes.
//
// A clip can swing a hand through a hip, and so through the skirt between them. If the hand then pushed from
// inside, it would stay there as in a pocket.
struct Wearing {
  // The sides follow from the garment's winding number at each triangle of the skin (Jacobson, Kavan and
  // Sorkine-Hornung, "Robust Inside-Outside Segmentation using Generalized Winding Numbers", 2013).
  Wearing(const Surface& garment, const Surface& skin);

  enum class Side : std::uint8_t {
    covered,  // as a hip is by a skirt; where cloth is pinched, it stays on this
    beyond,   // an opening, as a shin is; it may push on either face
    outside   // as a hand is; it pushes only on the outer face
  };
  std::vector<Side> sides;  // for each triangle of the skin, as 16 × block + lane
  // For each vertex of the garment, the other corners of one of its triangles, anticlockwise from outside.
  std::vector<glm::ivec2> rims;
};

}  // namespace kinelab::sim
