// Default settings, on each of five meshes. These are long, so the sanitizers' run leaves them out.
#include "tests/support/laboratory.hpp"

#include <gtest/gtest.h>

namespace kinelab::test {
namespace {

using sim::fabric_named;

class Laboratory : public testing::TestWithParam<Grain> {};

std::string grain_name(const testing::TestParamInfo<Grain>& grain) {
  return std::array{"Grid0", "Grid30", "Grid45", "Equilateral", "Jittered"}[grain.index];
}

INSTANTIATE_TEST_SUITE_P(EveryMesh, Laboratory, testing::ValuesIn(grains), grain_name);

TEST(Elastica, HasThePublishedSlopes) {
  EXPECT_NEAR(elastica_slope(3), 0.3646, 2e-4);
  EXPECT_NEAR(glm::degrees(std::atan(elastica_slope(8))), 41.5, 0.02);  // Peirce's angle
  EXPECT_NEAR(elastica_slope(30), 2.547, 2e-3);
}

TEST_P(Laboratory, ACantileverDroopsAsTheHeavyElastica) {
  for (const auto& [fabric, gamma] : {std::pair("denim", 3), {"cotton", 8}, {"jersey", 8}, {"silk", 30}})
    EXPECT_NEAR(cantilever_slope(GetParam(), fabric_named(fabric), gamma) / elastica_slope(gamma), 1, 0.1)
        << fabric;
}

TEST_P(Laboratory, AHangingStripLengthensByHookesLaw) {
  for (const char* fabric : {"cotton", "jersey", "silk"}) {
    for (const double angle : {0, 45, 90}) {
      const double exact = exact_hanging_strain(fabric_named(fabric), angle);
      EXPECT_NEAR(hanging_strain(GetParam(), fabric_named(fabric), angle), exact,
                  std::max(0.1 * exact, 0.003))
          << fabric << " at " << angle;
    }
  }
}

TEST_P(Laboratory, ADiscCastsCusicksShadow) {
  for (const auto& [fabric, shadow] : known_drapes) {
    for (const double edge : {0.012, 0.006})
      EXPECT_NEAR(cusick_drape(GetParam(), fabric_named(fabric), edge), shadow, 0.08)
          << fabric << ", " << edge;
  }
}

TEST_P(Laboratory, NoThreadStaysStretchedByATenth) {
  for (const char* fabric : {"cotton", "denim"}) {
    EXPECT_LT(stretch_when_hung(GetParam(), fabric_named(fabric)), 0.1) << fabric;
    EXPECT_LT(stretch_when_dragged(GetParam(), fabric_named(fabric)), 0.1) << fabric;
  }
}

// From 0.5 m the corners never leave the ground, and the sheet is let go as a tent.
TEST_P(Laboratory, ALiftedSheetFallsIntoALowHeap) {
  for (const auto& [fabric, lift] :
       {std::pair("cotton", 1.0F), {"denim", 1}, {"cotton", 0.5F}, {"silk", 0.5F}})
    EXPECT_LT(heap_height(GetParam(), fabric_named(fabric), lift), lift / 5) << fabric << " from " << lift;
}

}  // namespace
}  // namespace kinelab::test
