#include "app/export/sweep.hpp"

#include "app/export/ensemble.hpp"

namespace kinelab::app {

void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options) {
  if (!recording.others.empty()) warn("the recording holds several runs, and only the first is swept");
  const Recording start = runs_of(recording)[0].recording;
  std::vector<ComparedRun> runs;
  for (const std::vector<Assignment>& varied : combinations_of(variations)) {
    runs.push_back({start, varied});
    std::ranges::copy(varied, std::back_inserter(runs.back().recording.assignments));
  }
  const std::size_t columns =
      variations.size() > 1 ? variations.back().values.size() : columns_for(runs.size());
  Ensemble(std::move(runs), Arrangement::sweep, columns, options).run_command("sweep");
}

}  // namespace kinelab::app
