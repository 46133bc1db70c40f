#include "app/export/video.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

std::vector<std::string> encoding_for(const std::filesystem::path& path) {
  const std::string extension = sim::lower_case(path.extension().string());
  // The H.264 that players can decode has even sizes.
  if (extension == ".mp4") {
    return {"-vf",       "pad=ceil(iw/2)*2:ceil(ih/2)*2",
            "-c:v",      "libx264",
            "-crf",      "18",
            "-preset",   "fast",
            "-pix_fmt",  "yuv420p",
            "-movflags", "+faststart",
            "-f",        "mp4"};
  }
  if (extension == ".webm") {
    return {"-c:v", "libvpx-vp9", "-crf", "28",       "-b:v",    "0",  "-cpu-used",
            "5",    "-row-mt",    "1",    "-pix_fmt", "yuv420p", "-f", "webm"};
  }
  // A palette for each frame, so that ffmpeg need not hold them all.
  if (extension == ".gif") {
    return {
        "-vf",
        "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4",
        "-f", "gif"};
  }
  throw sim::InputError(fmt::format("{}: a video's name must end in .mp4, .webm or .gif", path.string()));
}

}  // namespace

Video::Video(const std::string& path, int width, int height, int channels, double fps)
    : encoding_(encoding_for(path)), file_(path) {
  // Viewers play a GIF of over 50 frames a second at 10. Up to 60 it is slowed a little, and above it drops
  // frames.
  if (encoding_.back() == "gif" && fps > 50) {
    encoding_[1].insert(0, "fps=50,");
    if (fps <= 60) fps = 50;
  }
  std::vector<std::string> command{"ffmpeg",   "-v",
                                   "error",    "-y",
                                   "-f",       "rawvideo",
                                   "-pix_fmt", channels == 4 ? "rgba" : "rgb24",
                                   "-s",       fmt::format("{}x{}", width, height),
                                   "-r",       fmt::format("{}", fps),
                                   "-i",       "pipe:0"};
  command.insert(command.end(), encoding_.begin(), encoding_.end());
  command.push_back("file:" + file_.working_path().string());
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  int ends[2];
  if (!messages_ || pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
  frames_.reset(fdopen(ends[1], "wb"));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(messages_.get()), STDERR_FILENO);
  // In a group of its own it does not get the terminal's Ctrl-C, which is ours to act on.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&process_, "ffmpeg", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) {
    throw std::runtime_error(fmt::format(
        "a video needs ffmpeg, which cannot be started: {}; install it with `sudo apt install ffmpeg`",
        std::strerror(error)));
  }
}

Video::~Video() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Video::write(const sim::Image& image) {
  if (std::fwrite(image.bytes.data(), 1, image.bytes.size(), frames_.get()) != image.bytes.size())
    wait(false);
}

void Video::finish() {
  wait(std::fflush(frames_.get()) == 0);
  file_.commit();
}

void Video::wait(bool took_every_frame) {
  frames_.reset();
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  std::string message(200, '\0');
  std::rewind(messages_.get());
  message.resize(std::fread(message.data(), 1, message.size(), messages_.get()));
  // ffmpeg 5 exits with 0 after some errors, such as a full disk at the end; it is told to print only errors.
  if (took_every_frame && status == 0 && message.empty()) return;
  if (message.empty()) message = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it stopped early";
  throw std::runtime_error(
      fmt::format("ffmpeg failed, so there is no video: {}", message.substr(0, message.find('\n'))));
}

}  // namespace kinelab::app
