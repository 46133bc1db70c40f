#include "sim/gltf/gltf.hpp"

#include "sim/io/input_file.hpp"
#include "sim/skin/skinning.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gltf_builder.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string one_square =
    R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"mode": 6, "attributes": {"POSITION": 0}}]}])";

Character read(const std::string& text) { return read_gltf(text, "a.gltf"); }
std::string refusal(const std::string& text) {
  return error_of([&] { read(text); });
}
std::string sample_gltf(const std::string& name) { return sample_text("gltf/" + name); }

std::vector<glm::vec3> vertices_of(const Character& character, double time = 0) {
  const CharacterPose pose =
      animate(character, character.animations.empty() ? nullptr : &character.animations[0], time);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  return posed_vertices(character, character.parts.at(0), pose, world, SkinningMethod::linear);
}

// Each triangle's area, along its normal.
glm::dvec3 vector_area(const std::vector<glm::vec3>& p, const std::vector<glm::uvec3>& triangles) {
  glm::dvec3 sum(0);
  for (const glm::uvec3& t : triangles)
    sum += glm::cross(p.at(t.y) - p.at(t.x), p.at(t.z) - p.at(t.x)) / 2.0F;
  return sum;
}

TEST(Gltf, CompressedFilesGiveThePlainOnesVerticesFacesAndTexture) {
  const Character plain = read(sample_gltf("tube.gltf"));
  const Character::Part& wanted = plain.parts.at(0);
  const std::vector<glm::vec3> bent = vertices_of(plain, 1);
  for (const char* name : {"tube_draco.glb", "tube_meshopt.glb"}) {
    SCOPED_TRACE(name);
    const Character packed = read(sample_gltf(name));
    EXPECT_THAT(packed.warnings, IsEmpty());
    EXPECT_EQ(packed.images.at(0).bytes, plain.images.at(0).bytes);
    const Character::Part& part = packed.parts.at(0);
    std::vector<unsigned> originals;  // both encoders reorder the vertices
    for (const glm::vec3& vertex : vertices_of(packed, 1)) {
      const auto nearest =
          std::ranges::min_element(bent, {}, [&](glm::vec3 p) { return glm::distance(p, vertex); });
      const std::size_t i = originals.size(), original = originals.emplace_back(nearest - bent.begin());
      EXPECT_TRUE(is_near(vertex, *nearest, 0.01));
      EXPECT_TRUE(is_near(part.normals.at(i), wanted.normals[original], 0.02));
      EXPECT_LT(glm::distance(part.uvs.at(i), wanted.uvs[original]), 1e-3);
      EXPECT_LT(glm::distance(part.colors.at(i), wanted.colors[original]), 0.01);
    }
    ASSERT_EQ(part.triangles.size(), wanted.triangles.size());
    for (const glm::uvec3& t : part.triangles) {
      const unsigned a = originals.at(t.x), b = originals.at(t.y), c = originals.at(t.z);
      EXPECT_THAT(wanted.triangles, testing::Contains(testing::AnyOf(glm::uvec3(a, b, c), glm::uvec3(b, c, a),
                                                                     glm::uvec3(c, a, b))));
    }
  }
}

TEST(Gltf, DamagedCompressionIsAnError) {
  EXPECT_THAT(refusal(replaced(sample_gltf("tube_draco.glb"), "DRACO", "DRACK")),
              HasSubstr("Draco data cannot be decoded"));
  EXPECT_THAT(refusal(replaced(sample_gltf("tube_meshopt.glb"), "\xa0", "\xaf")), StartsWith("a.gltf"));
  EXPECT_THAT(refusal(replaced(sample_gltf("tube_meshopt.glb"), R"("TRIANGLES")", R"("TRIANGLEZ")")),
              HasSubstr("TRIANGLEZ"));
}

