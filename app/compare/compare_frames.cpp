#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/compare/cells.hpp"
#include "app/compare/compare.hpp"
#include "app/export/frame_writer.hpp"
#include "app/terminal/progress.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/line_reader.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

using Frames = std::map<std::int64_t, fs::path>;

// The files whose names end in a number, by that number: walk-007.png and 0007.png are the same frame.
// Digits that end a base name, as in take2007.png, are no part of it.
Frames frames_in(const fs::path& folder, std::string_view extension) {
  std::map<std::string, fs::path> named;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const std::string stem = path.stem();
    if (!sim::equal_ignoring_case(path.extension().string(), extension) || stem.starts_with('.')) continue;
    if (std::isdigit(static_cast<unsigned char>(stem.back())) != 0) named[stem] = path;
  }
  Frames frames;
  if (named.empty()) return frames;
  const std::string& lowest = named.begin()->first;
  const std::size_t base = lowest.ends_with("000") ? lowest.find_last_not_of('0') + 1 : 0;
  const bool share_base = named.rbegin()->first.starts_with(lowest.substr(0, base));
  for (const auto& [stem, path] : named) {
    const std::size_t digits =
        std::max(stem.find_last_not_of("0123456789") + 1, share_base && base < stem.size() ? base : 0);
    const auto [place, is_new] = frames.emplace(sim::parse_integer(stem.substr(digits)), path);
    if (!is_new)
      throw sim::InputError(fmt::format("{} and {} are both frame {}; keep one sequence in a folder",
                                        place->second.string(), path.string(), place->first));
  }
  return frames;
}

struct Finding {
  std::string what;  // empty if they agree
  double size = 0;
};

// The image of the difference is the first one, greyed, with red where they differ: the more, the brighter.
Finding compare_images(const fs::path& first, const fs::path& second, const fs::path& result,
                       const CompareOptions& options) {
  const sim::Image a = sim::decode_image(sim::read_file(first), first.string());
  const sim::Image b = sim::decode_image(sim::read_file(second), second.string());
  if (a.width != b.width || a.height != b.height)
    return {fmt::format("the sizes are {}x{} and {}x{}", a.width, a.height, b.width, b.height)};
  sim::Image marked(a.width, a.height, 3);
  int largest = 0;
  double differing = 0;
  for (std::size_t pixel = 0; pixel < a.bytes.size() / 4; ++pixel) {
    const std::uint8_t* p = &a.bytes[4 * pixel];
    const std::uint8_t* q = &b.bytes[4 * pixel];
    int distance = 0;
    const bool is_unseen = p[3] == 0 && q[3] == 0;
    for (int channel = 0; channel < 4 && !is_unseen; ++channel)
      distance = std::max(distance, std::abs(p[channel] - q[channel]));
    const bool differs = distance > options.tolerance;
    std::fill_n(&marked.bytes[3 * pixel], 3, differs ? 0 : (p[0] + p[1] + p[2]) / 9);
    if (differs) marked.bytes[3 * pixel] = std::min(160 + distance, 255);
    differing += differs ? 1 : 0;
    largest = std::max(largest, distance);
  }
  const double share = differing / a.width / a.height;
  if (share <= options.pixels) return {};
  sim::write_file(result, sim::encode_png(marked));
  return {fmt::format("{} pixels ({:.3g}%) differ, by up to {} of 255; see {}", differing, 100 * share,
                      largest, result.string()),
          share};
}

// Word by word, for meshes and the scene files of `kinelab springs`.
Finding compare_texts(const fs::path& first, const fs::path& second, double tolerance) {
  const std::string texts[] = {sim::read_file(first), sim::read_file(second)};
  sim::LineReader a(texts[0], first);
  sim::LineReader b(texts[1], second);
  Finding finding;
  while (a.next_words()) {
    if (!b.next_words()) return {fmt::format("{} ends early", second.string())};
    if (a.words().size() != b.words().size())
      return {a.located("the other file's line has another number of words")};
    for (std::size_t i = 0; i < a.words().size(); ++i) {
      const double distance = cell_distance(a.words()[i], b.words()[i]);
      if (distance <= std::max(tolerance, finding.size)) continue;
      finding = {a.located(fmt::format("{} and {} are {:.3g} apart", a.words()[i], b.words()[i], distance)),
                 distance};
    }
  }
  return b.next_words() ? Finding{fmt::format("{} ends early", first.string())} : finding;
}

}  // namespace

Differences compare_frames(const CompareOptions& options) {
  Differences differences;
  bool has_frames = false;
  for (const std::string_view extension : {".png", ".obj", ".txt"}) {
    const Frames a = frames_in(options.first, extension);
    const Frames b = frames_in(options.second, extension);
    if (a.empty() || b.empty()) continue;
    std::set<std::int64_t> numbers;
    for (const Frames* frames : {&a, &b}) {
      for (const auto& frame : *frames) numbers.insert(frame.first);
    }
    has_frames = true;
    Progress progress("compare", static_cast<std::int64_t>(numbers.size()));
    for (const std::int64_t frame : numbers) {
      Finding finding;
      if (!a.contains(frame) || !b.contains(frame)) {
        finding.what =
            fmt::format("{} lacks it", (a.contains(frame) ? options.second : options.first).string());
      } else if (extension == ".png") {
        finding =
            compare_images(a.at(frame), b.at(frame), numbered_path(options.folder, frame, ".png"), options);
      } else {
        finding = compare_texts(a.at(frame), b.at(frame), options.tolerance);
      }
      differences.count_comparison();
      if (!finding.what.empty()) differences.add(fmt::format("frame {}", frame), finding.what, finding.size);
      progress.advance();
    }
  }
  if (has_frames) return differences;
  throw sim::InputError(fmt::format("{} and {} do not both hold numbered .png, .obj or .txt frames",
                                    options.first.string(), options.second.string()));
}

}  // namespace kinelab::app
