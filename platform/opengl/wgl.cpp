// Windows's HeadlessContext. Its `display_` is a window that is never shown, since a context needs one.
#include <windows.h>

#include <stdexcept>
#include <string>

#include "platform/advice.hpp"
#include "render/context.hpp"

namespace kinelab::render {

namespace {

// The driver has only the functions that came after OpenGL 1.1.
GlFunction find_wgl_function(const char* name) {
  PROC function = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
  return reinterpret_cast<GlFunction>(function != nullptr ? function : wglGetProcAddress(name));
}

// The function that makes a modern context can be found only through an old one.
HGLRC create_core_context(HDC surface) {
  const PIXELFORMATDESCRIPTOR format{.nSize = sizeof format,
                                     .nVersion = 1,
                                     .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                     .iPixelType = PFD_TYPE_RGBA,
                                     .cColorBits = 24};
  if (!SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format)) return nullptr;
  HGLRC old = wglCreateContext(surface);
  wglMakeCurrent(surface, old);
  const auto create = reinterpret_cast<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>(
      find_wgl_function("wglCreateContextAttribsARB"));
  constexpr int major = 0x2091, minor = 0x2092, profile = 0x9126, core = 1;  // from WGL_ARB_create_context
  const int attributes[] = {major, 3, minor, 3, profile, core, 0};
  HGLRC context = create != nullptr ? create(surface, nullptr, attributes) : nullptr;
  wglMakeCurrent(nullptr, nullptr);
  wglDeleteContext(old);
  return context;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  WNDCLASSW kind{.style = CS_OWNDC,
                 .lpfnWndProc = DefWindowProcW,
                 .hInstance = GetModuleHandleW(nullptr),
                 .lpszClassName = L"kinelab export"};
  RegisterClassW(&kind);  // it fails harmlessly after the first time
  HWND window =
      CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, kind.hInstance, nullptr);
  display_ = window;
  if (window != nullptr) context_ = create_core_context(GetDC(window));
  if (context_ == nullptr) {
    DestroyWindow(window);
    throw std::runtime_error("cannot draw: there is no OpenGL 3.3; " + std::string(platform::advice::opengl));
  }
  enter();
  load_opengl(find_wgl_function);
}

void HeadlessContext::enter() {
  if (!wglMakeCurrent(GetDC(static_cast<HWND>(display_)), static_cast<HGLRC>(context_)))
    throw std::runtime_error("cannot draw: the OpenGL context has been lost");
}

void HeadlessContext::leave() { wglMakeCurrent(nullptr, nullptr); }

HeadlessContext::~HeadlessContext() {
  leave();
  wglDeleteContext(static_cast<HGLRC>(context_));
  DestroyWindow(static_cast<HWND>(display_));
}

}  // namespace kinelab::render
