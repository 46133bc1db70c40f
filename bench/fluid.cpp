// A whole fluid step beside FFTW's pressure solve alone, and its frames as PNGs beside stb_image_write's.
#include "sim/fluid/fluid.hpp"

#include <fftw3.h>
#include <fmt/core.h>
#include <stb_image_write.h>
#include <unistd.h>

#include <numbers>

#include "app/export/frame_writer.hpp"
#include "bench/bench.hpp"
#include "sim/fluid/picture.hpp"

namespace kinelab::bench {

namespace {

constexpr int width = 1280, height = 720;
constexpr sim::Fluid::Constants constants{.heat = 1, .buoyancy = 0.25, .diffuse = 0.125, .viscosity = 0.125};

sim::Fluid& turbulent_fluid() {
  static sim::Fluid fluid = [] {
    sim::Fluid start(width, height, 0.1, 1);
    for (int i = 0; i < 600; ++i) start.step(constants);
    return start;
  }();
  return fluid;
}

std::vector<float> laplacian_eigenvalues(int count) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i)
    values[i] = static_cast<float>(2 - 2 * std::cos(std::numbers::pi * i / count) + 1e-9);
  return values;
}

}  // namespace

void fluid_step() {
  sim::Fluid& fluid = turbulent_fluid();
  sim::AlignedVector<float> source(std::size_t{width} * height), spectrum(source.size()),
      pressure(source.size());
  fftwf_plan forward = fftwf_plan_r2r_2d(height, width, source.data(), spectrum.data(), FFTW_REDFT10,
                                         FFTW_REDFT10, FFTW_MEASURE);
  fftwf_plan back = fftwf_plan_r2r_2d(height, width, spectrum.data(), pressure.data(), FFTW_REDFT01,
                                      FFTW_REDFT01, FFTW_MEASURE);
  for (std::size_t y = 0; y < height; ++y)
    std::copy_n(fluid.temperature().row(static_cast<int>(y)), width, &source[y * width]);
  const std::vector<float> across = laplacian_eigenvalues(width), down = laplacian_eigenvalues(height);
  const auto solve = [&] {
    fftwf_execute(forward);
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) spectrum[y * width + x] /= across[x] + down[y];
    }
    fftwf_execute(back);
  };
  constexpr int steps = 10;  // in a turn, since their number of iterations varies
  const auto repeated = [](const auto& work) {
    return [work] {
      for (int i = 0; i < steps; ++i) work();
    };
  };
  const auto [ours, theirs] = least_in_turns(8, repeated([&] { fluid.step(constants); }), repeated(solve));
  report(
      "Fluid, 1280 × 720, a whole step", ours / steps, "FFTW, the pressure alone", theirs / steps,
      fmt::format("{:.2f} of FFTW's time; {} iterations", ours / theirs, fluid.last_projection().iterations));
  fftwf_destroy_plan(forward);
  fftwf_destroy_plan(back);
}

void png_sequence() {
  constexpr int frames = 24;
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / fmt::format("kinelab-bench-{}", getpid());
  const auto path = [&](std::int64_t frame) { return folder / fmt::format("{}.png", frame); };
  sim::Image image(width, height, 3);
  sim::paint_temperature(turbulent_fluid().temperature(), image.bytes, 3);
  const auto [ours, theirs] = least_in_turns(
      3,
      [&] {
        app::FrameWriter writer({width, height, 3, 60, path});
        for (int i = 0; i < frames; ++i) writer.write(image);
        writer.finish();
      },
      [&] {
        for (int i = 0; i < frames; ++i)
          stbi_write_png(path(frames + i).c_str(), width, height, 3, image.bytes.data(), 0);
      });
  report(
      "PNG sequence, 1280 × 720, a frame", ours / frames, "stb_image_write", theirs / frames,
      fmt::format("{} kB against {} kB", fs::file_size(path(0)) / 1000, fs::file_size(path(frames)) / 1000));
  fs::remove_all(folder);
}

}  // namespace kinelab::bench
