// Fabric that is cut from the meshes that people really have.
#include "sim/io/obj_file.hpp"
#include "tests/app/scene_file_helpers.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::app {
namespace {

using namespace test;

// A level strip, 0.1 m along x and 0.5 m along z, with a vertex wherever two of these lines cross.
struct Strip {
  std::vector<double> xs{0, 0.025, 0.05, 0.075, 0.1}, zs;
  std::string more;  // lines for the end of the file
  bool has_loose_faces = false, has_hole = false;

  Strip() {
    for (int row = 0; row <= 20; ++row) zs.push_back(row * 0.025);
  }

  std::string obj() const {
    std::string text;
    const auto vertex = [&](std::size_t i) {
      return fmt::format("v {} 0 {}\n", xs[i % xs.size()], zs[i / xs.size()]);
    };
    for (std::size_t i = 0; i < xs.size() * zs.size(); ++i) text += vertex(i);
    for (std::size_t i = 0; i < xs.size() * (zs.size() - 1); ++i) {
      if ((i + 1) % xs.size() == 0 || (has_hole && i == 86)) continue;
      const std::size_t below = i + xs.size();
      text += has_loose_faces
                  ? vertex(i) + vertex(below) + vertex(below + 1) + vertex(i + 1) + "f -4 -3 -2 -1\n"
                  : fmt::format("f {} {} {} {}\n", i + 1, below + 1, below + 2, i + 2);
    }
    return text + more;
  }
};

struct Flaw {
  std::string name;
  void (*add_to)(Strip&);
};
void PrintTo(const Flaw& flaw, std::ostream* out) { *out << flaw.name; }

const Flaw flaws[] = {
    {"DoubledVertices", [](Strip& strip) { strip.has_loose_faces = true; }},
    {"Slivers",
     [](Strip& strip) {
       strip.xs.insert(strip.xs.begin() + 3, 0.0501);
       strip.zs.insert(strip.zs.begin() + 11, 0.2501);
     }},
    {"FacesWithNoArea", [](Strip& strip) { strip.more = "f 51 51 52\nf 51 52 53\nf 1 6 7 2\nv 9 9 9\n"; }},
    {"AHole", [](Strip& strip) { strip.has_hole = true; }},
    {"AnEdgeOfThreeFaces", [](Strip& strip) { strip.more = "v 0.04 0.01 0.25\nf 52 53 -1\n"; }},
    {"UnequalTriangles", [](Strip& strip) {
       strip.xs = {0, 0.002, 0.004, 0.008, 0.016, 0.04, 0.1};
       strip.zs = {0, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128, 0.25, 0.375, 0.5};
     }}};

class FlawedMesh : public testing::TestWithParam<Flaw> {};
INSTANTIATE_TEST_SUITE_P(, FlawedMesh, testing::ValuesIn(flaws),
                         [](const auto& test) { return test.param.name; });

TEST_P(FlawedMesh, HangsAsFarAsAPerfectOneAndComesToRest) {
  Strip strip;
  GetParam().add_to(strip);
  const TemporaryFolder folder;
  folder.write("strip.obj", strip.obj());
  const CsvTable table = table_of_run(folder.write("a.toml", R"(
    world = {ground = false, drag = 20}
    cloth.a = {mesh = "strip.obj", fabric = "jersey", warp = [0, 0, 1], rotation = [90, 0, 0]}
    pin.top = {body = "a", side = "back"}
    probe.end = {body = "a", side = "front"})"),
                                      {"--frames", "2", "--fps", "1.5"});
  const double weight = 0.187 * 9.81 * 0.5, exact = weight * 0.5 / 2 / 33;
  EXPECT_NEAR(-0.5 - column(table, "end.y").back(), exact, 0.1 * exact);
  EXPECT_NEAR(column(table, "top.force").back(), 0.1 * weight, 0.003 * weight);
  EXPECT_LT(column(table, "kinetic_energy").back(), 1e-8);
  EXPECT_LT(column(table, "substeps_taken").back(), 200) << "the worst triangle must not set the step";
}

struct Garment {
  std::string name;
  double scale;  // to metres
  double top;    // m, above which it is pinned
};
void PrintTo(const Garment& garment, std::ostream* out) { *out << garment.name; }

class RealGarment : public testing::TestWithParam<Garment> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_REFERENCE_FILES();
    if (is_sanitized) GTEST_SKIP() << "too slow under the sanitizers";
  }
  static std::string path() { return reference_path("garments/" + GetParam().name + ".obj"); }

  static void expect_sound_run(const std::string& file, const std::string& setting, const std::string& body) {
    const Outcome outcome =
        run_kinelab({"run", file, "--set", setting, "--frames", "2", "--fps", "3", "--csv", "-"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const CsvTable table = parse_csv(outcome.output, "csv");
    EXPECT_LT(column(table, "energy")[1], column(table, "energy")[0]);
    EXPECT_LT(column(table, body + "mean_strain")[1], 0.01);
    EXPECT_LT(column(table, body + "max_strain")[1], 0.5);
  }
};
INSTANTIATE_TEST_SUITE_P(, RealGarment,
                         testing::Values(Garment{"tshirt", 0.06, 0.72}, Garment{"skirt", 1, 1.13},
                                         Garment{"gown", 0.04, 2.44}, Garment{"dress_5k", 1, 1.3},
                                         Garment{"dress_10k", 1, 1.3}),
                         [](const auto& test) { return test.param.name; });

TEST_P(RealGarment, HangsFromItsTopWithoutStretchingOrGainingEnergy) {
  const TemporaryFolder folder;
  const std::string text = fmt::format(
      "cloth.a = {{mesh = '{}', scale = {}}}\npin.top = {{body = 'a', box = [[-9, {}, -9], [9, 9, 9]]}}",
      path(), GetParam().scale, GetParam().top);
  expect_sound_run(folder.write("a.toml", text), "a.fabric=cotton", "a.");
}

TEST_P(RealGarment, StartsWithNoCrossing) {
  const Simulation simulation =
      scene_from(fmt::format("cloth.a = {{mesh = '{}', scale = {}}}", path(), GetParam().scale));
  const Body body = body_of(simulation);
  EXPECT_EQ(count_crossings(body.vertices, body.triangles), 0);
  EXPECT_THAT(simulation.scene().warnings(), testing::Each(testing::Not(HasSubstr("through itself"))));
}

// It is a projective plane, which crosses itself however it lies in space.
TEST(TangledMesh, IsReportedIfItCannotBeUntangled) {
  const TemporaryFolder folder;
  folder.write("knot.obj",
               "v 0 1.5 0\nv 0.5 1 0.1\nv 0.1 0.9 0.5\nv -0.4 1.1 0.3\nv -0.4 0.8 -0.3\nv 0.2 1 -0.5\n"
               "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\nf 1 6 2\nf 2 3 5\nf 3 4 6\nf 4 5 2\nf 5 6 3\nf 6 2 4\n");
  EXPECT_THAT(scene_from(fmt::format("cloth.a.mesh = '{}'", folder / "knot.obj")).scene().warnings(),
              testing::Contains(HasSubstr("through itself")));
}

TEST_P(RealGarment, IsDrapedOverABall) { expect_sound_run(path(), "fabric=denim", ""); }

}  // namespace
}  // namespace kinelab::app
