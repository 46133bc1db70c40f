// Garments on characters, through scene files and the `dress` scene.
#include "app/simulation/player.hpp"
#include "tests/app/scene_file_helpers.hpp"
#include "tests/app/virtual_screen.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::app {
namespace {

using namespace test;

// Of a scene whose one character comes before its cloth.
struct Dressed {
  explicit Dressed(const Simulation& simulation) {
    const Body all = body_of(simulation);
    std::size_t skin_size = 0;
    for (const auto& part :
         simulation.scene().as<HasCharacters>()->characters(simulation.settings())[0].character->parts)
      skin_size += part.positions.size();
    for (std::size_t i = 0; i < all.vertices.size(); ++i)
      (i < skin_size ? skin : cloth).vertices.push_back(all.vertices[i]);
    for (const glm::uvec3& t : all.triangles) {
      if (t.x < skin_size) skin.triangles.push_back(t);
      if (t.x >= skin_size) cloth.triangles.push_back(t - static_cast<unsigned>(skin_size));
    }
  }

  int crossings() const { return count_crossings(cloth.vertices, cloth.triangles); }
  Buried buried(double depth = 0.005) const {
    return count_buried(cloth.vertices, skin.vertices, skin.triangles, depth);
  }
  double top() const { return std::ranges::max(cloth.vertices, {}, &glm::vec3::y).y; }

  Body skin, cloth;
};

// What must hold over a second of lead-in and one of the clip. Gives the most vertices that were inside any
// piece of the skin, as a share.
double expect_sound_wear(Simulation& simulation, const std::string& strain) {
  const Dressed start(simulation);
  const auto count = static_cast<double>(start.cloth.vertices.size());
  double most_inside = 0;
  for (int look = 1; look <= 40; ++look) {
    run_steps(simulation, 3);
    const Dressed now(simulation);
    const Buried buried = now.buried();
    most_inside = std::max(most_inside, buried.in_any_piece / count);
    EXPECT_LE(buried.under_nearest, 0.005 * count) << simulation.time();
    EXPECT_LT(probe(simulation, strain), 0.02) << simulation.time();
    EXPECT_GT(now.top(), start.top() - 0.2) << "it must stay on";
    // Contact would keep a crossing, so these slow counts can be few.
    if (look < 20 || look % 4 != 0) continue;
    EXPECT_EQ(now.crossings(), 0) << simulation.time();
  }
  EXPECT_THAT(simulation.scene().warnings(), testing::Each(testing::Not(HasSubstr("pinched"))));
  return most_inside;
}

class Clothes : public testing::Test {
 protected:
  void SetUp() override {
    if (is_sanitized) GTEST_SKIP() << "too slow under the sanitizers";
  }
};

TEST_F(Clothes, OurOwnGarmentsStayOnWithNoPinsAndOverEachOther) {
  for (const std::string gait : {"walk", "run"}) {
    Simulation simulation = scene_from(R"(
      character.hero = {animation = "walk", loop = true}
      cloth.dress = {garment = "dress", worn_by = "hero", edge = 0.022}
      cloth.cape = {garment = "cape", worn_by = "hero", edge = 0.03, fabric = "wool"}
      pin.collar = {body = "cape", side = "top", within = 0.015, to = "hero"})",
                                       {{"hero.animation", gait}});
    EXPECT_EQ(Dressed(simulation).crossings(), 0);
    EXPECT_LT(expect_sound_wear(simulation, "dress.mean_strain"), 0.005);
    const std::vector<glm::vec3> cloth = Dressed(simulation).cloth.vertices;
    EXPECT_GT(std::ranges::count_if(cloth, [](glm::vec3 at) { return at.y > 1.3 && at.y < 1.4; }), 100);
  }
}

TEST_F(Clothes, ComeToRestOnACharacterThatStandsStill) {
  Simulation simulation =
      scene_from("[character.hero]\n[cloth.a]\ngarment = 'skirt'\nworn_by = 'hero'\nedge = 0.025");
  run_steps(simulation, 300);
  const std::vector<glm::vec3> before = Dressed(simulation).cloth.vertices;
  for (const int steps : {1, 29}) {
    run_steps(simulation, steps);
    const std::vector<glm::vec3> after = Dressed(simulation).cloth.vertices;
    for (std::size_t i = 0; i < after.size(); ++i)
      ASSERT_TRUE(is_near(after[i], before[i], steps == 1 ? 1e-4 : 5e-4));
  }
}

TEST_F(Clothes, ArePlacedWithTheirWearerAndPushedOutOfIt) {
  const Simulation simulation = scene_from(R"(
    character.hero = {position = [2, 0, -1], rotation = [0, 70, 0], scale = 1.2}
    cloth.a = {garment = "skirt", worn_by = "hero", scale = [0.88, 1, 0.88], edge = 0.025})");
  const Dressed start(simulation);
  EXPECT_EQ(start.buried(0).in_any_piece, 0);
  EXPECT_NEAR(start.top(), 1.2 * 1.1, 0.01);
  glm::vec3 middle(0);
  for (const glm::vec3& vertex : start.cloth.vertices)
    middle += vertex / static_cast<float>(start.cloth.vertices.size());
  EXPECT_TRUE(is_near({middle.x, 0, middle.z}, {2, 0, -1}, 0.02));
  EXPECT_LT(probe(simulation, "a.max_strain"), 1e-3) << "the fitted shape is its rest shape";
}

