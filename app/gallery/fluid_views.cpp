#include "app/gallery/fluid_views.hpp"

#include <glm/gtc/color_space.hpp>

#include "sim/fluid/forces.hpp"
#include "sim/fluid/picture.hpp"

namespace kinelab::app {

namespace {

using render::srgb;

template <class Visit>
void for_each_cell(const sim::Field& field, const Visit& visit) {
  for (int y = 0; y < field.height(); ++y) {
    for (int x = 0; x < field.width(); ++x) visit(x, y);
  }
}

// The scale is a power of two near 3 times the RMS, so that it holds still while the flow changes a little.
void paint(const sim::Field& values, bool is_signed, render::ColorBar& bar, render::Texture& texture) {
  double squares = 1e-20;
  for_each_cell(values, [&](int x, int y) { squares += double{values(x, y)} * values(x, y); });
  bar.high = static_cast<float>(
      std::exp2(std::round(std::log2(3 * std::sqrt(squares / values.width() / values.height())))));
  bar.low = is_signed ? -bar.high : 0;
  std::array<glm::u8vec4, 255> table{};
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] =
        255.0F * glm::convertLinearToSRGB(render::color_at(bar.colors, static_cast<float>(i) / 254)) + 0.5F;
  auto* pixel = reinterpret_cast<glm::u8vec4*>(texture.rgba.data());
  const float scale = 254 / (bar.high - bar.low);
  for_each_cell(values, [&](int x, int y) {
    *pixel++ = table[static_cast<int>(std::clamp((values(x, y) - bar.low) * scale + 0.5F, 0.0F, 254.0F))];
  });
}

void paint_flow(const sim::Fluid& fluid, std::string_view view, render::ColorBar& bar,
                render::Texture& texture) {
  thread_local sim::Field values;
  values.match(fluid.pressure());
  const sim::Velocity& v = fluid.velocity();
  bar.colors = {srgb(0xd8fff4), srgb(0x1fb5a3), srgb(0x0d4a52), srgb(0x0b0d12),
                srgb(0x5a2a14), srgb(0xe8822e), srgb(0xfff0c8)};
  if (view == "velocity") {
    bar.title = "speed, cells/step";
    bar.colors = {srgb(0x0b0d1e), srgb(0x2a2a7a), srgb(0x8a2f8f),
                  srgb(0xe0533d), srgb(0xf7b24a), srgb(0xfff7d6)};
    for_each_cell(values, [&](int x, int y) {
      values(x, y) = glm::length(glm::vec2(v.x(x, y) + v.x(x + 1, y), v.y(x, y) + v.y(x, y + 1))) / 2;
    });
  } else if (view == "vorticity") {
    bar.title = "vorticity, 1/step";
    sim::find_vorticity(v, values);
  } else {
    bar.title = "pressure";
    double sum = 0;  // only its differences mean anything
    for_each_cell(values, [&](int x, int y) { sum += fluid.pressure()(x, y); });
    const auto mean = static_cast<float>(sum / values.width() / values.height());
    for_each_cell(values, [&](int x, int y) { values(x, y) = fluid.pressure()(x, y) - mean; });
  }
  paint(values, view != "velocity", bar, texture);
}

}  // namespace

void draw_fluid(const sim::Fluid& fluid, std::string_view view, render::DrawList& list) {
  const sim::Field& temperature = fluid.temperature();
  list.stage = {render::Backdrop::night, false};
  render::Picture& picture = list.pictures.add();
  picture.upper_right = {temperature.width(), temperature.height()};
  render::Texture& texture = picture.texture;
  texture.width = temperature.width();
  texture.height = temperature.height();
  texture.wrap_u = texture.wrap_v = render::Texture::Wrap::clamp;
  texture.rgba.resize(std::size_t{4} * texture.width * texture.height);

  render::ColorBar& bar = list.color_bar;
  if (view == "temperature") {
    bar.title = view;
    bar.low = -1;
    bar.high = 1;
    for (int i = -8; i <= 8; ++i)
      bar.colors.push_back(glm::convertSRGBToLinear(
          glm::vec4(i < 0 ? glm::vec3(0, -0.7F, -1) * (i / 8.0F) : glm::vec3(i / 8.0F, 0, 0), 1)));
    sim::paint_temperature(temperature, texture.rgba, 4);
  } else {
    paint_flow(fluid, view, bar, texture);
  }
  auto* pixels = reinterpret_cast<glm::u8vec4*>(texture.rgba.data());
  for_each_cell(temperature, [&](int x, int y) {
    if (fluid.is_solid(x, y)) pixels[y * texture.width + x] = {176, 182, 194, 255};
  });
}

}  // namespace kinelab::app
