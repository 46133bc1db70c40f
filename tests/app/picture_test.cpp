// Light, shade and the look of cloth.
#include "app/cloth/surface.hpp"
#include "app/window/preferences.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/snapshot.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using render::Quality;

// A strip from z = -1 to 1 through these points of x and y. It faces up where they run along x.
render::DrawList strip_through(const std::vector<glm::vec2>& points, const render::Material& material) {
  render::DrawList list;
  list.stage.ground = false;
  render::Mesh& mesh = list.meshes.add();
  mesh.material = material;
  for (unsigned i = 0; i < 2 * points.size(); i += 2) {
    mesh.geometry.positions.insert(mesh.geometry.positions.end(), {{points[i / 2], -1}, {points[i / 2], 1}});
    if (i > 0)
      mesh.geometry.triangles.insert(mesh.geometry.triangles.end(), {{i - 2, i - 1, i}, {i, i - 1, i + 1}});
  }
  return list;
}

render::Material red_cloth() { return cloth_material(render::palette::red, render::Pattern::plain); }

TEST(ClothPicture, ACoarseArchIsRoundAndItsWireframeIsNot) {
  std::vector<glm::vec2> arch;
  for (int i = 0; i <= 4; ++i)
    arch.emplace_back(-std::cos(i * std::numbers::pi / 4), std::sin(i * std::numbers::pi / 4));
  const glm::vec3 between(std::sin(std::numbers::pi / 8), std::cos(std::numbers::pi / 8),
                          0);  // the chord is at 0.924
  Studio studio;
  render::Material material = red_cloth();
  material.wireframe = true;
  // Seen along that chord, the arch's outline is where its middle is.
  const auto reaches = [&](const render::Material& drawn, float radius) {
    const glm::vec3 along(between.y, -between.x, 0);
    return studio.take(strip_through(arch, drawn), radius * between, along, 0.5F).at(radius * between).a ==
           255;
  };
  EXPECT_TRUE(reaches(red_cloth(), 0.97F));
  EXPECT_FALSE(reaches(red_cloth(), 1.03F));
  EXPECT_FALSE(reaches(material, 0.97F));
}

TEST(ClothPicture, ItsEdgeHasThicknessItsBackIsPalerAndItShinesEdgeOn) {
  Studio studio;
  render::Material material = red_cloth();
  material.hem = 0.04F;
  const render::DrawList sheet = strip_through({{-1, 0}, {1, 0}}, material);
  const Snapshot edge_on = studio.take(sheet, {0, 0, 1}, {0, 0, 1}, 0.4F);
  for (const float side : {-1.0F, 1.0F}) {
    EXPECT_EQ(edge_on.at({0, side * 0.015F, 1}).a, 255);
    EXPECT_EQ(edge_on.at({0, side * 0.03F, 1}).a, 0);
  }
  const auto paleness = [&](glm::vec3 toward_eye) {
    const glm::vec4 color = studio.take(sheet, {}, toward_eye, 0.4F).at({});
    return color.b / color.r;
  };
  EXPECT_GT(paleness({0, -1, 0}), paleness({0, 1, 0}) + 0.2);
  EXPECT_GT(paleness({0, 0.1F, 1}), paleness({0, 1, 0}) + 0.08);
}

// The wall faces the key light, so it casts no shadow on the floor.
TEST(Shade, ACornerIsDarkerAtFullQualityAndOpenFloorIsNot) {
  Studio studio;
  const render::DrawList corner =
      strip_through({{-1, 0}, {0, 0}, {0, 1}}, {.color = {0.5F, 0.5F, 0.5F, 1}, .faceted = true});
  const Snapshot full = studio.take(corner, {}, {-1, 1, 0}, 2),
                 medium = studio.take(corner, {}, {-1, 1, 0}, 2, {.quality = Quality::medium});
  EXPECT_LT(full.at({-0.03F, 0, 0}).g, medium.at({-0.03F, 0, 0}).g - 10);
  EXPECT_NEAR(full.at({-0.6F, 0, 0}).g, medium.at({-0.6F, 0, 0}).g, 1);
}

