#pragma once

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/random.hpp"
#include "sim/core/thread_limit.hpp"

namespace kinelab::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// The message of the error that the action throws.
template <class Error = sim::InputError, class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

// What the action gives when the solvers have this many threads, even if there are fewer cores.
template <class Action>
auto with_threads(int threads, const Action& action) {
  sim::set_thread_count(threads);
  std::optional<decltype(action())> result;
  sim::ThreadLimit().run(threads, [&] { result.emplace(action()); });
  sim::set_thread_count(0);
  return std::move(*result);
}

// Runs the check with each instruction set that the kernels are compiled for and this processor has. The last
// is the baseline, which on x86-64 is plain C++.
template <class Check>
void on_every_instruction_set(const Check& check) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  EXPECT_EQ(targets.back(), HWY_STATIC_TARGET);
  for (const auto target : targets) {
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    SCOPED_TRACE(hwy::TargetName(target));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline testing::AssertionResult is_near(glm::dvec3 actual, glm::dvec3 wanted, double tolerance = 1e-9) {
  if (glm::distance(actual, wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual.x << ", " << actual.y << ", " << actual.z << " is not near "
                                     << wanted.x << ", " << wanted.y << ", " << wanted.z;
}

inline glm::dvec3 random_vector(sim::Random& random, double reach = 1) {
  return {random.uniform(-reach, reach), random.uniform(-reach, reach), random.uniform(-reach, reach)};
}

// The text as Notepad might save it: a byte-order mark, CRLF, tabs and blank lines.
inline std::string as_saved_on_windows(std::string_view text) {
  std::string result = "\xEF\xBB\xBF";
  for (const char c : text) result += c == '\n' ? "\r\n\r\n" : c == ' ' ? "\t" : std::string(1, c);
  return result;
}

inline std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace kinelab::test
