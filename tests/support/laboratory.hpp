// A textile laboratory's tests, on five kinds of mesh.
#pragma once

#include <array>
#include <kinelab/world.hpp>

namespace kinelab::test {

// The first three are square grids, turned by so many degrees.
enum class Grain { grid_0, grid_30, grid_45, equilateral, jittered };
inline constexpr std::array grains{Grain::grid_0, Grain::grid_30, Grain::grid_45, Grain::equilateral,
                                   Grain::jittered};
inline constexpr std::array grain_names{"Grid at 0°", "Grid at 30°", "Grid at 45°", "Equilateral",
                                        "Jittered"};

// Level, from the origin along x and z. It has a row of points along its outline, and along x = `line` if
// that is above 0.
sim::TriangleMesh rectangle_of(Grain grain, glm::dvec2 size, double edge, double line = 0);

// The tip's drop over its reach, for a level strip with 16 edges along it and Γ = ρ·g·L³/D.
double cantilever_slope(Grain grain, const sim::FabricMaterial& material, double gamma);
// The same for the heavy elastica, by shooting.
double elastica_slope(double gamma);

// The share of its length that a strip of 1 m gains by hanging, with the warp at this angle to it, in
// degrees.
double hanging_strain(Grain grain, const sim::FabricMaterial& material, double warp_angle);
// ρ·g·L/2k
double exact_hanging_strain(const sim::FabricMaterial& material, double warp_angle);

// The share of the free ring that the shadow covers, for a disc of 30 cm whose middle 18 cm is pinned.
double cusick_drape(Grain grain, const sim::FabricMaterial& material, double edge);

struct Drape {
  const char* fabric;
  double shadow;
};
// By another program: linear triangles and explicit steps, in double precision.
inline constexpr Drape known_drapes[] = {{"denim", 0.61}, {"polyester", 0.71}, {"jersey", 0.36}};

// The next three take a sheet of 1 m with edges of 25 mm.
//
// The most stretch along a thread that lasts for three frames in a row, as it swings down from two corners.
double stretch_when_hung(Grain grain, const sim::FabricMaterial& material);
// The same, as a hand drags it by a corner at 3.3 m/s and then back.
double stretch_when_dragged(Grain grain, const sim::FabricMaterial& material);
// How high it lies, in metres, after it is lifted by its middle and let go.
double heap_height(Grain grain, const sim::FabricMaterial& material, float lift);

}  // namespace kinelab::test
