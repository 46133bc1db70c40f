#pragma once

namespace kinelab::render {

// Loads OpenGL's functions for the current context. Throws std::runtime_error if it is older than 3.3.
using GlFunction = void (*)();
void load_opengl(GlFunction (*find_function)(const char* name));

// Whether the current context draws on the CPU.
bool is_software_renderer();

// An OpenGL 3.3 context that shows no window, current on this thread for as long as it lives.
// Throws std::runtime_error, saying what to install, if there is none to be had. Each system has its own, in
// platform/opengl.
class HeadlessContext {
 public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  // To move it to another thread: leave() on this one, and then enter() there.
  void enter();
  void leave();

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace kinelab::render
