#include "app/gallery/imported_mesh.hpp"

#include "app/export/tables.hpp"
#include "app/gallery/up_axis.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;

// The mesh as a program with another up axis, unit and origin would save it.
std::string resaved(const std::string& path, std::string_view up, double scale, glm::dvec3 shift) {
  sim::ObjFile file = sim::read_obj_file(sim::read_file(path), path);
  for (glm::dvec3& v : file.vertices) v = scale * (glm::transpose(upright_turn(up)) * v) + shift;
  return sim::write_obj_file(file);
}

void expect_upright_and_in_view(const std::string& path) {
  const TemporaryFolder folder;
  const ImportedMesh plain(path, {"y", 1.1F, 0.62F});
  const auto check = [&](std::string_view up, const std::string& told, glm::dvec3 shift) {
    SCOPED_TRACE(path + " with " + std::string(up) + " up");
    const ImportedMesh mesh(folder.write("a.obj", resaved(path, up, 100, shift)), {told, 1.1F, 0.62F});
    ASSERT_EQ(mesh.positions().size(), plain.positions().size());
    for (std::size_t i = 0; i < mesh.positions().size(); ++i) {
      ASSERT_TRUE(is_near(mesh.positions()[i], plain.positions()[i], 1e-5));
      ASSERT_LE(glm::distance(mesh.positions()[i], mesh.framing().center), mesh.framing().radius);
    }
  };
  check("y", "auto", {900, -7000, 4000});
  check("z", "auto", {900, -7000, 4000});
  check("z", "auto", {0, 0, 0});
  check("-x", "-x", {0, 0, 0});
}

TEST(ImportedMesh, StandsUprightFromAnyFrame) {
  // A skirt of four panels, wider than it is long.
  const TemporaryFolder folder;
  expect_upright_and_in_view(folder.write("skirt.obj",
                                          "v 3 2 0\nv 0 2 3\nv -3 2 0\nv 0 2 -3\nv 1 5 0\nv 0 5 1\nv -1 5 0\n"
                                          "v 0 5 -1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"));
}

TEST(ImportedMesh, StandsRealGarmentsUpright) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (const std::string name : {"tshirt", "skirt", "gown", "dress_5k"})
    expect_upright_and_in_view(reference_path("garments/" + name + ".obj"));
}

TEST(ImportedMesh, IsWrittenBackInItsOwnFrameWithItsSeamsAndTexture) {
  const TemporaryFolder folder;
  // Two squares of 100 with z up, a seam between them and a vertex that no face uses.
  const std::string path =
      folder.write("a.obj",
                   "v 1000 0 7 1 0 0\nv 1100 0 7\nv 1100 100 7\nv 1000 100 7\nv 5 5 5\n"
                   "v 1100 0 7\nv 1200 0 7\nv 1200 100 7\nv 1100 100 7\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 0.25\n"
                   "usemtl red\nf 1/1 2/2 3/3 4/4\nusemtl blue\nf 6/1 7/2 8/3 9/4\n");
  Simulation drape("drape", {{"file", path}, {"width", "1"}, {"drag", "0"}});
  EXPECT_THAT(drape.scene().warnings(),
              ElementsAre(AllOf(HasSubstr("turned so that its z is up"), HasSubstr("scaled by 0.005"),
                                HasSubstr("moved"), HasSubstr("same place: 2"))));
  const sim::ObjFile original = sim::read_obj_file(sim::read_file(path), path);
  EXPECT_EQ(sim::read_obj_file(obj_text(body_of(drape)), "").vertices, original.vertices);

  run_steps(drape, 3);
  const double fall = 200 * (0.62 - body_of(drape).vertices[0].y);
  EXPECT_GT(fall, 1);
  const std::string text = obj_text(body_of(drape));
  const sim::ObjFile written = sim::read_obj_file(text, "");
  ASSERT_EQ(written.vertices.size(), 9);
  EXPECT_TRUE(is_near(written.vertices[0], {1000, 0, 7 - fall}, 0.1));
  EXPECT_EQ(written.vertices[4], original.vertices[4]);
  EXPECT_EQ(written.vertices[1], written.vertices[5]);
  EXPECT_EQ(written.uvs, original.uvs);
  EXPECT_EQ(written.vertex_extras, original.vertex_extras);
  EXPECT_THAT(text, testing::EndsWith("f 1/1 3/3 4/4\nusemtl blue\nf 6/1 7/2 8/3\nf 6/1 8/3 9/4\n"));
}

}  // namespace
}  // namespace kinelab::app
