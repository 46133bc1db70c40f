// An OBJ's own colours and texture, and the check on one that has none.
#include "app/cloth/panels.hpp"
#include "app/scene_file/scene_file.hpp"
#include "app/simulation/recording.hpp"
#include "sim/io/mtl_file.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/snapshot.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(MtlFile, IsTheSameHoweverItIsSaved) {
  const std::string plain = sample_text("flag.mtl");
  std::string windows =
      "\xEF\xBB\xBF" + replaced(replaced(plain, "map_Kd -s", "MAP_KD\t-S"), "Kd 1 0", "\tkd\t1  0");
  for (std::size_t at = 0; (at = windows.find('\n', at)) != std::string::npos; at += 2)
    windows.insert(at, "\r");
  for (const std::string& text : {plain, windows}) {
    const sim::MtlFile file = sim::read_mtl_file(text, "a");
    EXPECT_THAT(file.warnings, testing::IsEmpty());
    EXPECT_EQ(file.materials.at("red").color, glm::vec3(1, 0, 0));
    EXPECT_EQ(file.materials.at("pale grey").color, glm::vec3(0.5F));
    const sim::MtlFile::Material& print = file.materials.at("print");
    EXPECT_EQ(print.image, "images\\a print.png");
    EXPECT_EQ(glm::vec4(print.scale, print.offset), glm::vec4(2, 1, 0.5F, 0));
    EXPECT_TRUE(print.is_clamped);
  }
}

TEST(MtlFile, SkipsALineThatMakesNoSenseAndSaysWhere) {
  const sim::MtlFile file = sim::read_mtl_file(
      "Kd 1 1 1\nnewmtl a\nKd 0 1 0\nKd 255 0 0\nKd 0,5 0 0\nKd 1 1\nmap_Kd\nmap_Kd -x a.png", "a.mtl");
  EXPECT_THAT(file.warnings,
              ElementsAre(HasSubstr("a.mtl:1: a colour needs a `newmtl`"),
                          HasSubstr("a.mtl:4: `Kd` runs from 0 to 1"), HasSubstr("a.mtl:5: "),
                          HasSubstr("a.mtl:6: `Kd` takes"), HasSubstr("a.mtl:7: `map_Kd` needs"),
                          HasSubstr("a.mtl:8: `map_Kd` has no option '-x'")));
  EXPECT_EQ(file.materials.at("a").color, glm::vec3(0, 1, 0));
}

// Three level squares in a row along x: of a red material, of a texture, and of blue vertices. They are wound
// to face down, which `drape` turns over. The texture is green at its top left, and else white.
class ColoredObj : public testing::Test {
 protected:
  ColoredObj() {
    sim::Image image(8, 8, 3);
    for (int y = 0; y < 8; ++y) {
      for (int x = 0; x < 8; ++x) {
        for (int c = 0; c < 3; ++c) image.bytes[image.offset(x, y) + c] = x < 4 && y < 4 && c != 1 ? 0 : 255;
      }
    }
    folder.write("print.png", sim::encode_png(image));
    folder.write("my dyes.mtl", "newmtl red\nKd 1 0 0\nnewmtl print\nKd 0 0 0\nmap_Kd C:\\art\\Print.PNG\n");
  }

  // A letter for the hue at the middle of each outer square, and at three corners of the texture.
  std::string hues(const Simulation& simulation, float scale, float height) {
    render::DrawList list;
    simulation.scene().draw(simulation.settings(), list);
    const Snapshot picture = studio.take(list, {0, height, 0}, {0, 1, 0}, 4 * scale);
    std::string letters;
    for (const glm::vec2 place : {glm::vec2(-1, 0), {1, 0}, {-0.3, -0.3}, {0.3, -0.3}, {-0.3, 0.3}}) {
      const glm::ivec4 c = picture.at({scale * place.x, height, scale * place.y});
      letters += c.r > c.g + 60 ? 'r' : c.g > c.b + 60 ? 'g' : c.b > c.r + 60 ? 'b' : 'w';
    }
    return letters;
  }
  Simulation scene_of(const std::string& thing, const std::vector<Assignment>& changes = {}) {
    const std::string path =
        folder.write("a.toml", "version = 1\n" + thing + "\nmesh = \"a.obj\"\nposition = [0, 1, 0]");
    return Simulation(start_of(read_scene_file(path)).type(), changes);
  }

