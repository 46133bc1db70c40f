// A scene's bodies as --gltf takes them.
#pragma once

#include "app/scene/abilities.hpp"

namespace kinelab::app {

// The body with the vertices that --obj writes. It looks like the mesh in `drawn` that has the body's
// vertices, or if there is none it is of one colour.
sim::MovingMesh moving_mesh(std::string name, Body body, const render::DrawList& drawn,
                            const render::Color& color = render::palette::grey);

}  // namespace kinelab::app
