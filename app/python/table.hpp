#pragma once

#include "app/export/outputs.hpp"
#include "app/python/interpreter.hpp"

namespace kinelab::python {

// The columns of `kinelab run --csv`, by name. One of numbers is a Block, and any other is a list.
py::dict table_of_run(const app::Recording& start, const app::RunOptions& options);

}  // namespace kinelab::python
