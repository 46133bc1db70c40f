#pragma once

#include "app/compare/compare.hpp"

// What `kinelab compare` prints. docs/marking.md describes both forms.
namespace kinelab::app {

std::string text_report(const Comparison& comparison, const CompareOptions& options);
std::string json_report(const Comparison& comparison, const CompareOptions& options);

}  // namespace kinelab::app
