// How glTF files look, and where they stand.
#include <fmt/ranges.h>

#include <glm/gtc/matrix_transform.hpp>

#include "app/simulation/orbit.hpp"
#include "app/simulation/target.hpp"
#include "render/context.hpp"
#include "render/renderer.hpp"
#include "tests/app/helpers.hpp"
#include "tests/support/gltf_builder.hpp"

namespace kinelab::app {
namespace {

using namespace test;

std::string sample(const std::string& name) { return sample_text("gltf/" + name); }

// The unit square, once for each material, each 0.1 behind the last.
std::string squares(const std::vector<std::string>& materials, const std::string& rest = "",
                    const GltfBuilder& file = unit_square(), const std::string& attributes = "") {
  std::vector<std::string> nodes, meshes;
  for (int i = 0; i < std::ssize(materials); ++i) {
    nodes.push_back(fmt::format(R"({{"mesh": {}, "translation": [0, 0, {}]}})", i, -0.1 * i));
    meshes.push_back(
        fmt::format(R"({{"primitives": [{{"mode": 6, "material": {}, "attributes": {{"POSITION": 0{}}}}}]}})",
                    i, attributes));
  }
  return file.text(fmt::format(R"("nodes": [{}], "meshes": [{}], "materials": [{}]{})",
                               fmt::join(nodes, ", "), fmt::join(meshes, ", "), fmt::join(materials, ", "),
                               rest));
}

std::string unlit(const std::string& color, const std::string& rest = "") {
  return R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [)" +
         color + "]}" + rest + "}";
}

std::string texture_of(const sim::Image& image) {
  return R"(, "textures": [{"source": 0}], "images": [{"uri": ")" + data_uri(sim::encode_png(image)) +
         R"("}])";
}

// A file in the skinning scene.
class Shown {
 public:
  explicit Shown(const std::string& text, const std::string& up = "auto")
      : simulation("skinning", {{"file", folder.write("a.gltf", text)}, {"up", up}}) {
    simulation.scene().draw(simulation.settings(), list);
  }

  // Where a point of its first mesh is shown.
  glm::vec3 on_stage(glm::vec3 point) const { return list.meshes.begin()->transform * glm::vec4(point, 1); }

  TemporaryFolder folder;
  Simulation simulation;
  render::DrawList list;
};

class GltfPicture : public testing::Test {
 protected:
  // The pixel at a point of the file, seen from a direction. It has no backdrop, so on the ground its alpha
  // is the depth of the shadow.
  glm::ivec4 pixel(const Shown& shown, glm::vec3 point, glm::vec3 toward_eye = {0, 0, 1}) {
    const glm::vec3 at = shown.on_stage(point);
    const render::Camera camera{glm::lookAt(at + 8.0F * toward_eye, at, {0, 1, 0}),
                                glm::perspective(0.002F, 1.0F, 1.0F, 30.0F)};
    renderer_.render(shown.list, camera, {.width = 2, .height = 2, .transparent = true});
    std::uint8_t bytes[16];
    renderer_.read_pixels(bytes, 4);
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
  }
  glm::ivec4 middle(const std::string& text, glm::vec3 toward_eye = {0, 0, 1}) {
    return pixel(Shown(text), {0.5F, 0.6F, 0}, toward_eye);
  }
  // Where the studio's light casts a point of the file on the ground, which is at this height in the file.
  int shadow(const Shown& shown, glm::vec3 point, float ground = 0) {
    const glm::vec3 to_light(-0.5F, 0.85F, 0.55F);
    return pixel(shown, point - to_light * (point.y - ground) / to_light.y, {0.1F, 0.5F, -1}).a;
  }

 private:
  render::HeadlessContext context_;
  render::Renderer renderer_;
};

testing::AssertionResult is_color(glm::ivec4 actual, glm::ivec4 wanted) {
  if (glm::all(glm::lessThanEqual(glm::abs(actual - wanted), glm::ivec4(2))))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("it is {} {} {} {}", actual.r, actual.g, actual.b,
                                                    actual.a);
}

bool is_red(glm::ivec4 color) { return color.r > 150 && color.r > 2 * std::max(color.g, color.b); }

TEST_F(GltfPicture, TheSamplesHaveTheirColours) {
  EXPECT_TRUE(is_red(pixel(Shown(sample("lamp.gltf")), {0, 0.1F, 0})));
  const glm::ivec4 green = middle(sample("texture_offset.gltf"));
  EXPECT_GT(green.g, 150 + green.r);
  const Shown outlined(sample("outline.gltf"));
  EXPECT_TRUE(is_red(pixel(outlined, {0, 0.1F, 0})));
  const glm::ivec4 outline = pixel(outlined, {0.53F, 0, 0});
  EXPECT_LE(std::max({outline.r, outline.g, outline.b}), 56)
      << "glTF's black reflects 4%, which is 56 in sRGB";
  EXPECT_EQ(outline.a, 255);
}

