#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include "sim/core/aligned.hpp"
#include "sim/core/error.hpp"

namespace kinelab::sim {

enum class Method { explicit_euler, semi_implicit_euler, verlet, midpoint, rk4, implicit_euler };

inline constexpr std::array<std::string_view, 6> method_names = {
    "explicit-euler", "semi-implicit-euler", "verlet", "midpoint", "rk4", "implicit-euler"};

// The textbook methods for x″ = a(x, x′) − drag·x′, for any number of coordinates (Hairer, Lubich and
// Wanner, "Geometric Numerical Integration", 2006, chapter I). The object holds only working memory.
// A System has:
//
//   Real drag() const;                                     in 1/s
//   void accelerate(span<const Real> x, span<const Real> v, span<Real> a);    without the drag
//   void solve_implicit(span<const Real> x, span<Real> v, Real h);
//       replaces v by the w for which w = v + h·(a(x + h·w, w) − drag·w)
template <class Real>
class Integrator {
 public:
  using Values = std::span<Real>;

  // Advances x and v by h seconds.
  template <class System>
  void step(Method method, System& system, Values x, Values v, Real h) {
    if (x.size() != v.size()) throw InputError("there must be one velocity for each coordinate");
    if (!std::isfinite(h)) throw InputError("the step must be finite");
    for (auto* array : {&a_, &trial_x_, &trial_v_, &mean_v_, &mean_a_}) array->resize(x.size());
    switch (method) {
      case Method::explicit_euler:
        return runge_kutta(explicit_euler_stages, system, x, v, h);
      case Method::midpoint:
        return runge_kutta(midpoint_stages, system, x, v, h);
      case Method::rk4:
        return runge_kutta(rk4_stages, system, x, v, h);
      case Method::verlet:
        return verlet(system, x, v, h);
      case Method::semi_implicit_euler:
        accelerate_with_drag(system, x, v);
        add(v, h, a_);
        return add(x, h, v);
      case Method::implicit_euler:
        system.solve_implicit(x, v, h);
        return add(x, h, v);
    }
    throw InputError("there is no such method");
  }

 private:
  // Each stage looks `ahead` steps along the slope of the one before, and its own slope gets `weight`.
  struct Stage {
    double ahead, weight;
  };
  static constexpr Stage explicit_euler_stages[] = {{0, 1}};
  static constexpr Stage midpoint_stages[] = {{0, 0}, {0.5, 1}};
  static constexpr Stage rk4_stages[] = {{0, 1.0 / 6}, {0.5, 1.0 / 3}, {0.5, 1.0 / 3}, {1, 1.0 / 6}};

  template <class System>
  void runge_kutta(std::span<const Stage> stages, System& system, Values x, Values v, Real h) {
    for (auto* array : {&a_, &trial_v_, &mean_v_, &mean_a_}) std::fill(array->begin(), array->end(), Real{0});
    for (const Stage& stage : stages) {
      const Real ahead = static_cast<Real>(stage.ahead) * h;
      for (std::size_t i = 0; i < x.size(); ++i) {
        trial_x_[i] = x[i] + ahead * trial_v_[i];
        trial_v_[i] = v[i] + ahead * a_[i];
      }
      accelerate_with_drag(system, trial_x_, trial_v_);
      add(mean_v_, static_cast<Real>(stage.weight), trial_v_);
      add(mean_a_, static_cast<Real>(stage.weight), a_);
    }
    add(x, h, mean_v_);
    add(v, h, mean_a_);
  }

  // The positions follow x₊ = x + (1 − drag·h)(x − x₋) + h²·a. The kick comes in two halves, so that
  // between steps v belongs to the same moment as x, and the method can be switched at any time.
  template <class System>
  void verlet(System& system, Values x, Values v, Real h) {
    system.accelerate(x, v, a_);
    add(v, h / 2, a_);
    add(x, h, v);
    system.accelerate(x, v, a_);
    add(v, -system.drag() * h, v);
    add(v, h / 2, a_);
  }

  template <class System>
  void accelerate_with_drag(System& system, Values x, Values v) {
    system.accelerate(x, v, a_);
    add(a_, -system.drag(), v);
  }

  static void add(Values sum, Real factor, std::span<const Real> term) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
  }

  AlignedVector<Real> a_, trial_x_, trial_v_, mean_v_, mean_a_;
};

}  // namespace kinelab::sim
