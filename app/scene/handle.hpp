#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "app/scene/parameter.hpp"

namespace kinelab::app {

// Names a parameter by its place in a declaration, and so in the Settings made from it or from a copy of it.
// One that no declaration has returned names nothing, and using it throws std::out_of_range.
class AnyHandle {
 public:
  std::size_t place() const { return place_; }

 private:
  friend struct Declaration;
  std::size_t place_ = -1;
};

// T is what settings[handle] gives.
template <class T>
struct Handle : AnyHandle {};

struct ChoiceHandle : Handle<std::string> {};

// A parameter that has just been declared. Describe it further in a chain, and keep the result as its handle:
//   Handle<double> mass = scene.number(...).slider(0, 10).positive();
template <class H>
class Declared {
 public:
  Declared(H handle, Parameter& parameter) : handle_(handle), parameter_(parameter) {}
  operator H() const { return handle_; }
  Parameter* operator->() const { return &parameter_; }

  // The reach of the slider and the keys.
  Declared& slider(double min, double max) {
    parameter_.slider_min = min;
    parameter_.slider_max = max;
    return *this;
  }
  // For a range of several decades. It may start at 0.
  Declared& log_slider(double min, double max) {
    parameter_.is_logarithmic = true;
    return slider(min, max);
  }
  // What is physically possible.
  Declared& valid(double low, double high) {
    parameter_.lowest = low;
    parameter_.highest = high;
    return *this;
  }
  Declared& non_negative() { return valid(0, parameter_.highest); }
  Declared& positive() {
    parameter_.lowest_is_excluded = true;
    return non_negative();
  }
  // Of a list.
  Declared& length(std::size_t count) {
    parameter_.list_length = count;
    return *this;
  }
  // The scene reads it only when it is constructed.
  Declared& on_restart() {
    parameter_.needs_restart = true;
    return *this;
  }
  // The keys raise and lower a number, step through a choice with wrapping, or flip a toggle.
  Declared& keys(std::string_view raise, std::string_view lower = "") {
    parameter_.raise_key = raise;
    parameter_.lower_key = lower;
    return *this;
  }
  Declared& help(std::string_view text) {
    parameter_.help = text;
    return *this;
  }

 private:
  H handle_;
  Parameter& parameter_;  // good until the next is declared
};

}  // namespace kinelab::app
