#include "app/gallery/imported_mesh.hpp"
#include "app/gallery/soft/cloth_scene.hpp"
#include "app/gallery/up_axis.hpp"

namespace kinelab::app {

namespace {

constexpr glm::vec3 box_half_size(0.2F, 0.25F, 0.2F);  // m
constexpr float sphere_radius = 0.25F;
constexpr glm::vec3 collider_center(0, 0.25F, 0);
constexpr float drop_height = 0.62F;
const Assignment mesh_spring{"spring", "40"}, mesh_damper{"damper", "0.01"};  // for a mesh that is opened

sim::BodyDef cloth_of(const ImportedMesh& mesh) {
  sim::Shape shape = sim::mesh_shape(mesh.positions(), mesh.triangles());
  for (const glm::vec3& position : shape.positions)
    shape.uvs.emplace_back(position.x + 0.3F * position.y, position.z + position.y);
  return sim::ShapeDef{std::move(shape)};
}

struct DrapeParameters : SheetParameters {
  DrapeParameters()
      : SheetParameters(
            {.spring = 300,
             .damper = 0.03,
             .mass = 0.2,
             .drag = 2.5,
             .friction = 0.6,
             .force = 0.35,
             .force_steps = 30,
             .may_sleep = true,
             .offers_fabric = true},
            {.columns = 55, .rows = 55, .width = 1.1, .depth = 1.1, .shear = 0.003, .bend = 0.003}) {}

  Text file = scene.file("file", "An .obj mesh to drape in place of the sheet, scaled to `width`");
  Choice up = declare_up(scene);

  Choice collider =
      scene.in("Material").choice("collider", "box", {"box", "sphere"}, "What it falls on").on_restart();
  Choice contact =
      scene.choice("contact", "slide", {"slide", "revert"},
                   "slide has friction; revert puts what meets the collider back where it met it");
};

class Drape : public SceneOf<Drape, ClothScene> {
 public:
  static inline const DrapeParameters param;

  explicit Drape(const Settings& settings) : Drape(settings, import_mesh(settings)) {}
  Drape(const Settings& settings, std::shared_ptr<const ImportedMesh> mesh)
      : SceneOf(param, settings, mesh ? cloth_of(*mesh) : param.level_sheet(settings, drop_height),
                mesh ? mesh->warp() : std::vector<glm::vec3>()),
        mesh_(std::move(mesh)),
        collider_(world_.add(sim::ColliderDef{
            is_box(settings) ? sim::box_collider(2.0F * box_half_size) : sim::sphere_collider(sphere_radius),
            {collider_center}})) {}

  void configure(const Settings& settings) override {
    ClothScene::configure(settings);
    world_.set_friction(collider_, settings.real(param.friction), settings[param.contact] == "revert");
  }

  // A little outward, so that it falls back beside the collider and not on top of it.
  void press_key(std::string_view /*key*/, Settings& settings) override {
    const glm::vec3 start = world_.shape(body_).positions[0];
    const glm::vec3 outward = glm::vec3(start.x, 0, start.z) / (std::hypot(start.x, start.z) + 1e-6F);
    push(settings, 0, glm::normalize(glm::vec3(0, 1, 0) + 0.3F * outward));
  }

  Framing framing(const Settings& settings) const override {
    if (mesh_) return mesh_->framing();
    return {
        .center = {0, 0.3F, 0},
        .radius = std::max({0.6F, 0.545F * settings.real(param.width), 0.545F * settings.real(param.depth)}),
        .aspect = 1.45F};
  }

  Body body(const Settings& settings) const override {
    Body result = SoftScene::body(settings);
    result.source = mesh_;
    return result;
  }
  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = ClothScene::warnings();
    if (mesh_) all.insert(all.begin(), mesh_->warnings().begin(), mesh_->warnings().end());
    return all;
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    if (is_box(settings)) {
      list.boxes.push_back({collider_center, box_half_size, render::palette::grey});
    } else {
      list.spheres.push_back({collider_center, sphere_radius, render::palette::grey});
    }
    draw_body(settings, gingham(render::palette::blue), 0.012F, list, mesh_ ? &mesh_->look() : nullptr);
  }

 private:
  bool is_chosen(const Assignment& change) const override {
    return !mesh_ || (change != mesh_spring && change != mesh_damper);
  }

  static bool is_box(const Settings& settings) { return settings[param.collider] == "box"; }

  // The user's mesh, just above the collider, or null for the plain sheet.
  static std::shared_ptr<const ImportedMesh> import_mesh(const Settings& settings) {
    if (settings[param.file].empty()) return nullptr;
    return std::make_shared<ImportedMesh>(
        settings[param.file],
        ImportedMesh::Placement{settings[param.up], settings.real(param.width), drop_height});
  }

  std::shared_ptr<const ImportedMesh> mesh_;
  sim::ColliderId collider_;
};

std::optional<std::vector<Assignment>> open_mesh(const std::string& path, std::string_view extension) {
  if (extension != ".obj") return {};
  return {{{"file", path}, {"collider", "sphere"}, mesh_spring, mesh_damper}};
}

}  // namespace

SceneType drape_scene() {
  Declaration scene{.name = "drape",
                    .category = "Cloth",
                    .summary = "A sheet, or your own mesh, falls over a box or a sphere",
                    .advice =
                        "Change the collider, or lower the friction until the sheet slips off. Drop an .obj "
                        "file on the window to drape it."};
  SoftScene::declare(scene, "Lift the first particle up and out");
  scene.presets = {
      {"sphere", "Over a ball", {{"collider", "sphere"}}},
      {"denim", "A real fabric, over a ball", {{"fabric", "denim"}, {"collider", "sphere"}}},
      {"canvas", "Stiff against shear and bending", {{"shear", "0.5"}, {"bend", "0.3"}}},
      {"sticky", "The simplest contact there is", {{"collider", "sphere"}, {"contact", "revert"}}}};
  return make_scene_type<Drape>(scene, open_mesh);
}

}  // namespace kinelab::app
