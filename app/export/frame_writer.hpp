#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sim/io/image.hpp"

namespace kinelab::app {

// Sends a sequence of images to PNG files, a video or both. PNGs are encoded on other threads while the
// caller makes the next frame, and only a few frames wait at a time, so memory stays constant.
class FrameWriter {
 public:
  struct Options {
    std::function<std::string(std::int64_t frame)> png_path;  // empty for no PNGs
    std::string video;                                        // empty for no video
    double fps = 60;
  };

  // Throws at once if a folder cannot be written or the video cannot be made.
  explicit FrameWriter(Options options);
  // Without finish(), the PNGs handed over are still written and the video is dropped.
  ~FrameWriter();

  // Throws what went wrong with this frame or an earlier one.
  void write(sim::Image image);
  void finish();

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace kinelab::app
