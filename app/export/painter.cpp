#include "app/export/painter.hpp"

namespace kinelab::app {

void Painter::draw(const Simulation& simulation, const Orbit& orbit, const render::RenderOptions& options,
                   std::span<const std::string> caption) {
  const Scene& scene = simulation.scene();
  shot_.list.clear();
  shot_.width = options.width;
  shot_.height = options.height;
  if (!caption.empty() || orbit != Orbit{} || !simulation.draw_shot(shot_)) {
    for (const std::string& line : caption) shot_.list.legend.add().text = line;
    scene.draw(simulation.settings(), shot_.list);
    shot_.camera = orbit.camera(scene.framing(simulation.settings()),
                                static_cast<float>(options.width) / static_cast<float>(options.height));
  }
  draw(shot_, options.transparent);
}

void Painter::draw(const Shot& shot, bool transparent) {
  renderer_.render(shot.list, shot.camera,
                   {.width = shot.width, .height = shot.height, .transparent = transparent});
}

}  // namespace kinelab::app
