#include "sim/fluid/fluid.hpp"

#include "sim/fluid/advection.hpp"
#include "sim/fluid/blur.hpp"
#include "sim/fluid/forces.hpp"
#include "sim/fluid/picture.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

template <class Visit>
void for_each_cell(const Field& field, const Visit& visit) {
  for (int y = 0; y < field.height(); ++y) {
    for (int x = 0; x < field.width(); ++x) visit(x, y);
  }
}

Field noise(int width, int height, std::uint64_t seed, double reach = 1) {
  Field field(width, height);
  Random random(seed);
  for_each_cell(field,
                [&](int x, int y) { field(x, y) = static_cast<float>(random.uniform(-reach, reach)); });
  return field;
}

std::vector<float> cells_of(const Field& field) {
  std::vector<float> cells;
  for_each_cell(field, [&](int x, int y) { cells.push_back(field(x, y)); });
  return cells;
}

double rms_divergence(const Velocity& v) {
  double sum = 0;
  for_each_cell(v.x, [&](int x, int y) {
    sum += std::pow(double{v.x(x + 1, y)} - v.x(x, y) + v.y(x, y + 1) - v.y(x, y), 2);
  });
  return std::sqrt(sum / v.x.width() / v.x.height());
}

// e^(−t)·Iₙ(t) by its power series.
double scaled_bessel(int n, double t) {
  double sum = 0;
  for (int k = 0; k < 100 + t; ++k)
    sum += std::exp((2 * k + n) * std::log(t / 2) - std::lgamma(k + 1) - std::lgamma(k + n + 1) - t);
  return sum;
}

TEST(Blur, TheKernelIsTheDiscreteGaussian) {
  for (const double t : {0.01, 1.5, 30.0, 2000.0}) {
    const std::vector<float> kernel = discrete_gaussian(t);
    const int size = static_cast<int>(kernel.size());
    for (int n = 0; n < size; ++n) ASSERT_NEAR(kernel[n] / scaled_bessel(n, t), 1, 1e-4) << t << " " << n;
    EXPECT_LT(scaled_bessel(size, t), 1e-6);
    EXPECT_GE(scaled_bessel(size - 1, t), 1e-6);
  }
  EXPECT_NEAR(discrete_gaussian(1.5)[2], 0.0754, 1e-4);
}

TEST(Blur, MatchesThePlainSumAndKeepsTheHeat) {
  on_every_instruction_set([] {
    for (const glm::ivec2 size : {glm::ivec2(37, 53), {1, 9}, {3, 2}}) {
      const Field field = noise(size.x, size.y, 1);
      const std::vector<float> kernel = discrete_gaussian(2);
      const int reach = static_cast<int>(kernel.size()) - 1;
      const auto mirror = [](int i, int n) {
        i = (i + 200 * n) % (2 * n);
        return i < n ? i : 2 * n - 1 - i;
      };
      Field mirrored(size.x, size.y), walled(size.x, size.y);
      blur(field, kernel, Beyond::mirror, mirrored);
      blur(field, kernel, Beyond::zero, walled);
      double gained = 0;
      for_each_cell(field, [&](int x, int y) {
        double all = 0, inside = 0;
        for (int j = y - reach; j <= y + reach; ++j) {
          for (int i = x - reach; i <= x + reach; ++i) {
            const double term = kernel[std::abs(i - x)] * kernel[std::abs(j - y)] *
                                field(mirror(i, size.x), mirror(j, size.y));
            all += term;
            if (i >= 0 && i < size.x && j >= 0 && j < size.y) inside += term;
          }
        }
        ASSERT_NEAR(mirrored(x, y), all, 1e-6);
        ASSERT_NEAR(walled(x, y), inside, 1e-6);
        gained += mirrored(x, y) - field(x, y);
      });
      EXPECT_NEAR(gained, 0, 1e-4);
    }
  });
}

