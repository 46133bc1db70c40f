// A character in one garment. It is a small scene file inside, whose keys get short names here.
#include <fmt/core.h>

#include <map>

#include "app/scene/plays_motion.hpp"
#include "app/scene_file/scene_file.hpp"
#include "app/simulation/simulation.hpp"
#include "sim/fabric/wardrobe.hpp"

namespace kinelab::app {

namespace {

constexpr const char* scene_text = R"(version = 1
world = {gusts = 0.6}
character.character = {animation = "walk", loop = true}
cloth.garment = {garment = "dress", worn_by = "character", pattern = "plain"}
pin.top = {body = "garment", side = "top", within = 0.015, to = "character"}
camera = {yaw = 40, pitch = 8, distance = 3.5}
)";

const std::shared_ptr<const SceneType>& inner_type() {
  static const auto type =
      std::make_shared<const SceneType>(scene_type_of(read_scene_copy("dress", scene_text, {})));
  return type;
}

struct DressParameters : Parameters {
  DressParameters() {
    scene.in("Clothes");
    scene[borrow("garment", "garment.garment")].choices = sim::garment_names();
    Parameter& fabric = scene[borrow("fabric", "garment.fabric")];
    fabric.help = "What the garment is made of";
    fabric.moves_defaults = false;
    wind =
        scene.number("wind", 0, "m/s", "The mean speed of gusts that blow along -z, into the walker's face")
            .slider(-8, 8);
    borrow("color", "garment.color");
    scene[borrow("mesh", "garment.mesh")].help =
        "An .obj garment that is modelled on the character's rest pose, in place of `garment`";
    scene[borrow("mesh_scale", "garment.scale")].help = "Of the garment, to fit it to the character";
    scene[borrow("mesh_position", "garment.position")].help =
        "Moves the garment on the character, after that";
    scene[borrow("edge", "garment.edge")].help =
        "The distance between the particles of `garment`; 0 takes 17 mm";
    scene[borrow("pinned_top", "top.within")].help =
        "How far down from its top the garment is pinned to the skin";

    scene.in("Character");
    borrow("character", "character.mesh");
    for (const std::string key :
         {"animation", "motion", "trim", "loop", "foot_lock", "lead_in", "arm_space", "arms_down", "map",
          "skeleton", "motion_up", "friction", "scale", "rotation"})
      borrow(key, "character." + key);
    std::ranges::find(scene.parameters, "animation", &Parameter::name)->choices = {"walk", "run"};

    scene.in("Solver");
    borrow("gravity", "world.gravity");
    borrow("self_collision", "world.self_collision");
    scene.dt = borrow("dt", "world.dt");
    borrow("substeps", "world.substeps");
    scene.in("View");
    borrow("show_strain", "camera.show_strain");
  }

  // The same values as the scene file has them.
  std::vector<Assignment> inner_values(const Settings& settings) const {
    std::vector<Assignment> all{{"world.wind", fmt::format("0,0,{}", -settings[wind])}};
    for (const auto& [own, inner] : inner_names) all.push_back({inner, to_text(settings.named(own))});
    // A clip takes the place of the built-in gaits.
    for (const char* gait : {"walk", "run"}) {
      if (!to_text(settings.named("motion")).empty())
        std::ranges::replace(all, Assignment{"character.animation", gait},
                             Assignment{"character.animation", ""});
    }
    return all;
  }

  Number borrow(const std::string& name, const std::string& inner) {
    Parameter parameter = *inner_type()->declaration.find(inner);
    parameter.name = name;
    parameter.group = scene.group;
    inner_names[name] = inner;
    return scene.add<Number>(std::move(parameter));
  }