TEST(Gltf, ARequiredExtensionIsRefusedOnlyIfItMayChangeTheShape) {
  EXPECT_THAT(read(sample_gltf("lamp.gltf")).warnings, ElementsAre(HasSubstr("KHR_lights_punctual")));
  const auto requiring = [](const std::string& name, const std::string& rest) {
    return unit_square().text(R"("extensionsRequired": [")" + name + R"("], )" + rest);
  };
  for (const char* name : {"KHR_materials_sheen", "KHR_texture_basisu", "VRMC_springBone"})
    EXPECT_THAT(read(requiring(name, one_square)).warnings, ElementsAre(HasSubstr(name)));
  const std::string use = R"("extensions": {"ACME_fur": {}})";
  const std::string on_material = one_square + R"(, "materials": [{)" + use + "}]";
  EXPECT_THAT(read(requiring("ACME_fur", on_material)).warnings, SizeIs(1));
  EXPECT_THAT(refusal(requiring("ACME_fur", replaced(on_material, R"("mode")", use + R"(, "mode")"))),
              HasSubstr("requires the extension 'ACME_fur'"));
}

TEST(Gltf, FilesAreSoughtBesideItAndNowhereElse) {
  const TemporaryFolder home, elsewhere;
  const float corners[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0};
  elsewhere.write("a+b c.bin", {reinterpret_cast<const char*>(corners), sizeof corners});
  GltfBuilder file = unit_square();
  file.buffers[0] = R"({"byteLength": 48, "uri": "a+b%20c.bin"})";
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(elsewhere.path());
  EXPECT_THAT(error_of([&] { read_gltf(file.text(one_square), home / "a.gltf"); }),
              HasSubstr(home / "a+b c.bin"));
  std::filesystem::current_path(before);
  EXPECT_TRUE(is_near(vertices_of(read_gltf(file.text(one_square), elsewhere / "a.gltf"))[2], {2, 2, 0}));
}

TEST(Gltf, ABrokenDataUriGetsOneShortLine) {
  const auto is_one_line = AllOf(SizeIs(testing::Lt(250)), testing::Not(HasSubstr("\n")));
  for (const std::string start :
       {"data:image/png;base64,!", "data:image/png;base64", "dat:image/png;base64,", "data:;base64,"}) {
    const std::string damage = start + std::string(200'000, 'A');
    EXPECT_THAT(read(replaced(sample_gltf("texture_offset.gltf"), "data:image/png;base64,", damage)).warnings,
                ElementsAre(AllOf(HasSubstr("images[0]"), is_one_line)));
  }
  EXPECT_THAT(refusal(replaced(sample_gltf("lamp.gltf"), "base64,", "base64,!" + std::string(200'000, 'A'))),
              AllOf(HasSubstr("buffers[0]"), is_one_line));
}

TEST(Gltf, ReadsSparseIndicesThatHaveNoBufferView) {
  GltfBuilder file = unit_square();
  file.accessor<std::uint16_t>("SCALAR", {1, 2, 4, 5});
  file.accessor<std::uint16_t>("SCALAR", {1, 2, 2, 3});
  file.accessors.push_back(R"({"type": "SCALAR", "componentType": 5123, "count": 6, "sparse": {"count": 4,
      "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 2}}})");
  EXPECT_THAT(read(file.text(replaced(one_square, R"("mode": 6)", R"("indices": 3)"))).parts.at(0).triangles,
              ElementsAre(glm::uvec3(0, 1, 2), glm::uvec3(0, 2, 3)));
}

TEST(Gltf, StripsAndFansFaceOneWay) {
  GltfBuilder file = unit_square();
  file.accessor<std::uint16_t>("SCALAR", {0, 1, 3, 2});
  for (const char* mode : {R"("mode": 6)", R"("mode": 5, "indices": 1)"}) {
    const Character::Part part = read(file.text(replaced(one_square, R"("mode": 6)", mode))).parts.at(0);
    EXPECT_TRUE(is_near(vector_area(part.positions, part.triangles), {0, 0, 1})) << mode;
  }
}

TEST(Gltf, EachTextureHasItsOwnCoordinatesTransformAndSampler) {
  GltfBuilder file = unit_square();
  file.accessor("VEC2", std::vector<float>(8, 0.25F));
  file.accessor("VEC2", {0, 0, 1, 0, 1, 1, 0, 1});
  const Character character =
      read(file.text(replaced(one_square, R"("POSITION": 0})",
                              R"("POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0)") +
                     R"(, "materials": [{"emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
             "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
             "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
               {"texCoord": 1, "offset": [10, 20], "scale": [2, 3], "rotation": 1.5707963268}}}}}],
           "textures": [{"source": 0, "sampler": 0}, {"source": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
           "images": [{"uri": ")" +
                     data_uri(encode_png(Image(1, 1, 4))) + R"("}])"));
  const Character::Part& part = character.parts.at(0);
  // A quarter turn anticlockwise on the image takes right to up, which is -v, and down to right.
  EXPECT_LT(glm::distance(part.uvs.at(1), glm::vec2(10, 18)), 1e-5);
  EXPECT_LT(glm::distance(part.uvs.at(3), glm::vec2(13, 20)), 1e-5);
  EXPECT_EQ(part.emission_uvs.at(1), glm::vec2(0.25F));
  EXPECT_EQ(part.material.emission, glm::vec3(4, 2, 0));
  using enum Character::Material::Wrap;
  EXPECT_EQ(part.material.wrap_u, clamp);
  EXPECT_EQ(part.material.wrap_v, mirror);
  EXPECT_EQ(part.material.emission_texture.wrap_u, repeat);
  EXPECT_THAT(character.images, SizeIs(1));
}

TEST(Gltf, ANodesMorphWeightsComeBeforeItsMeshs) {
  GltfBuilder file = unit_square();
  file.accessor("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  const std::string mesh =
      replaced(one_square, "}}]}]", R"(}, "targets": [{"POSITION": 1, "NORMAL": -1}]}], "weights": [0.5]}])");
  EXPECT_TRUE(is_near(vertices_of(read(file.text(mesh)))[0], {0, 0, 2}));
  EXPECT_TRUE(is_near(
      vertices_of(read(file.text(replaced(mesh, R"("mesh": 0)", R"("mesh": 0, "weights": [0.25])"))))[0],
      {0, 0, 1}));
}

TEST(Gltf, PrimitivesThatShareVerticesKeepOnlyTheirOwn) {
  GltfBuilder file = unit_square();
  file.accessor<std::uint16_t>("SCALAR", {0, 1, 2});
  file.accessor<std::uint16_t>("SCALAR", {3, 0, 2});
  const Character character = read(file.text(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 0}, "indices": 2}]}])"));
  EXPECT_THAT(character.parts.at(1).positions,
              ElementsAre(glm::vec3(0), glm::vec3(1, 1, 0), glm::vec3(0, 1, 0)));
  EXPECT_THAT(character.parts.at(1).triangles, ElementsAre(glm::uvec3(2, 0, 1)));
}

