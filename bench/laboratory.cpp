// Prints docs/laboratory.md.
#include "tests/support/laboratory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/bench.hpp"

namespace kinelab::bench {

namespace {

using sim::fabric_named;
using test::Grain;

void start_table(std::string_view title, std::string_view method, std::string_view last_columns) {
  fmt::print("\n## {}\n\n{}\n\n| Case | {} | {} |\n|", title, method, fmt::join(test::grain_names, " | "),
             last_columns);
  for (std::ptrdiff_t i = 0; i < std::ssize(test::grains) + 2 + std::ranges::count(last_columns, '|'); ++i)
    fmt::print(" --- |");
  fmt::print("\n");
}

// Leaves the row open, and gives the result that is farthest from `exact`.
double start_row(const std::string& name, int decimals, double exact, const auto& measure) {
  fmt::print("| {} |", name);
  double farthest = exact;
  for (const Grain grain : test::grains) {
    const double ours = measure(grain);
    fmt::print(" {:.{}f} |", ours, decimals);
    if (std::abs(ours - exact) > std::abs(farthest - exact)) farthest = ours;
  }
  return farthest;
}

void cantilevers() {
  start_table("The cantilever",
              "A level strip is clamped at one end, with 16 edges along it. Γ is ρ·g·L³/D. The table gives "
              "the tip's drop "
              "over its reach.\nThe exact value is the heavy elastica's, and ours must be within 10% of it.",
              "Exact | Worst error");
  for (const std::string& fabric : sim::fabric_names()) {
    for (const double gamma : {3, 8, 30}) {
      const double exact = test::elastica_slope(gamma);
      const double worst = start_row(fmt::format("`{}`, Γ = {}", fabric, gamma), 3, exact, [&](Grain grain) {
        return test::cantilever_slope(grain, fabric_named(fabric), gamma);
      });
      fmt::print(" {:.3f} | {:+.1f}% |\n", exact, 100 * (worst / exact - 1));
    }
  }
}

void strips() {
  start_table("The hanging strip",
              "A strip of 1 m hangs from one end, with 32 edges along it. The table gives how many "
              "millimetres it gains.\n"
              "The exact value is ρ·g·L²/2k, and ours must be within 10% of it, or 3 mm if that is more.",
              "Exact | Worst error");
  for (const std::string& fabric : sim::fabric_names()) {
    for (const auto& way : {std::pair("warp", 0), {"weft", 90}, {"bias", 45}}) {
      const double exact = 1000 * test::exact_hanging_strain(fabric_named(fabric), way.second);
      const double worst = start_row(fmt::format("`{}`, {}", fabric, way.first), 2, exact, [&](Grain grain) {
        return 1000 * test::hanging_strain(grain, fabric_named(fabric), way.second);
      });
      fmt::print(" {:.2f} | {:+.2f} mm |\n", exact, worst - exact);
    }
  }
}

void discs() {
  start_table("Cusick's drape",
              "A disc of 30 cm has its middle 18 cm pinned. The table gives the percentage of the free ring "
              "that its shadow "
              "covers.\nThere is no exact value. The reference is from another program, with explicit steps "
              "in double "
              "precision, and ours must be within 8 points of it.",
              "Reference | Worst error");
  for (const test::Drape& drape : test::known_drapes) {
    for (const int edge : {12, 6}) {
      const double worst = start_row(
          fmt::format("`{}`, edges of {} mm", drape.fabric, edge), 1, 100 * drape.shadow, [&](Grain grain) {
            return 100 * test::cusick_drape(grain, fabric_named(drape.fabric), edge / 1e3);
          });
      fmt::print(" {:.0f} | {:+.1f} points |\n", 100 * drape.shadow, worst - 100 * drape.shadow);
    }
  }
}

void sheets() {
  start_table("Handling a sheet",
              "The sheet is 1 m square, with edges of 25 mm. The table gives percentages. A stretch is the "
              "most along any thread "
              "that lasts three frames.\nA heap is the height at which the sheet lies, over that to which "
              "its middle was lifted. Denim from 0.5 m misses the aim; [Fabric](fabric.md#limits) says why.",
              "Aim");
  for (const char* fabric : {"cotton", "denim", "silk"}) {
    const sim::FabricMaterial material = fabric_named(fabric);
    const auto row = [&](std::string_view name, int aim, const auto& measure) {
      start_row(fmt::format("`{}`, {}", fabric, name), 1, 0,
                [&](Grain grain) { return 100 * measure(grain); });
      fmt::print(" under {} |\n", aim);
    };
    row("stretch when hung by two corners", 10,
        [&](Grain grain) { return test::stretch_when_hung(grain, material); });
    row("stretch when dragged at 3.3 m/s", 10,
        [&](Grain grain) { return test::stretch_when_dragged(grain, material); });
    for (const float lift : {1.0F, 0.5F})
      row(fmt::format("heap from {} m", lift), 20,
          [&](Grain grain) { return test::heap_height(grain, material, lift) / lift; });
  }
}

}  // namespace

void laboratory() {
  fmt::print(
      "# Fabric in the laboratory\n\n"
      "These are [fabric](fabric.md)'s results with default settings, on five kinds of mesh. Each mesh has a "
      "row of points along "
      "its clamp.\n`build/kinelab-bench laboratory > docs/laboratory.md` writes this page.\n");
  cantilevers();
  strips();
  discs();
  sheets();
}

}  // namespace kinelab::bench
