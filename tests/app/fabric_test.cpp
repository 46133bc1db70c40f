// Fabric as a user reaches it: through a scene file's keys, the scenes' `fabric`, and the laboratory
// examples.
#include <numbers>

#include "app/cloth/shadow.hpp"
#include "tests/app/scene_file_helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;

// How much longer a strip 0.5 m long gets when it hangs from its back, in m. `keys` must give its shape.
double lengthening(const std::string& keys, const std::vector<Assignment>& changes = {}) {
  Simulation strip = scene_from(fmt::format(R"(
    world = {{ground = false, drag = 20}}
    cloth.a = {{fabric = "jersey", density = 0.4, stretch = [50, 200], shear = 20, rotation = [90, 0, 0], {}}}
    pin.top = {{body = "a", side = "back"}}
    probe.end = {{body = "a", side = "front"}})",
                                            keys),
                                changes);
  const double start = probe(strip, "end.y");
  run_steps(strip, 45);
  return start - probe(strip, "end.y");
}

double exact_lengthening(double stiffness) { return 0.4 * 9.81 * 0.5 * 0.5 / 2 / stiffness; }

// That strip, level and along z. uv(row, x, z) gives the `vt` of a corner of that row's face, or nothing.
template <class Uv>
std::string strip_obj(const Uv& uv) {
  constexpr int rows = 10;
  const auto z_of = [](int vertex) { return std::floor(vertex / 2.0) * 0.05; };
  std::string text;
  for (int i = 0; i < 2 * (rows + 1); ++i) text += fmt::format("v {} 0 {}\n", i % 2 * 0.05, z_of(i));
  for (int row = 0; row < rows; ++row) {
    std::string face = "f";
    for (int back = -4; const int i : {2 * row, 2 * row + 2, 2 * row + 3, 2 * row + 1}) {
      const std::string coordinates = uv(row, i % 2 * 0.05, z_of(i));
      if (!coordinates.empty()) text += "vt " + coordinates + "\n";
      face += coordinates.empty() ? fmt::format(" {}", i + 1) : fmt::format(" {}/{}", i + 1, back++);
    }
    text += face + "\n";
  }
  return text;
}

TEST(FabricKeys, AStripStretchesByTheThreadThatRunsAlongIt) {
  const std::string strip = "size = [0.05, 0.5], edge = 0.05";
  const std::pair<std::vector<Assignment>, double> cases[] = {
      {{}, 200},
      {{{"a.warp", "0,0,1"}}, 50},
      {{{"a.warp", "1,0,1"}}, 4 / (1 / 50.0 + 1 / 200.0 + 1 / 20.0)},
      {{{"a.stretch", "100"}}, 100}};
  for (const auto& [changes, stiffness] : cases)
    EXPECT_NEAR(lengthening(strip, changes) / exact_lengthening(stiffness), 1, 0.1) << stiffness;
}

TEST(FabricKeys, TheWarpFollowsEachFacesOwnTexture) {
  const TemporaryFolder folder;
  const auto stiffness = [&](const auto& uv, const std::string& more = "") {
    const std::string mesh = folder.write("strip.obj", strip_obj(uv));
    return exact_lengthening(1) / lengthening(fmt::format("mesh = '{}'{}", mesh, more));
  };
  const auto u_along = [](int /*row*/, double x, double z) { return fmt::format("{} {}", z, x); };
  EXPECT_NEAR(stiffness(u_along), 50, 4);
  EXPECT_NEAR(stiffness(u_along, ", warp = [1, 0, 0]"), 200, 16);
  EXPECT_NEAR(stiffness([](int, double, double) { return std::string("0.5 0.5"); }), 200, 16) << "of no use";
  // The upper half does three quarters of the stretching.
  const double upper_warp = 1 / (0.75 / 50 + 0.25 / 200);
  const auto with_seam = [&](int row, double x, double z) {
    return row < 5 ? u_along(row, x, z) : u_along(row, z, x);
  };
  const auto half_bare = [&](int row, double x, double z) { return row < 5 ? u_along(row, x, z) : ""; };
  EXPECT_NEAR(stiffness(with_seam), upper_warp, 5);
  EXPECT_NEAR(stiffness(half_bare), 50, 4) << "the bare half follows its neighbours";
}

