#pragma once

#include "sim/script/script_reader.hpp"
#include "sim/springs/ball_world.hpp"

namespace kinelab::sim {

// A script of the springs language.
struct SpringsScript {
  // Throws InputError with the file and line.
  SpringsScript(std::string_view text, const std::string& file_name);

  // Advances a copy of `start` by one frame.
  void advance(BallWorld& world) const;
  // The ray tracer's file for a frame.
  std::string scene_file(const BallWorld& world, std::int64_t frame) const;

  // A stretch of that file: copied text, and then what one command becomes.
  struct Piece {
    enum class Kind { text, header, balls, anchors };
    std::string text;
    Kind kind = Kind::text;
    int line = 0;
    std::size_t first = 0, count = 0;  // among the balls or anchors
  };

  ScriptHeader header;
  BallWorld start;
  int updates_per_frame = 1;
  std::vector<Piece> pieces;
};

}  // namespace kinelab::sim
