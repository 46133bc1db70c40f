#include "app/python/python_integrator.hpp"

#include <algorithm>
#include <cfenv>

#include "app/python/block.hpp"
#include "sim/core/require.hpp"

namespace kinelab::python {

namespace {

// The solvers take tiny numbers as 0, and Python and NumPy expect that they are not.
class StandardArithmetic {
 public:
  StandardArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;
  ~StandardArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

std::span<const double> doubles_in(const py::buffer_info& buffer, std::size_t length) {
  sim::require(buffer.format == "d" && std::cmp_equal(buffer.size, length) &&
                   PyBuffer_IsContiguous(buffer.view(), 'C') != 0,
               "there must be {} doubles in a row", length);
  return {static_cast<const double*>(buffer.ptr), length};
}

}  // namespace

py::object AccelerationCall::operator()(const py::buffer& x, const py::buffer& v) const {
  const py::buffer_info positions = x.request(), velocities = v.request();
  if (function == nullptr)
    throw std::runtime_error("acceleration works only during the step that it was given to");
  std::vector<double> a(length);
  (*function)(doubles_in(positions, length), doubles_in(velocities, length), a);
  return py::cast(Block::of<double>(std::move(a), shape));
}

PythonIntegrator::~PythonIntegrator() {
  const Lock lock;
  Py_XDECREF(function_.release().ptr());
}

void PythonIntegrator::step(const Acceleration& acceleration, State state, double h) const {
  const StandardArithmetic arithmetic;
  const Lock lock;
  std::vector<py::ssize_t> shape{std::ssize(state.x) / state.dimensions};
  if (state.dimensions > 1) shape.push_back(state.dimensions);
  const auto copy_of = [&](std::span<const double> values) {
    return Block::of<double>(std::vector(values.begin(), values.end()), shape);
  };
  const py::object given = py::cast(AccelerationCall{&acceleration, shape, state.x.size()});
  const auto expire = [](AccelerationCall* call) { call->function = nullptr; };
  const std::unique_ptr<AccelerationCall, decltype(expire)> loan(given.cast<AccelerationCall*>(), expire);

  const auto [x, v] = call(function_, py::make_tuple(given, copy_of(state.x), copy_of(state.v), h))
                          .cast<std::pair<py::buffer, py::buffer>>();
  std::ranges::copy(doubles_in(x.request(), state.x.size()), state.x.begin());
  std::ranges::copy(doubles_in(v.request(), state.v.size()), state.v.begin());
}

}  // namespace kinelab::python
