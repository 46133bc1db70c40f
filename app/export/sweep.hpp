#pragma once

#include "app/export/outputs.hpp"

namespace kinelab::app {

// `kinelab sweep`: runs every combination, and gathers them in one table, one chart and one grid of pictures.
void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options);

}  // namespace kinelab::app
