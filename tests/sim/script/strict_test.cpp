// No line of a script, and no argument, is passed over in silence.
#include <cmath>

#include "sim/io/obj.hpp"
#include "sim/io/text.hpp"
#include "sim/script/bones_player.hpp"
#include "sim/script/fluid_script.hpp"
#include "sim/script/ray_scene.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

const std::string springs_start = "txts 9 9 a 2\nradius 1\n";

TEST(PastedSpaces, AreSpacesInEveryReader) {
  for (const std::string gap : {"\u00A0", "\xA0", "\u202F", "\u2009", "\u3000", " \u200B", "\uFEFF "}) {
    const std::string text = springs_start + "ball" + gap + "1 2 3 0 0 0\nsun" + gap + "0 1 0";
    const SpringsScript springs(text, "a");
    EXPECT_EQ(springs.start.balls.size(), 1);
    EXPECT_EQ(RayScene(text, "a", springs).suns.size(), 1);
    EXPECT_EQ(FluidScript("pngs 9 9 a 2\ndiffuse" + gap + "2", "a").constants.diffuse, 2);
    EXPECT_EQ(BonesScript("pngs 9 9 a 2\n" + gap + "xyz" + gap + "1 2 3", "a").instructions.size(), 1);
    EXPECT_EQ(read_obj("v 0 0 0\nv 1 0 0\nv" + gap + "0 0 1\nf 1 2" + gap + "3", "a").triangles.size(), 1);
    EXPECT_EQ(trimmed(gap + "voil\u00E0 " + gap), "voil\u00E0");
  }
}

TEST(PastedSpaces, OfNoWidthInsideAKeywordAreNamed) {
  const auto named = AllOf(StartsWith("a:3: "), HasSubstr("invisible"));
  EXPECT_THAT(error_of([] { SpringsScript(springs_start + "ball\u200B1 2 3 0 0 0", "a"); }), named);
  EXPECT_THAT(error_of([] { FluidScript("pngs 9 9 a 2\nconfine\ndif\u00ADfuse 2", "a"); }), named);
  EXPECT_THAT(error_of([] { read_obj("\n\nv\u200B1 2 3", "a"); }), named);
}

TEST(SpringsScript, WarnsOfAKeywordThatTheRayTracerLacksToo) {
  const SpringsScript script(springs_start + "bal 1 2 3 0 0 0\nshininess 1\nbal 0 0 0 0 0 0\n# note\n", "a");
  EXPECT_THAT(script.header.warnings,
              testing::ElementsAre(AllOf(StartsWith("a:3: "), HasSubstr("did you mean 'ball'"))));
  EXPECT_THAT(script.scene_file(script.start, 0), HasSubstr("bal 1 2 3"));
  EXPECT_THAT(error_of([] { SpringsScript(springs_start + "gravity 0-1 0", "a"); }), HasSubstr("'0-1'"));
}

TEST(ScriptArguments, ThatMakeNoSenseThrow) {
  ScriptReader reader("diffuse 2", "a", ScriptKind::fluid);
  EXPECT_TRUE(reader.arguments().empty());
  EXPECT_THROW(reader.fail_usage("before any line"), InputError);
  ASSERT_TRUE(reader.next_command());
  EXPECT_THROW(reader.number_at(1), InputError);
  EXPECT_THROW(reader.count_at(1, 9, "things"), InputError);
  EXPECT_THROW(commands_of(static_cast<ScriptKind>(3)), InputError);
  EXPECT_THROW(ScriptHeader().frame_name(-1, ".png"), InputError);
  EXPECT_THROW(play_bones(BonesScript("pngs 9 9 a 2", "a"), std::nan("")), InputError);
  BonesScript bones("pngs 9 9 a 2\nxyz 1 2 3", "a");
  bones.instructions[0].operands[2] = 99;
  EXPECT_THROW(play_bones(bones, 0), InputError);
  bones.instructions[0].operands.pop_back();
  EXPECT_THROW(play_bones(bones, 0), InputError);

  SpringsScript script(springs_start + "ball 1 2 3 0 0 0", "a");
  EXPECT_THROW(script.scene_file(BallWorld(), 0), InputError);
  EXPECT_THROW(RayScene("sun 0 1 0", "a", script), InputError);
  script.updates_per_frame = 0;
  EXPECT_THROW(script.advance(script.start), InputError);
}

}  // namespace
}  // namespace kinelab::sim
