#include "app/workbench/display.hpp"

#include "app/simulation/comparison.hpp"

namespace kinelab::app {

const MotionStatus& Display::motion_of(std::string_view thing) const {
  const auto found = std::ranges::find(motions, std::string(thing) + ".", &MotionStatus::prefix);
  return found == motions.end() ? motions.at(0) : *found;
}

void Display::fill(const Workbench& workbench) {
  const Simulation& simulation = workbench.simulation();
  const Scene& scene = simulation.scene();
  if (!settings || &settings->declaration() != &simulation.declaration()) joints = simulation.joints();
  warnings = scene.warnings();
  settings = simulation.settings();
  clip = simulation.clip();
  const auto* owner = scene.as<HasBody>();
  has_meshes = owner != nullptr && owner->has_body();
  has_bvh = scene.as<WritesBvh>() != nullptr && scene.as<WritesBvh>()->has_bvh();
  const auto* player = scene.as<PlaysMotion>();
  motions = player ? player->motions() : std::vector<MotionStatus>();
  scene_time = simulation.scene_time();
  restart_time = simulation.restart_time();
  end_time = workbench.end_time();
  mode = workbench.mode();
  differences = workbench.differences();
  swept = workbench.swept();

  time = 0;
  for (const Timeline& run : workbench.runs()) time = std::max(time, run.simulation().time());
  snapshot_bytes = 0;
  views.resize(workbench.runs().size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    const Timeline& run = workbench.runs()[i];
    View& view = views[i];
    view.list.clear();
    run.simulation().scene().draw(run.simulation().settings(), view.list);
    view.framing = run.simulation().scene().framing(run.simulation().settings());
    view.label = workbench.mode() == Workbench::Mode::branch
                     ? future_label(i, workbench.runs()[0].simulation().settings(),
                                    workbench.runs()[1].simulation().settings())
                     : workbench.label(i);
    view.failure = run.failure();
    // The row at a restart's own time is from before it.
    view.first_row = restart_time > 0 ? run.history().row_at(restart_time + simulation.dt() / 2) : 0;
    view.end_row = run.history().row_after(run.simulation().time());
    view.history = run.history();
    snapshot_bytes += run.snapshot_bytes();
  }
  shot.list.clear();
  shot.width = shot.height = 0;
  has_shot = mode == Workbench::Mode::single && simulation.draw_shot(shot);
}

}  // namespace kinelab::app
