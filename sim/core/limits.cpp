#include "sim/core/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/process.hpp"
#include "sim/core/error.hpp"

namespace kinelab::sim::limits {

void require_within(double count, std::int64_t limit, std::string_view what) {
  if (!(count <= static_cast<double>(limit))) {
    throw InputError(fmt::format("{:.15g} {} is over the limit of {}; use fewer", count, what, limit));
  }
}

void require_memory(double bytes, std::string_view what) {
  // The rest is for libraries, thread stacks and the frames on their way to disk.
  const double allowed = 0.7 * platform::usable_memory();
  if (!(bytes <= allowed)) {
    throw InputError(
        fmt::format("{} would need {:.1f} GB of memory, and {:.1f} GB can be had; make it smaller", what,
                    bytes / 1e9, allowed / 1e9));
  }
}

void require_image_size(double width, double height) {
  if (!(width >= 1 && height >= 1)) {
    throw InputError(fmt::format("an image must be at least 1 x 1, not {} x {}", width, height));
  }
  require_within(std::max(width, height), image_side, "pixels along one side");
  require_within(width * height, image_pixels, "pixels in an image");
}

}  // namespace kinelab::sim::limits
