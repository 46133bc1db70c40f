#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>

#include "app/terminal/interrupt.hpp"
#include "sim/io/image.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

// A video that ffmpeg encodes from frames piped to it. The file has its name only after finish().
class Video {
 public:
  enum class Format { mp4, webm, gif };

  // Throws sim::InputError unless the path ends in .mp4, .webm or .gif.
  static Format format_of(const std::filesystem::path& path);

  // Pictures with alpha keep it in a WebM or a GIF, and are laid over black in an MP4. Throws
  // std::runtime_error if there is no ffmpeg.
  Video(const std::string& path, int width, int height, int channels, double fps);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  void write(const sim::Image& image);
  void finish();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void start_ffmpeg(std::vector<std::string> command);
  // Ends the input and waits for ffmpeg. Throws, with its last words, unless all went well.
  void wait(bool took_every_frame);

  Format format_;
  sim::OutputFile file_;
  File frames_{nullptr, std::fclose}, messages_{std::tmpfile(), std::fclose};
  std::intptr_t process_ = 0;
  std::optional<EmergencyStop> emergency_stop_;
  double share_kept_ = 1;  // of the frames
  std::int64_t offered_ = 0, kept_ = 0;
};

}  // namespace kinelab::app
