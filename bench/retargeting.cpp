// Retargeting a long capture, from matching the joints to the last frame's pose.
#include <fmt/core.h>

#include "bench/bench.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/retarget/retarget.hpp"
#include "tests/support/humanoids.hpp"

namespace kinelab::bench {

namespace {

// As a BVH file's reader gives it.
sim::Take captured_walk(double seconds) {
  const sim::Take walk = test::generate_humanoid(test::Naming::mixamo, 1).walk(seconds, 120);
  const std::string text =
      sim::write_bvh(walk.skeleton, walk.frames, walk.rate, [&](int frame) { return walk.pose(frame); });
  return sim::take_of(std::make_shared<sim::MotionClip>(sim::read_bvh(text, "walk.bvh")));
}

}  // namespace

void retargeting() {
  const auto character = test::generate_humanoid(test::Naming::unreal, 2).character;
  const sim::Take minute = captured_walk(60), ten_minutes = captured_walk(600);
  for (const bool loop : {false, true}) {
    const auto retarget = [&](const sim::Take& take) {
      const sim::RetargetedMotion motion(take, *character, {.loop = loop});
      sim::Pose pose;
      for (int frame = 0; frame < motion.take().frames; ++frame) motion.find_pose(frame, pose);
    };
    const auto [longer, shorter] = least_in_turns(
        3, [&] { retarget(ten_minutes); }, [&] { retarget(minute); });
    report(loop ? "The same, finding its best cycle" : "Retargeting ten minutes at 120 frames a second",
           longer, "ten of one minute", 10 * shorter,
           fmt::format("one minute takes {:.0f} ms; {} joints onto {}", shorter, minute.skeleton.size(),
                       character->skeleton.size()));
  }
}

}  // namespace kinelab::bench
