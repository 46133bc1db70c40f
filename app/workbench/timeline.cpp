#include "app/workbench/timeline.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

constexpr std::int64_t steps_between_snapshots = 30;
constexpr std::size_t most_snapshots = 512;

}  // namespace

Timeline::Timeline(Recording recording, std::size_t budget)
    : recording_(std::move(recording)), player_(recording_), budget_(budget) {
  note_arrival();
}

void Timeline::start_at(Player present) {
  player_ = std::move(present);
  snapshots_.clear();
  history_ = {};
  take_snapshot();
  note_arrival();
}

bool Timeline::apply(const Event& event) {
  settle();
  if (!player_.simulation.apply(event)) return false;
  std::vector<StampedEvent>& events = recording_.events;
  const auto* change = std::get_if<Assignment>(&event);
  const auto is_replaced = [&](const StampedEvent& later) {
    const auto* assignment = std::get_if<Assignment>(&later.event);
    return change == nullptr || (assignment != nullptr && assignment->name == change->name);
  };
  const auto present = static_cast<std::ptrdiff_t>(player_.next_event++);
  events.erase(std::remove_if(events.begin() + present, events.end(), is_replaced), events.end());
  events.insert(events.begin() + present, {simulation().steps(), event});
  forget_future();
  return true;
}

void Timeline::forget_future() {
  snapshots_.erase(snapshots_.upper_bound(simulation().steps()), snapshots_.end());
  history_.forget_after(simulation().time());
  recording_.duration = simulation().time();
  failed_step_ = -1;
}

void Timeline::move_camera(const Orbit& orbit) {
  recording_.view.reset();
  auto& moves = recording_.camera;
  moves.erase(std::ranges::lower_bound(moves, simulation().steps(), {}, &Recording::CameraMove::step),
              moves.end());
  moves.push_back({simulation().steps(), orbit});
}

void Timeline::step() {
  if (!failure().empty()) return;
  settle();
  const std::int64_t last_good = simulation().steps();
  try {
    player_.simulation.step();
    note_arrival();
  } catch (const sim::Diverged& error) {
    player_ = *std::prev(snapshots_.upper_bound(last_good))->second.player;
    for (settle(); simulation().steps() < last_good; settle()) player_.simulation.step();
    forget_future();
    failed_step_ = last_good;
    failure_ = error.what();
  }
}

bool Timeline::approach(double time) {
  const auto is_past = [time](const Simulation& at) { return at.time() - at.dt() / 2 > time; };
  if (is_past(simulation()) || simulation().time() + 2 * simulation().dt() < time) {
    auto nearest = std::prev(snapshots_.end());
    while (nearest != snapshots_.begin() && is_past(nearest->second.player->simulation)) --nearest;
    if (is_past(simulation()) || nearest->first > simulation().steps()) player_ = *nearest->second.player;
  }
  settle();
  const auto has_arrived = [&] {
    return simulation().time() + simulation().dt() / 2 >= time || !failure().empty();
  };
  if (has_arrived()) return true;
  step();
  settle();
  return has_arrived();
}

void Timeline::note_arrival() {
  if (history_.row_at(simulation().time()) == history_.size()) {
    simulation().measure(probes_);
    history_.add(simulation().time(), probes_);
  }
  recording_.duration = std::max(recording_.duration, simulation().time());
  const std::int64_t step = simulation().steps();
  if (step % steps_between_snapshots == 0 && !snapshots_.contains(step)) take_snapshot();
}

// The snapshot that goes is the one whose loss leaves the smallest gap for its distance from the present. So
// the recent past stays quick to reach, and the distant past stays within reach.
void Timeline::take_snapshot() {
  const std::int64_t now = simulation().steps();
  if (!snapshots_.empty() && snapshots_.begin()->second.bytes > budget_ / 2) return;
  const std::size_t bytes = simulation().bytes();
  if (!snapshots_.empty() && bytes > budget_ / 2) return;
  snapshots_[now] = {std::make_shared<const Player>(player_), bytes};
  while (snapshots_.size() > 1 && (snapshot_bytes() > budget_ || snapshots_.size() > most_snapshots)) {
    auto cheapest = std::prev(snapshots_.end());
    double least = std::numeric_limits<double>::infinity();
    for (auto it = std::next(snapshots_.begin()); std::next(it) != snapshots_.end(); ++it) {
      const double loss = static_cast<double>(std::next(it)->first - std::prev(it)->first) /
                          static_cast<double>(std::abs(it->first - now) + steps_between_snapshots);
      if (loss >= least) continue;
      least = loss;
      cheapest = it;
    }
    snapshots_.erase(cheapest);
  }
}

std::size_t Timeline::snapshot_bytes() const {
  std::size_t total = 0;
  for (const auto& [step, snapshot] : snapshots_) total += snapshot.bytes;
  return total;
}

}  // namespace kinelab::app
