#include "app/python/shared_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "app/python/drawing.hpp"
#include "sim/core/require.hpp"
#include "sim/io/text.hpp"

namespace kinelab::python {

namespace {

std::vector<app::HasBody::Piece> pieces_in(const app::Simulation& simulation) {
  const auto* owner = simulation.scene().as<app::HasBody>();
  return owner && owner->has_body() ? owner->pieces() : std::vector<app::HasBody::Piece>();
}

// A garment is meant before its wearer.
std::size_t piece_named(const app::Simulation& simulation, const std::optional<std::string>& name) {
  const std::vector<app::HasBody::Piece> pieces = pieces_in(simulation);
  const std::string& scene = simulation.declaration().name;
  sim::require(!pieces.empty(), "{} has no body", scene);
  std::vector<std::string> names;
  for (const auto& piece : pieces) names.push_back(piece.name);
  if (name) {
    const std::size_t place = std::ranges::find(names, *name) - names.begin();
    sim::require(place < names.size(), "{} has no body {}{}", scene, sim::in_quotes(*name),
                 sim::suggestion(*name, names));
    return place;
  }
  if (pieces.size() == 1) return 0;
  const auto is_character = &app::HasBody::Piece::is_character;
  sim::require(std::ranges::count(pieces, false, is_character) == 1, "{} has several bodies; name one of {}",
               scene, fmt::format("{}", fmt::join(names, ", ")));
  return std::ranges::find(pieces, false, is_character) - pieces.begin();
}

bool is_interrupt(const py::error_already_set& error) {
  const Lock lock;
  return error.matches(PyExc_KeyboardInterrupt);
}

}  // namespace

py::object as_object(const app::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return as_text(*text);
  return py::cast(value);
}

SharedRun::SharedRun(const app::Recording& start) {
  unlocked([&] { app::warn_of_each(warnings_.among(run_.emplace(start).simulation().scene().warnings())); });
}

const app::LiveRun& SharedRun::run() const {
  if (is_busy_)
    throw std::runtime_error("this simulation is in use, by another thread or by its own integrator");
  if (!run_) throw sim::InputError("this simulation is closed");
  return *run_;
}

void SharedRun::work(const std::function<void(app::LiveRun&)>& action) {
  auto& own = const_cast<app::LiveRun&>(run());
  const auto free = [](bool* is_busy) { *is_busy = false; };
  const std::unique_ptr<bool, decltype(free)> turn(&(is_busy_ = true), free);
  unlocked([&] {
    action(own);
    app::warn_of_each(warnings_.among(own.simulation().scene().warnings()));
  });
}

void SharedRun::step(std::int64_t steps) {
  sim::require(steps >= 0, "the number of steps must not be negative, and it is {}", steps);
  work([steps](app::LiveRun& own) {
    // What a student's integrator raises takes back the whole call.
    std::optional<app::LiveRun> before;
    if (own.recording().integrator && steps > 1) before = own;
    try {
      own.step(steps);
    } catch (const py::error_already_set& error) {
      if (before && !is_interrupt(error)) own = std::move(*before);
      throw;
    }
  });
}

void SharedRun::set(const app::Assignment& assignment) {
  work([&](app::LiveRun& own) { own.set(assignment); });
}

void SharedRun::press(const std::string& key) {
  work([&](app::LiveRun& own) { own.press(key); });
}

void SharedRun::show() { work(show_window); }

void SharedRun::close() {
  if (is_closed()) return;
  run();
  std::exchange(run_, std::nullopt);  // whose integrator, as it goes, may run any Python
}

SharedRun SharedRun::copy() const {
  run();
  return *this;
}

// Making Python's objects may start its garbage collector, and so let another thread step or close this run.
// These four therefore take all that they need from it first.
py::dict SharedRun::probes() const {
  std::vector<double> values;
  simulation().measure(values);
  const app::Settings settings = simulation().settings();
  py::dict result;
  for (std::size_t i = 0; i < values.size(); ++i)
    result[as_text(settings.declaration().probes[i].name)] = values[i];
  return result;
}

py::dict SharedRun::parameters() const {
  const app::Settings settings = simulation().settings();
  py::dict result;
  for (const app::Parameter& parameter : settings.declaration().parameters) {
    const py::object value = as_object(settings.named(parameter.name));
    result[as_text(parameter.name)] =
        parameter.kind == app::Parameter::Kind::integer ? py::object(py::int_(value)) : value;
  }
  return result;
}

py::dict SharedRun::joints() const {
  const std::vector<app::JointPosition> all = simulation().joints();
  py::dict result;
  for (const app::JointPosition& joint : all)
    result[as_text(joint.name)] = py::make_tuple(joint.position.x, joint.position.y, joint.position.z);
  return result;
}

py::list SharedRun::bodies() const {
  const std::vector<app::HasBody::Piece> pieces = pieces_in(simulation());
  py::list result;
  for (const auto& piece : pieces) result.append(as_text(piece.name));
  return result;
}

Block SharedRun::positions(const std::optional<std::string>& body) const {
  const app::Simulation& own = simulation();
  const std::size_t piece = piece_named(own, body);
  return Block::of_rows<float>(own.scene().as<app::HasBody>()->positions(own.settings(), piece));
}

Block SharedRun::velocities(const std::optional<std::string>& body) const {
  const app::Simulation& own = simulation();
  const std::size_t piece = piece_named(own, body);
  auto values = own.scene().as<app::HasBody>()->velocities(own.settings(), piece);
  if (!values) throw sim::InputError("this body is posed and not simulated, so it has no velocities");
  return Block::of_rows<float>(std::move(*values));
}

Block SharedRun::triangles(const std::optional<std::string>& body) const {
  const app::Simulation& own = simulation();
  const std::size_t piece = piece_named(own, body);
  return Block::of_rows<std::int32_t>(own.scene().as<app::HasBody>()->triangles(own.settings(), piece));
}

Block SharedRun::image(int width, int height, bool transparent) {
  sim::Image picture;
  work([&](app::LiveRun& own) { picture = picture_of(own, width, height, transparent); });
  return Block::of<std::uint8_t>(std::move(picture.bytes), {height, width, picture.channels});
}

py::bytes SharedRun::png(int width, int height) {
  std::string file;
  work([&](app::LiveRun& own) { file = sim::encode_png(picture_of(own, width, height, false)); });
  return file;
}

}  // namespace kinelab::python
