#include "app/cloth/surface.hpp"

#include "app/cloth/panels.hpp"

namespace kinelab::app {

namespace {

// A small piece has a finer check.
float checks_per_metre(std::span<const glm::vec2> uvs) {
  constexpr float usual = 8, fewest_checks = 4;
  glm::vec2 low(1e30F), high(-1e30F);
  for (const glm::vec2 uv : uvs) {
    low = min(low, uv);
    high = max(high, uv);
  }
  const float longest = std::max({high.x - low.x, high.y - low.y, 1e-6F});
  return std::max(usual, std::exp2(std::ceil(std::log2(fewest_checks / longest))));
}

// Whether the shape's own coordinates keep the length of every edge, as those of a flat piece do.
bool has_true_uvs(const sim::Shape& shape) {
  return std::ranges::all_of(shape.triangles, [&](const glm::uvec3& t) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
      const unsigned a = t[i], b = t[(i + 1) % 3];
      const float length = distance(shape.positions[a], shape.positions[b]);
      return std::abs(distance(shape.uvs[a], shape.uvs[b]) - length) <= 0.02F * length;
    });
  });
}

// The colours hold what was gathered for each particle, and `share` turns that into a place on the bar.
template <class Share>
void paint_strain(const render::ColorBar& bar, const Share& share, render::Mesh& mesh) {
  for (render::Color& color : mesh.geometry.colors) color = render::color_at(bar.colors, share(color));
  const render::Material& was = mesh.material;
  mesh.material = {.back_color = render::Color(1),
                   .faceted = was.faceted,
                   .wireframe = was.wireframe,
                   .is_cloth = was.is_cloth,
                   .hem = was.hem};
  mesh.print.reset();
}

}  // namespace

render::Material cloth_material(const render::Color& front, render::Pattern pattern,
                                const std::optional<render::Color>& back) {
  return {.color = front, .back_color = back, .pattern = pattern, .is_cloth = true};
}

render::Mesh& draw_surface(const sim::World& world, sim::BodyId body, const render::Material& material,
                           render::DrawList& list) {
  const sim::Shape& shape = world.shape(body);
  render::Mesh& mesh = list.meshes.add();
  world.copy_positions(body, mesh.geometry.positions);
  mesh.geometry.triangles = shape.triangles;
  const float checks = checks_per_metre(shape.uvs);
  for (const glm::vec2 uv : shape.uvs) mesh.geometry.uvs.push_back(checks * uv);
  mesh.material = material;
  if (!material.is_cloth) return mesh;
  // A true hem would be thinner than a pixel, so it goes with the size of the piece.
  constexpr float hem_share = 0.004F;
  float area = 0;
  for (const glm::uvec3& t : shape.triangles) {
    const glm::vec3 corner = shape.positions[t.x];
    area += length(cross(shape.positions[t.y] - corner, shape.positions[t.z] - corner)) / 2;
  }
  mesh.material.hem = hem_share * std::sqrt(area);
  return mesh;
}

void MeshLook::apply(const sim::Shape& shape, bool shows_own_colors, render::Mesh& mesh) const {
  if (file_ != nullptr && file_->mesh.triangles.size() != shape.triangles.size()) return;
  if (shows_own_colors && own_colors_) {
    std::call_once(has_colors_, [&] {
      render::Print print = *own_colors_;
      for (std::size_t t = 0; t < shape.triangles.size(); ++t) {
        if (shape.triangles[t].y == file_->mesh.triangles[t].y) continue;
        // The face has been turned over.
        std::swap(print.uvs[3 * t + 1], print.uvs[3 * t + 2]);
        std::swap(print.colors[3 * t + 1], print.colors[3 * t + 2]);
      }
      colors_ = std::make_shared<render::Print>(std::move(print));
    });
    mesh.print = colors_;
    mesh.material.color = render::Color(1);
    mesh.material.back_color.reset();
    mesh.material.pattern = render::Pattern::plain;
  } else if (mesh.material.pattern == render::Pattern::woven) {
    std::call_once(has_check_, [&] {
      if (has_true_uvs(shape)) return;
      render::Print print{.uvs = flat_panels(shape.positions, shape.triangles, file_)};
      const float checks = checks_per_metre(print.uvs);
      for (glm::vec2& uv : print.uvs) uv *= checks;
      check_ = std::make_shared<render::Print>(std::move(print));
    });
    mesh.print = check_;
  }
}

// Each particle shows the strongest strain of its structural springs.
void color_by_spring_strain(const sim::World& world, sim::BodyId body, render::Mesh& mesh,
                            render::ColorBar& bar) {
  using render::srgb;
  constexpr float most = 0.05F;
  bar.title = "strain, %";
  bar.low = -100 * most;
  bar.high = 100 * most;
  bar.colors = {srgb(0x1f4fb8), srgb(0x6fb1e8), srgb(0xf2f0e8), srgb(0xf5a13c), srgb(0xc4261d)};
  std::vector<render::Color>& strains = mesh.geometry.colors;
  strains.assign(world.size(body), render::Color(0));
  for (const sim::Spring& spring : world.springs(body)) {
    const float strain = spring.kind == sim::SpringKind::structural ? world.strain(body, spring) : 0;
    for (const std::uint32_t end : {spring.a, spring.b}) {
      if (std::abs(strain) > std::abs(strains[end].x)) strains[end].x = strain;
    }
  }
  paint_strain(
      bar, [](glm::vec4 strain) { return (strain.x / most + 1) / 2; }, mesh);
}

// Each particle shows the more stretched of the two threads, as a mean over its triangles. Jersey stretches
// 300 times as far as cotton, so the scale is logarithmic.
void color_by_thread_strain(const sim::World& world, sim::BodyId fabric, render::Mesh& mesh,
                            render::ColorBar& bar) {
  using render::srgb;
  constexpr float least = 1e-5F, most = 0.1F;
  bar.title = "thread strain, %";
  bar.low = 100 * least;
  bar.high = 100 * most;
  bar.is_logarithmic = true;
  bar.colors = {srgb(0x1f4fb8), srgb(0x4fb3d9), srgb(0xf2eeb8), srgb(0xf5a13c), srgb(0xc4261d)};
  std::vector<render::Color>& sums = mesh.geometry.colors;  // warp, weft and the number of triangles
  sums.assign(world.size(fabric), render::Color(0));
  const std::vector<sim::FabricStrain> strains = world.strains(fabric);
  for (std::size_t t = 0; t < strains.size(); ++t) {
    for (int i = 0; i < 3; ++i)
      sums[mesh.geometry.triangles[t][i]] += glm::vec4(strains[t].warp, strains[t].weft, 1, 0);
  }
  const auto share = [=](glm::vec4 sum) {
    return std::log(std::max(std::max(sum.x, sum.y) / sum.z, least) / least) / std::log(most / least);
  };
  paint_strain(bar, share, mesh);
}

}  // namespace kinelab::app
