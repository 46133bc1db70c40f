#include "app/python/interpreter.hpp"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <thread>

#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"
#include "sim/core/interruption.hpp"

namespace kinelab::python {

namespace {

using Clock = std::chrono::steady_clock;

// Looking for a signal takes the lock, which another thread may keep for 5 ms.
constexpr std::chrono::milliseconds time_between_polls(100);
constexpr std::chrono::seconds longest_wait_at_exit(2);

// The module keeps these alive.
py::handle diverged_type, warning_type;

int threads_at_work = 0;                      // guarded by the interpreter's lock
std::atomic<std::thread::id> exiting_thread;  // none until the interpreter exits

struct Exiting {};

void stop_if_exiting() {
  const std::thread::id exiting = exiting_thread;
  if (exiting != std::thread::id() && exiting != std::this_thread::get_id()) throw Exiting();
}

// Once the interpreter is exiting, it ends a daemon thread that asks for its lock, by unwinding that thread's
// stack. Our destructors would then use the interpreter, so the thread waits for the process to end.
template <class Function>
auto or_wait_for_exit(const Function& c_function) {
  try {
    return c_function();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Daemon threads must leave the solvers before the scenes' static data is destroyed.
void stop_other_threads() {
  exiting_thread = std::this_thread::get_id();
  for (const auto start = Clock::now(); threads_at_work > 0 && Clock::now() < start + longest_wait_at_exit;) {
    const py::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void translate(std::exception_ptr failure) {
  const auto raise = [](py::handle type, const std::exception& error) {
    PyErr_SetObject(type.ptr(), as_text(error.what()).ptr());
  };
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const sim::InputError& error) {
    raise(PyExc_ValueError, error);
  } catch (const sim::Diverged& error) {
    raise(diverged_type, error);
  } catch (const std::system_error& error) {
    raise(PyExc_OSError, error);
  } catch (const Exiting&) {
    PyErr_SetNone(PyExc_SystemExit);
  }
}

py::handle add_exception(py::module_& module, const std::string& name, const char* help, PyObject* base) {
  const auto type = py::reinterpret_steal<py::object>(
      PyErr_NewExceptionWithDoc(("kinelab." + name).c_str(), help, base, nullptr));
  module.attr(name.c_str()) = type;
  return type;
}

}  // namespace

void join_interpreter(py::module_& module) {
  diverged_type =
      add_exception(module, "Diverged", "A simulation has left the range in which its numbers mean anything.",
                    PyExc_ArithmeticError);
  warning_type = add_exception(module, "SceneWarning", "What the command line would print as a warning.",
                               PyExc_UserWarning);
  py::register_local_exception_translator(translate);
  py::module_::import("atexit").attr("register")(py::cpp_function(stop_other_threads));
  py::module_::import("os").attr("register_at_fork")(py::arg("after_in_child") =
                                                         py::cpp_function([] { threads_at_work = 0; }));
}

void unlocked(const std::function<void()>& work) {
  stop_if_exiting();
  std::vector<std::string> warnings;
  std::exception_ptr failure;
  ++threads_at_work;
  PyThreadState* const thread = PyEval_SaveThread();
  try {
    const app::WarningCapture capture(warnings);
    Clock::time_point last_poll = Clock::now();
    const sim::Interruption interruption([&last_poll] {
      stop_if_exiting();
      if (Clock::now() < last_poll + time_between_polls) return;
      const Lock lock;
      last_poll = Clock::now();
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  or_wait_for_exit([thread] { PyEval_RestoreThread(thread); });
  --threads_at_work;
  constexpr int users_line = 2;  // past the package's own function
  for (const std::string& warning : warnings) {
    if (PyErr_WarnEx(warning_type.ptr(), std::string(as_text(warning)).c_str(), users_line) != 0)
      throw py::error_already_set();
  }
  if (failure) std::rethrow_exception(failure);
}

Lock::Lock() : state_(or_wait_for_exit(PyGILState_Ensure)) {}

py::object call(const py::object& function, const py::tuple& arguments) {
  PyObject* result =
      or_wait_for_exit([&] { return PyObject_Call(function.ptr(), arguments.ptr(), nullptr); });
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

py::str as_text(std::string_view bytes) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "backslashreplace"));
}

}  // namespace kinelab::python
