#include "app/scene_file/kinds.hpp"

#include <algorithm>

#include "app/gallery/motion/motion_parameters.hpp"
#include "app/scene/declaration.hpp"
#include "app/scene_file/colors.hpp"
#include "app/scene_file/fabric_keys.hpp"
#include "sim/fabric/wardrobe.hpp"

namespace kinelab::app {

namespace {

using Id = ThingKind::Id;
using Form = FileKey::Form;

constexpr double farthest = 1e6;  // m; single precision has lost the centimetres by then
constexpr double never = 1e9;     // s

// Parameters are declared as a built-in scene's are. A key is one of them, with its form in the file.
class KindBuilder : public Declaration {
 public:
  // Of the key that was declared last.
  FileKey& last() {
    keys_.resize(parameters.size());
    return keys_.back();
  }
  FileKey& key_of(AnyHandle handle) {
    last();
    return keys_[handle.place()];
  }
  // The keys that are declared from now on are read only at the start.
  void shapes_follow() { first_shape_ = parameters.size(); }

  void vector(std::string_view key, glm::dvec3 initial, std::string_view unit, std::string_view help) {
    Declaration::vector(key, initial, unit, help).valid(-farthest, farthest);
  }
  void rows(std::string_view key, std::size_t row, std::string_view unit, std::string_view help) {
    list(key, {}, unit, help).valid(-farthest, farthest);
    last() = {.form = Form::rows, .row = row};
  }
  // A point, or none.
  void optional_point(std::string_view key, std::string_view help) {
    list(key, {}, "m", help).valid(-farthest, farthest);
    last() = {.row = 3, .most = 3};
  }
  Declared<Parameters::List> one_or_each(std::string_view key, std::vector<double> initial,
                                         std::string_view unit, std::string_view help) {
    auto added = list(key, std::move(initial), unit, help);
    last().form = Form::one_or_list;
    return added.non_negative();
  }

  // Coulomb's coefficient and the colour, which whatever has a place can change live.
  void surface(bool is_collider = false) {
    number("friction", 0.5, "", "Coulomb's coefficient; a pair has the geometric mean of its two")
        .slider(0, 1.5)
        .non_negative();
    color("grey");
    last().default_in_words = is_collider ? "" : "each in turn";
  }
  void color(std::string_view initial) {
    text("color", initial, "A name, #rrggbb, or red, green and blue from 0 to 1")->choices = color_names();
    last().form = Form::color;
  }
  void position() { vector("position", {0, 0, 0}, "m", "Where its origin is"); }
  void rotation_and_scale() {
    vector("rotation", {0, 0, 0}, "°", "About the world's x, then y, then z");
    one_or_each("scale", {1}, "", "One number, or one for each of its own axes")
        .log_slider(0.01, 10)
        .positive()
        ->highest = farthest;
  }
  void placement_and_velocity() {
    position();
    rotation_and_scale();
    vector("velocity", {0, 0, 0}, "m/s", "At the start");
  }
  void selection() {
    text("body", "", "The body or ball");
    list("indices", {}, "", "Selects these particles, counted from 0; in a mesh, its `v` lines")
        .non_negative();
    last().is_whole = true;
    optional_point("near", "Selects the one particle that starts nearest this point");
    number("within", 0, "m", "With `near` or `side`, selects all that start within this distance of it")
        .slider(0, 1)
        .valid(0, farthest);
    rows("box", 3, "m", "Selects those that start between two opposite corners");
    last().most = 6;
    choice("side", "none", {"none", "left", "right", "back", "front", "bottom", "top", "start", "end"},
           "Selects a side of the body before it is placed, or an end of a rope");
  }

  ThingKind finish(Id id, std::string kind, std::string purpose) {
    last();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      keys_[i].parameter = parameters[i];
      keys_[i].parameter.needs_restart |= i >= first_shape_;
    }
    return {id, std::move(kind), std::move(purpose), std::move(keys_)};
  }