TEST_F(Clothes, ACurtainLetsAWalkerByWithoutTearing) {
  Simulation simulation = scene_from(R"(
    character.hero = {animation = "walk", loop = true}
    cloth.a = {size = [1.5, 2], edge = 0.04, rotation = [90, 0, 0], position = [0, 1.1, 0.6]}
    pin.rail = {body = "a", side = "back"})");
  double farthest = 0;
  for (int look = 0; look < 18; ++look) {
    run_steps(simulation, 10);
    ASSERT_LT(probe(simulation, "a.max_strain"), 0.6) << simulation.time();
    farthest =
        std::max<double>(farthest, std::ranges::max(Dressed(simulation).cloth.vertices, {}, &glm::vec3::z).z);
  }
  EXPECT_GT(farthest, 1.2) << "it is pushed along first";
}

TEST_F(Clothes, AWearerHasTheSameDefaultsHoweverItIsDressed) {
  const std::string text =
      "character.hero = {animation = 'run'}\n[cloth.a]\ngarment = 'skirt'\nedge = 0.05\n";
  Simulation written = scene_from(text + "worn_by = 'hero'"), set = scene_from(text, {{"a.worn_by", "hero"}});
  for (Simulation* each : {&written, &set}) run_steps(*each, 70);
  EXPECT_EQ(body_of(written).vertices, body_of(set).vertices);
  EXPECT_THAT(set.scene().warnings(), testing::IsEmpty());
}

TEST_F(Clothes, TheArmsCanStartLoweredAndTheClipIsTheSame) {
  const std::string text = "character.hero = {animation = 'walk', lead_in = 0.1}";
  Simulation level = scene_from(text), lowered = scene_from(text, {{"hero.arms_down", "20"}});
  const std::vector<glm::vec3> high = body_of(scene_from(text, {{"hero.arms_down", "-20"}})).vertices,
                               middle = body_of(level).vertices, low = body_of(lowered).vertices;
  for (const float side : {-1.0F, 1.0F}) {
    // The fingertip goes round an arc, whose chords turn as far as the arm does.
    const auto tip =
        std::ranges::max_element(middle, {}, [&](glm::vec3 at) { return side * at.x; }) - middle.begin();
    const glm::vec3 first = normalize(middle[tip] - high[tip]), second = normalize(low[tip] - middle[tip]);
    EXPECT_LT(second.y, -0.2);
    EXPECT_NEAR(glm::degrees(std::acos(dot(first, second))), 20, 0.5);
  }
  for (Simulation* each : {&level, &lowered}) run_steps(*each, 10);
  EXPECT_EQ(body_of(lowered).vertices, body_of(level).vertices);
}

TEST_F(Clothes, MistakesAreNamed) {
  EXPECT_THAT(Simulation("dress", {{"mesh_scale", "0.3,1,0.3"}}).scene().warnings(),
              testing::Contains(AllOf(HasSubstr("too deep"), HasSubstr("mesh_scale"))));
  const std::string hero =
      "[character.hero]\nanimation = 'walk'\n[cloth.a]\ngarment = 'skirt'\nedge = 0.05\n";
  EXPECT_THAT(error_of([&] { scene_from(hero + "worn_by = 'herro'"); }),
              AllOf(HasSubstr(":6: a.worn_by"), HasSubstr("hero")));
  EXPECT_THAT(error_of([&] { scene_from(hero + "worn_by = 'hero'\nscale = 100"); }),
              HasSubstr("same coordinates"));
  EXPECT_THAT(error_of([&] { scene_from(hero + "size = [1, 1]"); }), HasSubstr("takes the place of"));
  EXPECT_THAT(scene_from(hero + "worn_by = 'hero'", {{"hero.lead_in", "0"}}).scene().warnings(),
              testing::Contains(HasSubstr("hero.lead_in")));
  EXPECT_THAT(scene_from("[character.hero]\narms_down = 45").scene().warnings(),
              testing::Contains(HasSubstr("hero.arms_down")));
  EXPECT_THAT(error_of([] {
                Simulation("dress", {{"character", "absent.glb"}});
              }),
              StartsWith("character: cannot read"));
}

