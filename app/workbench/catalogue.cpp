#include "app/workbench/catalogue.hpp"

#include <algorithm>
#include <map>

#include "app/scene/registry.hpp"
#include "app/scene_file/examples.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

std::vector<CatalogueEntry> whole_catalogue() {
  std::vector<CatalogueEntry> entries;
  for (const SceneType& type : scene_types()) {
    const Declaration& scene = type.declaration;
    std::string keywords = scene.category;
    for (const Preset& preset : scene.presets) keywords += " " + preset.name + " " + preset.help;
    entries.push_back({scene.name, scene.summary, scene.advice, keywords, false});
  }
  for (const auto& file : example_scenes()) {
    std::string keywords = "example";
    for (const Thing& thing : file->things) keywords += " " + thing.kind->name;
    entries.push_back({file->path.string(), file->title, file->advice, keywords, true});
  }
  return entries;
}

// Lower is better. Nothing if the word is nowhere in it.
std::optional<int> rank_of(const CatalogueEntry& entry, std::string_view word) {
  if (entry.name == word) return 0;
  int rank = 1;
  for (const std::string* text : {&entry.name, &entry.summary, &entry.advice, &entry.keywords}) {
    if (sim::lower_case(*text).find(word) != std::string::npos) return rank;
    ++rank;
  }
  return {};
}

}  // namespace

std::vector<CatalogueEntry> search_catalogue(std::string_view query) {
  static const std::vector<CatalogueEntry> all = whole_catalogue();
  const std::string words = sim::lower_case(query);
  std::multimap<int, const CatalogueEntry*> ranked;
  for (const CatalogueEntry& entry : all) {
    std::optional<int> total = 0;
    for (const std::string_view word : sim::split(words, ' ')) {
      const std::optional<int> rank = rank_of(entry, word);
      total = total && rank ? std::optional(*total + *rank) : std::nullopt;
    }
    if (total) ranked.emplace(*total, &entry);
  }
  std::vector<CatalogueEntry> found;
  for (const auto& [rank, entry] : ranked) found.push_back(*entry);
  return found;
}

}  // namespace kinelab::app
