// libFuzzer targets, one for each reader; KINELAB_READER picks it. Each uses what it has read, since a bad
// index only shows when it is followed. The only errors allowed are InputError and Diverged.
#include <cstdlib>
#include <map>

#include "app/export/csv.hpp"
#include "app/export/tables.hpp"
#include "app/scene_file/scene_file.hpp"
#include "app/simulation/recording.hpp"
#include "app/simulation/simulation.hpp"
#include "sim/core/error.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/mtl_file.hpp"
#include "sim/io/obj.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/script/bones_player.hpp"
#include "sim/script/fluid_script.hpp"
#include "sim/script/ray_scene.hpp"
#include "sim/skin/skinning.hpp"
#include "sim/springs/shape.hpp"
#include "tests/support/files.hpp"

namespace {

using namespace kinelab;
using namespace kinelab::sim;

void play(const MotionClip& clip) {
  write_bvh(clip.skeleton, 2, clip.rate,
            [&](int frame) { return clip.pose(frame * 0.7 * (clip.frames - 1)); });
}

void bones(std::string_view text) {
  const BonesScript script(text, "a");
  for (const double frame : {0, 17}) play_bones(script, frame);
}

void springs(std::string_view text) {
  const SpringsScript script(text, "a");
  const RayScene scene(text, "a", script);
  if (script.start.balls.size() > 500) return;
  BallWorld world = script.start;
  for (int i = 0; i < 2; ++i) world.update(1);
  script.scene_file(world, 1);
}

void fluid(std::string_view text) {
  const FluidScript script(text, "a");
  Fluid small(1 + script.header.width % 9, 1 + script.header.height % 9, script.noise, 1);
  for (int i = 0; i < 2; ++i) small.step(script.constants);
}

void asf(std::string_view text) { play(rest_clip(read_asf(text, "a"))); }

void amc(std::string_view text) {
  static const AcclaimSkeleton leg = read_asf(read_file(test::sample_path("leg.asf")), "a");
  play(read_amc(text, "a", leg));
}

void bvh(std::string_view text) { play(read_bvh(text, "a")); }

void obj(std::string_view text) {
  const TriangleMesh mesh = read_obj(text, "a");
  mesh_shape(mesh.positions, mesh.triangles);
}

void mtl(std::string_view text) { read_mtl_file(text, "a"); }

void gltf(std::string_view bytes) {
  const Character character = read_gltf(bytes, "a.gltf");
  std::vector<glm::dmat4> world;
  for (const Character::Animation& animation : character.animations) {
    const CharacterPose pose = animate(character, &animation, 0.4);
    forward_kinematics(character.skeleton, pose.joints, world);
    for (const Character::Part& part : character.parts) {
      const auto vertices = posed_vertices(character, part, pose, world, SkinningMethod::dual_quaternion);
      for (const glm::uvec3& t : part.triangles) (void)vertices.at(std::max({t.x, t.y, t.z}));
    }
  }
}

void toml(std::string_view text) {
  static const test::TemporaryFolder folder;
  app::save_recording(app::load_recording(folder.write("a.toml", text)), folder / "b.toml");
}

// The meshes are given as copies, so no file is read. One short substep keeps a stiff body quick.
void scene(std::string_view text) {
  static const std::map<std::string, std::string> meshes{
      {"table.obj", read_file(test::sample_path("scenes/table.obj"))},
      {"patch.obj", read_file(test::sample_path("scenes/patch.obj"))}};
  const auto type = start_of(app::read_scene_copy("a.toml", std::string(text), meshes)).type();
  if (count_particles(app::Settings({type, &type->declaration}, 1)) > 1500) return;
  app::Simulation simulation(type, {{"world.dt", "0.001"}, {"world.substeps", "1"}});
  for (const app::Key& key : simulation.declaration().keys) simulation.apply(app::KeyPress{key.name});
  simulation.apply(app::Grab{{{0, 9, 0}, {0, -1, 0}}});
  for (int i = 0; i < 2; ++i) simulation.step();
  std::vector<double> probes;
  simulation.measure(probes);
  render::DrawList list;
  simulation.scene().draw(simulation.settings(), list);
  if (const auto body = simulation.body()) app::obj_text(*body);
}

void csv(std::string_view text) { app::parse_csv(text, "a"); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const std::map<std::string, void (*)(std::string_view)> readers{
      {"bones", bones}, {"springs", springs}, {"fluid", fluid}, {"asf", asf},
      {"amc", amc},     {"bvh", bvh},         {"obj", obj},     {"mtl", mtl},
      {"gltf", gltf},   {"toml", toml},       {"csv", csv},     {"scene", scene}};
  static const auto read = readers.at(std::getenv("KINELAB_READER"));
  try {
    read({bytes, size});
  } catch (const InputError&) {
  } catch (const Diverged&) {
  }
  return 0;
}
