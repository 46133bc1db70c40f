#include "app/cloth/surface.hpp"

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

// The colours hold what was gathered for each particle, and `share` turns that into a place on the bar.
template <class Share>
void paint_strain(const render::ColorBar& bar, const Share& share, render::Mesh& mesh) {
  for (render::Color& color : mesh.geometry.colors) color = render::color_at(bar.colors, share(color));
  mesh.material = {.faceted = mesh.material.faceted, .wireframe = mesh.material.wireframe};
}

}  // namespace

render::Mesh& draw_surface(const sim::World& world, sim::BodyId body, const render::Material& material,
                           render::DrawList& list) {
  const sim::Shape& shape = world.shape(body);
  render::Mesh& mesh = list.meshes.add();
  world.copy_positions(body, mesh.geometry.positions);
  mesh.geometry.triangles = shape.triangles;
  const float checks = checks_per_metre(shape.uvs);
  for (const glm::vec2 uv : shape.uvs) mesh.geometry.uvs.push_back(checks * uv);
  mesh.material = material;
  return mesh;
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
