#include "sim/contact/pair_search.hpp"

#include <set>

#include "sim/springs/shape.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

using Name = std::pair<PairKind, std::array<std::int32_t, 4>>;

Name name_of(Pair pair) {
  auto& v = pair.vertex;
  if (pair.kind == PairKind::edge_edge && std::pair(v[0], v[1]) > std::pair(v[2], v[3]))
    v = {v[2], v[3], v[0], v[1]};
  return {pair.kind, v};
}

// A sheet that is rolled up tightly and shaken.
struct Roll {
  static constexpr float reach = 0.02F;

  Shape sheet = sheet_shape(15, 11, {0, 0, 0}, {1, 0, 0}, {0, 0, 0.7});
  Surface surface;
  std::vector<Move> moves;

  Roll() {
    surface.add(sheet.positions, sheet.triangles);
    Random random(4);
    for (const glm::vec3& p : sheet.positions) {
      const glm::vec3 at((0.07F + 0.03F * p.x) * glm::vec2(std::cos(14 * p.x), std::sin(14 * p.x)), p.z);
      moves.push_back(
          {at + glm::vec3(random_vector(random, 0.01)), at + glm::vec3(random_vector(random, 0.02))});
    }
  }

  // Tries every pair, at many moments, with the exact distance.
  std::set<Name> near_pairs() const {
    std::set<std::pair<int, int>> edges;
    for (const glm::uvec3& t : sheet.triangles) {
      for (int i = 0; i < 3; ++i) edges.insert(std::minmax(t[i], t[(i + 1) % 3]));
    }
    std::set<Name> near;
    const auto consider = [&](const Pair& pair) {
      if (std::set(pair.vertex.begin(), pair.vertex.end()).size() < 4) return;
      if (glm::distance(moves[pair.vertex[0]].to, moves[pair.vertex[3]].to) > 0.35F) return;
      for (int moment = 0; moment <= 8; ++moment) {
        Corners corners;
        for (int c = 0; c < 4; ++c)
          corners[c] = glm::mix(moves[pair.vertex[c]].from, moves[pair.vertex[c]].to, moment / 8.0F);
        if (closest(pair.kind, corners).distance < (moment == 8 ? 0.99 : 0.099) * reach)
          near.insert(name_of(pair));
      }
    };
    for (int vertex = 0; vertex < std::ssize(moves); ++vertex) {
      for (const glm::ivec3 t : sheet.triangles)
        consider({{vertex, t.x, t.y, t.z}, PairKind::vertex_triangle});
    }
    for (auto a = edges.begin(); a != edges.end(); ++a) {
      for (auto b = edges.begin(); b != a; ++b)
        consider({{a->first, a->second, b->first, b->second}, PairKind::edge_edge});
    }
    return near;
  }

  std::set<Name> found(PairSearch& search, std::span<const std::uint8_t> is_changed) const {
    std::vector<Pair> pairs;
    EXPECT_TRUE(search.find({surface, moves, is_changed, reach, reach, 100'000}, pairs));
    std::set<Name> names;
    for (const Pair& pair : pairs)
      EXPECT_TRUE(names.insert(name_of(pair)).second) << "a pair was found twice";
    return names;
  }
};

TEST(PairSearch, FindsEveryNearPairOnceAndFewOthers) {
  const Roll roll;
  const std::set<Name> wanted = roll.near_pairs();
  ASSERT_GT(wanted.size(), 1000);
  on_every_instruction_set([&] {
    PairSearch search;
    const std::set<Name> found = roll.found(search, std::vector<std::uint8_t>(roll.moves.size(), 1));
    EXPECT_TRUE(std::ranges::includes(found, wanted));
    EXPECT_LT(found.size(), 2 * wanted.size());
  });
}

TEST(PairSearch, FindsAgainExactlyThePairsOfChangedVertices) {
  Roll roll;
  const std::vector<std::uint8_t> all(roll.moves.size(), 1);
  PairSearch search, fresh;
  roll.found(search, all);
  std::vector<std::uint8_t> is_changed(all.size(), 0);
  for (const int vertex : {0, 37, 38, 164}) {
    is_changed[vertex] = 1;
    roll.moves[vertex].to += glm::vec3(0.05, -0.1, 0.02);
  }
  std::set<Name> wanted = roll.found(fresh, all);
  std::erase_if(wanted, [&](const Name& name) {
    return std::ranges::none_of(name.second, [&](std::int32_t vertex) { return is_changed[vertex]; });
  });
  ASSERT_GT(wanted.size(), 100);
  EXPECT_EQ(roll.found(search, is_changed), wanted);
}

TEST(PairSearch, AddsNothingWhenThereAreTooManyPairs) {
  const Roll roll;
  const std::vector<std::uint8_t> all(roll.moves.size(), 1);
  std::vector<Pair> pairs(3);
  EXPECT_FALSE(PairSearch().find({roll.surface, roll.moves, all, Roll::reach, Roll::reach, 1000}, pairs));
  EXPECT_EQ(pairs.size(), 3);
  EXPECT_TRUE(PairSearch().find({roll.surface, roll.moves, all, Roll::reach, Roll::reach, SIZE_MAX}, pairs));
}

}  // namespace
}  // namespace kinelab::sim