  TemporaryFolder folder;
  Studio studio;
  std::string obj = folder.write("a.obj",
                                 "mtllib my dyes.mtl\nv -1.5 0 -.5\nv -1.5 0 .5\nv -.5 0 -.5\nv -.5 0 .5\nv "
                                 ".5 0 -.5 0 0 1\nv .5 0 .5 0 0 1\n"
                                 "v 1.5 0 -.5 0 0 1\nv 1.5 0 .5 0 0 1\nvt 0 1\nvt 1 1\nvt 1 0\nvt 0 0\n"
                                 "usemtl red\nf 1 3 4 2\nf 5 7 8 6\nusemtl print\nf 3/1 5/2 6/3 4/4\n");
};

TEST_F(ColoredObj, ShowsItsColoursInDrapeAndInSceneFilesUntilItIsDyed) {
  EXPECT_EQ(hues(Simulation("drape", {{"file", obj}, {"width", "1.5"}}), 0.5F, 0.62F), "rbgww");
  EXPECT_EQ(hues(scene_of("[cloth.a]"), 1, 1), "rbgww");
  EXPECT_EQ(hues(scene_of("[collider.a]"), 1, 1), "rbgww");
  EXPECT_EQ(hues(scene_of("[collider.a]\ncolor = \"red\""), 1, 1), "rrrrr");
  EXPECT_EQ(hues(scene_of("[cloth.a]\npattern = \"plain\"", {{"a.color", "0,0,1"}}), 1, 1), "bbbbb");
}

TEST_F(ColoredObj, OpensWithAWarningIfItsOtherFilesAreMissing) {
  const auto warnings = [&] { return Simulation("drape", {{"file", obj}}).scene().warnings(); };
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("scaled by")));
  folder.write("print.png", "not an image");
  EXPECT_THAT(warnings().at(0), testing::ContainsRegex("dyes.mtl:5: .*print.png: cannot read the image"));
  folder.write("my dyes.mtl", "newmtl red\n");
  EXPECT_THAT(warnings().at(0), HasSubstr("a.obj:17: no `mtllib` has the material 'print'"));
  std::filesystem::remove(folder / "my dyes.mtl");
  EXPECT_THAT(warnings(), ElementsAre(testing::ContainsRegex("a.obj:1: cannot read .*my dyes.mtl"),
                                      HasSubstr("scaled by")));
}

TEST_F(ColoredObj, NoOutputMayReplaceItsLibraryOrItsTexture) {
  scene_of("[cloth.a]");
  for (const std::string& target : {obj, folder / "a.toml"}) {
    for (const std::string& input : {folder / "my dyes.mtl", folder / "print.png"}) {
      const std::string before = sim::read_file(input);
      EXPECT_NE(run_kinelab({"run", target, "--frames", "1", "--csv", input}).status, 0) << input;
      EXPECT_EQ(sim::read_file(input), before);
    }
  }
}

// A flared skirt, which can be cut from flat cloth. Its texture, if it has one, is stretched to a rectangle.
TEST(FlatPanels, KeepTheLengthsOnASkirt) {
  constexpr int around = 32, rows = 8;
  for (const bool has_texture : {false, true}) {
    sim::ObjFile file;
    for (unsigned row = 0; row <= rows; ++row) {
      for (unsigned i = 0; i <= around; ++i) {
        const double angle = 2 * std::numbers::pi * i / around, radius = 0.2 + 0.02 * row;
        file.vertices.emplace_back(radius * std::cos(angle), -0.1 * row, radius * std::sin(angle));
        file.uvs.emplace_back(1.0 * i / around, 1.0 * row / rows, 0);
        const auto corner = [&](unsigned back) {
          const unsigned vertex = row * (around + 1) + i - back;
          return sim::ObjFile::Corner{vertex, has_texture ? static_cast<int>(vertex) : -1};
        };
        if (row > 0 && i > 0)
          file.faces.push_back({corner(0), corner(1), corner(around + 2), corner(around + 1)});
      }
    }
    const sim::ObjSurface skirt = sim::read_obj_surface(sim::write_obj_file(file), "a");
    const std::vector<glm::vec2> uvs = flat_panels(skirt.mesh.positions, skirt.mesh.triangles, &skirt);
    double worst = 0;
    for (std::size_t t = 0; t < skirt.mesh.triangles.size(); ++t) {
      for (int i = 0, next = 2; i < 3; next = i++) {
        const glm::uvec3 points = skirt.mesh.triangles[t];
        const double length = distance(skirt.mesh.positions[points[i]], skirt.mesh.positions[points[next]]);
        worst = std::max(worst, std::abs(distance(uvs[3 * t + i], uvs[3 * t + next]) / length - 1));
      }
    }
    EXPECT_LT(worst, 0.05) << has_texture;
  }
}

}  // namespace
}  // namespace kinelab::app
