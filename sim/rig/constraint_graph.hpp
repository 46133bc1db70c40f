#pragma once

#include <optional>

#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// Objects with parents and constraints, posed in whatever order their targets need.
class ConstraintGraph {
 public:
  struct Constraint {
    enum class Kind { track, track_roll, track_scale, track_stretch, fabrik };
    Kind kind;
    int bone, target;
    int up = 0;          // what track_roll rolls toward
    glm::dvec3 axis{0};  // and with which of its axes
    int iterations = 0;  // of fabrik, on the bone and its unbroken line of bone ancestors
  };
  struct Object {
    int parent = -1;  // any other object, or -1
    Transform transform;
    std::optional<double> bone_length;
  };
  // What solve() throws. The constraint is -1 if the parents alone make a cycle.
  struct Cycle {
    int constraint;
    bool is_only_too_deep = false;
  };

  std::vector<Object> objects;
  std::vector<Constraint> constraints;  // those on one bone act in this order

  // Applies the constraints to the transforms, and finds the world matrices. Throws InputError for an index
  // that names no object.
  void solve();
  const glm::dmat4& world(int object) const;

 private:
  enum class State { waiting, working, done };

  void check() const;
  const glm::dmat4& settle(int object);
  void apply(int index);
  std::vector<int> moved_by(const Constraint& constraint) const;

  std::vector<glm::dmat4> world_;
  std::vector<State> object_states_, constraint_states_;
  std::vector<std::vector<int>> acting_on_;  // constraints, for each object
  std::vector<int> applying_;
};

}  // namespace kinelab::sim
