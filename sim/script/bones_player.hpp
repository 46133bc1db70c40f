#pragma once

#include "sim/rig/constraint_graph.hpp"
#include "sim/script/bones_script.hpp"

namespace kinelab::sim {

// One frame of a bones script, in world space.
struct BonesFrame {
  struct Triangle {
    std::array<glm::dvec3, 3> corners;
    glm::dvec3 color;  // 0 to 1, with no gamma
  };
  struct Object {
    int name;    // among the script's object_names
    int parent;  // among these, or -1
    glm::dmat4 world;
  };

  std::vector<Triangle> triangles;  // in the script's order
  std::vector<Object> objects;      // the world, the camera, and then the script's own
  glm::dmat4 projection{1};

  const glm::dmat4& camera() const { return objects.at(1).world; }
};

// Runs the script for frame f. Throws InputError with the file, the line and the frame.
BonesFrame play_bones(const BonesScript& script, double f);

// Runs every frame, so that a line that fails in one of them is found before any is drawn.
void check_bones(const BonesScript& script);

}  // namespace kinelab::sim
