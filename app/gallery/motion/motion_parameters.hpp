#pragma once

#include "app/scene/settings.hpp"
#include "sim/retarget/retarget.hpp"

namespace kinelab::app {

struct TrimParameters {
  explicit TrimParameters(Declaration& scene);

  Parameters::List trim;
  Parameters::Toggle loop;
};

// Those of a character that takes a clip, in the `skinning` scene and in a scene file.
struct MotionParameters {
  explicit MotionParameters(Declaration& scene);

  sim::RetargetDef def(const Settings& settings) const;

  Parameters::Text motion;
  TrimParameters timing;
  Parameters::Toggle foot_lock;
  Parameters::Number lead_in, arm_space;
  Parameters::Text map, skeleton;
  Parameters::Choice motion_up;
};

}  // namespace kinelab::app
