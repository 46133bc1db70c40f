#pragma once

#include "app/export/outputs.hpp"
#include "app/simulation/comparison.hpp"

namespace kinelab::app {

// The recording's first run, once for each combination. It warns if the recording has others.
std::vector<ComparedRun> varied_runs(const Recording& recording, const std::vector<Variation>& variations);

// `kinelab sweep`: runs every combination, and gathers them in one table, one chart and one grid of pictures.
void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options);

}  // namespace kinelab::app
