#include "app/export/painter.hpp"

namespace kinelab::app {

void Painter::draw(const Simulation& simulation, const Orbit& orbit, const render::RenderOptions& options) {
  const Scene& scene = simulation.scene();
  shot_.list.clear();
  shot_.width = options.width;
  shot_.height = options.height;
  if (orbit != Orbit{} || !simulation.draw_shot(shot_)) {
    scene.draw(simulation.settings(), shot_.list);
    shot_.camera = orbit.camera(scene.framing(simulation.settings()),
                                static_cast<float>(options.width) / static_cast<float>(options.height));
  }
  draw(shot_, options.transparent, options.quality);
}

void Painter::draw(const Shot& shot, bool transparent, render::Quality quality) {
  renderer_.render(
      shot.list, shot.camera,
      {.width = shot.width, .height = shot.height, .quality = quality, .transparent = transparent});
}

}  // namespace kinelab::app
