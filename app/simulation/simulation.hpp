#pragma once

#include <filesystem>

#include "app/scene/scene.hpp"
#include "app/simulation/event.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

// The error for a result that is infinite or NaN.
sim::Diverged not_finite(std::string_view what);

// A running scene with its settings and its clock. It is a value: a copy is a snapshot.
class Simulation {
 public:
  // Throws sim::InputError for a bad scene name, assignment or file.
  explicit Simulation(std::string_view scene, const std::vector<Assignment>& assignments = {},
                      std::uint64_t seed = 1);
  explicit Simulation(std::shared_ptr<const SceneType> type, const std::vector<Assignment>& assignments = {},
                      std::uint64_t seed = 1);
  Simulation(const Simulation& other);
  Simulation(Simulation&&) = default;
  Simulation& operator=(const Simulation& other) { return *this = Simulation(other); }
  Simulation& operator=(Simulation&&) = default;
  ~Simulation() = default;

  // False if the event meant nothing to the scene, such as a click on empty space. If it throws
  // sim::InputError, nothing has changed.
  bool apply(const Event& event);
  // What a key would set, if it is a parameter's.
  std::optional<Assignment> assignment_of_key(std::string_view key) const;
  // May throw sim::Diverged.
  void step();

  // Steps and seconds since the very start; a restart resets neither.
  std::int64_t steps() const { return steps_; }
  double time() const { return time_at_dt_change_ + static_cast<double>(steps_ - steps_at_dt_change_) * dt_; }
  double dt() const { return dt_; }
  // The time() at which the scene last restarted.
  double restart_time() const { return restart_time_; }
  // Seconds since the scene restarted or, in a clip, the time shown.
  double scene_time() const { return time() - scene_epoch_; }

  // The step that frame `frame` shows at `fps` frames a second, if dt stays as it is.
  std::int64_t step_of_frame(std::int64_t frame, double fps) const;
  // The time() that the frame shows, once its step has been reached.
  double time_of_frame(std::int64_t frame, double fps) const {
    return clip() ? static_cast<double>(frame) / fps : time();
  }
  // Shows a clip at exactly this time(), which may lie between two steps. Other scenes ignore it.
  void sample(double time);

  const Scene& scene() const { return *scene_; }
  const Settings& settings() const { return settings_; }
  const Declaration& declaration() const { return settings_.declaration(); }

  // Each is empty if the scene lacks that ability.
  std::optional<Clip> clip() const;
  std::optional<Body> body() const;
  std::vector<JointPosition> joints() const;
  std::string bvh(std::optional<Clip> sampling = {}) const;
  // False if the scene has no camera of its own.
  bool draw_shot(Shot& shot) const;

  // The memory that a copy takes.
  std::size_t bytes() const { return sizeof(Simulation) + settings_.heap_bytes() + scene_->bytes(); }

  // Every file that the scene has read, also before a restart.
  std::span<const std::filesystem::path> files() const { return *files_; }

  // The probes, in the order of their declaration. Throws sim::Diverged if one is not finite.
  void measure(std::vector<double>& values) const;

 private:
  void start(const std::vector<Assignment>& kept, const std::vector<Assignment>& assignments);
  Settings refined(Scene& scene, const std::vector<Assignment>& kept,
                   const std::vector<Assignment>& assignments) const;
  void adopt(Settings settings);
  void require_finite_start() const;
  bool press_key(const std::string& key);
  // Lets the scene act on a copy of the settings, and takes over what it changed.
  template <class Action>
  void with_settings(const Action& action);

  std::shared_ptr<const SceneType> type_;
  Settings settings_;
  std::unique_ptr<Scene> scene_;
  std::int64_t steps_ = 0;
  // Time is a product and not a running sum, so that it does not drift.
  double dt_ = 0, time_at_dt_change_ = 0;
  std::int64_t steps_at_dt_change_ = 0;
  double restart_time_ = 0, scene_epoch_ = 0;
  bool is_dragging_ = false;
  std::shared_ptr<const std::vector<std::filesystem::path>> files_;
};

}  // namespace kinelab::app
