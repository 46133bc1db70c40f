#include "app/plot/chart.hpp"

#include <fmt/core.h>

#include "app/plot/layout.hpp"
#include "app/plot/raster.hpp"
#include "app/plot/svg.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

bool has_ending(const std::filesystem::path& file, std::string_view ending) {
  return sim::equal_ignoring_case(file.extension().string(), ending);
}

}  // namespace

void check_chart_name(const std::filesystem::path& file) {
  if (!has_ending(file, ".png") && !has_ending(file, ".svg"))
    throw sim::InputError(fmt::format("{}: a chart's name must end in .png or .svg", file.string()));
}

std::string chart_file(const Chart& chart, const std::filesystem::path& name) {
  check_chart_name(name);
  sim::limits::require_image_size(chart.width, chart.height);
  const plot::Drawing drawing = plot::lay_out(chart);
  return has_ending(name, ".svg") ? plot::svg_text(drawing) : sim::encode_png(plot::rasterize(drawing));
}

}  // namespace kinelab::app