TEST_F(Clothes, TheFabricChangesAsItWalksAndACopyGoesOnAlike) {
  Simulation cotton("dress", {{"edge", "0.03"}});
  run_steps(cotton, 30);
  Simulation same = cotton, denim = cotton;
  denim.apply(Assignment{"fabric", "denim"});
  EXPECT_EQ(body_of(denim).vertices, body_of(cotton).vertices);
  EXPECT_NEAR(probe(denim, "kinetic_energy") / probe(cotton, "kinetic_energy"), 0.324 / 0.15, 1e-3);
  for (Simulation* each : {&cotton, &same, &denim}) run_steps(*each, 10);
  EXPECT_EQ(body_of(same).vertices, body_of(cotton).vertices);
  EXPECT_NE(body_of(denim).vertices, body_of(cotton).vertices);
}

struct Outfit {
  std::string name, keys;  // that put the garment on woman.glb
  double most_inside;      // with those between an arm and the trunk, where they pass into each other
  std::string arms_down = "0";
};
void PrintTo(const Outfit& outfit, std::ostream* out) { *out << outfit.name; }

class RealClothes : public Clothes, public testing::WithParamInterface<Outfit> {};
INSTANTIATE_TEST_SUITE_P(
    , RealClothes,
    testing::Values(
        Outfit{"dress_5k", "[pin.top]\nbody = 'a'\nbox = [[-1, 1.3, -1], [1, 2, 1]]\nto = 'hero'", 0.005},
        Outfit{"dress_10k", "[pin.top]\nbody = 'a'\nbox = [[-1, 1.3, -1], [1, 2, 1]]\nto = 'hero'", 0.005},
        Outfit{"skirt", "scale = 1.25\nposition = [0, -0.27, -0.02]", 0.005},
        // Placed so, the back of each sleeve cuts through the middle of its arm.
        Outfit{"tshirt", "scale = 0.06\nposition = [0, 0.83, -0.04]", 0.015},
        // Its long sleeves hang down, and pass through its bodice.
        Outfit{"gown", "scale = [0.029, 0.032, 0.032]\nposition = [-0.69, -0.5, -0.03]", 0.015, "78"}),
    [](const auto& test) { return test.param.name; });

TEST_P(RealClothes, HoldOverAWalkAndARun) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (const std::string clip : {"cmu_02_01_walk.amc", "cmu_09_06_run.amc"}) {
    SCOPED_TRACE(clip);
    Simulation simulation =
        scene_from(fmt::format("[character.hero]\nmesh = '{}'\nmotion = '{}'\nloop = true\n[cloth.a]\nmesh = "
                               "'{}'\nworn_by = 'hero'\n{}",
                               reference_path("characters/woman.glb"), reference_path("mocap/" + clip),
                               reference_path("garments/" + GetParam().name + ".obj"), GetParam().keys),
                   {{"hero.arms_down", GetParam().arms_down}});
    EXPECT_EQ(Dressed(simulation).crossings(), 0);
    EXPECT_LE(expect_sound_wear(simulation, "a.mean_strain"), GetParam().most_inside);
  }
}

// This clip swings this character's hands deep through her hips.
TEST_F(Clothes, ComeFreeOfArmsThatAreGivenNoSpace) {
  SKIP_WITHOUT_REFERENCE_FILES();
  Simulation simulation("dress", {{"character", reference_path("characters/woman.glb")},
                                  {"motion", reference_path("mocap/cmu_02_01_walk.amc")},
                                  {"mesh", reference_path("garments/dress_5k.obj")},
                                  {"arm_space", "0"}});
  run_steps(simulation, 60);
  int most_inside = 0;
  for (int look = 0; look < 8; ++look) {
    run_steps(simulation, 15);
    const Dressed now(simulation);
    most_inside = std::max(most_inside, now.buried().in_any_piece);
    EXPECT_EQ(now.crossings(), 0);
    EXPECT_LT(probe(simulation, "mean_strain"), 0.01);
    EXPECT_GT(std::ranges::count_if(now.cloth.vertices, [](glm::vec3 at) { return at.y < 0.55; }), 500)
        << "the hands must not hitch it up";
  }
  EXPECT_GT(most_inside, 100) << "or nothing was pinched";
}

TEST_F(Clothes, ACharacterAClipAndADressAreDroppedOnTheWindow) {
  SKIP_WITHOUT_REFERENCE_FILES();
  VirtualScreen screen;
  screen.open({reference_path("characters/woman.glb"), "--record", "a.toml"});
  screen.drop(reference_path("mocap/cmu_02_01_walk.amc"));
  screen.act("sleep 2");
  screen.drop(reference_path("garments/dress_5k.obj"));
  screen.act("sleep 2");
  ASSERT_EQ(screen.quit().status, 0);
  const Recording recording = load_recording(screen.folder / "a.toml");
  EXPECT_EQ(recording.scene, "dress");
  const Settings settings = Player(recording).simulation.settings();
  EXPECT_THAT(to_text(settings.named("character")), testing::EndsWith("woman.glb"));
  EXPECT_THAT(to_text(settings.named("motion")), testing::EndsWith("walk.amc"));
  EXPECT_THAT(to_text(settings.named("mesh")), testing::EndsWith("dress_5k.obj"));
}

}  // namespace
}  // namespace kinelab::app
