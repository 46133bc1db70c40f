#include "app/python/drawing.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "app/export/painter.hpp"
#include "app/window/window.hpp"
#include "platform/process.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::python {

namespace {

// A driver's threads and connections do not come along through fork(), and it would wait for them for ever.
void require_own_driver() {
  static const int first_to_draw = platform::process_id();
  if (first_to_draw == platform::process_id()) return;
  throw std::runtime_error(
      "a forked process cannot draw once its parent has; start it with multiprocessing's method 'spawn'");
}

}  // namespace

sim::Image picture_of(const app::LiveRun& run, int width, int height, bool transparent) {
  sim::limits::require_image_size(width, height);
  require_own_driver();
  static std::mutex turn;
  static app::Painter* painter =
      nullptr;  // kept for its shaders, and never destroyed, as the driver may be gone
  const std::scoped_lock lock(turn);
  sim::Image image(width, height, 4);
  const auto draw = [&] {
    if (painter == nullptr) painter = new app::Painter;
    const auto leave = [](render::HeadlessContext* context) { context->leave(); };
    const std::unique_ptr<render::HeadlessContext, decltype(leave)> context(&painter->context(), leave);
    context->enter();
    painter->draw(run.simulation(), run.orbit(),
                  {.width = width, .height = height, .transparent = transparent});
    painter->read(image);
  };
  std::async(std::launch::async, draw).get();  // the caller's thread may have an OpenGL context of its own
  return image;
}

void show_window(app::LiveRun& run) {
  require_own_driver();
  static std::mutex turn;
  const std::unique_lock lock(turn, std::try_to_lock);
  if (!lock) throw std::runtime_error("kinelab's window is open already; close it first");
  app::open_window(run);
}

}  // namespace kinelab::python
