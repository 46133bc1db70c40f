#include "app/export/frame_writer.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::app {

FrameWriter::FrameWriter(Options options) : options_(std::move(options)) {
  // A frame on its way is held as pixels, filtered and compressed, and drawn with four samples and depth.
  constexpr double bytes_per_pixel = 56;
  sim::limits::require_memory(bytes_per_pixel * options_.width * options_.height, "an image of this size");
  if (!options_.video.empty())
    video_.emplace(options_.video, options_.width, options_.height, options_.channels, options_.fps);
  if (options_.png_path) sim::prepare_folder(options_.png_path(0).parent_path());
}

void FrameWriter::write(sim::Image image) {
  if (video_) video_->write(image);
  if (!options_.png_path) return;
  constexpr std::size_t most_waiting_bytes = 24 << 20;
  wait_until_at_most(
      std::min<std::size_t>(sim::available_threads(), most_waiting_bytes / image.bytes.size()));
  pending_.push_back(
      std::async(std::launch::async, [path = options_.png_path(frames_++), pixels = std::move(image)] {
        sim::write_file(path, sim::encode_png(pixels));
      }));
}

void FrameWriter::finish() {
  wait_until_at_most(0);
  if (video_) video_->finish();
}

void FrameWriter::wait_until_at_most(std::size_t pending) {
  while (pending_.size() > pending) {
    std::future<void> oldest = std::move(pending_.front());
    pending_.pop_front();
    oldest.get();
  }
}

}  // namespace kinelab::app
