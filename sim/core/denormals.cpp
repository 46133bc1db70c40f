#include "sim/core/denormals.hpp"

#include "platform/float_mode.hpp"

namespace kinelab::sim {

FlushDenormals::FlushDenormals() : saved_(platform::float_mode()) {
  platform::set_float_mode(saved_ | platform::flush_denormals);
}

FlushDenormals::~FlushDenormals() { platform::set_float_mode(saved_); }

}  // namespace kinelab::sim
