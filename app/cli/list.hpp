#pragma once

#include <span>
#include <string>

#include "app/scene/declaration.hpp"

// What `kinelab list` prints.
namespace kinelab::app {

std::string scenes_overview();
std::string scene_details(const Declaration& scene);
// These describe every scene if none is given.
std::string scenes_json(const Declaration* scene);
std::string scenes_markdown(const Declaration* scene);

}  // namespace kinelab::app
