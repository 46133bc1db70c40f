// Editing and saving a scene file, with no window.
#include "app/scene_file/additions.hpp"
#include "app/scene_file/examples.hpp"
#include "app/simulation/target.hpp"
#include "app/workbench/session.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
namespace fs = std::filesystem;

const std::string ball_text = "[ball.a]\nmass = 2  # kg\nposition = [0, 1, 0]\n";
const std::string square_obj = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n";

struct Editing {
  explicit Editing(const std::string& text)
      : path(folder.write("a.toml", text)), session(resolve_target(path), {}) {
    session.pause();
  }

  void set(const std::string& name, const std::string& value) { session.apply(Assignment{name, value}); }
  std::string saved() {
    editor.save();
    return sim::read_file(path);
  }

  TemporaryFolder folder;
  std::string path;
  Session session;
  SceneEditor& editor = session.editor();
};

NewThing offered(const std::string& label) {
  return std::ranges::find(additions(), label, &Addition::label)->thing;
}

TEST(SceneEditor, SavesOnlyWhatChangedThroughALinkAndKeepsThePermissions) {
  Editing edit("\xEF\xBB\xBF# Mine\r\n[ball.a]\r\n  mass=2 # kg\r\n  position = [0, 1.00, 0]\r\n");
  fs::rename(edit.path, edit.folder / "real.toml");
  fs::create_symlink("real.toml", edit.path);
  fs::permissions(edit.path, fs::perms(0640));
  EXPECT_FALSE(edit.editor.status().is_modified);
  edit.set("a.mass", "3");
  edit.set("a.color", "blue");
  edit.set("world.gravity", "1.6");
  EXPECT_TRUE(edit.editor.status().is_at_risk);
  EXPECT_EQ(
      edit.saved(),
      "\xEF\xBB\xBF# Mine\r\n[ball.a]\r\n  mass=3 # kg\r\n  position = [0, 1.00, 0]\r\n  color = \"blue\"\r\n"
      "\r\n[world]\r\ngravity = 1.6\r\n");
  EXPECT_FALSE(edit.editor.status().is_modified);
  EXPECT_TRUE(fs::is_symlink(edit.path));
  EXPECT_EQ(fs::status(edit.path).permissions(), fs::perms(0640));
  EXPECT_THAT(file_names(edit.folder.path()), testing::ElementsAre("a.toml", "real.toml"));
  edit.set("a.mass", "2");
  EXPECT_THAT(edit.saved(), HasSubstr("mass=2 # kg"));
}

TEST(SceneEditor, LeavesAReadOnlyFileAloneAndStaysUnsaved) {
  Editing edit(ball_text);
  fs::permissions(edit.path, fs::perms(0444));
  edit.set("a.mass", "3");
  EXPECT_THAT(error_of<std::runtime_error>([&] { edit.saved(); }), HasSubstr("read-only"));
  EXPECT_EQ(sim::read_file(edit.path), ball_text);
  EXPECT_TRUE(edit.editor.status().is_at_risk);
}

TEST(SceneEditor, DoesNotOverwriteAnEditorsChangeButJoinsTheTwo) {
  Editing edit(ball_text + "[ball.b]\nposition = [1, 1, 0]\n");
  edit.set("a.mass", "3");
  edit.set("a.elasticity", "0.5");
  edit.editor.add({offered("Box")});
  edit.editor.remove("b");
  const std::string theirs =
      "# new\n[ball.a]\nmass = 7\nposition = [0, 1, 0]\n[ball.b]\nposition = [1, 1, 0]\n";
  edit.folder.write("a.toml", theirs);
  EXPECT_THAT(error_of<std::runtime_error>([&] { edit.saved(); }), HasSubstr("another program"));
  EXPECT_EQ(sim::read_file(edit.path), theirs);
  edit.session.advance();
  EXPECT_TRUE(edit.editor.status().is_at_risk);
  EXPECT_THAT(edit.saved(),
              AllOf(StartsWith("# new\n[ball.a]\nmass = 7\nposition = [0, 1, 0]\nelasticity = 0.5\n"),
                    HasSubstr("[collider.box]"), testing::Not(HasSubstr("ball.b"))));
}

TEST(SceneEditor, SetsAsideChangesThatNoLongerFitTheFile) {
  Editing edit(ball_text);
  edit.editor.add({{"probe", "p", {{"body", std::string("a")}}}});
  edit.folder.write("a.toml", "version = 1\n");
  edit.editor.reload();
  EXPECT_EQ(edit.editor.draft().text(), "version = 1\n");
  edit.session.undo();
  EXPECT_THAT(edit.editor.draft().text(), HasSubstr("[probe.p]"));
}

TEST(SceneEditor, AReloadKeepsTheCamera) {
  Editing edit(ball_text);
  edit.session.move_camera({.yaw = 1, .zoom = 2});
  edit.folder.write("a.toml", ball_text + "radius = 0.2\n");
  edit.editor.reload();
  Display display;
  edit.session.fill(display);
  EXPECT_EQ(display.orbit, (Orbit{.yaw = 1, .zoom = 2}));
  EXPECT_FALSE(display.edit.is_modified);
}

