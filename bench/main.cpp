// Prints the table of docs/performance.md. Name some groups, such as `sheet fluid`, to run only those.
// With `no-avx512` before them, kinelab runs as on a processor without those instructions.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>

#include "bench/bench.hpp"

void kinelab::bench::report(const std::string& name, double ours, const std::string& peer, double theirs,
                            const std::string& note) {
  fmt::print("| {} | {:.2f} | {} | {:.2f} | {:.2f} | {} |\n", name, ours, peer, theirs, theirs / ours, note);
  std::fflush(stdout);
}

int main(int count, char** arguments) {
  using namespace kinelab::bench;
  const std::pair<std::string, void (*)()> groups[] = {
      {"sheet", hanging_sheet}, {"networks", other_networks}, {"scenes", real_time_scenes},
      {"fluid", fluid_step},    {"png", png_sequence},        {"growth", growth},
      {"files", scene_files},   {"fabric", fabric_growth},    {"blender", fabric_against_blender},
      {"motion", retargeting},  {"clothes", clothes},         {"machine", machine}};
  std::vector<std::string> wanted(arguments + 1, arguments + count);
  if (std::erase(wanted, "no-avx512") > 0) hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  // These two print tables of their own.
  if (wanted.size() == 1 && (wanted[0] == "laboratory" || wanted[0] == "fabric-designs")) {
    (wanted[0] == "laboratory" ? laboratory : fabric_designs)();
    return 0;
  }
  fmt::print(
      "| Case | kinelab, ms | Peer | Peer, ms | Times as fast | Notes |\n| --- | --- | --- | --- | --- | --- "
      "|\n");
  for (const auto& [name, run] : groups) {
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) run();
  }
  if (std::ranges::count(wanted, "sheet-in-full") > 0) largest_sheet_in_full();  // six minutes
}