TEST(FabricKeys, AFabricGivesTheDefaults) {
  const Simulation denim = scene_from("cloth.a = {fabric = 'denim', edge = 0.5, shear = 7}");
  EXPECT_EQ(to_text(denim.settings().named("a.density")), "0.324");
  EXPECT_EQ(denim.settings().named("a.stretch"), Value(std::vector{411.0, 2028.0}));
  EXPECT_EQ(denim.settings().named("a.bending"), Value(2e-5));
  EXPECT_EQ(denim.settings().named("a.shear"), Value(7.0));
}

TEST(FabricKeys, ALevelSheetFallsAtTheSpeedThatTheAirAllows) {
  Simulation sheet = scene_from(R"(
    world.ground = false
    cloth.a = {size = [0.2, 0.2], edge = 0.1, density = 0.06}
    probe.all.body = "a")");
  run_steps(sheet, 30);
  const double terminal = std::sqrt(2 * 0.06 * 9.81 / 1.2);
  EXPECT_NEAR(-probe(sheet, "all.vy"), terminal, 0.05 * terminal);
  sheet.apply(Assignment{"a.air", "0"});
  run_steps(sheet, 30);
  EXPECT_NEAR(-probe(sheet, "all.vy"), terminal + 9.81 / 2, 0.1);
}

TEST(FabricKeys, AMeshKeepsItsCurvesOnlyIfItRestsAsModelled) {
  const TemporaryFolder folder;
  std::string arch;
  for (int i = 0; i < 18; ++i) {
    const double angle = std::floor(i / 2.0) * 0.2;
    arch += fmt::format("v {} {} {}\n", 0.03 * std::sin(angle), 0.03 * std::cos(angle), i % 2 * 0.01);
    if (i > 1 && i % 2 == 1) arch += "f -4 -3 -1 -2\n";
  }
  const auto widening = [&](const char* rest) {
    Simulation cloth =
        scene_from(fmt::format("world = {{gravity = 0, ground = false, drag = 20}}\ncloth.a = {{mesh = '{}', "
                               "fabric = 'jersey', rest = '{}'}}",
                               folder.write("arch.obj", arch), rest));
    const auto span = [&] { return distance(body_of(cloth).vertices[0], body_of(cloth).vertices[16]); };
    const double before = span();
    run_steps(cloth, 30);
    return span() / before;
  };
  EXPECT_NEAR(widening("mesh"), 1, 0.001);
  EXPECT_NEAR(widening("flat"), 16 * std::sin(0.1) / (2 * std::sin(0.8)), 0.01);
}

TEST(FabricKeys, MistakesAreNamedWithTheirLines) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"stretch = [1, 2, 3]", "3: a.stretch: it takes one number, or [warp, weft]"},
      {"stretch = []", "3: a.stretch: it takes one number"},
      {"stretch = [100, 0]", "3: a.stretch"},
      {"warp = [0, 0, 0]", "3: a.warp: it takes a direction"},
      {"warp = [0, 1, 0]", "3: a.warp: the cloth is level before it is placed"},
      {"rest = 'curved'", "3: a.rest"},
      {"spring = 100", "3: a: a cloth has no key 'spring'"},
      {"mesh = 'patch.obj'", "`mesh` takes the place of `edge`"},
      {"[pin.p]\nbody = 'a'\nwithin = 1", "5: p.within: it needs a point to be `near`"},
      {"[pin.p]\nbody = 'a'\nnear = [0, 1, 0]\nwithin = 0.5", "6: p.within: this selects nothing"},
      {"[ball.b]\n[shadow.s]\nbody = 'b'", "5: s.body: 'b' is a ball, and this takes a cloth"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { scene_from(std::string("[cloth.a]\nedge = 0.5\n") + mistake.first); }),
                HasSubstr(mistake.second));
  }
}

