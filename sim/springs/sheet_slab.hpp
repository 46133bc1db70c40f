#pragma once

#include <glm/vec2.hpp>

#include "sim/core/packed.hpp"
#include "sim/springs/dynamics.hpp"
#include "sim/springs/sheet.hpp"

namespace kinelab::sim {

// Long-range tethers (Kim, Chentanez and Müller-Fischer, "Long Range Attachments", 2012). They carry a
// hanging sheet's weight straight to its pins, so softer springs and fewer substeps give as little stretch.
struct SheetTethers {
  static constexpr std::size_t most_anchors = 4;

  std::vector<std::size_t> anchors;  // particles that never move
  glm::vec2 spacing{0};              // m at rest, between columns and between rows
};

// The state of some rows of a sheet, in its cells. Beyond each end of a row is a border cell, which repeats
// the cell at the other end one lane along.
struct SheetSlab {
  struct alignas(64) Vectors {
    float value[3][max_lanes];
  };
  struct Cell {
    Vectors position, velocity;
  };

  // Takes the rows [begin, end) in place of those that it had.
  void load(const Dynamics& dynamics, std::span<const PackedParticle> particles, std::size_t begin,
            std::size_t end);
  // These copy the rows [begin, end).
  void store(const Sheet& sheet, std::span<PackedParticle> particles, std::size_t begin,
             std::size_t end) const;
  void copy(const Sheet& sheet, const SheetSlab& other, std::size_t begin, std::size_t end);
  // Advances the rows [begin, end) by h seconds. It reads the sheet's reach above and below them.
  void substep(const Dynamics& dynamics, std::size_t begin, std::size_t end, float h);
  // Draws in the particles of the rows [begin, end) that are too far from this anchor, which is at `place`.
  void tether(const Sheet& sheet, glm::vec2 spacing, std::size_t anchor, glm::vec3 place, std::size_t begin,
              std::size_t end);

  // The index of a row's first cell. There are two spare rows at each end, for the cross to overhang.
  std::size_t start_of(std::size_t row) const { return (row + 2 - first_row) * pitch + 1; }

  std::size_t first_row = 0;
  std::size_t pitch = 0;  // the cells from one row to the next
  std::vector<Cell> cells;
  std::vector<std::uint16_t> free_lanes;  // for each cell
  std::vector<Vectors> outside_forces;    // likewise, in the rows that are pushed
  std::vector<std::uint8_t> is_pushed;    // for each row
  std::vector<Vectors> forces;            // on the three rows under the cross, as changes of velocity
};

}  // namespace kinelab::sim
