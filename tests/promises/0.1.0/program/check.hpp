// A program as a user of kinelab 0.1.0 might have written it. It names every type, member and function of the
// installed headers, fills structs both by name and in order, and holds each result against a closed form.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numbers>

#include "sim/core/error.hpp"

namespace user {

using namespace kinelab::sim;
using std::numbers::pi;

void record(bool holds, const char* claim, const char* file, int line);

inline bool near(double actual, double wanted, double tolerance = 1e-6) {
  return std::abs(actual - wanted) <= tolerance;
}
inline bool near(glm::dvec3 actual, glm::dvec3 wanted, double tolerance = 1e-6) {
  return glm::distance(actual, wanted) <= tolerance;
}

template <class Error = InputError, class Action>
bool throws(const Action& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

void use_contact();
void use_core();
void use_files();
void use_fluid();
void use_rigs();
void use_scripts();
void use_springs();

// Gives the number of checks that failed.
int check_everything();

}  // namespace user

#define CHECK(...) user::record(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
