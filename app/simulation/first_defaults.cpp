#include "app/simulation/first_defaults.hpp"

#include <algorithm>
#include <map>

#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// Before you change a default, see that its first value is here. The tests in tests/promises fail if it is
// not.
const std::map<std::string_view, std::string_view> first_defaults{
    {"cloth",
     "spring=40 damper=0.008 mass=0.2 drag=1.5 friction=0.7 force=1.1 force_steps=30 shear=1 bend=0"},
    {"drape",
     "spring=300 damper=0.03 mass=0.2 drag=2.5 friction=0.6 force=1.2 force_steps=30 shear=0.003 bend=0.003"},
    {"pile",
     "spring=300 damper=0.05 mass=0.25 drag=7 friction=0.6 force=2 force_steps=40 shear=0.2 bend=0.2"}};

// The first defaults that differ from the present ones, of the parameters that are not assigned.
std::vector<Assignment> outdated_defaults(const Declaration& scene,
                                          const std::vector<Assignment>& assignments) {
  std::vector<Assignment> outdated;
  if (!first_defaults.contains(scene.name)) return outdated;
  for (const std::string_view text : sim::split(first_defaults.at(scene.name), ' ')) {
    Assignment first = parse_assignment(text, "a default");
    const Parameter& parameter = *scene.find(first.name);
    if (parameter.parse(first.value) != parameter.initial &&
        std::ranges::count(assignments, first.name, &Assignment::name) == 0)
      outdated.push_back(std::move(first));
  }
  return outdated;
}

}  // namespace

std::vector<Assignment> with_first_defaults(const Declaration& scene, std::vector<Assignment> assignments) {
  const std::vector<Assignment> defaults = outdated_defaults(scene, assignments);
  assignments.insert(assignments.begin(), defaults.begin(), defaults.end());
  return assignments;
}

std::vector<Assignment> with_changed_defaults(const Declaration& scene, std::vector<Assignment> assignments) {
  for (const Assignment& first : outdated_defaults(scene, assignments))
    assignments.insert(assignments.begin(), {first.name, to_text(scene.find(first.name)->initial)});
  return assignments;
}

}  // namespace kinelab::app
