#include "app/scene/scene.hpp"
#include "sim/rig/aim.hpp"

namespace kinelab::app {

namespace {

constexpr std::array names{"track", "trackroll", "trackscale", "trackstretch"};
constexpr glm::vec3 roll_target_start(-1.1F, 2.6F, -0.6F);

struct TrackingParameters : Parameters {
  Number speed =
      scene.in("Targets").number("speed", 1.2, "rad/s", "How fast the targets circle").slider(0, 4);
  Number length = scene.number("length", 0.9, "m", "Of each bone at rest").slider(0.3, 1.8).valid(0, 1e6);
  Number dt = scene.time_step();
  Integer substeps = scene.substeps().help("Has no effect here: nothing is integrated");
};

class Tracking : public SceneOf<Tracking>, public TakesKeys, public Draggable, public HasJoints {
 public:
  static inline const TrackingParameters param;

  explicit Tracking(const Settings& /*settings*/) {}

  void step(const Settings& settings) override { phase_ += settings[param.speed] * settings[param.dt]; }
  void press_key(std::string_view /*key*/, Settings& /*settings*/) override { placed_ = {}; }

  bool grab(const Pointer& pointer, Settings& /*settings*/) override {
    const std::optional<std::size_t> picked = pointer.pick(targets(), 0.15F);
    if (!picked) return false;
    placed_[held_ = *picked] = targets()[*picked];
    facing_ = pointer.direction;
    return true;
  }
  void drag(const Pointer& pointer, Settings& /*settings*/) override {
    placed_[held_] = pointer.on_plane(targets()[held_], facing_);
  }

  Framing framing(const Settings& /*settings*/) const override {
    return {.center = {0.2F, 1.2F, 0}, .radius = 2.5F, .yaw = 0.1F, .pitch = 0.25F, .aspect = 1.85F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    const render::Color colors[] = {blue, green, violet, teal};
    const auto points = targets();
    list.stage.grid_spacing = 0.5F;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const glm::mat4 world = bone(i, settings).matrix();
      const glm::vec3 pivot = world[3];
      const glm::vec3 fin = world * glm::vec4(0, 0.5F, 0.2F * settings.real(param.length), 1);
      list.bones.push_back({pivot, world * glm::vec4(0, 0, settings.real(param.length), 1),
                            0.2F * glm::length(world[0]), colors[i], world[1]});
      list.bones.push_back(
          {world * glm::vec4(0, 0, 0.2F * settings.real(param.length), 1), fin, 0.06F, orange, world[2]});
      list.rods.push_back({{pivot.x, 0, pivot.z}, pivot, 0.035F, grey});
      list.spheres.push_back({pivot, 0.08F, ink});
      list.spheres.push_back({points[i], 0.09F, red});
      list.lines.push_back({pivot, points[i], render::faded(red, 0.4F)});
      if (i == 1) list.lines.push_back({fin, points[4], render::faded(orange, 0.7F)});
      list.labels.add() = {names[i], {pivot.x, 0, 1.1F}};
    }
    list.spheres.push_back({points[4], 0.09F, orange});
  }

  void measure(const Settings& settings, Readings& readings) const override {
    readings.set("volume_scale", glm::determinant(bone(2, settings).stretch));
    readings.set("volume_stretch", glm::determinant(bone(3, settings).stretch));
  }

  std::vector<JointPosition> joints(const Settings& settings) const override {
    std::vector<JointPosition> result;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const sim::Transform posed = bone(i, settings);
      const int root = static_cast<int>(result.size());
      result.push_back({names[i], -1, posed.translation});
      result.push_back({std::string(names[i]) + "_tip", root,
                        posed.matrix() * glm::dvec4(0, 0, settings[param.length], 1)});
      result.push_back({std::string(names[i]) + "_target", -1, targets()[i]});
    }
    return result;
  }

 private:
  static glm::vec3 pivot_of(std::size_t i) { return {2.1F * (static_cast<float>(i) - 1.5F), 0.8F, 0}; }

  // One for each bone, and then the one that trackroll's fin turns to.
  std::array<glm::vec3, 5> targets() const {
    const glm::vec3 offset(0.75 * std::cos(phase_), 0.75 + 0.75 * std::sin(0.7 * phase_ + 0.4),
                           0.9 * std::sin(phase_) + 0.3);
    std::array<glm::vec3, 5> points{};
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = placed_[i].value_or(i < names.size() ? pivot_of(i) + offset : roll_target_start);
    return points;
  }

  sim::Transform bone(std::size_t i, const Settings& settings) const {
    sim::Transform posed{pivot_of(i)};
    const double length = settings[param.length];
    if (i == 0) sim::track(posed, length, targets()[i]);
    if (i == 1) sim::track_roll(posed, length, targets()[i], {0, 1, 0}, targets()[4]);
    if (i >= 2) sim::track_scale(posed, length, targets()[i], i == 3);
    return posed;
  }

  double phase_ = 0;
  std::array<std::optional<glm::vec3>, 5> placed_;  // by the mouse
  std::size_t held_ = 0;
  glm::vec3 facing_{0, 0, -1};
};

}  // namespace

SceneType tracking_scene() {
  Declaration scene{.name = "tracking",
                    .category = "Bones and skin",
                    .summary = "Four ways for a bone to follow a target",
                    .advice =
                        "Watch the orange fins: only trackroll keeps its fin toward the orange ball. Drag a "
                        "red target far out, and trackstretch thins to keep its volume.",
                    .mouse = "drag a target"};
  scene.keys = {{"r", "Set the targets moving again"}};
  scene.probes = {{"volume_scale", "", "Of the trackscale bone, over its volume at rest"},
                  {"volume_stretch", "", "The same for trackstretch"}};
  scene.plots = {{"Volume", {"volume_scale", "volume_stretch"}}};
  scene.presets = {{"stubby", "Short bones that must stretch far", {{"length", "0.4"}}},
                   {"still", "Targets that wait to be dragged", {{"speed", "0"}}}};
  return make_scene_type<Tracking>(scene);
}

}  // namespace kinelab::app
