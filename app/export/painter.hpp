#pragma once

#include "app/export/frame_writer.hpp"
#include "app/simulation/orbit.hpp"
#include "app/simulation/simulation.hpp"
#include "render/context.hpp"
#include "render/renderer.hpp"

namespace kinelab::app {

// Draws scenes into images with no display. It belongs to the thread that made it.
class Painter {
 public:
  // Starts drawing; the caller may do other work before it asks for the pixels. A scene that has a camera of
  // its own is seen through it, unless the orbit has been moved.
  void draw(const Simulation& simulation, const Orbit& orbit, const render::RenderOptions& options);
  void draw(const render::DrawList& list, const render::Camera& camera,
            const render::RenderOptions& options) {
    renderer_.render(list, camera, options);
  }
  void draw(const Shot& shot, bool transparent, render::Quality quality = render::Quality::full);
  // The image must have the size that was drawn.
  void read(sim::Image& image) { renderer_.read_pixels(image.bytes, image.channels); }
  render::HeadlessContext& context() { return context_; }

 private:
  render::HeadlessContext context_;
  render::Renderer renderer_;
  Shot shot_;
};

}  // namespace kinelab::app
