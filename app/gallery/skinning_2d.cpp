#include <utility>

#include "app/scene/scene.hpp"
#include "sim/rig/euler.hpp"
#include "sim/skin/skinning.hpp"
#include "sim/springs/shape.hpp"

namespace kinelab::app {

namespace {

constexpr int bones = 4;  // each 1 m long, along +x when bound
constexpr float half_width = 0.26F;

enum class Weighting { only_zeroth, all_equal, rigid, smooth };

// Before normalising. The strip is straight when bound, so only the distance along it counts.
float weight_of(Weighting weighting, int bone, float x) {
  switch (weighting) {
    case Weighting::only_zeroth:
      return bone == 0 ? 1 : 0;
    case Weighting::all_equal:
      return 1;
    case Weighting::rigid:
      return bone == std::min(static_cast<int>(x), bones - 1) ? 1 : 0;
    default:
      return std::exp(-2.5F * std::pow(x - static_cast<float>(bone) - 0.5F, 2.0F));
  }
}

struct Skinning2dParameters : Parameters {
  Choice weights =
      scene.in("Skin")
          .choice("weights", "only-zeroth", {"only-zeroth", "all-equal", "rigid", "smooth"},
                  "All on the first bone, shared equally, on the nearest, or falling off with distance")
          .keys("k", "j");
  Toggle playing = scene.toggle("playing", false, "Sway the bones about their angles").keys("p");
  Toggle wireframe = scene.toggle("wireframe", true, "Draw the triangles' edges");
  std::array<Number, bones> angles{angle(0, 0), angle(1, 0.7), angle(2, -0.1), angle(3, -0.9)};
  Number dt = scene.time_step();
  Integer substeps = scene.substeps().help("Has no effect here: nothing is integrated");

  Number angle(int bone, double initial) {
    return scene.in("Bones")
        .number("angle" + std::to_string(bone), initial, "rad",
                "The bone's angle in the world, anticlockwise from +x")
        .slider(-3.14, 3.14);
  }
};

class Skinning2d : public SceneOf<Skinning2d>, public Draggable, public HasBody, public HasJoints {
 public:
  static inline const Skinning2dParameters param;

  explicit Skinning2d(const Settings& /*settings*/) {
    sim::Shape sheet =
        sim::sheet_shape(12 * bones, 5, {bones / 2.0F, 0, 0}, {bones, 0, 0}, {0, -2 * half_width, 0});
    strip_.parts = {{.skin = 0,
                     .positions = sheet.positions,
                     .triangles = sheet.triangles,
                     .influences_per_vertex = bones}};
    strip_.skins.emplace_back();
    for (int i = 0; i <= bones; ++i) {
      strip_.skins[0].joints.push_back(strip_.skeleton.add(i < bones ? "bone" + std::to_string(i) : "tip",
                                                           i - 1, {{i > 0 ? 1 : 0, 0, 0}}));
      strip_.skins[0].inverse_binds.push_back(sim::Transform{{-i, 0, 0}}.matrix());
    }
  }

  void configure(const Settings& settings) override {
    sim::Character::Part& part = strip_.parts[0];
    part.influences.clear();
    for (const glm::vec3& vertex : part.positions) {
      for (std::uint32_t bone = 0; bone < bones; ++bone)
        part.influences.push_back({bone, weight_of(static_cast<Weighting>(settings.index(param.weights)),
                                                   static_cast<int>(bone), vertex.x)});
      sim::normalize_influences(std::span(part.influences).last(bones));
    }
    deform(settings);
  }

  void step(const Settings& settings) override {
    phase_ += settings[param.playing] ? 1.6 * settings[param.dt] : 0;
    deform(settings);
  }

  bool grab(const Pointer& pointer, Settings& /*settings*/) override {
    std::vector<glm::vec3> tips;
    for (const glm::dmat4& joint : world_) tips.emplace_back(joint[3]);
    const std::optional<std::size_t> picked = pointer.pick(std::span(tips).subspan(1), 0.12F);
    if (picked) held_ = static_cast<int>(*picked);
    return picked.has_value();
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    const glm::dvec3 toward = glm::dvec3(pointer.on_plane({}, {0, 0, 1})) - sim::position_of(world_[held_]);
    settings.set(param.angles[held_], std::atan2(toward.y, toward.x) - sway(held_));
  }

