#pragma once

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// The whole of a clip as a strip across the panel, with its footfalls, the moment that is shown, and a handle
// at each end of the part that is played. Letting go of a handle sets `trim`.
void draw_trim_strip(Runner& runner, const Display& display, const MotionStatus& motion);

// For each role, the clip's joint and the character's. Choosing another adds to `map`.
void draw_joint_match(Runner& runner, const Display& display, const MotionStatus& motion);

// Gives a dropped file to the character that is shown, as its `motion`. False if it is not for one.
bool offer_clip(Runner& runner, const Display& display, const std::string& path, std::string_view selected);

// Likewise a garment, which a character of the `skinning` scene takes with it to `dress`, or a character for
// that.
bool offer_clothes(Runner& runner, const Display& display, const std::string& path);

}  // namespace kinelab::app