TEST_F(GltfPicture, MaskHidesASurfaceAndItsShadow) {
  const Shown masked(sample("masked.gltf"));
  EXPECT_TRUE(is_red(pixel(masked, {0, 0.1F, 0})));
  EXPECT_EQ(pixel(masked, {1.5F, 0.1F, 0}).a, 0);
  EXPECT_GT(shadow(masked, {0, 0.4F, -0.4F}, -0.5F), 60);
  EXPECT_EQ(shadow(masked, {1.5F, 0.4F, -0.4F}, -0.5F), 0);

  GltfBuilder file = unit_square();
  file.accessor("VEC2", {0, 0, 1, 0, 1, 1, 0, 1});
  sim::Image left_half(2, 1, 4);
  left_half.bytes[3] = 255;
  const Shown holed(
      squares({R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"},
              texture_of(left_half), file, R"(, "TEXCOORD_0": 1)"));
  EXPECT_EQ(pixel(holed, {0.25F, 0.6F, 0}).a, 255);
  EXPECT_EQ(pixel(holed, {0.75F, 0.6F, 0}).a, 0);
  EXPECT_GT(shadow(holed, {0.25F, 0.5F, 0}), 60);
  EXPECT_EQ(shadow(holed, {0.75F, 0.5F, 0}), 0);
}

TEST_F(GltfPicture, BlendGoesFromBackToFrontAndCastsALighterShadow) {
  const std::string blend = R"(, "alphaMode": "BLEND", "doubleSided": true)";
  EXPECT_TRUE(is_color(middle(squares({unlit("1, 0, 0, 0.5")})), {255, 0, 0, 255}));  // OPAQUE
  const std::string two = squares({unlit("1, 0, 0, 0.5", blend), unlit("0, 0, 1, 0.5", blend)});
  EXPECT_TRUE(is_color(middle(two), {170, 0, 85, 191}));
  EXPECT_TRUE(is_color(middle(two, {0, 0, -1}), {85, 0, 170, 191}));
  const auto shadow_at = [&](const char* opacity) {
    return shadow(Shown(squares({unlit(std::string("1, 0, 0, ") + opacity, blend)})), {0.5F, 0.5F, 0});
  };
  EXPECT_NEAR(shadow_at("0.5"), shadow_at("1") / 2.0, 8);
  EXPECT_GT(shadow_at("1"), 60);
}

TEST_F(GltfPicture, BackFacesAreSeenOnlyIfDoubleSided) {
  EXPECT_EQ(middle(squares({unlit("1, 0, 0, 1")}), {0, 0, -1}).a, 0);
  EXPECT_EQ(middle(squares({unlit("1, 0, 0, 1", R"(, "doubleSided": true)")}), {0, 0, -1}).a, 255);
  const std::string mirrored =
      replaced(squares({unlit("1, 0, 0, 1")}), R"("mesh")", R"("scale": [-1, 1, 1], "mesh")");
  EXPECT_EQ(middle(mirrored).a, 255);
  EXPECT_EQ(middle(mirrored, {0, 0, -1}).a, 0);
}

// 0.5 and 0.2 are 188 and 124 in sRGB.
TEST_F(GltfPicture, UnlitEmissiveAndVertexColoursAreExact) {
  GltfBuilder file = unit_square();
  file.accessor<std::uint8_t>("VEC4", {255, 51, 0, 255, 255, 51, 0, 255, 255, 51, 0, 255, 255, 51, 0, 255});
  file.accessor("VEC2", std::vector<float>(8, 0.25F));
  EXPECT_TRUE(
      is_color(middle(squares({unlit("0.5, 1, 1, 1")}, "", file, R"(, "COLOR_0": 1)")), {188, 124, 0, 255}));

  const std::string glowing =
      R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.2, 0.5, 1])";
  EXPECT_TRUE(is_color(middle(squares({glowing + "}"})), {124, 188, 255, 255}));
  sim::Image green_then_black(2, 1, 3);
  green_then_black.bytes[1] = 255;
  EXPECT_TRUE(is_color(middle(squares({glowing + R"(, "emissiveTexture": {"index": 0, "texCoord": 1}})"},
                                      texture_of(green_then_black), file, R"(, "TEXCOORD_1": 2)")),
                       {0, 188, 0, 255}));
}

