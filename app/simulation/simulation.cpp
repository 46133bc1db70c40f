#include "app/simulation/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/scene/registry.hpp"
#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"

namespace kinelab::app {

namespace {

void assign_known(Settings& settings, const std::vector<Assignment>& assignments) {
  for (const Assignment& assignment : assignments) {
    if (settings.declaration().find(assignment.name) != nullptr) settings.assign(assignment);
  }
}

}  // namespace

sim::Diverged not_finite(std::string_view what) {
  return sim::Diverged{fmt::format("{} is not a finite number; some value is too large or too small", what)};
}

Simulation::Simulation(std::string_view scene, const std::vector<Assignment>& assignments, std::uint64_t seed)
    : Simulation(shared_scene_type(scene), assignments, seed) {}

Simulation::Simulation(std::shared_ptr<const SceneType> type, const std::vector<Assignment>& assignments,
                       std::uint64_t seed)
    : type_(std::move(type)), settings_({type_, &type_->declaration}, seed) {
  start({}, assignments);
}

Simulation::Simulation(const Simulation& other)
    : type_(other.type_),
      settings_(other.settings_),
      scene_(other.scene_->clone()),
      steps_(other.steps_),
      dt_(other.dt_),
      time_at_dt_change_(other.time_at_dt_change_),
      steps_at_dt_change_(other.steps_at_dt_change_),
      restart_time_(other.restart_time_),
      scene_epoch_(other.scene_epoch_),
      is_dragging_(other.is_dragging_),
      files_(other.files_) {}

// A scene's file can add parameters, so a name is known to be wrong only once the scene exists. `kept` are
// the values from before a restart, which are dropped if their parameter is gone.
void Simulation::start(const std::vector<Assignment>& kept, const std::vector<Assignment>& assignments) {
  const sim::ReadLog log;
  Settings first({type_, &type_->declaration}, settings_.seed());
  assign_known(first, kept);
  assign_known(first, assignments);
  std::unique_ptr<Scene> scene = type_->create(first);
  Settings settings = refined(*scene, kept, assignments);

  // The old scene comes back, with its clock, if the new one refuses the settings.
  const auto earlier = std::tuple(settings_, dt_, time_at_dt_change_, steps_at_dt_change_, scene_epoch_);
  scene_.swap(scene);
  scene_epoch_ = time();
  try {
    adopt(std::move(settings));
    require_finite_start();
  } catch (...) {
    scene_.swap(scene);
    std::tie(settings_, dt_, time_at_dt_change_, steps_at_dt_change_, scene_epoch_) = earlier;
    throw;
  }
  restart_time_ = time();
  is_dragging_ = false;

  auto files = files_ ? *files_ : std::vector<std::filesystem::path>();
  for (const std::filesystem::path& file : log.files()) {
    if (std::ranges::count(files, file) == 0) files.push_back(file);
  }
  files_ = std::make_shared<const std::vector<std::filesystem::path>>(std::move(files));
}

Settings Simulation::refined(Scene& scene, const std::vector<Assignment>& kept,
                             const std::vector<Assignment>& assignments) const {
  auto declaration = std::make_shared<Declaration>(type_->declaration);
  scene.refine(*declaration);
  Settings settings(std::move(declaration), settings_.seed());
  assign_known(settings, kept);
  for (const Assignment& assignment : assignments) settings.assign(assignment);
  return settings;
}

// Values that are each valid can together make a spring of no length, or overflow.
void Simulation::require_finite_start() const {
  try {
    std::vector<double> probes;
    measure(probes);
  } catch (const sim::Diverged& error) {
    throw sim::InputError(
        fmt::format("{} cannot start with these settings: {}", declaration().name, error.what()));
  }
}

void Simulation::adopt(Settings settings) {
  scene_->configure(settings);
  settings_ = std::move(settings);
  const std::optional<Clip> played = clip();
  const double dt = played ? 1 / played->rate : settings_[declaration().dt.value()];
  if (dt != dt_) {
    time_at_dt_change_ = time();
    steps_at_dt_change_ = steps_;
    dt_ = dt;
  }
  sample(time());
}

template <class Action>
void Simulation::with_settings(const Action& action) {
  Settings settings = settings_;
  action(settings);
  if (!std::ranges::equal(settings.values(), settings_.values())) adopt(std::move(settings));
  sample(time());
}

std::optional<Assignment> Simulation::assignment_of_key(std::string_view key) const {
  for (const Parameter& parameter : declaration().parameters) {
    if (key.empty() || (key != parameter.raise_key && key != parameter.lower_key)) continue;
    const Value value =
        parameter.nudged(settings_.named(parameter.name), key == parameter.raise_key ? 1 : -1);
    return Assignment{parameter.name, to_text(value)};
  }
  return {};
}

bool Simulation::press_key(const std::string& key) {
  if (const std::optional<Assignment> assignment = assignment_of_key(key)) return apply(*assignment);
  auto* listener = scene_->as<TakesKeys>();
  if (listener == nullptr || std::ranges::count(declaration().keys, key, &Key::name) == 0) return false;
  with_settings([&](Settings& settings) { listener->press_key(key, settings); });
  return true;
}

bool Simulation::apply(const Event& event) {
  auto* draggable = scene_->as<Draggable>();
  if (const auto* assignment = std::get_if<Assignment>(&event)) {
    const Parameter* parameter = declaration().find(assignment->name);
    if (parameter != nullptr && parameter->needs_restart) return apply(Restart{{*assignment}});
    // The scene may refuse the value half-way through taking it, so the one that tries is a copy.
    Simulation trial = *this;
    trial.with_settings([&](Settings& settings) { settings.assign(*assignment); });
    if (parameter != nullptr && parameter->moves_defaults)
      trial.adopt(refined(*trial.scene_, trial.settings_.changes(), {}));
    *this = std::move(trial);
  } else if (const auto* press = std::get_if<KeyPress>(&event)) {
    return press_key(press->key);
  } else if (const auto* grab = std::get_if<Grab>(&event)) {
    if (draggable == nullptr) return false;
    if (is_dragging_) {  // a grab that misses must leave that drag going on
      Simulation trial = *this;
      const bool is_taken = trial.apply(Release{}) && trial.apply(event);
      if (is_taken) *this = std::move(trial);
      return is_taken;
    }
    with_settings([&](Settings& settings) { is_dragging_ = draggable->grab(grab->pointer, settings); });
    return is_dragging_;
  } else if (const auto* drag = std::get_if<Drag>(&event)) {
    if (!is_dragging_) return false;
    with_settings([&](Settings& settings) { draggable->drag(drag->pointer, settings); });
  } else if (std::holds_alternative<Release>(event)) {
    if (!std::exchange(is_dragging_, false)) return false;
    draggable->release();
    sample(time());
  } else if (const auto* seek = std::get_if<Seek>(&event)) {
    if (!clip()) return false;
    Simulation trial = *this;
    trial.scene_epoch_ = time() - seek->time;
    trial.sample(time());
    *this = std::move(trial);
  } else {
    start(settings_.changes(), std::get<Restart>(event).assignments);
  }
  return true;
}

void Simulation::step() {
  scene_->step(settings_);
  ++steps_;
  sample(time());
}

std::int64_t Simulation::step_of_frame(std::int64_t frame, double fps) const {
  const double steps = (static_cast<double>(frame) - time_at_dt_change_ * fps) / (fps * dt_);
  // A clip goes on from the step before to the frame's own time, so it never has to play backward.
  const double rounding = clip() ? 1e-6 : 0.5;
  return steps_at_dt_change_ + static_cast<std::int64_t>(std::floor(std::min(steps + rounding, 1e18)));
}

void Simulation::sample(double time) {
  if (auto* playable = scene_->as<Playable>()) playable->seek(std::max(time - scene_epoch_, 0.0), settings_);
}

std::optional<Clip> Simulation::clip() const {
  const auto* playable = scene().as<Playable>();
  return playable ? std::optional(playable->clip()) : std::nullopt;
}

std::optional<Body> Simulation::body() const {
  const auto* owner = scene().as<HasBody>();
  return owner && owner->has_body() ? std::optional(owner->body(settings_)) : std::nullopt;
}

std::vector<JointPosition> Simulation::joints() const {
  const auto* owner = scene().as<HasJoints>();
  return owner ? owner->joints(settings_) : std::vector<JointPosition>();
}

std::string Simulation::bvh(std::optional<Clip> sampling) const {
  const auto* writer = scene().as<WritesBvh>();
  return writer ? writer->bvh(sampling) : std::string();
}

bool Simulation::draw_shot(Shot& shot) const {
  const auto* owner = scene().as<HasCamera>();
  if (owner) owner->draw_shot(settings_, shot);
  return owner != nullptr;
}

void Simulation::measure(std::vector<double>& values) const {
  values.assign(declaration().probes.size(), 0);
  Readings readings(declaration(), values);
  scene_->measure(settings_, readings);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) throw not_finite(declaration().probes[i].name);
  }
}

}  // namespace kinelab::app
