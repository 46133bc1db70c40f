#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace kinelab::sim {

// Finds the spheres near a point while they move one at a time. Each size of sphere has a hashed grid of its
// own (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996, section 2.3).
class SphereGrid {
 public:
  // Spheres are then placed by move().
  void reset(std::span<const double> radii);
  std::size_t size() const { return entries_.size(); }
  void move(int sphere, glm::dvec3 center);
  // In rising order, the spheres after `after` that may touch this ball, and maybe a few more.
  const std::vector<int>& near(glm::dvec3 center, double radius, int after);

 private:
  struct Level {
    double largest_radius = 0, cell_size = 0;
    std::vector<int> members;
  };
  struct Entry {
    int level;
    int bucket = -1;
  };

  static glm::i64vec3 cell_of(const Level& level, glm::dvec3 point);
  int bucket_of(int level, glm::i64vec3 cell) const;

  std::vector<Level> levels_;
  std::vector<Entry> entries_;
  // A search reads only these three. Each bucket lists its spheres from the last down, so it can stop at
  // `after`.
  std::vector<int> first_in_bucket_, next_in_bucket_;
  std::vector<glm::dvec3> centers_;
  std::vector<int> found_;
};

}  // namespace kinelab::sim
