#include "app/export/sweep.hpp"

#include "app/export/ensemble.hpp"

namespace kinelab::app {

std::vector<ComparedRun> varied_runs(const Recording& recording, const std::vector<Variation>& variations) {
  if (!recording.others.empty()) warn("the recording holds several runs, and only the first is used");
  const Recording start = runs_of(recording)[0].recording;
  std::vector<ComparedRun> runs;
  const std::shared_ptr<const SceneType> type = start.type();
  for (std::vector<Assignment>& varied : combinations_of(variations)) {
    for (Assignment& assignment : varied) assignment.name = type->declaration.solver_name(assignment.name);
    runs.push_back({start, varied});
    std::ranges::copy(varied, std::back_inserter(runs.back().recording.assignments));
  }
  return runs;
}

void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options) {
  std::vector<ComparedRun> runs = varied_runs(recording, variations);
  const std::size_t columns =
      variations.size() > 1 ? variations.back().values.size() : columns_for(runs.size());
  Ensemble(std::move(runs), Arrangement::sweep, columns, options).run_command("sweep");
}

}  // namespace kinelab::app
