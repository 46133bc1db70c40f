#pragma once

#include <memory>

#include "sim/springs/network.hpp"

namespace kinelab::sim {

// A network whose particles lie in rows, and whose springs all fit one cross of five particles:
//
//            top            two_down:   top to bottom     down:      center to bottom
//     left  center  right   two_across: left to right     across:    center to right
//           bottom          down_right: left to bottom    down_left: right to bottom
//
// A row is cut into max_lanes runs, and a cell holds one particle from each: with 3 cells in a row, the first
// has columns 0, 3, 6 and so on. So all the neighbours of a cell's particles are in the same lanes of other
// cells, and a kernel loads only whole, aligned vectors.
struct Sheet {
  enum Link { across, down, down_right, down_left, two_across, two_down, link_count };

  // Null if the network is not a sheet, or its rows would not fill two cells.
  static std::shared_ptr<const Sheet> of(const Network& network);

  bool bends() const { return links[two_across].scale != 0 || links[two_down].scale != 0; }
  std::size_t reach() const { return bends() ? 2 : 1; }  // in rows

  std::size_t columns, rows;
  std::size_t cells;                            // in a row
  std::array<Network::Band, link_count> links;  // one that is missing has scale 0
  std::vector<std::uint32_t> column_of;         // for each lane of each cell of a row
  // For each link of each cell, the lanes whose cross has that spring. Two rows with none follow the last.
  std::vector<std::uint16_t> sprung_lanes;
};

}  // namespace kinelab::sim
