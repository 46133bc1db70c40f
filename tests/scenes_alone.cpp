// Links all of kinelab_scenes and nothing else, then steps and draws each scene with no OpenGL in the
// process.
#include <dlfcn.h>
#include <fmt/format.h>

#include "app/scene/registry.hpp"
#include "app/simulation/simulation.hpp"

#if __has_include(<glad/gl.h>)
#error "kinelab_scenes has put the OpenGL loader on the include path"
#endif

int main() {
  using namespace kinelab;
  for (const app::SceneType& type : app::scene_types()) {
    app::Simulation simulation(type.declaration.name);
    simulation.step();
    render::DrawList list;
    simulation.scene().draw(simulation.settings(), list);
  }
  for (const char* symbol : {"glClear", "eglGetProcAddress", "glfwInit"}) {
    if (dlsym(RTLD_DEFAULT, symbol) == nullptr) continue;
    fmt::print(stderr, "{} has been linked in\n", symbol);
    return 1;
  }
}
