#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <optional>

#include "app/export/file_plan.hpp"
#include "app/export/video.hpp"

namespace kinelab::app {

// Sends a sequence of images to PNG files, a video or both. PNGs are encoded on other threads while the
// caller makes the next frame, and only a few frames wait at a time, so memory stays constant.
// Without finish(), the PNGs handed over are still written and the video is dropped.
class FrameWriter {
 public:
  struct Options {
    int width, height, channels;
    double fps;
    FramePath png_path;  // empty for no PNGs
    std::string video;   // empty for no video
  };

  // Throws at once if a folder cannot be written or the video cannot be made.
  explicit FrameWriter(Options options);

  sim::Image blank_image() const { return {options_.width, options_.height, options_.channels}; }
  // Throws what went wrong with this frame or an earlier one.
  void write(sim::Image image);
  void finish();

 private:
  void wait_until_at_most(std::size_t pending);

  Options options_;
  std::optional<Video> video_;
  std::deque<std::future<void>> pending_;
  std::int64_t frames_ = 0;
};

}  // namespace kinelab::app
