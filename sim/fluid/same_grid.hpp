#pragma once

#include "sim/core/require.hpp"
#include "sim/fluid/field.hpp"

namespace kinelab::sim {

// Throws InputError unless the fields and openings all have one size. The kernels would read past a smaller
// one.
template <class... Grids>
void require_same_grid(const Field& first, const Grids&... others) {
  (require(others.width() == first.width() && others.height() == first.height(),
           "a grid of {} x {} does not go with one of {} x {}", others.width(), others.height(),
           first.width(), first.height()),
   ...);
}

// For a kernel that reads the neighbours of a cell after it has written them.
template <class... Fields>
void require_separate(const Field& result, const Fields&... sources) {
  require(((&result != &sources) && ...), "the result needs a field of its own");
}

}  // namespace kinelab::sim
