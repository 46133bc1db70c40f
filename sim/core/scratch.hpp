#pragma once

#include <memory>

namespace kinelab::sim {

// Working memory that is kept between steps so that they do not allocate, but is no part of the state: a
// copy starts without any. Nothing that a step leaves in it may affect the next step's result.
template <class T>
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch& /*other*/) {}
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(const Scratch& /*other*/) {
    value_.reset();
    return *this;
  }
  Scratch& operator=(Scratch&&) noexcept = default;
  ~Scratch() = default;

  T& operator*() const {
    if (!value_) value_ = std::make_shared<T>();
    return *value_;
  }
  T* operator->() const { return &**this; }

 private:
  mutable std::shared_ptr<T> value_;  // never shared; this pointer lets T be incomplete in a header
};

}  // namespace kinelab::sim
