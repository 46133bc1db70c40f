// macOS's HeadlessContext. It needs no `display_`.
#define GL_SILENCE_DEPRECATION
#include <OpenGL/OpenGL.h>
#include <dlfcn.h>

#include <stdexcept>

#include "render/context.hpp"

namespace kinelab::render {

HeadlessContext::HeadlessContext() {
  // This profile means 3.2 or later, and gives the latest that the machine has.
  const CGLPixelFormatAttribute attributes[] = {
      kCGLPFAOpenGLProfile, static_cast<CGLPixelFormatAttribute>(kCGLOGLPVersion_3_2_Core),
      CGLPixelFormatAttribute{}};
  CGLPixelFormatObj format = nullptr;
  GLint screens = 0;
  CGLContextObj context = nullptr;
  CGLChoosePixelFormat(attributes, &format, &screens);
  if (format != nullptr) CGLCreateContext(format, nullptr, &context);
  CGLReleasePixelFormat(format);
  if (context == nullptr) throw std::runtime_error("cannot draw: macOS offers no OpenGL 3.3 context");
  context_ = context;
  enter();
  load_opengl([](const char* name) { return reinterpret_cast<GlFunction>(dlsym(RTLD_DEFAULT, name)); });
}

void HeadlessContext::enter() {
  if (CGLSetCurrentContext(static_cast<CGLContextObj>(context_)) != kCGLNoError)
    throw std::runtime_error("cannot draw: the OpenGL context has been lost");
}

void HeadlessContext::leave() { CGLSetCurrentContext(nullptr); }

HeadlessContext::~HeadlessContext() {
  leave();
  CGLReleaseContext(static_cast<CGLContextObj>(context_));
}

}  // namespace kinelab::render
