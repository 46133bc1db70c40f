#include "app/scene/scene.hpp"

#include <stdexcept>

namespace kinelab::app {

void Readings::set(std::string_view probe, double value) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (declaration_.probes[i].name == probe) {
      values_[i] = value;
      return;
    }
  }
  throw std::logic_error(declaration_.name + " declares no probe " + std::string(probe));
}

}  // namespace kinelab::app