TEST(Advection, MatchesThePlainBilinearLookBack) {
  on_every_instruction_set([] {
    for (const double speed : {0.4, 30.0}) {
      const Field heat = noise(45, 31, 1);
      const Openings openings(45, 31, {});
      Velocity v{noise(45, 31, 2, speed), noise(45, 31, 3, speed)};
      scale_velocity(1, openings, v);
      Field carried(45, 31);
      advect(heat, Place::cell, v, openings, carried);
      for_each_cell(heat, [&](int x, int y) {
        const double from_x = std::clamp(x - (v.x(x, y) + v.x(x + 1, y)) / 2.0, 0.0, 44.0);
        const double from_y = std::clamp(y - (v.y(x, y) + v.y(x, y + 1)) / 2.0, 0.0, 30.0);
        const int i = static_cast<int>(from_x), j = static_cast<int>(from_y);
        const auto along = [&](int row) {
          return std::lerp<double>(heat(i, row), heat(i + 1, row), from_x - i);
        };
        ASSERT_NEAR(carried(x, y), std::lerp(along(j), along(j + 1), from_y - j), 2e-5);
      });
    }
  });
}

TEST(FluidForces, MatchThePlainFormulas) {
  on_every_instruction_set([] {
    const Field heat = noise(45, 31, 1);
    const Openings openings(45, 31, {});
    const Velocity v{noise(45, 31, 2), noise(45, 31, 3)};
    Velocity lifted = v, confined = v;
    Field curl(45, 31);
    add_buoyancy(heat, 0.5F, openings, lifted);
    find_vorticity(v, curl);
    confine_vorticity(curl, 0.2F, openings, confined);
    for_each_cell(heat, [&](int x, int y) {
      const auto u_at = [&](int row) { return (v.x(x, row) + v.x(x + 1, row)) / 2; };
      const auto v_at = [&](int column) { return (v.y(column, y) + v.y(column, y + 1)) / 2; };
      ASSERT_NEAR(curl(x, y), (u_at(y + 1) - u_at(y - 1) - v_at(x + 1) + v_at(x - 1)) / 2, 1e-6);
      ASSERT_NEAR(lifted.y(x, y), y == 0 ? 0 : v.y(x, y) - 0.5 * (heat(x, y - 1) + heat(x, y)) / 2, 1e-6);
      if (x == 0) return;
      const auto size_at = [&](int row) { return (std::abs(curl(x - 1, row)) + std::abs(curl(x, row))) / 2; };
      const glm::dvec2 slope(std::abs(curl(x, y)) - std::abs(curl(x - 1, y)),
                             (size_at(y + 1) - size_at(y - 1)) / 2);
      ASSERT_NEAR(confined.x(x, y),
                  v.x(x, y) - 0.2 * (curl(x - 1, y) + curl(x, y)) / 2 * glm::normalize(slope).y, 1e-4);
    });
  });
}

TEST(FluidPicture, HasTheThreeColours) {
  on_every_instruction_set([] {
    Field heat(6, 1);
    std::ranges::copy(std::array{-5.0F, -1.0F, 0.0F, 0.2F, 1.0F, 9.0F}, heat.row(0));
    std::vector<std::uint8_t> pixels(18);
    paint_temperature(heat, pixels, 3);
    EXPECT_THAT(pixels,
                testing::ElementsAre(0, 0xB2, 255, 0, 0xB2, 255, 0, 0, 0, 51, 0, 0, 255, 0, 0, 255, 0, 0));
  });
}

TEST(Projection, LeavesUnderAThousandthOfTheDivergenceOnAnyGrid) {
  on_every_instruction_set([] {
    for (const glm::ivec2 size : {glm::ivec2(64, 64), {97, 53}, {1, 200}, {200, 1}, {2, 2}, {641, 359}}) {
      for (const bool has_obstacle : {false, true}) {
        for (const bool is_smooth : {false, true}) {
          Velocity v{noise(size.x, size.y, 1), noise(size.x, size.y, 2)};
          std::vector<std::uint8_t> is_solid;
          for_each_cell(v.x, [&](int x, int y) {
            is_solid.push_back(has_obstacle && std::hypot(x - size.x / 2.0, y - size.y / 2.0) + 1 <
                                                   std::min(size.x, size.y) / 4.0);
            if (is_smooth) v.x(x, y) = v.y(x, y) = std::sin(3.0F * x / size.x + 2.0F * y / size.y);
          });
          const std::vector<Openings> grids = grid_hierarchy(Openings(size.x, size.y, is_solid));
          scale_velocity(1, grids[0], v);
          const double before = rms_divergence(v);
          Field pressure(size.x, size.y);
          // In a single row or column all motion is gradient, and is solved for again until only rounding is
          // left.
          EXPECT_LE(Projection().project(grids, v, pressure).iterations,
                    size.x == 1 || size.y == 1 ? 40 : 16);
          EXPECT_LT(rms_divergence(v), 1e-3 * before) << size.x << " x " << size.y;
          for_each_cell(v.x, [&](int x, int y) {
            if (x == 0 || is_solid[y * size.x + x] != 0) {
              ASSERT_EQ(v.x(x, y), 0);
            }
          });
        }
      }
    }
  });
}

