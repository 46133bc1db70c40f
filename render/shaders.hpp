#pragma once

#include <glad/gl.h>

#include <glm/mat4x4.hpp>
#include <map>
#include <string>
#include <string_view>

namespace kinelab::render {

// Each defines its name in capitals for the shaders.
enum Variant : unsigned {
  instanced = 1,
  skinned = 2,
  textured = 4,
  woven = 8,
  faceted = 16,
  lambert = 32,
  cutout = 64,
  unlit = 128,
  emission_textured = 256,
  normal_textured = 512,
  metal_roughness_textured = 1024,
  occlusion_textured = 2048,
  cloth = 4096,
  occluded = 8192,
  hard_shadows = 16384,
  emissive = 32768,
  ghostly = 65536
};

// The program that is in use. Setting a uniform that it lacks does nothing.
class Program {
 public:
  explicit Program(GLuint name) : name_(name) {}

  GLint location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }
  void set(const char* uniform, int value) const { glUniform1i(location(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(location(uniform), value); }
  void set(const char* uniform, glm::vec2 value) const { glUniform2fv(location(uniform), 1, &value.x); }
  void set(const char* uniform, glm::vec3 value) const { glUniform3fv(location(uniform), 1, &value.x); }
  void set(const char* uniform, glm::vec4 value) const { glUniform4fv(location(uniform), 1, &value.x); }
  void set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(location(uniform), 1, GL_FALSE, &value[0].x);
  }

 private:
  GLuint name_;
};

// Compiles each variant of each program when it is first used.
class Shaders {
 public:
  Shaders() = default;
  Shaders(const Shaders&) = delete;
  Shaders& operator=(const Shaders&) = delete;
  ~Shaders();

  // The files' names must be literals. Throws std::runtime_error with the compiler's message.
  Program use(std::string_view vertex_file, std::string_view fragment_file, unsigned variants = 0);

  // Takes the sources from a folder from now on. If a program in use does not compile, nothing changes.
  void load(const std::string& folder);

 private:
  using Key = std::tuple<std::string_view, std::string_view, unsigned>;

  GLuint link(const Key& key);
  std::string_view source(std::string_view file);

  std::map<std::string, std::string, std::less<>> sources_;  // those that replace the built-in ones
  std::map<Key, GLuint> programs_;
};

}  // namespace kinelab::render
