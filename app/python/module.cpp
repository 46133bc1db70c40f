// The extension kinelab._core. python/kinelab has the public interface, and _core.pyi this one's types.
#include <pybind11/stl.h>

#include "app/converge/converge.hpp"
#include "app/python/python_integrator.hpp"
#include "app/python/shared_run.hpp"
#include "app/python/table.hpp"
#include "app/scene/registry.hpp"
#include "app/scene_file/examples.hpp"
#include "app/simulation/custom_integrator.hpp"
#include "app/simulation/target.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::python {

namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// With `text`, the target is only the name of that scene file.
app::Recording make_start(const std::string& target, const std::optional<std::string>& text,
                          const std::string& preset, const Pairs& settings, std::optional<std::uint64_t> seed,
                          const std::optional<std::pair<std::string, py::function>>& integrator) {
  app::StartOptions options{.preset = preset, .seed = seed};
  for (const auto& [name, value] : settings) options.assignments.push_back({name, value});
  const auto custom =
      integrator ? std::make_shared<const PythonIntegrator>(integrator->first, integrator->second) : nullptr;
  app::Recording start;
  unlocked([&] {
    start = with_options(text ? start_of(app::read_scene_text(target, *text)) : app::resolve_target(target),
                         options);
    if (custom) start_with_integrator(start, custom);
  });
  return start;
}

void naming(const std::string& argument, const std::function<void()>& take) {
  try {
    take();
  } catch (const sim::InputError& error) {
    throw sim::InputError(argument + ": " + error.what());
  }
}

py::dict run(const app::Recording& start, std::optional<std::int64_t> frames, std::optional<double> fps,
             const std::vector<std::string>& presses) {
  app::RunOptions options;
  if (frames) naming("frames", [&] { options.set_frames(*frames); });
  if (fps) naming("fps", [&] { options.set_fps(*fps); });
  for (const std::string& press : presses) options.presses.push_back(app::parse_press(press));
  return table_of_run(start, options);
}

struct Studied {
  app::Convergence result;
  std::string scene;
  double duration;
};

Studied converge(const app::Recording& start, double duration, std::int64_t levels,
                 const std::string& reference, std::vector<std::string> probes) {
  app::StudyOptions options{.probes = std::move(probes)};
  options.set_duration(duration);
  options.set_levels(levels);
  options.set_reference(reference);
  Studied studied{.scene = start.scene, .duration = duration};
  unlocked([&] { studied.result = app::Study(options).measure(start); });
  return studied;
}

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const app::SceneType& type : app::scene_types()) names.push_back(type.declaration.name);
  for (const auto& example : app::example_scenes()) names.push_back(example->path.string());
  return names;
}

void add_run_class(py::module_& module) {
  py::class_<SharedRun>(module, "Run")
      .def(py::init<const app::Recording&>())
      .def("step", &SharedRun::step)
      .def("set",
           [](SharedRun& run, const std::string& name, const std::string& value) {
             run.set({name, value});
           })
      .def("press", &SharedRun::press)
      .def("show", &SharedRun::show)
      .def("close", &SharedRun::close)
      .def("is_closed", &SharedRun::is_closed)
      .def("copy", &SharedRun::copy)
      .def("name", [](const SharedRun& run) { return as_text(run.simulation().declaration().name); })
      .def("time", [](const SharedRun& run) { return run.simulation().time(); })
      .def("dt", [](const SharedRun& run) { return run.simulation().dt(); })
      .def("steps", [](const SharedRun& run) { return run.simulation().steps(); })
      .def("probes", &SharedRun::probes)
      .def("parameters", &SharedRun::parameters)
      .def("joints", &SharedRun::joints)
      .def("bodies", &SharedRun::bodies)
      .def("positions", &SharedRun::positions)
      .def("velocities", &SharedRun::velocities)
      .def("triangles", &SharedRun::triangles)
      .def("image", &SharedRun::image)
      .def("png", &SharedRun::png);
}

void add_study_class(py::module_& module) {
  py::class_<Studied>(module, "Study")
      .def(py::init(&converge))
      .def("order", [](const Studied& own) { return own.result.order.value; })
      .def("remark", [](const Studied& own) { return own.result.order.remark; })
      .def("steps", [](const Studied& own) { return own.result.steps; })
      .def("errors", [](const Studied& own) { return own.result.errors; })
      .def("costs", [](const Studied& own) { return own.result.costs; })
      .def("is_against_exact", [](const Studied& own) { return own.result.is_against_exact; })
      .def("report",
           [](const Studied& own) {
             return as_text(app::convergence_report({&own.result, 1}, own.duration));
           })
      .def("chart", [](const Studied& own, const std::string& name) {
        app::check_chart_name(name);
        return py::bytes(chart_file(app::convergence_chart({&own.result, 1}, own.scene, own.duration), name));
      });
}

void fill(py::module_& module) {
  module.attr("version") = KINELAB_VERSION;
  join_interpreter(module);
  py::class_<Block>(module, "Block", py::buffer_protocol()).def_buffer(&Block::buffer);
  py::class_<AccelerationCall>(module, "Acceleration").def("__call__", &AccelerationCall::operator());
  py::class_<app::Recording>(module, "Start").def(py::init(&make_start));
  add_run_class(module);
  add_study_class(module);
  module.def("run", run).def("scene_names", scene_names).def("set_threads", sim::set_thread_count);
}

}  // namespace

}  // namespace kinelab::python

PYBIND11_MODULE(_core, module) { kinelab::python::fill(module); }
