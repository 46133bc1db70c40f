#pragma once

#include "sim/rig/euler.hpp"
#include "sim/script/script_reader.hpp"

namespace kinelab::sim {

// A script of the bones language, parsed once. play_bones() runs it for each frame.
struct BonesScript {
  // Throws InputError with the file and line.
  BonesScript(std::string_view text, std::string name);

  // Those up to autobez define a variable.
  enum class Operation {
    add,
    sub,
    mul,
    div,
    pow,
    sin,
    cos,
    piecewise,
    lerp,
    bez,
    autobez,
    iflt,
    jump,
    loadp,
    color,
    object,
    xyz,
    trif,
    position,
    origin,
    scale,
    quaternion,
    euler,
    anyscale,
    bone,
    track,
    trackroll,
    trackscale,
    trackstretch,
    fabrik
  };

  struct Instruction {
    Operation operation;
    int line;
    std::vector<int> operands;  // places among the values
    // The value that it defines, the instruction that it jumps to, or the name of its object or target.
    int subject = 0;
    int other = 0;      // the name of the parent, or of what trackroll rolls toward
    EulerOrder axes{};  // of euler; for trackroll, the axis and its sign
  };

  static constexpr int frame_value = 0, length_value = 1;  // f and l
  static constexpr int world_name = 0, camera_name = 1;

  std::string file_name;
  ScriptHeader header;
  std::vector<Instruction> instructions;
  std::vector<double> values;            // each number of the script, and room for each variable
  std::vector<std::string> value_names;  // empty for a number
  std::vector<std::string> object_names;
};

}  // namespace kinelab::sim
