#include "app/simulation/camera_choice.hpp"

#include <glm/trigonometric.hpp>

#include "app/scene/in_range.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

CameraChoice CameraChoice::parse(std::string_view text) {
  if (text == "scene") return {};
  if (text == "last") return {Kind::last};
  if (text == "moves") return {Kind::moves};
  const std::vector<std::string_view> words = sim::split(text, ',');
  if (words.size() != 2 && words.size() != 3 && words.size() != 5)
    throw sim::InputError(
        "it takes scene, last, moves or YAW,PITCH[,ZOOM[,RIGHT,UP]], such as 30,10,1.5, not " +
        sim::in_quotes(text));
  const auto number = [&](std::size_t place, double lowest, double highest, float otherwise) {
    return place < words.size()
               ? static_cast<float>(in_range(sim::parse_number(words[place]), lowest, highest))
               : otherwise;
  };
  return {Kind::held,
          {.yaw = glm::radians(number(0, -360, 360, 0)),
           .pitch = glm::radians(number(1, -180, 180, 0)),
           .zoom = number(2, 0.05, 50, 1),
           .pan = {number(3, -100, 100, 0), number(4, -100, 100, 0)}}};
}

void CameraChoice::apply_to(Recording& recording) const {
  if (kind == Kind::moves) return recording.view.reset();
  recording.hold_camera(kind == Kind::held ? orbit
                                           : recording.orbit_at(std::numeric_limits<std::int64_t>::max()));
}

}  // namespace kinelab::app
