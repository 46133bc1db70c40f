#include "sim/rig/constraint_graph.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"
#include "sim/rig/aim.hpp"
#include "sim/rig/fabrik.hpp"

namespace kinelab::sim {

using Kind = ConstraintGraph::Constraint::Kind;

// From the root down.
std::vector<int> ConstraintGraph::moved_by(const Constraint& constraint) const {
  std::vector<int> chain{constraint.bone};
  while (constraint.kind == Kind::fabrik && chain.size() < objects.size()) {
    const int parent = objects[chain.back()].parent;
    if (parent < 0 || !objects[parent].bone_length) break;
    chain.push_back(parent);
  }
  std::ranges::reverse(chain);
  return chain;
}

const glm::dmat4& ConstraintGraph::world(int object) const {
  require_index("solved object", object, world_.size());
  return world_[object];
}

void ConstraintGraph::check() const {
  const auto require_object_or_world = [&](int object) {
    if (object != -1) require_index("object", object, objects.size());
  };
  for (const Object& object : objects) require_object_or_world(object.parent);
  for (const Constraint& constraint : constraints) {
    require(constraint.kind >= Kind::track && constraint.kind <= Kind::fabrik,
            "there is no such kind of constraint");
    require_index("object", constraint.bone, objects.size());
    require(objects[constraint.bone].bone_length.has_value(),
            "object {} has a constraint, but no bone_length", constraint.bone);
    require_object_or_world(constraint.target);
    if (constraint.kind == Kind::track_roll) require_object_or_world(constraint.up);
    require_non_negative("the number of iterations", constraint.iterations);
  }
}

void ConstraintGraph::solve() {
  check();
  world_.resize(objects.size());
  object_states_.assign(objects.size(), State::waiting);
  constraint_states_.assign(constraints.size(), State::waiting);
  acting_on_.assign(objects.size(), {});
  applying_.clear();
  for (int i = 0; i < std::ssize(constraints); ++i) {
    for (const int object : moved_by(constraints[i])) acting_on_[object].push_back(i);
  }
  for (int object = 0; object < std::ssize(objects); ++object) settle(object);
}

// An object is settled once every constraint on it and on its ancestors has acted.
const glm::dmat4& ConstraintGraph::settle(int object) {
  static constexpr glm::dmat4 identity(1);
  std::vector<int> line;
  for (int i = object; i >= 0 && object_states_[i] != State::done; i = objects[i].parent) {
    if (object_states_[i] == State::working || line.size() == objects.size())
      throw Cycle{applying_.empty() ? -1 : applying_.back()};
    line.push_back(i);
  }
  for (auto i = line.rbegin(); i != line.rend(); ++i) {
    if (object_states_[*i] == State::done) continue;
    object_states_[*i] = State::working;
    for (const int constraint : acting_on_[*i]) apply(constraint);
    world_[*i] = world_matrix(objects[*i].parent, objects[*i].transform, world_);
    object_states_[*i] = State::done;
  }
  return object < 0 ? identity : world_[object];
}

void ConstraintGraph::apply(int index) {
  if (constraint_states_[index] == State::done) return;
  if (std::ssize(applying_) == limits::nesting_depth) throw Cycle{index, true};
  applying_.push_back(index);
  const Constraint& constraint = constraints[index];
  const std::vector<int> chain = moved_by(constraint);
  const glm::dmat4 base = settle(objects[chain[0]].parent);
  const glm::dvec3 target = position_of(settle(constraint.target));
  const double length = objects[constraint.bone].bone_length.value();
  const auto in_parent = [&](glm::dvec3 point) {
    return glm::dvec3(glm::inverse(base) * glm::dvec4(point, 1));
  };
  Transform& bone = objects[constraint.bone].transform;

  const glm::dvec3 up = constraint.kind == Kind::track_roll ? position_of(settle(constraint.up)) : target;
  if (!is_finite(in_parent(target)) || !is_finite(in_parent(up))) {
    // There is nothing to aim at, as when the parent is squashed flat.
  } else if (constraint.kind == Kind::fabrik) {
    Pose bones;
    for (const int object : chain) bones.push_back(objects[object].transform);
    Fabrik solver(base, bones, {0, 0, length});
    for (int i = 0; i < constraint.iterations; ++i) solver.iterate(target);
    solver.pose(bones);
    for (std::size_t i = 0; i < chain.size(); ++i) objects[chain[i]].transform = bones[i];
  } else if (constraint.kind == Kind::track) {
    track(bone, length, in_parent(target));
  } else if (constraint.kind == Kind::track_roll) {
    track_roll(bone, length, in_parent(target), constraint.axis, in_parent(up));
  } else {
    track_scale(bone, length, in_parent(target), constraint.kind == Kind::track_stretch);
  }
  constraint_states_[index] = State::done;
  applying_.pop_back();
}

}  // namespace kinelab::sim
