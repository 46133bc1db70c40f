#include "sim/script/bones_player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "sim/core/curves.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

using Operation = BonesScript::Operation;
using Instruction = BonesScript::Instruction;
using Constraint = ConstraintGraph::Constraint;

constexpr int world_object = 0, camera_object = 1;
constexpr double most_iterations = 100'000;

// A caller of the library may have changed the script since it was parsed.
bool is_playable(const BonesScript& script, std::size_t place) {
  // In the order of Operation.
  constexpr std::size_t least_operands[] = {2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 0, 16, 3,
                                            0, 3, 3, 3, 3, 3, 4, 3, 7, 1, 0, 0, 0, 0,  1};
  static_assert(std::size(least_operands) == static_cast<std::size_t>(Operation::fabrik) + 1);
  const Instruction& step = script.instructions[place];
  const auto operation = static_cast<std::size_t>(step.operation);
  const auto is_value = [&](int i) { return i >= 0 && i < std::ssize(script.values); };
  const auto is_name = [&](int i) { return i >= 0 && i < std::ssize(script.object_names); };
  if (operation >= std::size(least_operands) || step.operands.size() < least_operands[operation] ||
      !std::ranges::all_of(step.operands, is_value))
    return false;
  if (step.operation <= Operation::autobez) return is_value(step.subject);
  if (step.operation <= Operation::jump) return step.subject > static_cast<int>(place);
  return is_name(step.subject) && is_name(step.other);
}

void require_playable(const BonesScript& script) {
  bool is_whole = script.values.size() > BonesScript::length_value &&
                  script.value_names.size() == script.values.size() &&
                  script.object_names.size() > BonesScript::camera_name;
  for (std::size_t i = 0; is_whole && i < script.instructions.size(); ++i) is_whole = is_playable(script, i);
  if (!is_whole)
    throw InputError(script.file_name + ": the script's instructions do not fit its values and names");
}

class Machine {
 public:
  Machine(const BonesScript& script, double f)
      : script_(script), f_(f), values_(script.values), object_of_name_(script.object_names.size(), -1) {
    values_[BonesScript::frame_value] = f;
    values_[BonesScript::length_value] = static_cast<double>(script.header.frames);
    for (std::size_t i = 0; i < values_.size(); ++i)
      is_set_.push_back(i <= BonesScript::length_value || script.value_names[i].empty());
    for (const int name : {BonesScript::world_name, BonesScript::camera_name})
      add_object(name, name == BonesScript::world_name ? -1 : world_object);
    current_ = world_object;
  }

