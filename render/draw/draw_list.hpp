#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/draw/color.hpp"
#include "render/draw/mesh.hpp"
#include "render/draw/pool.hpp"

namespace kinelab::render {

// The shapes below are lit, and cast and receive shadows.
struct Sphere {
  glm::vec3 center;
  float radius;
  Color color;
};

struct Box {
  glm::vec3 center;
  glm::vec3 half_size;
  Color color;
  glm::quat rotation{1, 0, 0, 0};
};

// A cylinder.
struct Rod {
  glm::vec3 from, to;
  float radius;
  Color color;
};

// The long octahedron of animation tools, widest near `from`.
struct Bone {
  glm::vec3 from, to;
  float radius;
  Color color;
  glm::vec3 side{1, 0, 0};  // roughly where one corner points, so that roll can be seen
};

// Unlit and blended.
struct Line {
  glm::vec3 from, to;
  Color color;
  float width = 1.5F;   // pixels, at a picture height of 720
  bool on_top = false;  // seen through whatever is in front
};

// A soft disc that faces the camera.
struct Sprite {
  glm::vec3 position;
  float radius;
  glm::u8vec4 color;  // premultiplied by alpha; with alpha 0 it adds light, as fire does
};

// An unlit image in the plane z = 0, such as the fluid.
struct Picture {
  glm::vec2 lower_left{0}, upper_right{1};
  Texture texture;

  void clear() { texture.rgba.clear(); }
};

// Text that is part of the picture, centred on a point of the world.
struct Label {
  std::string text;
  glm::vec3 position{0};
  Color color = palette::ink;

  void clear() { color = palette::ink; }
};

// A line of text in the picture's top left corner, after a swatch unless the colour is transparent.
struct LegendEntry {
  std::string text;
  Color swatch{0};

  void clear() { swatch = Color{0}; }
};

// A scale at the picture's right edge; it is drawn if it has colours.
struct ColorBar {
  std::string title;
  float low = 0, high = 1;
  std::vector<Color> colors;  // evenly spaced from low to high
  bool is_logarithmic = false;
};

struct Light {
  glm::vec3 vector;  // a sun's direction toward the light, or a bulb's position
  glm::vec3 color;
  bool is_bulb = false;  // falls off as 1/d²
};

enum class Backdrop {
  studio,  // a pale sky
  night,   // a dark one, for things that glow
  none,    // black, or transparent where the picture has alpha
};

// What surrounds the things drawn.
struct Stage {
  Backdrop backdrop = Backdrop::studio;
  bool ground = true;  // the plane y = 0, with a grid that fades with distance
  float grid_spacing = 0.25F;
};

// Everything in one picture, as plain data in world space. Clearing it keeps its memory, so a list that is
// filled again each frame soon stops allocating.
struct DrawList {
  Stage stage;
  Pool<Mesh> meshes;
  std::vector<Sphere> spheres;
  std::vector<Box> boxes;
  std::vector<Rod> rods;
  std::vector<Bone> bones;
  std::vector<Line> lines;
  std::vector<Sprite> sprites;
  Pool<Picture> pictures;
  Pool<Label> labels;
  Pool<LegendEntry> legend;
  ColorBar color_bar;

  // If there are any, these replace the studio's lighting with plain Lambert shading and shadows.
  std::vector<Light> lights;

  // Draws the meshes alone, in order, as a software rasteriser would: vertex colours as they are with no
  // gamma, no light and no antialiasing, and a tie in depth going to the later triangle.
  bool flat = false;

  void clear();
};

}  // namespace kinelab::render
