#include "app/export/collage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "app/plot/font.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

constexpr plot::Rgb white_paper = 0xffffff, alarm_red = 0xc0392b;
constexpr float slide_aspect = 16.0F / 9;

void blend_pixel(sim::Image& image, int x, int y, plot::Rgb color, float share) {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height || share <= 0) return;
  std::uint8_t* const pixel = &image.bytes[image.offset(x, y)];
  const float behind = (1 - share) * (image.channels == 4 ? static_cast<float>(pixel[3]) / 255 : 1);
  for (int channel = 0; channel < 3; ++channel) {
    const auto own = static_cast<float>(color >> (16 - 8 * channel) & 0xff);
    pixel[channel] = static_cast<std::uint8_t>(
        std::lround((share * own + behind * static_cast<float>(pixel[channel])) / (share + behind)));
  }
  if (image.channels == 4) pixel[3] = static_cast<std::uint8_t>(std::lround(255 * (share + behind)));
}

void fill_box(sim::Image& image, glm::ivec2 corner, glm::ivec2 size, plot::Rgb color) {
  for (int y = corner.y; y < corner.y + size.y; ++y) {
    for (int x = corner.x; x < corner.x + size.x; ++x) blend_pixel(image, x, y, color, 1);
  }
}

// `start` is at the left end, halfway up the line.
void write_line(sim::Image& image, std::u32string_view text, double size, glm::dvec2 start, plot::Rgb color) {
  plot::trace_text(text, size, {start.x, start.y + plot::baseline_drop * size},
                   [&](int x, int y, float share) { blend_pixel(image, x, y, color, share); });
}

// How far the things in a list reach to either side, where the picture's edge is at 1. A skinned mesh is
// posed only as it is drawn, so it is left to the scene's own framing.
float sideways_reach(const render::DrawList& list, const render::Camera& camera) {
  const glm::mat4 to_clip = camera.projection * camera.view;
  float reach = 0;
  const auto include = [&](glm::vec3 point, float radius) {
    const glm::vec4 clip = to_clip * glm::vec4(point, 1);
    if (clip.w > 0) reach = std::max(reach, (std::abs(clip.x) + radius * camera.projection[0][0]) / clip.w);
  };
  for (const render::Sphere& sphere : list.spheres) include(sphere.center, sphere.radius);
  for (const render::Box& box : list.boxes) include(box.center, glm::length(box.half_size));
  for (const render::Rod& rod : list.rods) {
    for (const glm::vec3& end : {rod.from, rod.to}) include(end, rod.radius);
  }
  for (const render::Bone& bone : list.bones) include(bone.to, bone.radius);
  for (const render::Mesh& mesh : list.meshes) {
    if (!mesh.joint_matrices.empty() || !mesh.joint_motions.empty()) continue;
    for (const glm::vec3& position : (mesh.shared_geometry ? *mesh.shared_geometry : mesh.geometry).positions)
      include(mesh.transform * glm::vec4(position, 1), 0);
  }
  return reach;
}

void list_scene(const Simulation& simulation, render::DrawList& list) {
  list.clear();
  simulation.scene().draw(simulation.settings(), list);
}

}  // namespace

Collage::Collage(std::string_view title, std::size_t cells, std::size_t columns, glm::ivec2 size,
                 bool transparent, render::Quality quality)
    : title_(plot::letters_of(title)),
      columns_(static_cast<int>(columns)),
      quality_(quality),
      size_(size),
      lists_(cells) {
  const glm::ivec2 grid(columns, (cells + columns - 1) / columns);
  if (std::min(size.x / grid.x, size.y / grid.y) < 8)
    throw sim::InputError(
        fmt::format("{} x {} cells do not fit in the picture; raise --size", grid.x, grid.y));
  const double em = std::min(size.y / 28.0, size.x / 40.0);
  label_size_ = std::min({em, size.y / (8.0 * grid.y), size.x / (8.0 * grid.x)});
  margin_ = static_cast<int>(0.5 * label_size_);
  heading_height_ = static_cast<int>(2.1 * em);
  label_height_ = static_cast<int>(1.45 * label_size_);
  pitch_ = (size - glm::ivec2(margin_, heading_height_)) / grid;
  tile_ = {pitch_.x - margin_, pitch_.y - margin_ - label_height_, transparent ? 4 : 3};
  painter_.emplace();
}

render::Camera Collage::camera_of(const Cell& cell, const Orbit& orbit) const {
  return orbit.camera(cell.framing, static_cast<float>(tile_.width) / static_cast<float>(tile_.height));
}

