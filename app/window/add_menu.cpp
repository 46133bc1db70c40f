#include "app/window/add_menu.hpp"

#include "app/gallery/motion/motion_file.hpp"
#include "app/scene_file/thing_values.hpp"
#include "app/window/style.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// The last in the file, or "".
std::string newest_body(const SceneFile& file) {
  std::string name;
  for (const Thing& thing : file.things) {
    if (thing.kind->is_body()) name = thing.name;
  }
  return name;
}

template <class Accepts>
std::optional<std::string> thing_combo(const char* label, const std::string& chosen, const SceneFile& file,
                                       const Accepts& accepts) {
  std::optional<std::string> name;
  row_label(label);
  if (!ImGui::BeginCombo((std::string("##") + label).c_str(), chosen.c_str())) return name;
  for (const Thing& thing : file.things) {
    if (accepts(thing) && ImGui::Selectable(thing.name.c_str(), thing.name == chosen)) name = thing.name;
  }
  ImGui::EndCombo();
  return name;
}

bool menu_entry(const std::string& label, const std::string& help, bool is_enabled = true) {
  ImGui::Indent();
  const bool is_chosen = ImGui::MenuItem(label.c_str(), nullptr, false, is_enabled);
  tooltip(help);
  ImGui::Unindent();
  return is_chosen;
}

}  // namespace

void AddMenu::add(std::vector<NewThing> things) {
  runner_.post([things = std::move(things)](Session& session) { session.editor().add(things); });
}

bool AddMenu::draw_button(const Draft& draft, float width) {
  if (toggle_button("Add…", true, width)) ImGui::OpenPopup("additions");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(4)});
  if (!ImGui::BeginPopup("additions")) return false;
  const std::string body = newest_body(draft.file());
  std::string_view group;
  for (const Addition& addition : additions()) {
    if (std::exchange(group, addition.heading) != addition.heading) heading(addition.heading);
    const bool needs_body =
        std::ranges::find(thing_kinds(), addition.thing.kind, &ThingKind::name)->find("body") != nullptr;
    if (!menu_entry(addition.label, addition.help, !needs_body || !body.empty())) continue;
    if (needs_body) {
      selector_ = addition.thing;
      choose_body(draft, body);
      must_ask_selection_ = true;
    } else {
      add({addition.thing});
    }
  }
  if (menu_entry("Mesh from a file…", "Cloth, a collider or a character of your own"))
    mesh_chooser_.show(
        "Add a mesh",
        "An .obj, or a .gltf or .glb for a collider or a character. You can also drop one on the window.");
  const bool wants_wind = menu_entry("Wind", "A gusty breeze from the left, which presses on cloth");
  if (wants_wind) {
    runner_.post([](Session& session) {
      session.assign({{"world.wind", "6,0,0.5"}, {"world.gusts", "0.6"}});
      session.play();  // or there would be nothing to see
    });
  }
  if (is_escape_down()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return wants_wind;
}

void AddMenu::choose_body(const Draft& draft, std::string body) {
  body_ = std::move(body);
  holder_ = "world";
  try {
    selections_ = selections_of(draft, body_);
  } catch (const sim::InputError&) {  // such as a mesh that has gone, which adding then reports
    selections_ = {{"all of it", {}}};
  }
  is_ticked_.assign(selections_.size(), false);
  is_ticked_[0] = true;
}

void AddMenu::draw_selection_dialog(const Draft& draft) {
  if (!begin_dialog(("Add a " + selector_.kind).c_str(), std::exchange(must_ask_selection_, false), {440, 0}))
    return;
  if (const auto body =
          thing_combo("Body", body_, draft.file(), [](const Thing& t) { return t.kind->is_body(); }))
    choose_body(draft, *body);
  if (selector_.kind == "pin") {
    holder_ = thing_combo("Held by", holder_, draft.file(), [&](const Thing& thing) {
                return thing.name == "world" || (can_hold_a_pin(*thing.kind) && thing.name != body_);
              }).value_or(holder_);
  }
  heading("Which parts, as they start?");
  std::vector<NewThing> things;
  for (std::size_t i = 0; i < selections_.size(); ++i) {
    if (i % 2 == 1) ImGui::SameLine(ImGui::GetWindowWidth() / 2);
    ImGui::PushID(static_cast<int>(i));
    if (bool is_on = is_ticked_[i]; ImGui::Checkbox(selections_[i].label.c_str(), &is_on))
      is_ticked_[i] = is_on;
    ImGui::PopID();
    if (!is_ticked_[i]) continue;
    auto& keys = things.emplace_back(selector_).keys;
    keys.insert(keys.begin(), selections_[i].keys.begin(), selections_[i].keys.end());
    keys.emplace(keys.begin(), "body", body_);
    if (holder_ != "world") keys.emplace_back("to", holder_);
  }
  if (dialog_buttons({"Add"}) == 0 && !things.empty()) add(std::move(things));
  ImGui::EndPopup();
}

bool AddMenu::offer_mesh(const std::filesystem::path& file) {
  if (sim::lower_case(file.extension().string()) != ".obj" && !is_gltf_name(file)) return false;
  mesh_ = file;
  return must_ask_mesh_ = true;
}

void AddMenu::draw_mesh_dialog(const SceneFile& file) {
  if (!begin_dialog("Add to the scene", std::exchange(must_ask_mesh_, false), {440, 0})) return;
  const bool is_obj = sim::lower_case(mesh_.extension().string()) == ".obj";
  const std::string name = mesh_.filename().string();
  paragraph("Is " + name + (is_obj ? " cloth" : " a character") + ", or a collider?");
  paragraph(is_obj ? "Cloth falls and folds. A collider keeps its shape, and nothing pushes it back."
                   : "A character plays a clip. A collider keeps its rest pose.",
            colors::muted);
  const auto wearer =
      std::ranges::find(file.things, ThingKind::Id::character, [](const Thing& t) { return t.kind->id; });
  const bool may_be_worn = is_obj && wearer != file.things.end();
  if (may_be_worn)
    paragraph("A garment is cloth that is modelled on " + wearer->name + "'s rest pose.", colors::muted);
  const std::optional<int> answer = may_be_worn
                                        ? dialog_buttons({"Collider", "Cloth", "Garment"})
                                        : dialog_buttons({"Collider", is_obj ? "Cloth" : "Character"});
  if (answer == 0) add({thing_of_mesh("collider", mesh_)});
  if (answer == 1) add({thing_of_mesh(is_obj ? "cloth" : "character", mesh_)});
  if (answer == 2) {
    NewThing garment = thing_of_mesh("cloth", mesh_);
    garment.keys.insert(garment.keys.end(), {{"worn_by", wearer->name}, {"pattern", std::string("plain")}});
    add({garment});
  }
  ImGui::EndPopup();
}

void AddMenu::draw_dialogs(const Display& display) {
  if (!display.edit.is_scene_file) return;
  if (const std::optional<std::filesystem::path> file = mesh_chooser_.draw(); file && !offer_mesh(*file))
    runner_.post([](Session& session) {
      session.notices.push_back({"That is no .obj, .gltf or .glb file.", true});
    });
  draw_mesh_dialog(*display.settings->declaration().scene_file);
  draw_selection_dialog(Draft(*display.settings));
}

}  // namespace kinelab::app
