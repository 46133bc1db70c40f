#include "app/gallery/script_pictures.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace kinelab::app {

namespace {

void take_size(const sim::ScriptHeader& header, Shot& shot) {
  if (shot.width > 0) return;
  shot.width = header.width;
  shot.height = header.height;
}

// The course samples a pixel at its top left corner, and OpenGL at its centre. In a picture of another shape
// than the script's, the view widens so that nothing is stretched.
glm::mat4 to_course_pixels(const sim::ScriptHeader& header, const Shot& shot) {
  const glm::vec2 size(shot.width, shot.height);
  const glm::vec2 share = glm::vec2(header.width, header.height) / size;
  // OpenGL leaves it to the driver which triangle gets a sample on an edge. One step of its finest usual grid
  // makes that the one below a level edge, as the top-left rule wants.
  constexpr float step = 1.0F / 256;  // pixels
  return glm::scale(glm::translate(glm::mat4(1), {1 / size.x, (2 * step - 1) / size.y, 0}),
                    {share / std::max(share.x, share.y), 1});
}

void add_triangle(const std::array<glm::vec3, 3>& corners, glm::vec3 color, render::Geometry& geometry) {
  geometry.triangles.push_back(glm::uvec3(0, 1, 2) + static_cast<unsigned>(geometry.positions.size()));
  geometry.positions.insert(geometry.positions.end(), corners.begin(), corners.end());
  geometry.colors.insert(geometry.colors.end(), 3, glm::vec4(color, 1));
}

// Round the eye and all that is finite.
render::Bounds bounds_of(const sim::RayScene& scene, const render::DrawList& list) {
  render::Bounds bounds;
  bounds.add(scene.eye, 1e-3F);
  for (const render::Sphere& sphere : list.spheres) bounds.add(sphere.center, sphere.radius);
  for (const auto& triangle : scene.triangles) {
    for (const glm::vec3 corner : triangle.corners) bounds.add(corner);
  }
  return bounds;
}

// As a disc of thin rings, since a few huge triangles would be shaded and clipped imprecisely.
void add_plane(const sim::RayScene::Item& plane, const render::Bounds& bounds, render::Mesh& mesh) {
  const glm::vec4 equation = plane.numbers / glm::length(glm::vec3(plane.numbers));
  const glm::vec3 normal = equation;
  const float height = glm::dot(equation, glm::vec4(bounds.center(), 1));
  const glm::vec3 across =
      glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.5F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
  const glm::vec3 ways[] = {across, glm::cross(normal, across), -across, glm::cross(across, normal)};
  for (unsigned ring = 0; ring < 6; ++ring) {
    const float radius =
        ring == 0 ? 0 : (bounds.radius() + std::abs(height)) * std::pow(4.0F, static_cast<float>(ring - 1));
    for (unsigned i = 0; i < 4; ++i) {
      mesh.geometry.positions.push_back(bounds.center() - height * normal + radius * ways[i]);
      mesh.geometry.normals.push_back(normal);
      const unsigned here = 4 * ring + i;
      const unsigned next = 4 * ring + (i + 1) % 4;
      if (ring > 0)
        mesh.geometry.triangles.insert(mesh.geometry.triangles.end(),
                                       {{here - 4, here, next}, {here - 4, next, next - 4}});
    }
  }
  mesh.material = {.color = {plane.color, 1}, .casts_shadow = false};
}

}  // namespace

render::Mesh& draw_bones(const sim::BonesFrame& frame, render::DrawList& list) {
  render::Mesh& mesh = list.meshes.add();
  for (const auto& [corners, color] : frame.triangles)
    add_triangle({corners[0], corners[1], corners[2]}, color, mesh.geometry);
  return mesh;
}

void draw_bones_shot(const sim::ScriptHeader& header, const sim::BonesFrame& frame, Shot& shot) {
  take_size(header, shot);
  shot.list.flat = true;
  draw_bones(frame, shot.list);
  // The course's y runs down the picture, and its depth from 0 to 1.
  const glm::dmat4 to_opengl = glm::scale(glm::translate(glm::dmat4(1), {0, 0, -1}), {1, -1, 2});
  shot.camera = {glm::inverse(frame.camera()),
                 to_course_pixels(header, shot) * glm::mat4(to_opengl * frame.projection)};
}

void draw_springs(const sim::RayScene& scene, const sim::BallWorld& world, render::DrawList& list) {
  list.stage = {render::Backdrop::night, false};
  for (const auto& [numbers, color] : scene.spheres) list.spheres.push_back({numbers, numbers.w, {color, 1}});
  const auto add_balls = [&](const std::vector<sim::BallWorld::Ball>& balls,
                             const std::vector<glm::vec3>& colors) {
    for (std::size_t i = 0; i < balls.size(); ++i)
      list.spheres.push_back({balls[i].position, static_cast<float>(balls[i].radius), {colors[i], 1}});
  };
  add_balls(world.balls, scene.ball_colors);
  add_balls(world.anchors, scene.anchor_colors);
  if (!scene.triangles.empty()) {
    render::Mesh& mesh = list.meshes.add();
    mesh.material.faceted = true;
    for (const auto& [corners, color] : scene.triangles) add_triangle(corners, color, mesh.geometry);
  }
  for (const auto& plane : scene.planes) add_plane(plane, bounds_of(scene, list), list.meshes.add());
  for (const auto& [direction, color] : scene.suns) list.lights.push_back({direction, color});
  for (const auto& [position, color] : scene.bulbs) list.lights.push_back({position, color, true});
}

void draw_springs_shot(const sim::ScriptHeader& header, const sim::RayScene& scene,
                       const sim::BallWorld& world, Shot& shot) {
  take_size(header, shot);
  draw_springs(scene, world, shot.list);
  shot.list.stage.backdrop = render::Backdrop::none;
  float nearest = bounds_of(scene, shot.list).radius() / 20;
  for (const render::Sphere& sphere : shot.list.spheres)
    nearest = std::min(nearest, std::max(glm::distance(sphere.center, scene.eye) / 2, 1e-3F));

  const glm::vec2 slope = glm::vec2(header.width, header.height) /
                          static_cast<float>(std::max(header.width, header.height)) /
                          glm::length(scene.forward);
  const bool has_up =
      glm::length(glm::cross(glm::normalize(scene.forward), glm::normalize(scene.up))) > 1e-5F;
  const glm::vec3 up = has_up ? scene.up
                              : glm::vec3(scene.forward.y, scene.forward.z + scene.forward.x,
                                          -scene.forward.x - scene.forward.y);
  shot.camera = {glm::lookAt(scene.eye, scene.eye + scene.forward, up),
                 to_course_pixels(header, shot) *
                     glm::infinitePerspective(2 * std::atan(slope.y), slope.x / slope.y, nearest / 4)};
}

}  // namespace kinelab::app
