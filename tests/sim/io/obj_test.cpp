#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <set>

#include "sim/io/input_file.hpp"
#include "sim/io/obj_surface.hpp"
#include "sim/io/polygon.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using testing::ElementsAre;
using Outline = std::vector<glm::dvec3>;

TriangleMesh sample_mesh(const std::string& name) { return read_obj(sample_text(name), name); }

template <class Points>
double area_of(const Points& points, const std::vector<glm::uvec3>& triangles) {
  double area = 0;
  for (const glm::uvec3& t : triangles)
    area += glm::length(glm::cross(points[t.y] - points[t.x], points[t.z] - points[t.x])) / 2;
  return area;
}

// The edges that no triangle runs back along.
std::set<std::pair<unsigned, unsigned>> rim_of(const std::vector<glm::uvec3>& triangles) {
  std::set<std::pair<unsigned, unsigned>> rim;
  for (const glm::uvec3& t : triangles) {
    for (int i = 0; i < 3; ++i) {
      if (rim.erase({t[(i + 1) % 3], t[i]}) == 0) rim.insert({t[i], t[(i + 1) % 3]});
    }
  }
  return rim;
}

double shoelace_area(const Outline& outline) {
  double area = 0;
  for (std::size_t i = 0; i < outline.size(); ++i)
    area += glm::cross(outline[i], outline[(i + 1) % outline.size()]).z / 2;
  return std::abs(area);
}

Outline star(Random& random, int corners, double least_radius) {
  Outline outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    outline.push_back(random.uniform(least_radius, 1.0) * glm::dvec3(std::cos(angle), std::sin(angle), 0));
  }
  return outline;
}

// Columns of random heights, with a corner at every whole point, so that most corners are in a line.
Outline skyline(Random& random, int columns) {
  Outline outline;
  for (int x = columns; x > 0; --x) outline.emplace_back(x, 0, 0);
  int y = 0;
  for (int x = 0; x <= columns; ++x) {
    const int top = x == columns ? 1 : 1 + static_cast<int>(random.bits() % 4);
    for (; y != top; y += top > y ? 1 : -1) outline.emplace_back(x, y, 0);
    outline.emplace_back(x, y, 0);
  }
  return outline;
}

// A star with a hole, which a bridge joins to its first corner.
Outline keyhole(Random& random, int corners) {
  Outline outline = star(random, corners, 0.7);
  const Outline hole = star(random, corners, 0.3);
  outline.push_back(outline[0]);
  for (int i = corners; i >= 0; --i) outline.push_back(0.3 * hole[i % corners]);
  return outline;
}

TEST(Polygon, KeepsItsAreaAndItsSidesInAnyPlane) {
  Random random(13);
  for (int trial = 0; trial < 600; ++trial) {
    const int size = 4 + trial % 17;
    Outline outline = trial % 3 == 0   ? star(random, size, 0.1)
                      : trial % 3 == 1 ? skyline(random, size - 3)
                                       : keyhole(random, size);
    const double area = shoelace_area(outline);
    std::rotate(outline.begin(), outline.begin() + trial % std::ssize(outline), outline.end());
    const glm::dquat turn = glm::angleAxis(random.uniform(0.0, 7.0), glm::normalize(random_vector(random)));
    for (glm::dvec3& corner : outline) corner = turn * corner + 5.0;

    const std::vector<glm::uvec3> triangles = triangulate(outline);
    ASSERT_EQ(triangles.size(), outline.size() - 2) << trial;
    ASSERT_NEAR(area_of(outline, triangles), area, 1e-9) << trial;
    for (const glm::uvec3& t : triangles) ASSERT_GT(area_of(outline, {t}), 1e-8) << trial;
    ASSERT_EQ(rim_of(triangles).size(), outline.size()) << trial;
  }
}

TEST(Polygon, ThatIsNotFlatKeepsItsSidesAndItsShadow) {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const Outline shadow = skyline(random, 1 + trial % 8);
    Outline outline = shadow;
    for (glm::dvec3& corner : outline) corner.z = 0.02 * corner.x * corner.y;
    const std::vector<glm::uvec3> triangles = triangulate(outline);
    ASSERT_EQ(rim_of(triangles).size(), outline.size()) << trial;
    ASSERT_NEAR(area_of(shadow, triangles), shoelace_area(shadow), 1e-9) << trial;
  }
}

TEST(Obj, LeavesANotchOpenAndASeamClosed) {
  const TriangleMesh concave = sample_mesh("concave.obj");
  EXPECT_NEAR(area_of(concave.positions, concave.triangles), 7.0 / 9, 1e-6);
  const TriangleMesh mid_edge = sample_mesh("mid_edge.obj");
  EXPECT_EQ(mid_edge.triangles.size(), 7);
  EXPECT_EQ(rim_of(mid_edge.triangles).size(), 7);
}

TEST(Obj, OpensNoSlitWhereTheFileItselfHasTrianglesOfNoArea) {
  const TriangleMesh mesh = read_obj(
      "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 1 0 1\nv 1 0 -2\n"
      "f 1 2 3\nf 1 3 4\nf 1 4 6\nf 2 1 5\nf 3 2 5\nf 4 3 5\n",
      "a.obj");
  EXPECT_EQ(mesh.triangles.size(), 6);
  EXPECT_EQ(rim_of(mesh.triangles).size(), 4);
  EXPECT_NEAR(area_of(mesh.positions, mesh.triangles), 0.5, 1e-6);
}

TEST(Obj, ReadsAFaceOfManyCorners) {
  Random random(1);
  for (const double least_radius : {1.0, 0.5}) {
    const Outline outline = star(random, 300, least_radius);
    std::string text, face = "f";
    for (int i = 0; const glm::dvec3& v : outline) {
      text += fmt::format("v {:.7f} {:.7f} 0\n", v.x, v.y);
      face += fmt::format(" {}", ++i);
    }
    const ObjSurface surface = read_obj_surface(text + face, "a.obj");
    EXPECT_EQ(surface.mesh.triangles.size(), 298);
    EXPECT_NEAR(area_of(surface.mesh.positions, surface.mesh.triangles) * surface.size * surface.size,
                shoelace_area(outline), 1e-4);
  }
}

TEST(Obj, JoinsContinuedLinesAndWarnsOfWhatItSkips) {
  const std::string text = sample_text("continued.obj");
  for (const std::string& saved : {text, as_saved_on_windows(text), replaced(text, " \\", "\\ ")}) {
    const TriangleMesh mesh = read_obj(saved, "a.obj");
    EXPECT_NEAR(area_of(mesh.positions, mesh.triangles), 1, 1e-6);
    EXPECT_THAT(mesh.warnings, testing::IsEmpty());
  }
  const TriangleMesh stray = read_obj(text + "f 1\nff 1 2 3\nf 1 2\n", "a.obj");
  EXPECT_EQ(stray.triangles.size(), 2);
  EXPECT_THAT(stray.warnings, ElementsAre(StartsWith("a.obj:7: dropping"),
                                          AllOf(StartsWith("a.obj:8: "), HasSubstr("'ff'"))));
  EXPECT_THAT(error_of([&] { read_obj("v 0 0 0 v 1 1 1\n" + text, "a.obj"); }), StartsWith("a.obj:1: "));
}

}  // namespace
}  // namespace kinelab::sim