TEST(Gltf, DrawsEachInstanceAndNoHiddenNode) {
  GltfBuilder file = unit_square();
  file.accessor("VEC3", {0, 0, 0, 5, 0, 0});
  file.accessor("VEC3", {1, 1, 1, -2, 1, 1});
  const Character character = read(file.text(replaced(one_square, R"({"mesh": 0})", R"(
      {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}},
      {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0})")));
  ASSERT_THAT(character.parts, SizeIs(1));
  EXPECT_TRUE(is_near(vertices_of(character).at(6), {3, 1, 0}));
  EXPECT_TRUE(is_near(vector_area(vertices_of(character), character.parts[0].triangles), {0, 0, 3}));
}

TEST(Gltf, AnAnimationPointerMovesANodeAndSkipsAMaterial) {
  GltfBuilder file = unit_square();
  file.accessor("SCALAR", {0, 2});
  file.accessor("VEC3", {0, 0, 0, 6, 0, 0});
  const auto channel = [](const std::string& pointer) {
    return R"({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" +
           pointer + R"("}}}})";
  };
  const Character character = read(
      file.text(one_square + R"(, "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [)" +
                channel("/materials/0/emissiveFactor") + ", " + channel("/nodes/0/translation") + "]}]"));
  EXPECT_TRUE(is_near(vertices_of(character, 1)[0], {3, 0, 0}));
  EXPECT_THAT(character.warnings, SizeIs(1));
}

TEST(Gltf, AnErrorNamesItsPlace) {
  EXPECT_THAT(
      refusal(unit_square().text(replaced(one_square, R"("mesh": 0)", R"("mesh": 0, "scale": [1, "2", 3])"))),
      HasSubstr("nodes[0].scale[1] must be a number"));
  EXPECT_THAT(refusal("{\n\"asset\": {\n,"), HasSubstr("line 3"));
  EXPECT_EQ(vertices_of(read(as_saved_on_windows(unit_square().text(one_square))))[2], glm::vec3(1, 1, 0));
}

}  // namespace
}  // namespace kinelab::sim
