#include "render/draw/draw_list.hpp"

namespace kinelab::render {

void DrawList::clear() {
  stage = {};
  meshes.clear();
  spheres.clear();
  boxes.clear();
  rods.clear();
  bones.clear();
  lines.clear();
  sprites.clear();
  pictures.clear();
  labels.clear();
  legend.clear();
  color_bar.colors.clear();
  color_bar.is_logarithmic = false;
  lights.clear();
  flat = false;
}

}  // namespace kinelab::render
