#pragma once

#include <filesystem>

#include "sim/mocap/motion_clip.hpp"
#include "sim/rig/euler.hpp"

// Acclaim's two formats. Each reader throws InputError with the file and line.
namespace kinelab::sim {

// An ASF file. Its joints are `root` and the far end of each bone, which turns about its near end.
struct AcclaimSkeleton {
  struct Freedoms {
    std::vector<MotionClip::Channel::Kind> kinds;  // in the order of their numbers, and of their effect
    glm::dquat axes{1, 0, 0, 0};
    EulerOrder axis_order{0, 1, 2};
  };

  Skeleton skeleton;
  std::vector<Freedoms> freedoms;  // for each joint
  double radians_per_unit = glm::radians(1.0);
  std::vector<std::string> warnings{};  // each is "file:line: ..."
};

AcclaimSkeleton read_asf(std::string_view text, const std::string& file_name);
MotionClip read_amc(std::string_view text, const std::string& file_name, const AcclaimSkeleton& skeleton);
// One frame of the skeleton as it stands.
MotionClip rest_clip(const AcclaimSkeleton& skeleton);

// The .asf beside an .amc: the one whose name begins the .amc's, as 02.asf does 02_01.amc, or else the only
// one.
std::filesystem::path find_asf(const std::filesystem::path& amc);

}  // namespace kinelab::sim