  Number wind;
  std::map<std::string, std::string> inner_names;
};

const DressParameters& parameters() {
  static const DressParameters made;
  return made;
}

// A message about "dress:3: character.mesh" is about `character` here.
std::string with_own_names(std::string message) {
  if (!message.starts_with("dress:")) return message;
  message.erase(0, message.find(' ') + 1);
  constexpr std::string_view placing = "`scale` and `position`";
  if (const std::size_t at = message.find(placing); at != std::string::npos)
    message.replace(at, placing.size(), "`mesh_scale` and `mesh_position`");
  for (const auto& [own, inner] : parameters().inner_names) {
    if (message.starts_with(inner + ":")) return own + message.substr(inner.size());
  }
  return message;
}

template <class Action>
auto with_own_errors(const Action& action) {
  try {
    return action();
  } catch (const sim::InputError& error) {
    throw sim::InputError(with_own_names(error.what()));
  }
}

class Dress : public SceneOf<Dress>,
              public Draggable,
              public HasBody,
              public HasMeshes,
              public HasCharacters,
              public HasJoints,
              public PlaysMotion,
              public WritesBvh {
 public:
  explicit Dress(const Settings& settings)
      : values_(parameters().inner_values(settings)),
        inner_(with_own_errors([&] { return Simulation(inner_type(), values_, settings.seed()); })) {}

  void configure(const Settings& settings) override {
    const std::vector<Assignment> wanted = parameters().inner_values(settings);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i] != values_[i]) with_own_errors([&] { return inner_.apply(wanted[i]); });
    }
    values_ = wanted;
  }

  void step(const Settings& /*settings*/) override { inner_.step(); }

  void measure(const Settings& settings, Readings& readings) const override {
    std::vector<double> values;
    inner_.measure(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string& inner = inner_.declaration().probes[i].name;
      const std::string name = inner.substr(inner.find('.') + 1);
      if (std::ranges::count(settings.declaration().probes, name, &Probe::name) > 0)
        readings.set(name, values[i]);
    }
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = inner_.scene().warnings();
    std::ranges::transform(all, all.begin(), with_own_names);
    return all;
  }

  std::vector<MotionStatus> motions() const override {
    std::vector<MotionStatus> all = inner<PlaysMotion>().motions();
    all[0].prefix.clear();
    return all;
  }

  // The rest is the scene file's.
  Framing framing(const Settings& /*settings*/) const override {
    return inner_.scene().framing(inner_.settings());
  }
  void draw(const Settings& /*settings*/, render::DrawList& list) const override {
    inner_.scene().draw(inner_.settings(), list);
  }
  bool grab(const Pointer& pointer, Settings& /*settings*/) override { return inner_.apply(Grab{pointer}); }
  void drag(const Pointer& pointer, Settings& /*settings*/) override { inner_.apply(Drag{pointer}); }
  void release() override { inner_.apply(Release{}); }
  Body body(const Settings& /*settings*/) const override { return inner<HasBody>().body(inner_.settings()); }
  std::vector<Piece> pieces() const override { return inner<HasBody>().pieces(); }
  std::vector<glm::vec3> positions(const Settings& /*settings*/, std::size_t piece) const override {
    return inner<HasBody>().positions(inner_.settings(), piece);
  }
  std::vector<glm::uvec3> triangles(const Settings& /*settings*/, std::size_t piece) const override {
    return inner<HasBody>().triangles(inner_.settings(), piece);
  }
  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t piece) const override {
    return inner<HasBody>().velocities(inner_.settings(), piece);
  }
  std::vector<sim::MovingMesh> meshes(const Settings& /*settings*/) const override {
    return inner<HasMeshes>().meshes(inner_.settings());
  }
  std::vector<sim::PosedCharacter> characters(const Settings& /*settings*/) const override {
    return inner<HasCharacters>().characters(inner_.settings());
  }
  std::vector<JointPosition> joints(const Settings& /*settings*/) const override { return inner_.joints(); }
  bool has_bvh() const override { return inner<WritesBvh>().has_bvh(); }
  std::string bvh(std::optional<Clip> sampling) const override { return inner_.bvh(sampling); }
  std::size_t heap_bytes() const override { return inner_.bytes(); }

 private:
  template <class Ability>
  const Ability& inner() const {
    return dynamic_cast<const Ability&>(inner_.scene());
  }

  std::vector<Assignment> values_;  // that the scene file has been given
  Simulation inner_;
};

}  // namespace

SceneType dress_scene() {
  Declaration scene{
      .name = "dress",
      .category = "Cloth",
      .summary = "A character walks in clothes: a dress, a skirt or a cape",
      .advice =
          "Change the fabric as it walks, or rewind and change it to see both. Drop a .glb character, "
          "a .bvh clip or an .obj garment on the window to use your own.",
      .mouse = "drag the garment to pull it",
      .parameters = parameters().scene.parameters,
      .dt = parameters().scene.dt};
  scene.probes = {{"kinetic_energy", "J", "Of the garment"},
                  {"mean_strain", "", "The mean stretch of its threads"},
                  {"max_strain", "", "The largest"},
                  {"substeps_taken", "", "In the last step"}};
  scene.plots = {{"Strain", {"mean_strain"}}, {"Energy", {"kinetic_energy"}}};
  scene.presets = {
      {"silk", "A light dress, in a breeze", {{"fabric", "silk"}, {"wind", "1.5"}, {"color", "violet"}}},
      {"denim", "A stiff skirt", {{"garment", "skirt"}, {"fabric", "denim"}, {"color", "blue"}}},
      {"hero", "A cape, at a run", {{"garment", "cape"}, {"fabric", "twill"}, {"animation", "run"}}}};
  return {std::move(scene), create_scene<Dress>};
}

}  // namespace kinelab::app
