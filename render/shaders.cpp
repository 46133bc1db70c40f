#include "render/shaders.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "render/embedded.hpp"
#include "render/gl_object.hpp"

namespace kinelab::render {

namespace {

constexpr const char* variant_names[] = {"INSTANCED",
                                         "SKINNED",
                                         "TEXTURED",
                                         "WOVEN",
                                         "FACETED",
                                         "LAMBERT",
                                         "CUTOUT",
                                         "UNLIT",
                                         "EMISSION_TEXTURED",
                                         "NORMAL_TEXTURED",
                                         "METAL_ROUGHNESS_TEXTURED",
                                         "OCCLUSION_TEXTURED",
                                         "CLOTH",
                                         "OCCLUDED",
                                         "HARD_SHADOWS",
                                         "EMISSIVE",
                                         "GHOSTLY"};
constexpr const char* sampler_names[] = {
    "image",         "emission_image", "normal_image", "metal_roughness_image", "occlusion_image",
    "ambient_image", "distances",      "samples",      "shadow_maps",           "caster_depths",
    "influences",    "matrices",       "motions"};

// The compiler's complaint, or nothing.
std::string attach(GLuint program, GLenum stage, std::string_view file, const std::string& text) {
  const GLuint shader = glCreateShader(stage);
  const char* const characters = text.c_str();
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  GLint is_compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  char log[2000] = "";
  glGetShaderInfoLog(shader, sizeof log, nullptr, log);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return is_compiled ? "" : fmt::format("{}: {}", file, log);
}

}  // namespace

Shaders::~Shaders() {
  glUseProgram(0);  // or whoever saves and restores the current program would restore a deleted one
  for (const auto& entry : programs_) glDeleteProgram(entry.second);
}

std::string_view Shaders::source(std::string_view file) {
  const auto found = sources_.find(file);
  return found == sources_.end() ? embedded_file(file) : found->second;
}

GLuint Shaders::link(const Key& key) {
  const auto& [vertex_file, fragment_file, variants] = key;
  std::string head = "#version 330 core\n";
  for (std::size_t i = 0; i < std::size(variant_names); ++i) {
    if ((variants >> i & 1) != 0) head += fmt::format("#define {}\n", variant_names[i]);
  }
  const auto numbered = [&](std::string_view file) { return fmt::format("#line 1\n{}\n", source(file)); };
  head += numbered("common.glsl") + numbered("shadow.glsl");

  const GLuint program = glCreateProgram();
  std::string failure = attach(program, GL_VERTEX_SHADER, vertex_file, head + numbered(vertex_file));
  failure += attach(program, GL_FRAGMENT_SHADER, fragment_file, head + numbered(fragment_file));
  const char* const captured = "world_position";  // for Renderer::read_skinned_vertices
  if ((variants & skinned) != 0) glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  GLint is_linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (!is_linked) {
    char log[2000] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    glDeleteProgram(program);
    throw std::runtime_error(failure.empty() ? fmt::format("{} with {}: {}", vertex_file, fragment_file, log)
                                             : failure);
  }
  glUseProgram(program);
  for (int unit = image_unit; unit <= motions_unit; ++unit) Program(program).set(sampler_names[unit], unit);
  return program;
}

Program Shaders::use(std::string_view vertex_file, std::string_view fragment_file, unsigned variants) {
  const Key key{vertex_file, fragment_file, variants};
  auto found = programs_.find(key);
  if (found == programs_.end()) found = programs_.emplace(key, link(key)).first;
  glUseProgram(found->second);
  return Program(found->second);
}

void Shaders::load(const std::string& folder) {
  Shaders fresh;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    std::ifstream file(entry.path());
    if (!embedded_file(name).empty()) std::getline(file, fresh.sources_[name], '\0');
  }
  for (const auto& entry : programs_) fresh.programs_.emplace(entry.first, fresh.link(entry.first));
  sources_.swap(fresh.sources_);
  programs_.swap(fresh.programs_);
}

}  // namespace kinelab::render