TEST(Shade, AShadowIsSharpAtItsCastersFootAndSoftAtItsHead) {
  Studio studio;
  render::DrawList post;
  post.boxes.push_back({{0, 1, 0}, {0.2F, 1, 0.001F}, render::palette::grey});
  // In millimetres, along the line where the post's shadow is from this height.
  const auto penumbra = [&](float height) {
    const glm::vec3 edge = glm::vec3(0.2F, 0, 0) + height / 0.85F * glm::vec3(0.5F, 0, -0.55F);
    const Snapshot ground = studio.take(post, edge, {0, 1, -0.2F}, 0.5F);
    EXPECT_GT(ground.at(edge - glm::vec3(0.2F, 0, 0)).a, 70);
    int width = 0;
    for (int x = -200; x < 200; ++x) {
      const int shade = ground.at(edge + glm::vec3(x / 1000.0, 0, 0)).a;
      width += shade > 10 && shade < 70 ? 1 : 0;
    }
    return width;
  };
  EXPECT_GT(penumbra(1.6F), 3 * penumbra(0.1F));
}

TEST(Shade, TheGroundIsDarkUnderABallOnItsSunnySideToo) {
  Studio studio;
  render::DrawList ball;
  ball.spheres.push_back({{1, 0.5F, 2}, 0.5F, render::palette::grey});
  const Snapshot ground = studio.take(ball, {1, 0, 2}, {-1, 0.2F, 1}, 2);
  EXPECT_THAT(ground.at({0.72F, 0, 2.28F}).a, testing::AllOf(testing::Gt(15), testing::Lt(100)));
  EXPECT_EQ(ground.at({0.3F, 0, 2.7F}).a, 0);
}

TEST(Scenery, FollowsTheCameraAndTheStageFromPictureToPicture) {
  render::DrawList empty;
  const auto afresh = [&](glm::vec3 toward_eye) {
    return Studio().take(empty, {}, toward_eye, 3, {}).image.bytes;
  };
  const std::vector<std::uint8_t> first = afresh({0, 1, 2}), turned = afresh({1, 1, 2});
  ASSERT_FALSE(first == turned);
  Studio studio;
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(studio.take(empty, {}, {0, 1, 2}, 3, {}).image.bytes == first);
  EXPECT_TRUE(studio.take(empty, {}, {1, 1, 2}, 3, {}).image.bytes == turned);
  empty.stage.backdrop = render::Backdrop::night;
  EXPECT_LT(studio.take(empty, {}, {1, 1, 2}, 3, {}).at({}).g, 70);
}

TEST(DrawingQuality, OnlyTheFullOneSmoothsEdgesAndTheCommandLineChoosesIt) {
  const TemporaryFolder folder;
  const auto blended_pixels = [&](const std::string& quality) {
    EXPECT_TRUE(runs({"run", "rope", "--frames", "1", "--size", "160x90", "--transparent", "--quality",
                      quality, "--png", folder / quality}));
    const sim::Image image = read_image(folder / (quality + "/0000.png"));
    int count = 0;
    for (std::size_t i = 3; i < image.bytes.size(); i += 4) count += image.bytes[i] == 191 ? 1 : 0;
    return count;
  };
  EXPECT_GT(blended_pixels("full"), 3);
  EXPECT_EQ(blended_pixels("Low"), 0);
  EXPECT_THAT(run_kinelab({"run", "rope", "--quality", "best"}).errors,
              testing::AllOf(testing::HasSubstr("--quality"), testing::HasSubstr("low, medium or full")));
}

TEST(DrawingQuality, IsKeptInTheSettings) {
  const TemporaryFolder folder;
  for (const std::optional<Quality> quality : {std::optional(Quality::medium), std::optional<Quality>()}) {
    save_preferences({.quality = quality}, folder / "settings.toml");
    EXPECT_EQ(load_preferences(folder / "settings.toml").quality, quality);
  }
}

}  // namespace
}  // namespace kinelab::app
