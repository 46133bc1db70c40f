#include <deque>

#include "app/scene/scene.hpp"
#include "sim/core/scratch.hpp"
#include "sim/rig/euler.hpp"
#include "sim/rig/fabrik.hpp"
#include "sim/rig/jacobian.hpp"

namespace kinelab::app {

namespace {

constexpr glm::dvec3 bone_vector(0, 1, 0);

struct IkParameters : Parameters {
  IkParameters() {
    for (const Number axis : {target_x, target_y, target_z}) scene[axis].switches_off = scene[moving].name;
  }

  Choice solver = scene.in("Solver").choice("solver", "fabrik", {"fabrik", "jacobian"},
                                            "jacobian is the pseudoinverse, damped near singular poses");
  Integer iterations = scene.integer("iterations", 4, "In each step").slider(1, 40).valid(0, 10000);
  Toggle from_rest =
      scene.toggle("from_rest", false, "Start each step from the straight chain, and not from the last pose");
  Number preference =
      scene
          .number("preference", 0, "1/s",
                  "The gain of the Jacobian's null-space term, which draws the joints toward an arch")
          .slider(0, 10)
          .non_negative();
  Toggle limits = scene.toggle("limits", false, "Bound the bend of each joint but the root");
  Number max_bend = scene.number("max_bend", 0.8, "rad", "That bound").slider(0.1, 3).valid(0, 3.15);
  Integer bones = scene.integer("bones", 5, "Each is 1 m long").slider(1, 20).valid(1, 1000).on_restart();
  Toggle show_iterations =
      scene.toggle("show_iterations", true, "Draw the chain after each of the last iterations");

  Number target_x =
      scene.in("Target").number("target_x", 2, "m", "Setting it holds the target still").slider(-6, 6);
  Number target_y = scene.number("target_y", 2, "m", "Setting it holds the target still").slider(-6, 6);
  Number target_z = scene.number("target_z", 0, "m", "Setting it holds the target still").slider(-6, 6);
  Toggle moving = scene.toggle("moving", true, "Whether the target wanders by itself");
  Number dt = scene.time_step();
  Integer substeps = scene.substeps().help("Has no effect here: nothing is integrated");
};

class Ik : public SceneOf<Ik>, public Draggable, public HasJoints {
 public:
  static inline const IkParameters param;

  // The chain starts straight up. Its last joint is the tip, which has no bone.
  explicit Ik(const Settings& settings) : bones_(settings[param.bones]) {
    for (int i = 0; i <= bones_; ++i)
      skeleton_.add(i < bones_ ? "joint" + std::to_string(i) : "tip", i - 1,
                    {i > 0 ? bone_vector : glm::dvec3(0)});
    pose_ = preferred_ = skeleton_.rest_pose();
    for (int i = 0; i < bones_; ++i)
      preferred_[i].rotation = sim::turn_about(2, i == 0 ? 0.3 : -2.4 / bones_);
  }

  void step(const Settings& settings) override {
    if (settings[param.moving]) phase_ += settings[param.dt];
    if (settings[param.from_rest]) pose_ = skeleton_.rest_pose();
    const glm::dvec3 goal = within_reach(target(settings));
    const double most_bend = settings[param.limits] ? settings[param.max_bend] : std::numbers::pi;
    bend_if_stuck(goal);
    const int iterations = settings[param.iterations];
    if (settings[param.solver] == "fabrik") {
      solve_by_fabrik(goal, iterations, most_bend);
    } else {
      solve_by_jacobian(goal, iterations, most_bend,
                        1 - std::exp(-settings[param.preference] * settings[param.dt]));
    }
    while (std::ssize(iterates_) > (settings[param.from_rest] ? std::min(iterations, 60) : 60))
      iterates_.pop_front();
  }

  bool grab(const Pointer& pointer, Settings& settings) override {
    const glm::vec3 at = target(settings);
    if (!pointer.pick({&at, 1}, 0.3F)) return false;
    facing_ = pointer.direction;
    drag(pointer, settings);
    return true;
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    const glm::vec3 at = pointer.on_plane(target(settings), facing_);
    settings.set(param.target_x, at.x);
    settings.set(param.target_y, at.y);
    settings.set(param.target_z, at.z);
    settings.set(param.moving, false);
  }

  Framing framing(const Settings& /*settings*/) const override {
    const auto reach = static_cast<float>(bones_);
    return {.center = {0, 0.42F * reach, 0}, .radius = 0.7F * reach + 0.2F, .yaw = 0.3F, .pitch = 0.25F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    list.stage.grid_spacing = 1;
    const std::vector<glm::dmat4>& world = world_matrices();
    for (int i = 0; i < bones_; ++i) {
      list.bones.push_back({world[i][3], world[i + 1][3], 0.15F,
                            settings[param.solver] == "fabrik" ? teal : violet, world[i][0]});
      list.spheres.push_back({world[i][3], 0.1F, ink});
    }
    list.spheres.push_back({target(settings), 0.14F, red});
    list.lines.push_back(
        {target(settings), target(settings) * glm::dvec3(1, 0, 1), render::faded(red, 0.35F)});
    if (!settings[param.show_iterations]) return;
    list.legend.add() = {"last iterations", orange};
    for (std::size_t k = 0; k < iterates_.size(); ++k) {
      const float opacity = 0.15F + 0.5F * static_cast<float>(k + 1) / static_cast<float>(iterates_.size());
      for (int i = 0; i < bones_; ++i)
        list.lines.push_back({iterates_[k][i], iterates_[k][i + 1], render::faded(orange, opacity)});
    }
  }

  void measure(const Settings& settings, Readings& readings) const override {
    readings.set("distance", glm::distance(sim::position_of(world_matrices().back()), target(settings)));
    double squares = 0;
    for (int i = 0; i < bones_; ++i)
      squares += std::pow(
          glm::length(sim::rotation_vector(glm::conjugate(pose_[i].rotation) * preferred_[i].rotation)), 2);
    readings.set("pose_error", std::sqrt(squares));
  }

  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return joint_positions(skeleton_, world_matrices());
  }

