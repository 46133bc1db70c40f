#include "tests/app/helpers.hpp"

#include "app/scene/registry.hpp"
#include "app/workbench/catalogue.hpp"

namespace kinelab::test {

std::vector<double> fingerprint(const app::Simulation& simulation) {
  std::vector<double> numbers;
  simulation.measure(numbers);
  const auto add = [&](glm::vec3 point) { numbers.insert(numbers.end(), {point.x, point.y, point.z}); };
  render::DrawList list;
  simulation.scene().draw(simulation.settings(), list);
  for (const render::Mesh& mesh : list.meshes) {
    for (const glm::vec3& position : mesh.geometry.positions) add(position);
    for (const glm::mat4& joint : mesh.joint_matrices) add(joint * glm::vec4(1));
  }
  for (const auto& sphere : list.spheres) add(sphere.center);
  for (const auto& bone : list.bones) add(bone.to);
  for (const auto& line : list.lines) add(line.to);
  for (const auto& sprite : list.sprites) add(sprite.position);
  for (const auto& picture : list.pictures)
    numbers.insert(numbers.end(), picture.texture.rgba.begin(), picture.texture.rgba.end());
  return numbers;
}

std::vector<double> column(const app::CsvTable& table, const std::string& name) {
  const std::size_t place = std::ranges::find(table.header, name) - table.header.begin();
  std::vector<double> values;
  for (const auto& row : table.rows) values.push_back(std::stod(row.at(place)));
  return values;
}

testing::AssertionResult runs(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_kinelab(arguments);
  return testing::AssertionResult(outcome.status == 0)
         << "status " << outcome.status << ": " << outcome.output << outcome.errors;
}

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const app::SceneType& type : app::scene_types()) names.push_back(type.declaration.name);
  return names;
}

std::vector<std::string> catalogue_names(std::string_view query) {
  std::vector<std::string> names;
  for (const app::CatalogueEntry& entry : app::search_catalogue(query)) names.push_back(entry.name);
  return names;
}

}  // namespace kinelab::test