// Wind or a push can carry the subject out of a narrow cell. The lens of every cell then widens until it
// fits, or until a cell shows all that a slide would. A user who has zoomed in or slid the camera means to
// crop, and a diverged run has no bounds.
void Collage::make_room(const Cell& cell, const render::DrawList& list, const Orbit& orbit) {
  if (cell.has_diverged || cell.framing.flat_size || orbit.zoom > 1 || orbit.pan != glm::vec2(0)) return;
  const render::Camera camera = camera_of(cell, orbit);
  const render::Camera slide = orbit.camera(cell.framing, slide_aspect);
  const auto half_width = [&](const render::Camera& seen) {
    return -(seen.view * glm::vec4(cell.framing.center, 1)).z / seen.projection[0][0];
  };
  constexpr float breathing_room = 1.06F;
  widening_ = std::max(widening_, std::min(breathing_room * sideways_reach(list, camera),
                                           half_width(slide) / half_width(camera)));
}

void Collage::draw_scene(const Cell& cell, const render::DrawList& list, const Orbit& orbit) {
  render::Camera camera = camera_of(cell, orbit);
  camera.projection = glm::scale(glm::mat4(1), {1 / widening_, 1 / widening_, 1}) * camera.projection;
  if (cell.ghost) list_scene(*cell.ghost, ghost_list_);
  painter_->draw(list, camera,
                 {.width = tile_.width,
                  .height = tile_.height,
                  .quality = quality_,
                  .transparent = tile_.channels == 4,
                  .ghost = cell.ghost ? &ghost_list_ : nullptr});
  painter_->read(tile_);
}

void Collage::add_note(const Cell& cell) {
  if (cell.note.empty()) return;
  const double size = 0.85 * label_size_;
  const std::u32string text = plot::shortened(plot::letters_of(cell.note), size, tile_.width - size);
  const glm::ivec2 box(plot::text_width(text, size) + size, 1.6 * size);
  fill_box(tile_, {0, tile_.height - box.y}, box, cell.has_diverged ? alarm_red : plot::faint_ink);
  write_line(tile_, text, size, {size / 2, tile_.height - box.y / 2.0}, white_paper);
}

void Collage::add_heading(sim::Image& image, double time) const {
  const double size = 0.56 * heading_height_, middle = 0.55 * heading_height_;
  const std::string clock = fmt::format("t = {:.2f} s", time);
  // Digits differ in width, and the clock must not jitter.
  std::u32string widest = plot::letters_of(clock);
  std::ranges::replace_if(
      widest, [](char32_t c) { return c >= U'0' && c <= U'9'; }, U'4');
  const double clock_left = size_.x - margin_ - plot::text_width(widest, size);
  write_line(image, plot::letters_of(clock), size, {clock_left, middle}, plot::ink);
  write_line(image, plot::shortened(title_, size, clock_left - margin_ - size), size, {margin_, middle},
             plot::ink);
}

sim::Image Collage::compose(std::span<const Cell> cells, const Orbit& orbit, double time) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    list_scene(*cells[i].simulation, lists_[i]);
    make_room(cells[i], lists_[i], orbit);
    const double fitting = tile_.width / std::max(plot::text_width(plot::letters_of(cells[i].label), 1), 1.0);
    label_size_ = std::min(label_size_, std::max(fitting, 0.4 * label_height_));
  }
  sim::Image image(size_.x, size_.y, tile_.channels);
  if (image.channels == 3) std::ranges::fill(image.bytes, 255);
  add_heading(image, time);
  for (int i = 0; i < std::ssize(cells); ++i) {
    const Cell& cell = cells[i];
    const glm::ivec2 corner =
        glm::ivec2(margin_, heading_height_) + pitch_ * glm::ivec2(i % columns_, i / columns_);
    write_line(image, plot::shortened(plot::letters_of(cell.label), label_size_, tile_.width), label_size_,
               {corner.x, corner.y + 0.45 * label_height_},
               cell.has_diverged && !cell.ghost ? alarm_red : plot::ink);
    draw_scene(cell, lists_[i], orbit);
    add_note(cell);
    for (int y = 0; y < tile_.height; ++y) {
      std::copy_n(&tile_.bytes[tile_.offset(0, y)], tile_.offset(0, 1),
                  &image.bytes[image.offset(corner.x, corner.y + label_height_ + y)]);
    }
  }
  return image;
}

}  // namespace kinelab::app
