#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/compare/cells.hpp"
#include "app/compare/compare.hpp"
#include "app/export/file_plan.hpp"
#include "app/terminal/progress.hpp"
#include "sim/io/image.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

using Frames = std::map<std::int64_t, fs::path>;

// The files whose names end in a number, by that number: walk-007.png and 0007.png are the same frame.
// Digits that end a base name, as in take2007.png, are no part of it.
Frames frames_in(const fs::path& folder, std::string_view extension) {
  std::map<std::string, fs::path> named;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const std::string stem = path.stem().string();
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
    bool differs = false;
    const bool is_unseen = p[3] == 0 && q[3] == 0;
    for (int channel = 0; channel < 4 && !is_unseen; ++channel) {
      distance = std::max(distance, std::abs(p[channel] - q[channel]));
      differs |= !options.tolerance.allows(p[channel], q[channel]);
    }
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
Finding compare_texts(const fs::path& first, const fs::path& second, const Tolerance& tolerance) {
  const std::string texts[] = {sim::read_file(first), sim::read_file(second)};
  sim::LineReader a(texts[0], first.string());
  sim::LineReader b(texts[1], second.string());
  Finding finding;
  while (a.next_words()) {
    if (!b.next_words()) return {fmt::format("{} ends early", second.string())};
    if (a.words().size() != b.words().size())
      return {a.located("the other file's line has another number of words")};
    for (std::size_t i = 0; i < a.words().size(); ++i) {
      const auto [distance, is_allowed] = compare_cells(a.words()[i], b.words()[i], tolerance);
      if (is_allowed || distance <= finding.size) continue;
      finding = {a.located(fmt::format("{} and {} are {:.3g} apart", a.words()[i], b.words()[i], distance)),
                 distance};
    }
  }
  return b.next_words() ? Finding{fmt::format("{} ends early", first.string())} : finding;
}

// The frames of one kind, in the two folders.
struct Sequences {
  std::string extension;
  std::array<Frames, 2> frames;
};

FilePlan checked_plan(const std::vector<Sequences>& kinds, const CompareOptions& options) {
  FilePlan plan;
  plan.reads({{options.first, options.second}});
  for (const auto& [extension, sides] : kinds) {
    for (const Frames& frames : sides) {
      for (const auto& [number, path] : frames) plan.reads({&path, 1});
    }
    if (extension == ".png")
      plan.writes_frames("--out", numbered_frames(options.folder, extension), sides[0].rbegin()->first + 1);
  }
  plan.check_for_clashes();  // the folder need not be writable unless there is a difference
  return plan;
}

void compare_sequences(const Sequences& kind, const CompareOptions& options, Comparison& result) {
  const auto& [a, b] = kind.frames;
  Progress progress("compare", static_cast<std::int64_t>(a.size()));
  for (const auto& [frame, path] : a) {
    const std::string name = fmt::format("frame {}", frame);
    if (b.contains(frame)) {
      const Finding finding =
          kind.extension == ".png"
              ? compare_images(path, b.at(frame), numbered_path(options.folder, frame, ".png"), options)
              : compare_texts(path, b.at(frame), options.tolerance);
      ++result.compared;
      if (!finding.what.empty()) result.add_difference(name, finding.what, finding.size);
    } else {
      result.add_unmatched(0, name);
    }
    progress.advance();
  }
  for (const auto& [frame, path] : b) {
    if (!a.contains(frame)) result.add_unmatched(1, fmt::format("frame {}", frame));
  }
}

}  // namespace

Comparison compare_frames(const CompareOptions& options) {
  if (!options.columns.empty() || !options.column_tolerances.empty())
    throw sim::InputError("frames have no columns; leave out --columns and any tolerance with a name");
  Comparison result{"frames"};
  std::vector<Sequences> kinds;
  for (const char* extension : {".png", ".obj", ".txt"}) {
    Sequences kind{extension, {frames_in(options.first, extension), frames_in(options.second, extension)}};
    const bool has[] = {!kind.frames[0].empty(), !kind.frames[1].empty()};
    if (has[0] != has[1]) result.skipped[has[0] ? 0 : 1].emplace_back(extension);
    if (has[0] && has[1]) kinds.push_back(std::move(kind));
  }
  if (kinds.empty()) {
    throw sim::InputError(fmt::format("{} and {} do not both hold numbered .png, .obj or .txt frames",
                                      options.first.string(), options.second.string()));
  }
  const FilePlan files = checked_plan(kinds, options);
  for (const Sequences& kind : kinds) compare_sequences(kind, options, result);
  result.has_pictures = kinds[0].extension == ".png";
  warn_of_each(files.stale_frames());
  return result;
}

}  // namespace kinelab::app
