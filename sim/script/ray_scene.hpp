#pragma once

#include <array>

#include "sim/script/springs_script.hpp"

namespace kinelab::sim {

// What the lines that a springs script passes on to the ray tracer describe. Colours are linear.
struct RayScene {
  // `script` is of the same text. Throws InputError with the file and line.
  RayScene(std::string_view text, const std::string& file_name, const SpringsScript& script);

  // A sphere's centre and radius, a plane's equation, a sun's direction or a bulb's position.
  struct Item {
    glm::vec4 numbers;
    glm::vec3 color;
  };
  struct Triangle {
    std::array<glm::vec3, 3> corners;
    glm::vec3 color;
  };

  std::vector<Item> spheres, planes, suns, bulbs;
  std::vector<Triangle> triangles;
  std::vector<glm::vec3> ball_colors, anchor_colors;
  glm::vec3 eye{0}, forward{0, 0, -1}, up{0, 1, 0};
};

}  // namespace kinelab::sim
