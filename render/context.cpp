#include "render/context.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <stdexcept>
#include <string_view>

#include "platform/advice.hpp"

namespace kinelab::render {

void load_opengl(GlFunction (*find_function)(const char* name)) {
  // One driver's functions serve all its contexts, and another thread may be using them by now.
  static const int version = gladLoadGL(find_function);
  if (version < GLAD_MAKE_VERSION(3, 3)) {
    throw std::runtime_error(
        fmt::format("this graphics driver has no OpenGL 3.3; {}", platform::advice::opengl));
  }
}

bool is_software_renderer() {
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

}  // namespace kinelab::render
