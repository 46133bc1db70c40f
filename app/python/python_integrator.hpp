#pragma once

#include <kinelab/custom_integrator.hpp>

#include "app/python/interpreter.hpp"

namespace kinelab::python {

// A Python function step(acceleration, x, v, h) -> (x, v), all in buffers of doubles. The package puts NumPy
// and its messages between this and a student's function.
class PythonIntegrator : public sim::CustomIntegrator {
 public:
  PythonIntegrator(std::string name, py::object function)
      : name_(std::move(name)), function_(std::move(function)) {}
  PythonIntegrator(const PythonIntegrator&) = delete;
  PythonIntegrator& operator=(const PythonIntegrator&) = delete;
  ~PythonIntegrator() override;

  std::string name() const override { return name_; }
  void step(const Acceleration& acceleration, State state, double h) const override;

 private:
  std::string name_;
  py::object function_;
};

// What that function gets as `acceleration`. It may be kept, but works only during its step.
struct AccelerationCall {
  const sim::CustomIntegrator::Acceleration* function;
  std::vector<py::ssize_t> shape;
  std::size_t length;

  py::object operator()(const py::buffer& x, const py::buffer& v) const;
};

}  // namespace kinelab::python