  Framing framing(const Settings& /*settings*/) const override {
    return {.center = {1.9F, 0.3F, 0}, .flat_size = glm::vec2(5.2F, 3.4F)};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    const render::Color colors[] = {red, orange, green, blue};
    const sim::Character::Part& part = strip_.parts[0];
    list.stage.ground = false;
    render::Mesh& mesh = list.meshes.add();
    mesh.geometry.positions = vertices_;
    mesh.geometry.normals.assign(part.positions.size(), {0, 0, 1});
    mesh.geometry.triangles = part.triangles;
    mesh.geometry.colors.assign(part.positions.size(), render::Color(0));
    for (std::size_t i = 0; i < part.influences.size(); ++i)
      mesh.geometry.colors[i / bones] += part.influences[i].weight * colors[part.influences[i].joint];
    mesh.material.wireframe = settings[param.wireframe];

    const std::vector<glm::dmat4>& joints = world_;
    const glm::dvec4 lift(0, 0, 0.1, 0);
    for (int i = 0; i < bones; ++i) {
      list.bones.push_back({joints[i][3] + lift, joints[i + 1][3] + lift, 0.09F,
                            glm::mix(colors[i], cream, 0.25F), joints[i][1]});
      list.spheres.push_back({joints[i + 1][3] + lift, 0.06F, ink});
    }
    list.legend.add().text.assign("weights: ").append(settings[param.weights]);
  }

  void measure(const Settings& settings, Readings& readings) const override {
    const Body mesh = body(settings);
    double area = 0;
    for (const glm::uvec3& t : mesh.triangles)
      area +=
          glm::cross(mesh.vertices[t.y] - mesh.vertices[t.x], mesh.vertices[t.z] - mesh.vertices[t.x]).z / 2;
    readings.set("area", area);
  }

  Body body(const Settings& /*settings*/) const override {
    return Body{vertices_, strip_.parts[0].triangles};
  }
  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return joint_positions(strip_.skeleton, world_);
  }

  std::size_t heap_bytes() const override {
    const sim::Character::Part& part = strip_.parts[0];
    return sim::bytes_of(strip_.skeleton.joints, strip_.parts, strip_.skins[0].inverse_binds, part.positions,
                         part.triangles, part.influences, world_, vertices_);
  }

 private:
  double sway(int bone) const { return 0.25 * (std::sin(phase_ - 1.2 * bone) + std::sin(1.2 * bone)); }

  void deform(const Settings& settings) {
    sim::Pose pose = strip_.skeleton.rest_pose();
    double parent_angle = 0;
    for (int i = 0; i < bones; ++i) {
      const double angle = settings[param.angles[i]] + sway(i);
      pose[i].rotation = sim::turn_about(2, angle - std::exchange(parent_angle, angle));
    }
    sim::forward_kinematics(strip_.skeleton, pose, world_);
    vertices_ = sim::posed_vertices(strip_, strip_.parts[0], {}, world_, sim::SkinningMethod::linear);
  }

  sim::Character strip_;
  std::vector<glm::dmat4> world_;
  std::vector<glm::vec3> vertices_;
  double phase_ = 0;
  int held_ = 0;
};

}  // namespace

SceneType skinning_2d_scene() {
  Declaration scene{.name = "skinning-2d",
                    .category = "Bones and skin",
                    .summary = "A strip round a chain of bones, under four kinds of weights",
                    .advice =
                        "The strip starts with all its weight on the first bone, so it ignores the others. "
                        "Press k to step through better weights, and p to play.",
                    .mouse = "drag the end of a bone"};
  scene.probes = {{"area", "m²", "Of the strip; 2.08 when it is straight"}};
  scene.plots = {{"Area", {"area"}}};
  scene.presets = {{"smooth", "Smooth weights, playing", {{"weights", "smooth"}, {"playing", "true"}}},
                   {"elbow",
                    "A sharp bend pinches even smooth weights",
                    {{"weights", "smooth"}, {"angle1", "0"}, {"angle2", "2.2"}, {"angle3", "2.9"}}}};
  return make_scene_type<Skinning2d>(scene);
}

}  // namespace kinelab::app