TEST_F(GltfPicture, ANormalTextureShadesAsTheSameNormalsDo) {
  GltfBuilder file = unit_square();
  file.accessor("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
  file.accessor("VEC3", {0.6, 0.2, 1, 0.6, 0.2, 1, 0.6, 0.2, 1, 0.6, 0.2, 1});
  sim::Image tilt(1, 1, 3);
  tilt.bytes = {204, 153, 255};
  const glm::ivec4 wanted = middle(squares({"{}"}, "", file, R"(, "NORMAL": 2)"));
  EXPECT_FALSE(is_color(middle(squares({"{}"})), wanted));
  EXPECT_TRUE(is_color(
      middle(squares({R"({"normalTexture": {"index": 0}})"}, texture_of(tilt), file, R"(, "TEXCOORD_0": 1)")),
      wanted));
}

TEST_F(GltfPicture, AMetalMirrorsItsSurroundingsAndTexturesSayWhatIsMetalOrHidden) {
  GltfBuilder file = unit_square();
  file.accessor("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
  sim::Image hidden_polished_plastic(1, 1, 3);
  const auto gold = [&](const std::string& finish, const std::string& rest = "", float eye_height = 0) {
    const std::string material =
        R"({"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.5, 0.1, 1], )" + finish + "}" + rest + "}";
    return middle(squares({material}, texture_of(hidden_polished_plastic), file, R"(, "TEXCOORD_0": 1)"),
                  {0, eye_height, 1});
  };
  const std::string metal = R"("roughnessFactor": 0)", plastic = metal + R"(, "metallicFactor": 0)";
  // From below it shows the sky, and from above the floor.
  EXPECT_GT(gold(metal, "", -0.2F).r, gold(metal, "", 0.2F).r + 60);
  EXPECT_NEAR(gold(plastic, "", -0.2F).r, gold(plastic, "", 0.2F).r, 8);
  EXPECT_TRUE(is_color(gold(R"("metallicRoughnessTexture": {"index": 0})"), gold(plastic)));
  EXPECT_LT(gold(plastic, R"(, "occlusionTexture": {"index": 0})").r, gold(plastic).r - 40);
}

TEST_F(GltfPicture, AVrmsRenderQueueOrdersItsTranslucentParts) {
  const std::string blend = R"(, "alphaMode": "BLEND")";
  EXPECT_TRUE(is_color(
      middle(squares(
          {unlit("1, 0, 0, 0.5", blend), unlit("0, 0, 1, 0.5", blend)},
          R"(, "extensions": {"VRMC_vrm": {}, "VRM": {"materialProperties": [{"shader": "VRM/MToon", "renderQueue": 3000},
         {"shader": "VRM/MToon", "renderQueue": 3500}]}})")),
      {85, 0, 170, 191}));
}

TEST(GltfStage, AVrmIsATargetAndFacesTheCamera) {
  const TemporaryFolder folder;
  EXPECT_EQ(resolve_target(folder.write("A.VRM", sample("tube_draco.glb"))).scene, "skinning");
  for (const auto& [extension, forward] : {std::pair{"VRM", -1.0F}, {"VRMC_vrm", 1.0F}}) {
    const Shown shown(squares({"{}"}, fmt::format(R"(, "extensions": {{"{}": {{}}}})", extension)));
    EXPECT_TRUE(is_near(glm::normalize(shown.on_stage({0, 0, forward}) - shown.on_stage({0, 0, 0})),
                        {0, 0, 1}, 1e-6));
    EXPECT_EQ(body_of(shown.simulation).vertices[2], glm::vec3(1, 1, 0));
  }
}

// Checks that the character is on the ground and whole in a wide picture and a tall one.
void expect_in_view(const Shown& shown, const glm::mat4& to_stage) {
  float lowest = INFINITY;
  for (const float aspect : {16 / 9.0F, 0.5F}) {
    const render::Camera camera =
        Orbit().camera(shown.simulation.scene().framing(shown.simulation.settings()), aspect);
    for (const glm::vec3& vertex : body_of(shown.simulation).vertices) {
      const glm::vec4 placed = to_stage * glm::vec4(vertex, 1),
                      clip = camera.projection * camera.view * placed;
      EXPECT_LT(std::max(std::abs(clip.x), std::abs(clip.y)), clip.w);
      lowest = std::min(lowest, placed.y);
    }
  }
  EXPECT_NEAR(lowest, 0, 1e-3);
}

TEST(GltfStage, AMirroredNodeAddsItsVolumeAndIsInView) {
  const Shown shown(sample("mirrored.gltf"));
  EXPECT_NEAR(probe(shown.simulation, "volume"), 2, 1e-6);
  expect_in_view(shown, glm::translate(shown.list.meshes.begin()->transform, {1, 0, 0}));
}