  std::size_t heap_bytes() const override {
    std::size_t sum = sim::bytes_of(skeleton_.joints, pose_, preferred_, iterates_);
    for (const auto& iterate : iterates_) sum += sim::bytes_of(iterate);
    return sum;
  }

 private:
  glm::dvec3 target(const Settings& settings) const {
    if (!settings[param.moving])
      return {settings[param.target_x], settings[param.target_y], settings[param.target_z]};
    return 0.2 * bones_ *
           glm::dvec3(3.6 * std::sin(0.9 * phase_ + 0.8), 2.4 + 1.5 * std::sin(1.7 * phase_),
                      1.4 * std::sin(0.6 * phase_));
  }

  // Both solvers are slowest at full stretch, and calmest when asked for no more than that.
  glm::dvec3 within_reach(glm::dvec3 point) const {
    return point * std::min(1.0, 1.5 * bones_ / glm::length(point));
  }

  const std::vector<glm::dmat4>& world_matrices() const {
    sim::forward_kinematics(skeleton_, pose_, *world_);
    return *world_;
  }

  // With every joint on the line to the target, neither solver has a side to bend to.
  void bend_if_stuck(glm::dvec3 goal) {
    const std::vector<glm::dmat4>& world = world_matrices();
    const glm::dvec3 error = goal - sim::position_of(world.back());
    const bool is_at_full_stretch =
        glm::dot(glm::dvec3(world.back()[3]), error) > (bones_ - 1e-3) * glm::length(error);
    if (glm::length(error) < 1e-9 || is_at_full_stretch) return;
    for (const glm::dmat4& joint : world) {
      if (glm::length(glm::cross(sim::position_of(joint), glm::normalize(error))) > 1e-3) return;
    }
    for (int i = 0; i < bones_; ++i) pose_[i].rotation *= sim::turn_about(2, i == 0 ? 0.2 : -0.4 / bones_);
  }

  void solve_by_fabrik(glm::dvec3 goal, int iterations, double most_bend) {
    const std::span bones = std::span(pose_).first(bones_);
    sim::Fabrik solver(glm::dmat4(1), bones, bone_vector);
    for (int i = 0; i < iterations; ++i) {
      solver.iterate(goal, most_bend);
      iterates_.emplace_back(solver.joints().begin(), solver.joints().end());
    }
    solver.pose(bones);
    for (int i = 0; i < bones_; ++i)
      pose_[i] = {skeleton_.joints[i].rest.translation,
                  pose_[i].rotation};  // so that rounding cannot build up
  }

  void solve_by_jacobian(glm::dvec3 goal, int iterations, double most_bend, double preferred_share) {
    std::vector<sim::Hinge> hinges;
    for (int i = 0; i < 3 * bones_; ++i) hinges.push_back({i / 3, sim::unit_axis(i % 3)});
    sim::JacobianIk solver(skeleton_, bones_, hinges);
    if (preferred_share > 0 && glm::length(goal) < bones_) solver.prefer(pose_, preferred_, preferred_share);
    for (int i = 0; i < iterations; ++i) {
      solver.approach(pose_, goal, most_bend);
      std::vector<glm::vec3>& iterate = iterates_.emplace_back();
      for (const glm::dmat4& joint : world_matrices()) iterate.emplace_back(joint[3]);
    }
  }

  int bones_;
  sim::Skeleton skeleton_;
  sim::Pose pose_, preferred_;
  std::deque<std::vector<glm::vec3>> iterates_;
  sim::Scratch<std::vector<glm::dmat4>> world_;
  double phase_ = 0;
  glm::vec3 facing_{0, 0, -1};
};

}  // namespace

SceneType ik_scene() {
  Declaration scene{
      .name = "ik",
      .category = "Bones and skin",
      .summary = "A chain reaches for a target, by FABRIK or the Jacobian",
      .advice =
          "Drag the red target, also out of reach. Switch on from_rest to see every iteration close in. With "
          "the Jacobian, raise preference: the chain moves and its tip does not.",
      .mouse = "drag the target"};
  scene.probes = {{"distance", "m", "From the tip to the target"},
                  {"pose_error", "rad", "From the preferred pose, as the root of the sum of squares"}};
  scene.plots = {{"Distance", {"distance"}}, {"Pose", {"pose_error"}}};
  scene.presets = {
      {"iterations",
       "The Jacobian closes in from a straight chain",
       {{"solver", "jacobian"}, {"from_rest", "true"}, {"iterations", "12"}}},
      {"null-space", "The Jacobian, drawn toward an arch", {{"solver", "jacobian"}, {"preference", "3"}}},
      {"snake", "Many bones with stiff joints", {{"bones", "14"}, {"limits", "true"}, {"max_bend", "0.4"}}}};
  return make_scene_type<Ik>(scene);
}

}  // namespace kinelab::app
