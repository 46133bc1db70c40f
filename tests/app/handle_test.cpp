#include <gtest/gtest.h>

#include "app/scene/settings.hpp"

namespace kinelab::app {
namespace {

template <class H>
concept ReadsAsReal = requires(const Settings& settings, H handle) {
  settings.real(handle);
};
template <class Name>
concept Subscripts = requires(const Settings& settings, Name name) {
  settings[name];
};

static_assert(ReadsAsReal<Parameters::Number> && !ReadsAsReal<Parameters::Toggle>);
static_assert(Subscripts<Parameters::Choice> && !Subscripts<const char*>);
static_assert(!std::is_convertible_v<Declared<Parameters::Number>, Parameters::Integer>);

TEST(Handles, MadeAtRunTimeReadWhatAUserSetsByName) {
  const auto scene = std::make_shared<Declaration>();
  std::vector<Parameters::Number> masses;
  for (int i = 0; i < 100; ++i) masses.push_back(scene->number("mass" + std::to_string(i), i, "kg", ""));
  const Parameters::Vector wind = scene->vector("wind", {1, 2, 3}, "m/s", "");
  const Parameters::Choice shape = scene->choice("shape", "box", {"ball", "box"}, "");
  const Parameters::Integer count = scene->integer("count", 2, "");

  Settings settings(scene, 1);
  settings.assign({"mass7", "0.5"});
  EXPECT_EQ(settings[masses[7]], 0.5);
  EXPECT_EQ(settings[masses[99]], 99);
  EXPECT_EQ(settings[shape], "box");
  EXPECT_EQ(settings.index(shape), 1);

  settings.set(wind, settings[wind] * 2.0);
  settings.set(count, 5);
  EXPECT_EQ(settings.changes(),
            (std::vector<Assignment>{{"mass7", "0.5"}, {"wind", "2,4,6"}, {"count", "5"}}));
  EXPECT_THROW(settings[Parameters::Number()], std::out_of_range);
}

}  // namespace
}  // namespace kinelab::app
