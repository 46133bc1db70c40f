#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kinelab::app {

// A built-in scene or an example scene file.
struct CatalogueEntry {
  std::string name, summary, advice;
  std::string keywords;  // its category and presets, or the kinds of things in it
  bool is_example;
};

// Those that have every word of the query, in any letter case. A word counts most in a name, and then in a
// summary. With no words it gives them all, the built-in scenes first.
std::vector<CatalogueEntry> search_catalogue(std::string_view query);

}  // namespace kinelab::app
