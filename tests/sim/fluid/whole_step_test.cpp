// Whole steps of the fluid against the method written out plainly, before chaos can part the two.
#include <functional>

#include "sim/fluid/blur.hpp"
#include "sim/fluid/fluid.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

constexpr int width = 10, height = 14;

// A number for each cell, or for the face to its left or above it. Beyond the grid it is 0.
class Grid {
 public:
  Grid() = default;
  explicit Grid(const std::function<double(int x, int y)>& value) {
    for (int i = 0; i < width * height; ++i) values_[i] = value(i % width, i / width);
  }
  double operator()(int x, int y) const {
    return x < 0 || y < 0 || x >= width || y >= height ? 0 : values_[y * width + x];
  }
  void set(int x, int y, double value) { values_[y * width + x] = value; }
  double bilinear(glm::dvec2 at) const {
    const glm::ivec2 cell = glm::floor(at);
    const glm::dvec2 share = at - glm::dvec2(cell);
    const auto along = [&](int y) { return std::lerp((*this)(cell.x, y), (*this)(cell.x + 1, y), share.x); };
    return std::lerp(along(cell.y), along(cell.y + 1), share.y);
  }

 private:
  std::array<double, std::size_t{width} * height> values_{};
};

Grid blurred(const Grid& grid, double variance, bool mirrors) {
  const std::vector<float> kernel = discrete_gaussian(variance);
  const int reach = static_cast<int>(kernel.size()) - 1;
  const auto place = [&](int i, int size) {
    return !mirrors ? i : i < 0 ? -1 - i : std::min(i, 2 * size - 1 - i);
  };
  return Grid([&](int x, int y) {
    double sum = 0;
    for (int j = -reach; j <= reach; ++j) {
      for (int i = -reach; i <= reach; ++i)
        sum += kernel[std::abs(i)] * kernel[std::abs(j)] * grid(place(x + i, width), place(y + j, height));
    }
    return sum;
  });
}

struct PlainFluid {
  Grid t, u, v;  // v is downward

  void close_walls() {
    u = Grid([&](int x, int y) { return x == 0 ? 0 : u(x, y); });
    v = Grid([&](int x, int y) { return y == 0 ? 0 : v(x, y); });
  }

  // Over-relaxation: each cell in turn sends its divergence back through its open faces.
  void project() {
    for (int i = 0; i < 200 * width * height; ++i) {
      const int x = i % width, y = i / width % height;
      const bool left = x > 0, right = x + 1 < width, top = y > 0, bottom = y + 1 < height;
      const double share =
          1.7 * (u(x + 1, y) - u(x, y) + v(x, y + 1) - v(x, y)) /
          static_cast<double>(std::ranges::count(std::array{left, right, top, bottom}, true));
      if (left) u.set(x, y, u(x, y) + share);
      if (right) u.set(x + 1, y, u(x + 1, y) - share);
      if (top) v.set(x, y, v(x, y) + share);
      if (bottom) v.set(x, y + 1, v(x, y + 1) - share);
    }
  }

  void advect() {
    const glm::dvec2 left_face(-0.5, 0), top_face(0, -0.5), last(width - 1, height - 1);
    const auto source = [&](int x, int y, glm::dvec2 offset) {
      const glm::dvec2 at = glm::dvec2(x, y) + offset;
      return glm::dvec2(x, y) - glm::dvec2(u.bilinear(at - left_face), v.bilinear(at - top_face));
    };
    *this = {
        Grid([&](int x, int y) { return t.bilinear(glm::clamp(source(x, y, {}), glm::dvec2(0), last)); }),
        Grid([&](int x, int y) { return u.bilinear(source(x, y, left_face)); }),
        Grid([&](int x, int y) { return v.bilinear(source(x, y, top_face)); })};
    close_walls();
  }

  void step(const Fluid::Constants& c) {
    for (int x = 0; x < width; ++x) {
      t.set(x, 0, std::lerp(t(x, 0), -1, c.heat));
      t.set(x, height - 1, std::lerp(t(x, height - 1), 1, c.heat));
    }
    v = Grid([&](int x, int y) { return v(x, y) - c.buoyancy * (t(x, y) + t(x, y - 1)) / 2; });
    close_walls();
    if (c.viscosity > 0) *this = {t, blurred(u, c.viscosity, false), blurred(v, c.viscosity, false)};
    close_walls();
    project();
    advect();
    if (c.diffuse > 0) t = blurred(t, c.diffuse, true);
  }
};

TEST(Fluid, WholeStepsMatchThePlainMethod) {
  for (const Fluid::Constants& constants : {Fluid::Constants{.heat = 1, .buoyancy = 1},
                                            {.heat = 0.3, .buoyancy = 2, .diffuse = 0.2, .viscosity = 0.4}}) {
    Fluid fluid(width, height, 1, 5);
    PlainFluid plain{Grid([&](int x, int y) { return fluid.temperature()(x, y); }), {}, {}};
    for (int step = 0; step < 6; ++step) {
      fluid.step(constants);
      plain.step(constants);
    }
    double worst = 0;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        worst = std::max({worst, std::abs(fluid.temperature()(x, y) - plain.t(x, y)),
                          std::abs(fluid.velocity().x(x, y) - plain.u(x, y)),
                          std::abs(fluid.velocity().y(x, y) - plain.v(x, y))});
      }
    }
    // The solver's projection stops at a thousandth of the divergence, and the values are near 1.
    EXPECT_LT(worst, 0.003);
  }
}

}  // namespace
}  // namespace kinelab::sim
