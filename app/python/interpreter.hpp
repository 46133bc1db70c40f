// How kinelab's work shares a process with the interpreter: its lock, Ctrl-C, warnings, errors and its exit.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <string_view>

namespace kinelab::python {

namespace py = pybind11;

// Adds the exceptions and the warning to the module, and the functions that its exit and fork() must call.
void join_interpreter(py::module_& module);

// Does the work without the interpreter's lock, answering Ctrl-C. What it warns of becomes Python's warnings.
void unlocked(const std::function<void()>& work);

// The interpreter's lock, for any thread.
class Lock {
 public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// Throws py::error_already_set with what the function raises.
py::object call(const py::object& function, const py::tuple& arguments);

// Names in users' files need not be UTF-8.
py::str as_text(std::string_view bytes);

}  // namespace kinelab::python
