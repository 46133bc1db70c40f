// Linux's HeadlessContext.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdexcept>
#include <vector>

#include "render/context.hpp"

namespace kinelab::render {

namespace {

// Each GPU, and then Mesa's surfaceless platform, which falls back on the CPU.
std::vector<EGLDisplay> headless_displays() {
  std::vector<EGLDisplay> displays;
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT devices[16];
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(std::size(devices), devices, &count);
  for (EGLint i = 0; i < count; ++i)
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  return displays;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               3,
                               EGL_CONTEXT_MINOR_VERSION,
                               3,
                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                               EGL_NONE};
  for (EGLDisplay display : headless_displays()) {
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr)) continue;
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context_ != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) {
      display_ = display;
      load_opengl(eglGetProcAddress);
      return;
    }
    eglTerminate(display);
  }
  throw std::runtime_error(
      "cannot draw: EGL offers no OpenGL 3.3 context; install libegl-mesa0 and libgl1-mesa-dri");
}

void HeadlessContext::enter() {
  eglBindAPI(EGL_OPENGL_API);
  if (!eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_))
    throw std::runtime_error("cannot draw: the OpenGL context has been lost");
}

void HeadlessContext::leave() { eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

HeadlessContext::~HeadlessContext() {
  leave();
  eglDestroyContext(display_, context_);
}

}  // namespace kinelab::render
