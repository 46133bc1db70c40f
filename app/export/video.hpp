#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>

#include "sim/io/image.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

// A video that ffmpeg encodes from frames piped to it. The file has its name only after finish().
class Video {
 public:
  // Throws sim::InputError unless the path ends in .mp4, .webm or .gif, and std::runtime_error if there is
  // no ffmpeg.
  Video(const std::string& path, int width, int height, int channels, double fps);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  void write(const sim::Image& image);
  void finish();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  // Ends the input and waits for ffmpeg. Throws, with its last words, unless all went well.
  void wait(bool took_every_frame);

  std::vector<std::string> encoding_;
  sim::OutputFile file_;
  File frames_{nullptr, std::fclose}, messages_{std::tmpfile(), std::fclose};
  pid_t process_ = 0;
};

}  // namespace kinelab::app