// A skeleton with no names, 170 high, and a triangle from its feet to its head. `root` places it all.
std::string figure(const std::string& root, const std::string& chest = "0, 50, 0",
                   const char* arm = "20, 0, 0") {
  std::string nodes = R"({"children": [1], )" + root +
                      R"(}, {"translation": [0, 90, 0], "children": [2, 3, 6]},
                         {"translation": [)" +
                      chest + R"(], "children": [9, 12]})";
  int node = 3;
  for (const char* step : {"5, -30, 0", "-5, -30, 0", arm, arm}) {
    nodes += fmt::format(
        R"(, {{"translation": [{0}], "children": [{1}]}}, {{"translation": [{0}], "children": [{2}]}},
                              {{"translation": [{0}]}})",
        step, node + 1, node + 2);
    node += 3;
  }
  GltfBuilder file;
  file.accessor("VEC3", {-15, 0, 0, 15, 0, 0, 0, 170, 0});
  file.accessor<std::uint16_t>("VEC4", std::vector<std::uint16_t>(12));
  file.accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  return file.text(R"("nodes": [)" + nodes + R"(, {"mesh": 0, "skin": 0}],
      "skins": [{"joints": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}])");
}

glm::vec3 toward_head(const Shown& shown) {
  const std::vector<glm::vec3> corners = body_of(shown.simulation).vertices;
  return glm::normalize(shown.on_stage(corners[2]) - shown.on_stage((corners[0] + corners[1]) / 2.0F));
}

TEST(GltfStage, ABipedStandsUprightWhateverItsAxisUnitAndPlace) {
  for (const std::string turn :
       {"0, 0, 0, 1", "1, 0, 0, 1", "-1, 0, 0, 1", "0, 0, 1, 1", "0, 0, -1, 1", "1, 0, 0, 0"}) {
    SCOPED_TRACE(turn);
    const Shown shown(
        figure(R"("translation": [4000, -900, 70], "scale": [10, 10, 10], "rotation": [)" + turn + "]"));
    EXPECT_TRUE(is_near(toward_head(shown), {0, 1, 0}, 1e-4));
    EXPECT_EQ(shown.simulation.scene().warnings().size(), turn == "0, 0, 0, 1" ? 0 : 1);
    expect_in_view(shown, shown.list.meshes.begin()->transform);
  }
}

TEST(GltfStage, UpOverridesTheGuessAndLeavesTheNumbers) {
  const std::string z_up = figure(R"("rotation": [1, 0, 0, 1])");
  EXPECT_TRUE(is_near(toward_head(Shown(z_up, "y")), {0, 0, 1}, 1e-4));
  EXPECT_TRUE(is_near(toward_head(Shown(z_up, "-z")), {0, -1, 0}, 1e-4));
  EXPECT_TRUE(is_near(body_of(Shown(z_up).simulation).vertices[2], {0, 0, 170}, 1e-4));
}

TEST(GltfStage, ABeastStandsOnAllFoursAndASittingFigureStaysSeated) {
  for (const char* root : {R"("rotation": [0, 0, 0, 1])", R"("rotation": [1, 0, 0, 1])"})
    EXPECT_TRUE(is_near(toward_head(Shown(figure(root, "0, 0, 150", "0, -30, 0"))), {0, 1, 0}, 1e-4)) << root;
  const Shown sitting(figure(R"("rotation": [-1, 0, 0, 1])", "0, 0, 50", "0, -30, 0"));
  EXPECT_THAT(sitting.simulation.scene().warnings(), testing::IsEmpty());
}

TEST(GltfStage, AMirroredSkeletonTurnsItsSkinsFaces) {
  const Shown shown(figure(R"("scale": [-1, 1, 1])"));
  EXPECT_TRUE(shown.list.meshes.begin()->is_mirrored);
  EXPECT_EQ(body_of(shown.simulation).triangles.at(0), glm::uvec3(0, 2, 1));
}

TEST(GltfStageReference, RealCharactersOpenUprightWithNoWarning) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (const char* name : {"characters/woman.glb", "characters/zombie.glb", "characters/mannequiny.glb",
                           "gltf/Fox.glb", "gltf/CesiumMan_old_unnormalised.glb"}) {
    SCOPED_TRACE(name);
    const Shown shown(sim::read_file(reference_path(name)));
    EXPECT_THAT(shown.simulation.scene().warnings(), testing::IsEmpty());
    EXPECT_TRUE(
        is_near(glm::normalize(shown.on_stage({0, 1, 0}) - shown.on_stage({0, 0, 0})), {0, 1, 0}, 1e-4));
  }
}

}  // namespace
}  // namespace kinelab::app