TEST(FabricKeys, AnIntegratorThatNothingUsesGetsAWarning) {
  const std::string text = "world.integrator = 'rk4'\ncloth.a.edge = 0.5\n";
  EXPECT_THAT(scene_from(text).scene().warnings(),
              ElementsAre(HasSubstr("1: world.integrator: cloth has its own")));
  EXPECT_THAT(scene_from(text, {{"world.integrator", "auto"}}).scene().warnings(), IsEmpty());
  EXPECT_THAT(scene_from(text + "lattice.b.position = [0, 1, 0]").scene().warnings(), IsEmpty());
}

TEST(Shadow, CountsAnOverlapOnceAndLeavesOutWhatIsHeld) {
  const std::vector<glm::vec3> points{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {1, 2, 0}, {1, 3, 1}};
  const std::vector<glm::uvec3> triangles{{0, 1, 2}, {3, 4, 5}};
  EXPECT_NEAR(shadow_area(points, triangles), 0.75, 1e-4);

  const Simulation tilted = scene_from(R"(
    cloth.a = {radius = 0.2, edge = 0.02, position = [0, 1, 0], rotation = [60, 0, 0]}
    pin.p = {body = "a", near = [0, 1, 0], within = 0.1}
    shadow.s.body = "a")");
  EXPECT_NEAR(probe(tilted, "s.area"), std::numbers::pi * 0.2 * 0.2 / 2, 3e-4);
  EXPECT_NEAR(probe(tilted, "s.drape"), 0.5, 0.002);
}

TEST(StrainMap, ShowsTheStretchOfAHangingStripOnItsScale) {
  Simulation strip = scene_from(R"(
    world = {ground = false, drag = 20}
    cloth.a = {size = [0.05, 0.5], edge = 0.025, density = 0.2, stretch = 50, rotation = [90, 0, 0]}
    pin.top = {body = "a", side = "back"}
    camera.show_strain = true)");
  run_steps(strip, 45);
  render::DrawList list;
  strip.scene().draw(strip.settings(), list);
  const render::ColorBar& bar = list.color_bar;
  ASSERT_TRUE(bar.is_logarithmic);
  const float percent = 100 * 0.2F * 9.81F * 0.25F / 50;  // half-way down
  const render::Color wanted =
      render::color_at(bar.colors, std::log(percent / bar.low) / std::log(bar.high / bar.low));
  EXPECT_TRUE(
      is_near(glm::vec3(list.meshes.begin()->geometry.colors.at(10 * 3 + 1)), glm::vec3(wanted), 0.03));
}

class SceneWithFabric : public testing::TestWithParam<std::string> {
 protected:
  static Simulation coarse(std::vector<Assignment> changes) {
    changes.insert(changes.end(), {{"columns", "9"}, {"rows", "9"}});
    return Simulation(GetParam(), changes);
  }
};
INSTANTIATE_TEST_SUITE_P(, SceneWithFabric, testing::Values("cloth", "hanging-cloth", "drape", "pile"),
                         test_name);

TEST_P(SceneWithFabric, IgnoresTheSpringsConstantsAndSaysSo) {
  Simulation plain = coarse({{"fabric", "denim"}});
  Simulation tuned = coarse({{"fabric", "denim"}, {"spring", "5"}, {"mass", "3"}, {"drag", "9"}});
  for (Simulation* simulation : {&plain, &tuned}) {
    simulation->apply(KeyPress{"r"});
    run_steps(*simulation, 10);
  }
  EXPECT_TRUE(fingerprint(plain) == fingerprint(tuned));
  EXPECT_THAT(plain.scene().warnings(), IsEmpty());
  EXPECT_THAT(tuned.scene().warnings(), ElementsAre(HasSubstr("spring, mass, drag")));
  EXPECT_TRUE(plain.declaration().find("spring")->is_idle);
  EXPECT_FALSE(plain.declaration().find("friction")->is_idle);
}

