#include "app/gallery/motion/motion_parameters.hpp"

namespace kinelab::app {

TrimParameters::TrimParameters(Declaration& scene)
    : trim(scene.list("trim", {}, "s", "The start and end of the part of the clip that is played")
               .non_negative()),
      loop(scene.toggle(
          "loop", false,
          "Repeat it with no jump, carrying on from where it got to; with no `trim`, its best cycle")) {}

MotionParameters::MotionParameters(Declaration& scene)
    : motion(scene.file("motion", "A humanoid clip for it to play: a .bvh or .amc file, or another glTF")),
      timing(scene),
      foot_lock(scene.toggle("foot_lock", true, "Keep a foot planted while it is planted in `motion`")),
      lead_in(scene.number("lead_in", 0, "s", "The time taken to ease from the rest pose into the clip")
                  .slider(0, 3)
                  .valid(0, 3600)),
      arm_space(scene
                    .number("arm_space", 0, "m",
                            "Lift the arms of a `motion` sideways, to keep this far from the trunk; 0 leaves "
                            "them alone")
                    .slider(0, 0.06)
                    .valid(0, 1)),
      map(scene.text("map", "",
                     "SOURCE=TARGET[,...] pairs joints that were not matched, or were matched wrongly")),
      skeleton(scene.file("skeleton", "The .asf of an .amc `motion`; by default the one beside it")),
      motion_up(scene.choice("motion_up", "auto", {"auto", "y", "z", "x", "-y", "-z", "-x"},
                             "The upward axis of `motion`")) {}

sim::RetargetDef MotionParameters::def(const Settings& settings) const {
  return {settings[map],     settings[timing.trim], settings[timing.loop], settings[foot_lock],
          settings[lead_in], settings[motion_up],   settings[arm_space]};
}

}  // namespace kinelab::app
