#include <algorithm>

#include "check.hpp"
#include "sim/script/bones_player.hpp"
#include "sim/script/bones_script.hpp"
#include "sim/script/fluid_script.hpp"
#include "sim/script/language.hpp"
#include "sim/script/ray_scene.hpp"
#include "sim/script/script_reader.hpp"
#include "sim/script/springs_script.hpp"

namespace user {
namespace {

void use_fluid_language() {
  constexpr std::string_view text = "pngs 8 6 a- 10\nfps 24\nheat 1 0.5 0.25\nDIFFUSE 2\nsubsample 3\n";
  CHECK(detect_script_kind(text, "a.txt") == ScriptKind::fluid && name_of(ScriptKind::bones) == "bones");
  const Command* heat = find_command(ScriptKind::fluid, "HEAT");
  CHECK(heat != nullptr && heat->keyword == "heat" && heat->arguments == "H B M");
  CHECK(std::ranges::count(commands_of(ScriptKind::springs), "tet", &Command::keyword) == 1);

  const FluidScript script(text, "a.txt");
  CHECK(script.constants.buoyancy == 0.5 && script.constants.diffuse == 2 && script.noise == 0.25);
  CHECK(script.steps_per_image == 3 && script.header.frame_name(7, ".png") == "a-007.png");

  ScriptReader reader(text, "a.txt", ScriptKind::fluid);
  CHECK(reader.next_command() && reader.header().frames == 10 && reader.next_command_or_text());
  CHECK(reader.keyword() == "fps" && reader.arguments().size() == 1 && reader.number_at(0) == 24);
  CHECK(reader.count_at(0, 100, "frames") == 24 && throws([&] { reader.fail_usage("why"); }));
  CHECK(throws([&] { reader.at_this_line([] { throw InputError("why"); }); }));
  reader.warn("why");
  while (reader.next_command()) {
  }
  const ScriptHeader header = reader.finish();
  CHECK(header.width == 8 && header.height == 6 && header.base == "a-" && header.fps == 24);
  CHECK(header.warnings == std::vector<std::string>{"a.txt:2: why"});
}

void use_bones_language() {
  const BonesScript script(
      "pngs 8 8 a 10\nmul angle f 10\nobject arrow world\neuler xyz 0 0 angle\ncolor 1 0 0\n"
      "xyz 1 0 0\nxyz 0 1 0\nxyz 0 0 1\ntrif 1 2 3\n",
      "a.txt");
  CHECK(script.file_name == "a.txt" && script.header.frames == 10);
  CHECK(script.value_names[BonesScript::frame_value] == "f" &&
        script.value_names[BonesScript::length_value] == "l");
  CHECK(script.object_names[BonesScript::world_name] == "world");
  CHECK(script.object_names[BonesScript::camera_name] == "camera");
  using Op = BonesScript::Operation;
  const BonesScript::Instruction& product = script.instructions.at(0);
  CHECK(product.operation == Op::mul && product.line == 2 && script.value_names[product.subject] == "angle");
  CHECK(script.values[product.operands.at(1)] == 10 &&
        script.instructions.at(1).other == BonesScript::world_name);
  CHECK(script.instructions.at(2).axes == EulerOrder{0, 1, 2});
  for (const Op defining :
       {Op::add, Op::sub, Op::div, Op::pow, Op::sin, Op::cos, Op::piecewise, Op::lerp, Op::bez})
    CHECK(defining < Op::autobez);
  for (const Op other : {Op::iflt, Op::jump, Op::loadp, Op::color, Op::object, Op::xyz, Op::trif,
                         Op::position, Op::origin, Op::scale, Op::quaternion, Op::euler, Op::anyscale,
                         Op::bone, Op::track, Op::trackroll, Op::trackscale, Op::trackstretch, Op::fabrik})
    CHECK(other > Op::autobez);

  check_bones(script);
  const BonesFrame frame = play_bones(script, 9);
  const BonesFrame::Triangle& triangle = frame.triangles.at(0);
  const BonesFrame::Object& arrow = frame.objects.at(2);
  CHECK(near(triangle.corners[0], {0, 1, 0}) && near(triangle.color, {1, 0, 0}));
  CHECK(script.object_names[arrow.name] == "arrow" && arrow.parent == 0 && near(arrow.world[0][1], 1));
  CHECK(frame.camera() == glm::dmat4(1) && frame.projection == glm::dmat4(1));
}

void use_springs_language() {
  constexpr std::string_view text =
      "txts 8 8 a 10\nradius 1\ngravity 0 -2 0\nsubsample 2\ncolor 1 0 0\nball 0 5 0 1 0 0\nanchor 9 9 9 0 0 "
      "0\n"
      "sphere 1 2 3 4\nplane 0 1 0 0\nsun 0 1 0\nbulb 5 5 5\nxyz 0 0 0\nxyz 1 0 0\nxyz 0 1 0\ntrif 1 2 3\n"
      "eye 0 0 6\n";
  const SpringsScript script(text, "a.txt");
  BallWorld world = script.start;
  script.advance(world);
  CHECK(script.updates_per_frame == 2 && script.header.frames == 10 &&
        near(world.balls[0].position, {1, 4, 0}));
  CHECK(script.scene_file(world, 1).starts_with("png 8 8 a001.png\n"));
  using Piece = SpringsScript::Piece;
  const Piece& balls = script.pieces.at(1);
  CHECK(balls.kind == Piece::Kind::balls && balls.line == 6 && balls.first == 0 && balls.count == 1);
  CHECK(balls.text.ends_with("color 1 0 0\n") && script.pieces[0].kind == Piece::Kind::header);
  CHECK(script.pieces.at(2).kind == Piece::Kind::anchors && script.pieces.at(3).kind == Piece::Kind::text);

  const RayScene scene(text, "a.txt", script);
  const RayScene::Item& sphere = scene.spheres.at(0);
  const RayScene::Triangle& triangle = scene.triangles.at(0);
  CHECK(sphere.numbers == glm::vec4(1, 2, 3, 4) && near(sphere.color, {1, 0, 0}));
  CHECK(near(triangle.corners[1], {1, 0, 0}) && triangle.color == sphere.color);
  CHECK(scene.planes.size() == 1 && scene.suns.size() == 1 && scene.bulbs.size() == 1);
  CHECK(scene.ball_colors.at(0) == sphere.color && scene.anchor_colors.at(0) == sphere.color);
  CHECK(near(scene.eye, {0, 0, 6}) && near(scene.forward, {0, 0, -1}) && near(scene.up, {0, 1, 0}));
}

}  // namespace

void use_scripts() {
  use_fluid_language();
  use_bones_language();
  use_springs_language();
}

}  // namespace user
