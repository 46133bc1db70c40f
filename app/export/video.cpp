#include "app/export/video.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "platform/advice.hpp"
#include "platform/process.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// Viewers play a GIF of over 50 frames a second at 10, and its longest delay is 65,535 hundredths of a
// second.
constexpr double fastest_gif = 50, slowest_gif = 100.0 / 65535;

std::vector<std::string> encoding_for(Video::Format format, bool has_alpha) {
  // A palette for each frame, so that ffmpeg need not hold them all.
  if (format == Video::Format::gif) {
    return {
        "-vf",
        "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4",
        "-f", "gif"};
  }
  // Left alone, ffmpeg converts by BT.601 and does not say so, while players take a large picture for BT.709.
  // ffmpeg 7 labels the video as its frames are labelled, and earlier ones as the options say.
  const std::string to_bt709 =
      "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
      "setparams=color_primaries=bt709:color_trc=bt709";
  std::vector<std::string> words{"-colorspace", "bt709", "-color_primaries", "bt709",
                                 "-color_trc",  "bt709", "-color_range",     "tv"};
  if (format == Video::Format::mp4) {  // the H.264 that players can decode has even sizes
    words.insert(words.end(),
                 {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2," + to_bt709 + ",format=yuv420p", "-c:v", "libx264",
                  "-crf", "18", "-preset", "fast", "-movflags", "+faststart", "-f", "mp4"});
  } else {
    words.insert(words.end(),
                 {"-vf", to_bt709 + (has_alpha ? ",format=yuva420p" : ",format=yuv420p"), "-c:v",
                  "libvpx-vp9", "-crf", "28", "-b:v", "0", "-cpu-used", "5", "-row-mt", "1", "-f", "webm"});
  }
  return words;
}

sim::Image over_black(sim::Image image) {
  for (std::size_t pixel = 0; pixel < image.bytes.size(); pixel += 4) {
    for (std::size_t i = pixel; i < pixel + 3; ++i)
      image.bytes[i] = (image.bytes[i] * image.bytes[pixel + 3] + 127) / 255;
    image.bytes[pixel + 3] = 255;
  }
  return image;
}

}  // namespace

Video::Format Video::format_of(const std::filesystem::path& path) {
  const std::string extension = sim::lower_case(path.extension().string());
  if (extension == ".mp4") return Format::mp4;
  if (extension == ".webm") return Format::webm;
  if (extension == ".gif") return Format::gif;
  throw sim::InputError(fmt::format("{}: a video's name must end in .mp4, .webm or .gif", path.string()));
}

Video::Video(const std::string& path, int width, int height, int channels, double fps)
    : format_(format_of(path)), file_(path) {
  if (format_ == Format::gif) {
    if (fps < slowest_gif)
      throw sim::InputError(fmt::format("{}: a GIF cannot show a frame for over 655 s; use an MP4", path));
    if (fps > 60) share_kept_ = fastest_gif / fps;  // up to 60 it is only slowed a little
    fps = std::min(fps, fastest_gif);
  }
  std::vector<std::string> command{"ffmpeg",   "-v",
                                   "error",    "-y",
                                   "-f",       "rawvideo",
                                   "-pix_fmt", channels == 4 ? "rgba" : "rgb24",
                                   "-s",       fmt::format("{}x{}", width, height),
                                   "-r",       fmt::format("{}", fps),
                                   "-i",       "pipe:0"};
  for (std::string& word : encoding_for(format_, channels == 4)) command.push_back(std::move(word));
  command.push_back("file:" + file_.working_path().string());
  start_ffmpeg(std::move(command));
  emergency_stop_.emplace([process = process_] { platform::kill_child(process); });
}

void Video::start_ffmpeg(std::vector<std::string> command) {
  if (!messages_) throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
  try {
    const platform::Child child = platform::start_child(std::move(command), messages_.get());
    process_ = child.id;
    frames_.reset(child.input);
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("a video needs ffmpeg, which cannot be started: {}; {}",
                                         error.code().message(), platform::advice::ffmpeg));
  }
}

Video::~Video() {
  if (process_ != 0) platform::kill_child(process_);
}

void Video::write(const sim::Image& image) {
  if (static_cast<double>(offered_++) * share_kept_ + 1e-9 < static_cast<double>(kept_)) return;
  ++kept_;
  const auto send = [this](const auto& bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), frames_.get()) != bytes.size()) wait(false);
  };
  if (format_ == Format::mp4 && image.channels == 4) return send(over_black(image).bytes);
  send(image.bytes);
}

void Video::finish() {
  wait(std::fflush(frames_.get()) == 0);
  file_.commit();
}

void Video::wait(bool took_every_frame) {
  frames_.reset();
  const platform::Ending ending = platform::wait_for_child(std::exchange(process_, 0));
  emergency_stop_.reset();
  std::string message(200, '\0');
  std::rewind(messages_.get());
  message.resize(std::fread(message.data(), 1, message.size(), messages_.get()));
  // ffmpeg 5 exits with 0 after some errors, such as a full disk at the end; it is told to print only errors.
  if (took_every_frame && ending.is_success && message.empty()) return;
  if (message.empty()) message = ending.signal.empty() ? "it stopped early" : ending.signal;
  throw std::runtime_error(fmt::format("ffmpeg failed, so there is no video: {}",
                                       message.substr(0, message.find_first_of("\r\n"))));
}

}  // namespace kinelab::app
