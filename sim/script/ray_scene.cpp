#include "sim/script/ray_scene.hpp"

#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

glm::vec4 numbers(const LineReader& reader, std::size_t count) {
  const auto words = reader.words();
  if (words.size() != count + 1)
    reader.fail(fmt::format("`{}` takes {} numbers, not {}", words[0], count, words.size() - 1));
  glm::vec4 result(0);
  for (std::size_t i = 0; i < count; ++i) {
    const double number = reader.number(words[i + 1]);
    if (std::abs(number) > 1e15) reader.fail(fmt::format("{} is too large to draw", number));
    result[static_cast<int>(i)] = static_cast<float>(number);
  }
  return result;
}

glm::vec4 direction(const LineReader& reader, std::size_t count) {
  const glm::vec4 result = numbers(reader, count);
  if (!std::isnormal(glm::length(glm::vec3(result)))) reader.fail("the direction must not be zero");
  return result;
}

RayScene::Triangle triangle(const LineReader& reader, const std::vector<glm::vec3>& vertices,
                            glm::vec3 color) {
  numbers(reader, 3);
  RayScene::Triangle result{{}, color};
  for (int i = 0; i < 3; ++i) {
    const std::int64_t index = reader.integer(reader.words()[i + 1]);
    if (index == 0 || std::abs(index) > std::ssize(vertices))
      reader.fail(fmt::format("there is no vertex {}; there are {} so far", index, vertices.size()));
    result.corners[i] = vertices[index > 0 ? index - 1 : std::ssize(vertices) + index];
  }
  return result;
}

}  // namespace

RayScene::RayScene(std::string_view text, const std::string& file_name, const SpringsScript& script) {
  glm::vec3 color(1);
  std::vector<glm::vec3> vertices;
  auto piece = script.pieces.begin();
  for (LineReader reader(text, file_name); reader.next_words();) {
    if (piece != script.pieces.end() && reader.line_number() == piece->line) {
      auto& colors = piece->kind == SpringsScript::Piece::Kind::balls ? ball_colors : anchor_colors;
      colors.insert(colors.end(), piece++->count, color);
    }
    const std::string keyword = lower_case(reader.words()[0]);
    if (keyword == "color") color = numbers(reader, 3);
    if (keyword == "sphere") spheres.push_back({numbers(reader, 4), color});
    if (keyword == "plane") planes.push_back({direction(reader, 4), color});
    if (keyword == "sun") suns.push_back({direction(reader, 3), color});
    if (keyword == "bulb") bulbs.push_back({numbers(reader, 3), color});
    if (keyword == "xyz") vertices.emplace_back(numbers(reader, 3));
    if (keyword == "trif") triangles.push_back(triangle(reader, vertices, color));
    if (keyword == "eye") eye = numbers(reader, 3);
    if (keyword == "forward") forward = direction(reader, 3);
    if (keyword == "up") up = direction(reader, 3);
  }
  if (ball_colors.size() != script.start.balls.size() || anchor_colors.size() != script.start.anchors.size())
    throw InputError(file_name + ": this is not the text that the springs script was read from");
}

}  // namespace kinelab::sim
