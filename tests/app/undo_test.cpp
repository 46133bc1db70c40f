#include "app/simulation/target.hpp"
#include "app/workbench/session.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/virtual_screen.hpp"

namespace kinelab::app {
namespace {

using namespace test;

std::string text_in(const Session& session, const std::string& name) {
  return to_text(session.simulation().settings().named(name));
}

TEST(Undo, ADragIsOneEditAndANewEditEndsRedo) {
  Session session({.scene = "rope"}, {});
  session.apply(Assignment{"drag", "1"});
  session.edits().begin_drag();
  for (const char* value : {"2", "1", "3", "4"}) session.apply(Assignment{"drag", value});
  session.edits().end_drag();
  session.apply(Assignment{"drag", "5"});
  for (const char* value : {"4", "1", "0.6", "0.6"}) {
    session.undo();
    EXPECT_EQ(text_in(session, "drag"), value);
  }
  for (const char* value : {"1", "4"}) {
    session.redo();
    EXPECT_EQ(text_in(session, "drag"), value);
  }
  session.press("1");
  session.redo();
  EXPECT_EQ(text_in(session, "drag"), "4");
  session.undo();
  EXPECT_EQ(text_in(session, "spring"), "1000");
}

TEST(Undo, RestoresWhatAnEditTookAlongAndWhatAPresetReplaced) {
  Session session({"ik", {{"moving", "true"}}}, {});
  session.apply(Assignment{"target_x", "0.25"});
  ASSERT_EQ(text_in(session, "moving"), "false");
  session.open_preset({.scene = "ik"});
  session.undo();
  EXPECT_EQ(text_in(session, "target_x"), "0.25");
  session.undo();
  EXPECT_EQ(text_in(session, "moving"), "true");
  EXPECT_NE(text_in(session, "target_x"), "0.25");
}

TEST(Undo, SlidersAndTheSceneEditorShareOneHistory) {
  const TemporaryFolder folder;
  Session session(resolve_target(folder.write("a.toml", "[ball.a]\n[ball.b]\nposition = [1, 1, 0]\n")), {});
  std::vector<std::string> texts;
  const auto text = [&] { return session.editor().draft().text(); };
  texts.push_back(text());
  session.apply(Assignment{"b.mass", "3"});
  texts.push_back(text());
  session.editor().remove("b");
  texts.push_back(text());
  session.apply(Assignment{"a.mass", "4"});
  texts.push_back(text());
  for (const int place : {2, 1, 0}) {
    session.undo();
    EXPECT_EQ(text(), texts[place]);
  }
  EXPECT_FALSE(session.editor().status().is_modified);
  for (const int place : {1, 2, 3}) {
    session.redo();
    EXPECT_EQ(text(), texts[place]);
  }
}

TEST(Undo, AnEditThatOneRunOfASweepRefusesChangesNothing) {
  Session session({.scene = "rope"}, {});
  session.sweep({"nodes", {"24", "4"}});
  go_to(session.workbench(), 0.1);
  EXPECT_THAT(error_of([&] { session.apply(Assignment{"pinned", "0,20"}); }), HasSubstr("nodes = 4"));
  EXPECT_THAT(error_of([&] { session.assign({{"drag", "2"}, {"mass", "-1"}}); }), HasSubstr("mass"));
  EXPECT_EQ(text_in(session, "pinned"), "0");
  for (const Timeline& run : session.workbench().runs()) EXPECT_TRUE(run.recording().events.empty());
  EXPECT_EQ(session.edits().next_undo(), nullptr);
}

TEST(Undo, InTheWindowOneKeyTakesBackAWholeDrag) {
  VirtualScreen screen;
  screen.open({"rope", "--record", "a.toml"});
  screen.act(
      "key space mousemove 130 233 sleep 0.3 mousedown 1 sleep 0.4 mousemove 150 233 sleep 0.4 mousemove 170 "
      "233 sleep 0.4 mouseup 1 sleep 0.4 key ctrl+z ctrl+shift+z ctrl+z ctrl+y");
  ASSERT_EQ(screen.quit().status, 0);
  std::vector<Assignment> sets;
  for (const auto& [step, event] : load_recording(screen.folder / "a.toml").events)
    sets.push_back(std::get<Assignment>(event));
  ASSERT_GE(sets.size(), 6);
  const Assignment dragged = sets[sets.size() - 5];
  const Assignment first{dragged.name, to_text(Simulation("rope").settings().named(dragged.name))};
  EXPECT_THAT(std::vector(sets.end() - 4, sets.end()), testing::ElementsAre(first, dragged, first, dragged));
}

}  // namespace
}  // namespace kinelab::app
