#include <glad/gl.h>

#include "app/export/painter.hpp"
#include "app/scene/registry.hpp"
#include "app/workbench/workbench.hpp"
#include "tests/app/allocation.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

class EveryScene : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, EveryScene, testing::ValuesIn(scene_names()), test_name);

// Keys, and a drag through the middle of the view.
Recording played_by_hand(const std::string& scene) {
  const Simulation start(scene);
  const glm::vec3 eye = start.scene().framing(start.settings()).center + glm::vec3(0, 0, 3);
  const auto ray = [&](float x) { return Pointer{eye + glm::vec3(x, 0, 0), {0, 0, -1}, 0.3F}; };
  return {.scene = scene,
          .seed = 5,
          .events = {{0, KeyPress{"r"}},
                     {0, KeyPress{"p"}},
                     {7, KeyPress{"1"}},
                     {20, Grab{ray(0)}},
                     {25, Drag{ray(0.1F)}},
                     {35, Release{}}}};
}

bool is_finite(const std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

TEST_P(EveryScene, RewindAndReplayGiveTheSameBitsWithAnyThreads) {
  Workbench workbench(played_by_hand(GetParam()));
  const auto at_step = [&](int step) {
    go_to(workbench, step * workbench.simulation().dt());
    return fingerprint(workbench.simulation());
  };
  const auto early = with_threads(1, [&] { return at_step(12); });
  const auto late = with_threads(1, [&] { return at_step(45); });
  EXPECT_FALSE(early == late);
  EXPECT_TRUE(with_threads(3, [&] { return at_step(12); }) == early);
  EXPECT_TRUE(with_threads(3, [&] { return at_step(45); }) == late);
}

TEST_P(EveryScene, ABranchWithNothingChangedEqualsItsOriginal) {
  Workbench workbench(played_by_hand(GetParam()));
  go_to(workbench, 28 * workbench.simulation().dt());
  workbench.branch();
  for (int i = 0; i < 12; ++i) workbench.step();
  EXPECT_EQ(workbench.runs()[1].simulation().steps(), 40);
  EXPECT_TRUE(fingerprint(workbench.runs()[0].simulation()) == fingerprint(workbench.runs()[1].simulation()));
}

TEST_P(EveryScene, HasPresetsThatRunAndAdvice) {
  const Declaration& scene = scene_type(GetParam()).declaration;
  EXPECT_GE(scene.presets.size(), 2);
  EXPECT_FALSE(scene.advice.empty());
  for (const Preset& preset : scene.presets) {
    Simulation simulation(scene.name, preset.assignments);
    run_steps(simulation, 5);
    EXPECT_TRUE(is_finite(fingerprint(simulation))) << preset.name;
  }
}

void expect_bounded_at_slider_ends(const Simulation& start, int steps) {
  for (const Parameter& parameter : start.declaration().parameters) {
    if (!std::holds_alternative<double>(parameter.initial) || parameter.name == "substeps") continue;
    for (const double end : {parameter.slider_min, parameter.slider_max}) {
      SCOPED_TRACE(parameter.name + " = " + to_text(end));
      Simulation simulation = start;
      simulation.apply(Assignment{parameter.name, to_text(end)});
      simulation.apply(KeyPress{"r"});
      ASSERT_NO_THROW(run_steps(simulation, steps));
      EXPECT_TRUE(is_finite(fingerprint(simulation)));
      // In three seconds, the strongest gravity takes a free body 135 m.
      const Body body = simulation.body().value_or(Body());
      for (const glm::vec3& vertex : body.vertices) ASSERT_LT(glm::length(vertex), 1000);
    }
  }
}

TEST_P(EveryScene, StartsAtBothEndsOfEachSlider) { expect_bounded_at_slider_ends(Simulation(GetParam()), 2); }

// A coarser grid pays for enough steps to show a slow blow-up. The sanitizers look for other things.
TEST_P(EveryScene, StaysBoundedAtBothEndsOfEachSlider) {
  const bool has_grid = scene_type(GetParam()).declaration.find("columns") != nullptr;
  const std::vector<Assignment> coarser{{"columns", "24"}, {"rows", "24"}};
  expect_bounded_at_slider_ends(Simulation(GetParam(), has_grid ? coarser : std::vector<Assignment>()),
                                is_sanitized ? 4 : 60);
}

// The few short strings of a scene are not counted.
TEST_P(EveryScene, SaysWhatACopyWeighs) {
  for (const Preset& preset : scene_type(GetParam()).declaration.presets) {
    if (preset.name == "million") continue;
    Simulation simulation(GetParam(), preset.assignments);
    run_steps(simulation, 8);
    const std::size_t before = bytes_allocated();
    const auto copy = std::make_unique<Simulation>(simulation);
    const auto taken = static_cast<double>(bytes_allocated() - before);
    EXPECT_NEAR(static_cast<double>(simulation.bytes()), taken, 0.05 * taken + 600) << preset.name;
  }
}

TEST_P(EveryScene, HandlesTheKeysAndTheMouseThatItDeclares) {
  const Simulation simulation(GetParam());
  EXPECT_EQ(simulation.scene().as<TakesKeys>() == nullptr, simulation.declaration().keys.empty());
  EXPECT_EQ(simulation.scene().as<Draggable>() == nullptr, simulation.declaration().mouse.empty());
}

TEST(Drape, RevertHoldsASlipperySheetThatWouldSlide) {
  const auto moved_by_pull = [](const char* contact) {
    Simulation drape("drape", {{"columns", "15"},
                               {"rows", "15"},
                               {"collider", "sphere"},
                               {"friction", "0"},
                               {"contact", contact},
                               {"force", "0.3"}});
    run_steps(drape, 60);
    const std::size_t middle = 15 * 15 / 2;
    const glm::vec3 before = body_of(drape).vertices[middle];
    drape.apply(KeyPress{"r"});
    run_steps(drape, 60);
    return glm::distance(before, body_of(drape).vertices[middle]);
  };
  EXPECT_LT(moved_by_pull("revert"), 0.1 * moved_by_pull("slide"));
}

TEST(Drawing, ASteadyFrameAllocatesNothing) {
  const render::HeadlessContext context;
  render::Renderer renderer;
  for (const std::string& name : scene_names()) {
    Simulation simulation(name);
    run_steps(simulation, 3);
    render::DrawList list;
    const auto draw = [&] {
      const std::size_t before = bytes_allocated();
      list.clear();
      simulation.scene().draw(simulation.settings(), list);
      renderer.render(list, Orbit().camera(simulation.scene().framing(simulation.settings()), 1), {32, 32});
      return bytes_allocated() - before;
    };
    draw();
    EXPECT_EQ(draw(), 0) << name;
  }
}

// The bytes that one picture sends to buffers.
std::size_t uploaded_by(render::Renderer& renderer, const Simulation& simulation,
                        bool list_unchanged = false) {
  static GLsizeiptr uploaded;
  static PFNGLBUFFERDATAPROC upload;
  upload =
      std::exchange(glad_glBufferData, [](GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
        uploaded += size;
        upload(target, size, data, usage);
      });
  uploaded = 0;
  render::DrawList list;
  simulation.scene().draw(simulation.settings(), list);
  renderer.render(list, Orbit().camera(simulation.scene().framing(simulation.settings()), 1),
                  {.width = 32, .height = 32, .list_unchanged = list_unchanged});
  glad_glBufferData = upload;
  return static_cast<std::size_t>(uploaded);
}

TEST(Drawing, OnlyWhatHasChangedIsUploaded) {
  const render::HeadlessContext context;
  render::Renderer renderer;
  Simulation drape("drape");
  const std::size_t positions = body_of(drape).vertices.size() * sizeof(glm::vec3);
  EXPECT_GT(uploaded_by(renderer, drape), 4 * positions);
  EXPECT_EQ(uploaded_by(renderer, drape), 0);
  run_steps(drape, 20);
  constexpr std::size_t hem =
      std::size_t{4} * 54 * 8 * sizeof(glm::vec3);                 // 8 vertices on each edge of the rim
  EXPECT_EQ(uploaded_by(renderer, drape), 2 * (positions + hem));  // and their normals
}

TEST_P(EveryScene, UploadsNothingToDrawTheSameListAgain) {
  const render::HeadlessContext context;
  render::Renderer renderer;
  Simulation simulation(GetParam());
  run_steps(simulation, 5);
  EXPECT_GT(uploaded_by(renderer, simulation), 0);
  EXPECT_EQ(uploaded_by(renderer, simulation, true), 0);
}

TEST_P(EveryScene, DrawsAPictureWithNoDisplay) {
  Simulation simulation(GetParam());
  run_steps(simulation, 30);
  Painter painter;
  painter.draw(simulation, {}, {.width = 161, .height = 91});
  sim::Image image(161, 91, 4);
  painter.read(image);
  int colourful = 0;
  for (std::size_t i = 0; i < image.bytes.size(); i += 4) {
    const auto [low, high] = std::minmax({image.bytes[i], image.bytes[i + 1], image.bytes[i + 2]});
    colourful += high - low > 55 ? 1 : 0;
  }
  EXPECT_GT(colourful, 15);
}

}  // namespace
}  // namespace kinelab::app