TEST(Fluid, AHotBlobRises) {
  on_every_instruction_set([] {
    Fluid fluid(60, 100, 0, 1);
    fluid.warm({{30, 75}, 8}, 1);
    for (int i = 0; i < 60; ++i) fluid.step({.buoyancy = 0.1});
    double heat = 0, moment = 0;
    for_each_cell(fluid.temperature(), [&](int x, int y) {
      heat += fluid.temperature()(x, y);
      moment += y * fluid.temperature()(x, y);
    });
    EXPECT_LT(moment / heat, 60);
  });
}

TEST(Fluid, ConfineAndTconfineRestoreWhatTheyPromise) {
  on_every_instruction_set([] {
    Fluid kept(50, 40, 0.5, 1);
    kept.stir({{20, 20}, 12}, {2, 1});
    kept.step({});
    const Fluid::Measures start = kept.measure();
    Fluid plain = kept;
    for (int i = 0; i < 20; ++i) {
      kept.step({.confine = true, .tconfine = true});
      plain.step({});
    }
    EXPECT_NEAR(kept.measure().kinetic_energy / start.kinetic_energy, 1, 1e-4);
    EXPECT_NEAR(kept.measure().temperature_variance / start.temperature_variance, 1, 1e-4);
    EXPECT_NEAR(kept.measure().temperature_mean, start.temperature_mean, 1e-5);
    EXPECT_LT(plain.measure().kinetic_energy, 0.9 * start.kinetic_energy);
    EXPECT_LT(plain.measure().temperature_variance, 0.9 * start.temperature_variance);
  });
}

TEST(Fluid, ConfineLeavesAStillFluidStill) {
  for (const double heat : {0.0, 1.0}) {  // heated rows are in balance, since they are level
    Fluid fluid(30, 40, 0, 1);
    for (int i = 0; i < 30; ++i) fluid.step({.heat = heat, .buoyancy = 1, .confine = true, .tconfine = true});
    EXPECT_EQ(fluid.measure().kinetic_energy, 0) << heat;
    EXPECT_EQ(fluid.temperature()(15, 20), 0);
  }
}

TEST(Fluid, ASeedRepeatsWithAnyNumberOfThreads) {
  const auto run = [](std::uint64_t seed) {
    Fluid fluid(301, 203, 0.2, seed);
    fluid.set_solid({{100, 100}, 20}, true);
    for (int i = 0; i < 8; ++i) fluid.step({1, 1, 0.2, 0.2, true, true, true, 0.1});
    return cells_of(fluid.temperature());
  };
  const auto alone = with_threads(1, [&] { return run(7); });
  EXPECT_TRUE(with_threads(5, [&] { return run(7); }) == alone);
  EXPECT_FALSE(run(8) == alone);
}

TEST(Fluid, HugeBuoyancyStaysFinite) {
  on_every_instruction_set([] {
    for (const double buoyancy : {1e6, 1e30, -1e300}) {
      Fluid fluid(33, 21, 1, 1);
      for (int i = 0; i < 30; ++i) fluid.step({.heat = 1, .buoyancy = buoyancy, .confine = true});
      EXPECT_TRUE(std::isfinite(fluid.measure().kinetic_energy));
      EXPECT_LE(fluid.measure().temperature_variance, 1);
    }
  });
}

}  // namespace
}  // namespace kinelab::sim