TEST(SceneEditor, RemovesWhatNamesARemovedThingAndUndoesThat) {
  const std::string text =
      ball_text +
      "[rope.r]\nfrom = [0, 1.1, 0]\n[pin]\nknot = {body = 'r', side = 'start', to = 'a'}\n"
      "top = {body = 'r', side = 'end'}\n[exact.e]\nof = 'knot.force'\n[camera]\nfollow = 'a'\n";
  Editing edit(text);
  edit.editor.remove("a");
  EXPECT_EQ(edit.editor.draft().text(),
            "[rope.r]\nfrom = [0, 1.1, 0]\n[pin]\ntop = {body = 'r', side = 'end'}\n[camera]\n");
  edit.session.undo();
  EXPECT_EQ(edit.editor.draft().text(), text);
  EXPECT_FALSE(edit.editor.status().is_modified);
}

TEST(SceneEditor, RemovesTheLastThingOfAKindAndOfAFile) {
  Editing edit("ball = {a = {position = [0, 1, 0]}}\n[probe]\np.body = 'a'\n");
  edit.editor.remove("a");
  EXPECT_EQ(edit.saved(), "version = 1\n");
}

TEST(SceneEditor, AChangeOfShapeTakesOutTheKeysOfTheOldOne) {
  Editing edit(
      "[cloth.c]\nsize = [1, 1]\nedge = 0.2\nposition = [0, 2, 0]\n[collider.b]\nsize = [1, 1, 1]\n");
  edit.set("c.radius", "0.5");
  edit.set("b.shape", "sphere");
  EXPECT_EQ(edit.saved(),
            "[cloth.c]\nedge = 0.2\nposition = [0, 2, 0]\nradius = 0.5\n[collider.b]\nshape = \"sphere\"\n");
}

TEST(SceneEditor, SavesWhereAColliderWasDragged) {
  Editing edit("collider.c = {radius = 0.5}\n");
  ASSERT_TRUE(edit.session.apply(Grab{pointing_at({0, 0, 0})}));
  edit.session.apply(Drag{pointing_at({0.25, 0, -1})});
  edit.session.apply(Release{});
  EXPECT_EQ(edit.saved(), "collider.c = {radius = 0.5, position = [0.25, 0, -1]}\n");
}

TEST(SceneEditor, SaveAsLeadsToTheMeshesFromTheNewPlaceAndReplacesNone) {
  Editing edit("version = 1\n");
  const std::string mesh = edit.folder.write("my mesh.obj", square_obj);
  edit.editor.add({thing_of_mesh("cloth", mesh)});
  EXPECT_THAT(edit.saved(), HasSubstr("mesh = \"my mesh.obj\""));
  EXPECT_THROW(edit.editor.save_as(mesh), sim::InputError);
  edit.editor.save_as(edit.folder / "deep/b.toml");
  EXPECT_THAT(sim::read_file(edit.folder / "deep/b.toml"), HasSubstr("mesh = \"../my mesh.obj\""));
  EXPECT_EQ(edit.session.simulation().declaration().name, edit.folder / "deep/b.toml");
}

TEST(SceneEditor, AsksOnlyAboutWork) {
  Session session(resolve_target("coupled-oscillators"), {});
  session.apply(Assignment{"world.drag", "1"});
  EXPECT_FALSE(session.editor().status().is_at_risk) << "the sliders of an example";
  session.editor().remove("wall1");
  EXPECT_TRUE(session.editor().status().is_at_risk);
  const TemporaryFolder folder;
  Recording start = resolve_target(folder.write("a.toml", ball_text));
  start.assignments = {{"a.mass", "5"}};
  session.open(start);
  EXPECT_TRUE(session.editor().status().is_modified);
  EXPECT_FALSE(session.editor().status().is_at_risk) << "--set";
}

TEST(SceneEditor, EveryAdditionStartsClearOfTheOthersAndEveryPartCanBeSelected) {
  Session session(start_of(empty_scene()), {});
  SceneEditor& editor = session.editor();
  for (int round = 0; round < 2; ++round) {
    for (const Addition& addition : additions()) {
      NewThing thing = addition.thing;
      if (addition.heading == "On a body") thing.keys.emplace_back("body", std::string("ball"));
      editor.add({thing});
      ASSERT_THAT(session.simulation().scene().warnings(), testing::IsEmpty()) << addition.label;
    }
  }
  for (const std::string body : {"sheet", "flag", "rope", "ball", "jelly", "masses"}) {
    std::vector<NewThing> probes;
    for (NamedSelection& selection : selections_of(editor.draft(), body)) {
      selection.keys.emplace_back("body", body);
      probes.push_back({"probe", body + " " + selection.label, selection.keys});
    }
    editor.add(probes);
  }
  const auto at = [&](const std::string& column) { return probe(session.simulation(), column); };
  EXPECT_NEAR(at("flag top side.y") - at("flag middle.y"), 0.3, 1e-4);
  EXPECT_NEAR(at("flag bottom left corner.x"), -0.45, 1e-4);
  EXPECT_NEAR(at("sheet front side.z"), 0.45, 1e-4);
}

}  // namespace
}  // namespace kinelab::app