  BonesFrame run() {
    for (std::size_t next = 0; next < script_.instructions.size();) {
      step_ = &script_.instructions[next++];
      fetch();
      if (step_->operation <= Operation::autobez) {
        values_[step_->subject] = compute();
        is_set_[step_->subject] = true;
      } else if (step_->operation == Operation::jump ||
                 (step_->operation == Operation::iflt && !(n_[0] < n_[1]))) {
        next = step_->subject;
      } else if (step_->operation >= Operation::position) {
        change_object();
      } else if (step_->operation != Operation::iflt) {
        add_to_scene();
      }
    }
    solve();
    for (std::size_t i = 0; i < frame_.triangles.size(); ++i) {
      for (glm::dvec3& corner : frame_.triangles[i].corners)
        corner = graph_.world(owners_[i]) * glm::dvec4(corner, 1);
    }
    return std::move(frame_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}{}", script_.file_name, step_->line,
                                 f_ > 0 ? fmt::format("in frame {}, ", f_) : "", cause));
  }

  // A variable may be infinite as long as nothing that is drawn depends on it.
  void fetch() {
    n_.clear();
    for (const int operand : step_->operands) {
      const auto name = [&] { return in_quotes(script_.value_names[operand]); };
      if (!is_set_[operand])
        fail(fmt::format("{} has no value, because the block that defines it was skipped", name()));
      if (step_->operation > Operation::iflt && !std::isfinite(values_[operand])) {
        fail(fmt::format("{} is not a finite number; look for a division by 0 or a root of a negative number",
                         name()));
      }
      n_.push_back(values_[operand]);
    }
  }

  double keyed(double (*curve)(std::span<const double>, double), std::size_t stride) const {
    for (std::size_t i = stride; i < n_.size(); i += stride) {
      if (n_[i] < n_[i - stride])
        fail(fmt::format("the keys' times must not fall, but {} comes after {}", n_[i], n_[i - stride]));
    }
    return curve(n_, f_);
  }

  double compute() const {
    switch (step_->operation) {
      case Operation::add:
        return n_[0] + n_[1];
      case Operation::sub:
        return n_[0] - n_[1];
      case Operation::mul:
        return n_[0] * n_[1];
      case Operation::div:
        return n_[0] / n_[1];
      case Operation::pow:
        return std::pow(n_[0], n_[1]);
      case Operation::sin:
        return std::sin(glm::radians(n_[0]));
      case Operation::cos:
        return std::cos(glm::radians(n_[0]));
      case Operation::piecewise:
        return curves::piecewise(n_, f_);
      case Operation::lerp:
        return keyed(curves::lerp, 2);
      case Operation::bez:
        return keyed(curves::bezier, 4);
      default:
        return keyed(curves::auto_bezier, 2);
    }
  }

  glm::dvec3 vector() const { return {n_[0], n_[1], n_[2]}; }

  glm::dquat quaternion(std::size_t first) const {
    const glm::dquat q(n_[first], n_[first + 1], n_[first + 2], n_[first + 3]);
    if (!std::isnormal(glm::length(q))) fail("a quaternion of length 0 is no rotation");
    return glm::normalize(q);
  }

  int object_named(int name) const {
    if (object_of_name_[name] < 0)
      fail(fmt::format("there is no object {}, because its block was skipped",
                       in_quotes(script_.object_names[name])));
    return object_of_name_[name];
  }

  void add_object(int name, int parent) {
    current_ = object_of_name_[name] = static_cast<int>(graph_.objects.size());
    graph_.objects.push_back({parent});
    frame_.objects.push_back({name, parent});
  }

  glm::dvec3 vertex(double index) const {
    const auto count = static_cast<double>(vertices_.size());
    if (index != std::floor(index) || index == 0 || std::abs(index) > count) {
      fail(fmt::format("there is no vertex {}; this object has {}, counted from 1, or back from -1", index,
                       count));
    }
    return vertices_[static_cast<std::size_t>(index > 0 ? index - 1 : count + index)];
  }

  void add_to_scene() {
    if (step_->operation == Operation::loadp) {
      frame_.projection = glm::transpose(glm::make_mat4(n_.data()));
    } else if (step_->operation == Operation::color) {
      color_ = glm::clamp(vector(), 0.0, 1.0);
    } else if (step_->operation == Operation::xyz) {
      if (current_ == camera_object) fail("the camera has no geometry; start an `object` first");
      vertices_.push_back(vector());
    } else if (step_->operation == Operation::trif) {
      frame_.triangles.push_back({{vertex(n_[0]), vertex(n_[1]), vertex(n_[2])}, color_});
      owners_.push_back(current_);
    } else if (step_->subject == BonesScript::camera_name) {
      vertices_.clear();
      camera_step_ = step_;
      graph_.objects[current_ = camera_object] = {frame_.objects[camera_object].parent =
                                                      object_named(step_->other)};
    } else {
      if (object_of_name_[step_->subject] >= 0)
        fail(fmt::format("there is already an object {}", in_quotes(script_.object_names[step_->subject])));
      vertices_.clear();
      add_object(step_->subject, object_named(step_->other));
    }
  }

  void change_object() {
    if (current_ == world_object) fail("this line needs an `object` or a `camera` before it");
    ConstraintGraph::Object& object = graph_.objects[current_];
    Transform& transform = object.transform;
    switch (step_->operation) {
      case Operation::position:
        transform.translation = vector();
        return;
      case Operation::origin:
        transform.origin = vector();
        return;
      case Operation::scale:
        transform.stretch = scaling(vector());
        return;
      case Operation::quaternion:
        transform.rotation = quaternion(0);
        return;
      case Operation::euler:
        transform.rotation = euler_rotation(step_->axes, glm::radians(vector()));
        return;
      case Operation::anyscale:
        transform.stretch =
            glm::mat3_cast(quaternion(3)) * scaling(vector()) * glm::mat3_cast(glm::conjugate(quaternion(3)));
        return;
      case Operation::bone:
        object.bone_length = n_[0];
        return;
      default:
        add_constraint();
    }
  }

  void add_constraint() {
    const auto kind = static_cast<Constraint::Kind>(static_cast<int>(step_->operation) -
                                                    static_cast<int>(Operation::track));
    const double iterations = n_.empty() ? 0 : n_[0];
    if (iterations < 0 || iterations > most_iterations)
      fail(fmt::format("the number of iterations must be from 0 to {}", most_iterations));
    graph_.constraints.push_back({kind, current_, 0, 0,
                                  unit_axis(step_->axes[0]) * static_cast<double>(step_->axes[1]),
                                  static_cast<int>(iterations)});
    constraint_steps_.push_back(step_);
  }

  // Targets are looked up last, since they may be defined later.
  void solve() {
    for (std::size_t i = 0; i < constraint_steps_.size(); ++i) {
      step_ = constraint_steps_[i];
      Constraint& constraint = graph_.constraints[i];
      if (!graph_.objects[constraint.bone].bone_length)
        fail("only a bone can have a constraint; give this object a `bone D` line");
      constraint.target = object_named(step_->subject);
      constraint.up = object_named(step_->other);
    }
    try {
      graph_.solve();
    } catch (const ConstraintGraph::Cycle& cycle) {
      step_ = cycle.constraint < 0 ? camera_step_ : constraint_steps_[cycle.constraint];
      if (cycle.is_only_too_deep)
        fail("over 1000 constraints each wait for the next; define targets before what tracks them");
      fail(cycle.constraint < 0 ? "this is a cycle: the camera's parent hangs from the camera"
                                : "this is a cycle: where the target is depends on this bone");
    }
    for (int i = 0; i < std::ssize(frame_.objects); ++i) frame_.objects[i].world = graph_.world(i);
  }

  const BonesScript& script_;
  double f_;
  std::vector<double> values_;
  std::vector<bool> is_set_;
  const Instruction* step_ = nullptr;
  std::vector<double> n_;  // its operands' values

  ConstraintGraph graph_;
  std::vector<int> object_of_name_;
  int current_ = 0;
  std::vector<glm::dvec3> vertices_;  // of the current object
  glm::dvec3 color_{1};
  BonesFrame frame_;
  std::vector<int> owners_;  // for each triangle
  std::vector<const Instruction*> constraint_steps_;
  const Instruction* camera_step_ = nullptr;
};

}  // namespace

BonesFrame play_bones(const BonesScript& script, double f) {
  if (!std::isfinite(f)) throw InputError(fmt::format("{}: there is no frame {}", script.file_name, f));
  require_playable(script);
  return Machine(script, f).run();
}

void check_bones(const BonesScript& script) {
  for (std::int64_t f = 0; f < script.header.frames; ++f) play_bones(script, static_cast<double>(f));
}

}  // namespace kinelab::sim