 private:
  std::vector<FileKey> keys_;
  std::size_t first_shape_ = -1;
};

ThingKind world_kind() {
  KindBuilder k;
  k.number("gravity", 9.81, "m/s²", "Downward").slider(0, 30);
  k.vector("wind", {0, 0, 0}, "m/s",
           "The air's velocity. It presses on cloth and lattices; only cloth feels still air");
  k.number("gusts", 0, "", "From 0 for a steady wind, to 1 for one whose speed varies by a third")
      .valid(0, 1);
  k.number("drag", 0, "1/s", "A force of -drag·m·v on everything").slider(0, 10).non_negative();
  k.toggle("ground", true, "Whether there is a ground, at y = 0");
  k.number("friction", 0.5, "", "The ground's").slider(0, 1.5).non_negative();
  k.toggle("self_collision", true, "Whether a body meets itself; different things always meet");
  k.integrator("auto", {"auto"}, "xpbd",
               "auto is always stable; the others are the textbook methods. Cloth has its own solver");
  k.time_step();
  k.substeps();
  k.toggle("sleep", false, "Stop stepping once nothing has moved 0.5 mm in half a second");
  return k.finish(Id::world, "world", "The surroundings");
}

ThingKind points_kind() {
  KindBuilder k;
  k.one_or_each("mass", {1}, "kg", "Of every point, or of each").log_slider(0.05, 20).positive();
  k.one_or_each("spring", {100}, "N/m", "The constant of every spring, or of each").log_slider(0, 5000);
  k.one_or_each("damper", {0}, "N·s/m", "The damper along every spring, or along each").log_slider(0, 20);
  k.one_or_each("rest", {}, "m", "The rest length of every spring, or of each").slider(0, 2);
  k.last().default_in_words = "as it starts";
  k.surface();
  k.shapes_follow();
  k.rows("positions", 3, "m", "The points");
  k.rows("velocities", 3, "m/s", "One for each point, at the start");
  k.rows("springs", 2, "", "Pairs of points, counted from 0");
  k.parameters.back().lowest = 0;
  k.last().is_whole = true;
  k.placement_and_velocity();
  return k.finish(Id::points, "points", "A textbook system of point masses and springs");
}

ThingKind lattice_kind() {
  KindBuilder k;
  k.number("mass", 0.2, "kg", "Of the whole body, shared equally").log_slider(0.05, 5).valid(1e-12, 1e12);
  k.number("spring", 100, "N/m", "The constant of one spring").log_slider(0, 5000).non_negative();
  k.number("damper", 0.02, "N·s/m", "The damper along one spring").log_slider(0, 0.5).non_negative();
  k.number("shear", 1, "", "Scales both for the diagonal springs; 0 removes them")
      .log_slider(0, 1)
      .non_negative();
  k.number("bend", 0.01, "", "Scales both for the springs between particles two apart; 0 removes them")
      .log_slider(0, 1)
      .non_negative();
  k.surface();
  k.shapes_follow();
  k.vector("size", {1, 0, 1}, "m", "Along x, y and z, about its origin");
  k.parameters.back().lowest = 0;
  k.list("count", {21, 1, 21}, "", "Particles along x, y and z; x counts fastest").length(3).valid(1, 1e9);
  k.last().is_whole = true;
  k.placement_and_velocity();
  return k.finish(Id::lattice, "lattice",
                  "A mass-spring chain, sheet or block, by how many counts are above 1");
}

ThingKind cloth_kind() {
  KindBuilder k;
  k.choice("fabric", "cotton", sim::fabric_names(), "Gives the next four keys their defaults")
      ->moves_defaults = true;
  k.number("density", 0, "kg/m²", "Each particle gets its share by area")
      .log_slider(0.03, 1)
      .valid(1e-9, 1e9);
  k.last().default_in_words = "the fabric's";
  k.one_or_each("stretch", {}, "N/m", "Tension over strain: one number, or the warp's and the weft's")
      .log_slider(10, 20000)
      .positive()
      ->parts = {"warp", "weft"};
  k.last().default_in_words = "the fabric's";
  k.number("shear", 0, "N/m", "Shear force per length, over the shear angle")
      .log_slider(1, 1000)
      .non_negative();
  k.last().default_in_words = "the fabric's";
  k.number("bending", 0, "N·m", "Moment per width, over curvature").log_slider(1e-7, 1e-3).non_negative();
  k.last().default_in_words = "the fabric's";
  k.number("damping", 0, "s", "It slows deformation, never a fall or a spin").slider(0, 0.05).non_negative();
  k.number("thickness", 0, "m", "Between layers that rest on each other; 0 takes what suits the mesh")
      .slider(0, 0.01)
      .non_negative();
  k.number("air", 0, "", "The drag coefficient of each triangle, in still or moving air; 0 turns it off")
      .slider(0, 2)
      .non_negative();
  k.number("stretch_limit", 0, "",
           "The strain at which threads lock, from a fixed pin or the mouse; 0 turns it off")
      .slider(0, 0.2)
      .non_negative();
  for (const auto& [key, value] : fabric_keys(sim::fabric_named("cotton")))
    std::ranges::find(k.parameters, key, &Parameter::name)->initial = value;
  k.surface();
  k.choice("pattern", "check", {"check", "plain"}, "A check shows the threads, and plain shows the folds");
  k.shapes_follow();
  k.list("size", {1, 1}, "m", "Of a rectangle, along x and z, level and about its origin")
      .length(2)
      .valid(1e-4, farthest);
  k.number("radius", 0, "m", "Of a disc, in place of the rectangle").slider(0, 1.5).valid(0, farthest);
  k.last().excludes = {"size"};
  k.number("edge", 0, "m",
           "The distance between particles; 0 takes a fortieth of the longest side, or 17 mm for a `garment`")
      .slider(0, 0.1)
      .non_negative();
  k.file("mesh", "An OBJ file, in place of the rectangle");
  k.last().excludes = {"size", "radius", "edge"};
  std::vector<std::string> garments = sim::garment_names();
  garments.insert(garments.begin(), "none");
  k.choice("garment", "none", garments, "One that is cut for the mannequin, in place of the rectangle");
  k.last().excludes = {"size", "radius", "mesh"};
  k.text("worn_by", "", "The character that it is modelled on, and is placed with");
  k.optional_point("warp", "The direction of the warp before the cloth is placed, laid onto each triangle");
  k.parameters.back().unit = "";
  k.last().default_in_words = "the texture's u; else x, or y for a mesh that stands up";
  k.choice("rest", "flat", {"flat", "mesh"}, "Whether it wants to lie flat, or keeps the curves of its mesh");
  k.placement_and_velocity();
  return k.finish(Id::cloth, "cloth", "A piece of fabric, described as a textile laboratory measures it");
}

ThingKind rope_kind() {
  KindBuilder k;
  k.number("density", 0.05, "kg/m", "Its mass by length").log_slider(0.005, 2).positive();
  k.number("stretch", 1e4, "N", "The tension for a strain of 1").log_slider(10, 1e5).positive();
  k.number("bending", 0, "N·m²", "Its stiffness against bending").log_slider(0, 0.1).non_negative();
  k.number("damping", 0.2, "", "Each segment has a damper of this times √(stretch·density)")
      .slider(0, 2)
      .non_negative();
  k.surface();
  k.shapes_follow();
  k.vector("from", {0, 1, 0}, "m", "Its start");
  k.vector("to", {1, 1, 0}, "m", "Its end");
  k.number("length", 0, "m", "At rest; 0 takes the length that it starts with. A slack rope starts sagging")
      .slider(0, 5)
      .valid(0, farthest);
  k.rows("path", 3, "m", "Points that it starts along, in place of `from` and `to`");
  k.last().excludes = {"from", "to"};
  k.integer("segments", 40, "It has one particle more").slider(1, 200).valid(1, 1e9);
  k.number("radius", 0.005, "m", "Half its thickness, which `scale` leaves alone")
      .log_slider(0.001, 0.05)
      .valid(1e-6, farthest);
  k.placement_and_velocity();
  return k.finish(Id::rope, "rope", "A rope with thickness");
}

ThingKind ball_kind() {
  KindBuilder k;
  k.number("mass", 1, "kg", "Of a solid sphere").log_slider(0.02, 20).valid(1e-12, 1e12);
  k.number("elasticity", 0, "", "The share of its speed that it keeps in a bounce").valid(0, 1);
  k.surface();
  k.shapes_follow();
  k.number("radius", 0.1, "m", "Of the sphere").log_slider(0.01, 0.5).valid(1e-6, farthest);
  k.placement_and_velocity();
  k.vector("spin", {0, 0, 0}, "°/s", "At the start");
  return k.finish(Id::ball, "ball", "A solid sphere that spins and rolls");
}

ThingKind collider_kind() {
  KindBuilder k;
  k.surface(true);
  k.position();
  k.vector("velocity", {0, 0, 0}, "m/s", "It keeps this");
  k.vector("spin", {0, 0, 0}, "°/s", "About its position");
  k.shapes_follow();
  k.choice("shape", "sphere", {"sphere", "box", "capsule", "mesh"}, "Which of the next keys describe it");
  k.last().default_in_words = "by the keys given";
  k.number("radius", 0.1, "m", "Of a sphere or a capsule").log_slider(0.005, 1).valid(1e-6, farthest);
  k.vector("size", {0.5, 0.5, 0.5}, "m", "Of a box, about its origin");
  k.parameters.back().lowest = 1e-6;
  k.vector("from", {0, 0, 0}, "m", "One end of a capsule's axis");
  k.vector("to", {0, 1, 0}, "m", "The other end");
  k.file("mesh", "An OBJ or glTF file: open or closed, and concave too");
  k.last().excludes = {"radius", "size", "from", "to"};
  k.rotation_and_scale();
  k.rows("keys", 7, "s, m, °",
         "Its `time`, `position` and `rotation` at some moments, in place of `velocity` and `spin`");
  k.last().form = Form::poses;
  return k.finish(Id::collider, "collider", "Something that nothing pushes back");
}

ThingKind character_kind() {
  KindBuilder k;
  k.number("friction", 0.5, "", "Of its skin").slider(0, 1.5).non_negative();
  k.toggle("show_source", false, "Draw the skeleton of `motion` beside it");
  k.shapes_follow();
  k.file("mesh", "A .gltf, .glb or .vrm file");
  k.last().default_in_words = "a mannequin";
  k.text("animation", "",
         "One of the mesh's own, or of a glTF `motion`'s, by name or number; `walk` and `run` are also built "
         "in");
  const MotionParameters moves(k);
  k.key_of(moves.lead_in).default_in_words = "0, or 1 if it wears cloth";
  k.key_of(moves.arm_space).default_in_words = "0, or 0.012 if it wears cloth";
  k.key_of(moves.map).form = Form::pairs;
  k.number("arms_down", 0, "°",
           "The lead-in of a `motion` starts with the arms this far below the rest pose, to be in sleeves "
           "that were modelled so")
      .slider(0, 90)
      .valid(-90, 90);
  k.position();
  k.rotation_and_scale();
  return k.finish(Id::character, "character", "A skinned figure that plays a clip");
}

ThingKind pin_kind() {
  KindBuilder k;
  k.shapes_follow();
  k.selection();
  k.text("to", "world",
         "The collider, character, ball or body that they go with; a ball or body feels the pull");
  k.number("until", never, "s", "It lets go then").slider(0, 10).non_negative();
  k.last().default_in_words = "never";
  return k.finish(Id::pin, "pin", "Holds particles where they are, relative to something");
}

ThingKind force_kind() {
  KindBuilder k;
  k.vector("force", {0, 0, 0}, "N", "Shared equally among the particles");
  k.number("start", 0, "s", "When it begins").slider(0, 10).non_negative();
  k.number("until", never, "s", "When it ends").slider(0, 10).non_negative();
  k.last().default_in_words = "never";
  k.number("duration", 0.5, "s", "How long it acts after its key").slider(0, 3).non_negative();
  k.shapes_follow();
  k.text("key", "", "A letter or digit that sets it off, in place of `start` and `until`");
  k.last().excludes = {"start", "until"};
  k.selection();
  return k.finish(Id::force, "force", "A push");
}

ThingKind probe_kind() {
  KindBuilder k;
  k.shapes_follow();
  k.selection();
  return k.finish(Id::probe, "probe", "Reports the position and velocity of some particles' centre of mass");
}

ThingKind shadow_kind() {
  KindBuilder k;
  k.number("height", 0, "m", "At which the shadow is drawn").slider(0, 2).valid(-farthest, farthest);
  k.shapes_follow();
  k.text("body", "", "The cloth");
  return k.finish(Id::shadow, "shadow", "Draws and measures the shadow that a cloth casts straight down");
}

ThingKind exact_kind() {
  KindBuilder k;
  k.list("polynomial", {0}, "", "a, b, c and so on, of a + b·t + c·t²; one number is a constant")
      .slider(-10, 10);
  k.last() = {.form = Form::one_or_list, .most = 10};
  k.rows("waves", 3, "", "Each [A, ω, φ] adds A·cos(ω·t + φ), with ω in rad/s and φ in degrees");
  k.number("until", never, "s", "It keeps its value from then on, as when a ball has landed")
      .slider(0, 10)
      .non_negative();
  k.last().default_in_words = "never";
  k.rows("curve", 3, "m", "Points of a line that is drawn in the scene, such as the shape at rest");
  k.color("black");
  k.shapes_follow();
  k.text("of", "", "The column that it predicts, such as bob.y");
  return k.finish(Id::exact, "exact", "A known answer, to plot beside a result");
}

ThingKind label_kind() {
  KindBuilder k;
  k.text("text", "", "What it says");
  k.last().default_in_words = "its name";
  k.vector("position", {0, 0, 0}, "m", "Of its middle");
  k.color("black");
  return k.finish(Id::label, "label", "Words in the picture");
}

ThingKind camera_kind() {
  KindBuilder k;
  k.optional_point("target", "What it looks at");
  k.last().default_in_words = "the middle";
  k.number("distance", 0, "m", "From the target; 0 frames everything").slider(0, 20).valid(0, farthest);
  k.number("yaw", 30, "°", "About y; at 0 it looks along -z").slider(-180, 180);
  k.number("pitch", 20, "°", "How far it looks down").slider(-89, 89).valid(-90, 90);
  k.text("follow", "", "A body, ball, collider or character that it moves with; \"world\" is all the bodies");
  k.last().default_in_words = "a scene's only character";
  k.toggle("show_strain", false, "Colour each cloth by the strain of its threads");
  return k.finish(Id::camera, "camera", "The view");
}

}  // namespace

const FileKey* ThingKind::find(std::string_view key) const {
  const auto found = std::ranges::find_if(keys, [&](const FileKey& k) { return k.parameter.name == key; });
  return found == keys.end() ? nullptr : &*found;
}

std::span<const ThingKind> thing_kinds() {
  static const std::vector<ThingKind> kinds{world_kind(), points_kind(), lattice_kind(),  cloth_kind(),
                                            rope_kind(),  ball_kind(),   collider_kind(), character_kind(),
                                            pin_kind(),   force_kind(),  probe_kind(),    shadow_kind(),
                                            exact_kind(), label_kind(),  camera_kind()};
  return kinds;
}

bool is_for_other_shapes(std::string_view key, std::string_view shape) {
  if (key == "radius") return shape != "sphere" && shape != "capsule";
  if (key == "size") return shape != "box";
  return (key == "from" || key == "to") && shape != "capsule";
}

bool can_be_a_force_key(std::string_view key) {
  return key.size() == 1 && ((key[0] >= 'a' && key[0] <= 'z') || (key[0] >= '0' && key[0] <= '9'));
}

}  // namespace kinelab::app
