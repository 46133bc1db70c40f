#pragma once

#include <cstddef>

namespace kinelab::sim {

// The memory that the items of copies of these containers take. What the items hold in turn is not counted.
template <class... Containers>
std::size_t bytes_of(const Containers&... containers) {
  return ((containers.size() * sizeof(typename Containers::value_type)) + ...);
}

}  // namespace kinelab::sim