TEST_P(SceneWithFabric, StartsAgainAsEachNewFabric) {
  Simulation simulation = coarse({});
  const std::vector<glm::vec3> start = body_of(simulation).vertices;
  const auto energy_as = [&](const char* fabric) {
    run_steps(simulation, 3);
    simulation.apply(Assignment{"fabric", fabric});
    EXPECT_TRUE(body_of(simulation).vertices == start) << fabric;
    return probe(simulation, "potential_energy");
  };
  const double springs = probe(simulation, "potential_energy"), silk = energy_as("silk");
  EXPECT_NEAR(energy_as("denim"), silk * 0.324 / 0.06, 1e-4);
  EXPECT_EQ(energy_as("springs"), springs);
  EXPECT_FALSE(simulation.declaration().find("spring")->is_idle);
}

TEST(ClothScene, TheKeyLiftsTheLightestFabricAndTheHeaviestAlike) {
  for (const char* fabric : {"silk", "denim"}) {
    Simulation cloth("cloth", {{"fabric", fabric}, {"columns", "15"}, {"rows", "15"}});
    cloth.apply(KeyPress{"r"});
    run_steps(cloth, 30);
    EXPECT_NEAR(body_of(cloth).vertices[15 * 15 / 2].y, 0.4, 0.25) << fabric;
  }
}

TEST(ClothScene, AMeshIsDrapedAsFabricWithNoWordAboutSprings) {
  const Outcome outcome =
      run_kinelab({"run", sample_path("skirt.obj"), "--set", "fabric=wool", "--frames", "20", "--csv", "-"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("no effect")));
  EXPECT_LT(column(parse_csv(outcome.output, "csv"), "max_strain").back(), 0.02);
}

class Laboratory : public testing::Test {
 protected:
  void SetUp() override {
    if (is_sanitized) GTEST_SKIP() << "too slow under the sanitizers";
  }
  static CsvTable after_a_second(const std::string& example) {
    return table_of_run(example, {"--frames", "2", "--fps", "1"});
  }
};

TEST_F(Laboratory, TheCantileverReachesPeircesAngle) {
  const CsvTable table = after_a_second("cantilever");
  const glm::dvec3 tip = last_vector(table, "tip.");
  EXPECT_NEAR((0.04 - tip.y) / tip.x, 0.8843, 0.088);
  EXPECT_NEAR((0.04 - column(table, "elastica.value").back()) / column(table, "reach.value").back(), 0.8843,
              0.001);
}

TEST_F(Laboratory, EachHangingStripEndsAtItsLine) {
  const CsvTable table = after_a_second("hanging-strip");
  const std::pair<std::string, double> strips[] = {
      {"warp", 33}, {"weft", 69}, {"bias", 4 / (1 / 33.0 + 1 / 69.0 + 1 / 37.0)}};
  for (const auto& [name, stiffness] : strips) {
    const double exact = 0.187 * 9.81 * 0.8 * 0.8 / 2 / stiffness;
    EXPECT_NEAR(column(table, name + "_end.y")[0] - column(table, name + "_exact.value").back(), exact, 1e-4);
    EXPECT_NEAR(column(table, name + "_exact.error").back(), 0, 0.1 * exact) << name;
  }
}

TEST_F(Laboratory, DenimHasItsDrapeCoefficient) {
  const CsvTable table = after_a_second("cusick-drape");
  EXPECT_NEAR(column(table, "shadow.drape")[0], 1, 0.002);
  EXPECT_NEAR(column(table, "expected.error").back(), 0, 0.08);
}

}  // namespace
}  // namespace kinelab::app
