#include "app/export/file_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "app/terminal/interrupt.hpp"
#include "platform/files.hpp"
#include "sim/core/error.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

fs::path folder_of(const FramePath& path) { return path(0).has_parent_path() ? path(0).parent_path() : "."; }

// The frame that a file of this name would be.
std::optional<std::int64_t> frame_named(const FramePath& path, const std::string& name) {
  const std::string zero = path(0).filename().string();
  const std::string other = path(1'111'111'111).filename().string();
  const std::size_t digits = std::ranges::mismatch(zero, other).in1 - zero.begin();
  std::int64_t frame = -1;
  if (name.size() > digits) std::from_chars(name.data() + digits, name.data() + name.size(), frame);
  if (frame < 0 || path(frame).filename() != name) return {};
  return frame;
}

// The same text for every name of a file, whether it exists yet or not. It is empty for a device such as
// /dev/null, which outputs may share.
std::string identity_of(const sim::Destination& place) {
  const auto file = platform::facts_of(place.path);
  if (!file) return platform::plain_spelling(place.path);
  if (file->kind == platform::FileFacts::Kind::device) return place.descriptor ? place.path.string() : "";
  return fmt::format("{}:{}", file->disk, file->number);
}

// Who uses each file. Claiming one that is taken throws.
class Claims {
 public:
  void add_input(const fs::path& path) {
    if (std::error_code error; fs::exists(path, error))
      owners_.emplace(identity_of(sim::Destination("." / path)), Owner{"", path});
  }

  // Its frames are not listed, since there may be millions. Sequences come after inputs and before files.
  void add_sequence(const std::string& writer, const FramePath& path, std::int64_t count) {
    const sim::Destination folder(folder_of(path) / ".");
    if (const auto input = owners_.find(identity_of(folder)); input != owners_.end())
      refuse({writer, folder_of(path)}, input->second);
    const Owner first{writer, path(0)};
    refuse_if_frame(first, folder.path / path(0).filename(), nullptr);
    sequences_.emplace(folder.path, Frames{writer, &path, count});
    need_folders(first, folder.path);
  }

  // `sequence` is the one of which this file is a frame, if any.
  void add_file(const std::string& writer, const fs::path& path, const FramePath* sequence = nullptr) {
    const Owner owner{writer, path};
    const sim::Destination place(path);
    const std::string identity = identity_of(place);
    if (identity.empty()) return;
    if (const auto [taken, is_new] = owners_.emplace(identity, owner); !is_new) refuse(owner, taken->second);
    refuse_if_frame(owner, place.path, fs::is_symlink(path) ? nullptr : sequence);
    need_folders(owner, place.path.parent_path());
    if (const auto folder = folders_.find(place.path); folder != folders_.end())
      refuse(owner, folder->second);
  }

 private:
  struct Owner {
    std::string writer;  // empty for an input
    fs::path path;
  };
  struct Frames {
    std::string writer;
    const FramePath* path;
    std::int64_t count;
  };

  [[noreturn]] static void refuse(const Owner& late, const Owner& early) {
    const std::string alias = late.path == early.path ? "" : " " + early.path.string();
    const std::string clash = early.writer.empty()
                                  ? "which is " + std::string(alias.empty() ? "an" : "the") + " input" + alias
                              : alias.empty() ? fmt::format("and so would {}", early.writer)
                                              : fmt::format("which {} needs for{}", early.writer, alias);
    throw sim::InputError(
        fmt::format("{} would write to {}, {}; choose another name", late.writer, late.path.string(), clash));
  }

  void refuse_if_frame(const Owner& owner, const fs::path& place, const FramePath* own_sequence) const {
    for (auto [it, end] = sequences_.equal_range(place.parent_path()); it != end; ++it) {
      const auto& [writer, path, count] = it->second;
      if (path == own_sequence) continue;
      if (const auto frame = frame_named(*path, place.filename().string()); frame && *frame < count)
        refuse(owner, {writer, (*path)(*frame)});
    }
  }

  // A name cannot be both a file and the folder of another output.
  void need_folders(const Owner& owner, fs::path folder) {
    for (; folder.has_filename() && folders_.emplace(folder, owner).second; folder = folder.parent_path()) {
      if (const auto file = owners_.find(platform::plain_spelling(folder)); file != owners_.end())
        refuse(owner, file->second);
      refuse_if_frame(owner, folder, nullptr);
    }
  }

  std::map<std::string, Owner> owners_;  // by identity
  std::map<fs::path, Owner> folders_;
  std::multimap<fs::path, Frames> sequences_;  // by folder
};

}  // namespace

fs::path numbered_path(const fs::path& folder, std::int64_t frame, std::string_view extension) {
  return folder / fmt::format("{:04}{}", frame, extension);
}

bool is_stream(const fs::path& path) {
  std::error_code absent;
  return !path.empty() && (sim::Destination(path).descriptor || fs::is_other(path, absent));
}

FramePath numbered_frames(fs::path folder, std::string extension) {
  return [folder = std::move(folder), extension = std::move(extension)](std::int64_t frame) {
    return numbered_path(folder, frame, extension);
  };
}

void FilePlan::reads(std::span<const fs::path> paths) {
  inputs_.insert(inputs_.end(), paths.begin(), paths.end());
}

void FilePlan::writes(std::string writer, const fs::path& path) {
  if (!path.empty()) files_.push_back({std::move(writer), path, true});
}

void FilePlan::may_write(std::string writer, const fs::path& path) {
  if (!path.empty()) files_.push_back({std::move(writer), path, false});
}

void FilePlan::writes_frames(std::string writer, FramePath path, std::int64_t count) {
  sequences_.push_back({std::move(writer), std::move(path), count});
}

FilePlan::Stamp FilePlan::stamp_of(const fs::path& path) {
  const auto file = platform::facts_of(path);
  return file ? Stamp{file->number, file->seconds, file->nanoseconds} : Stamp{};
}

void FilePlan::check_for_clashes() {
  Claims claims;
  for (const fs::path& path : inputs_) claims.add_input(path);
  for (const auto& [writer, path, count, earlier] : sequences_) {
    if (count > 0) claims.add_sequence(writer, path, count);
  }
  for (auto& [writer, path, count, earlier] : sequences_) {
    std::error_code absent;
    for (const fs::path& entry : fs::directory_iterator(folder_of(path), absent)) {
      if (const auto frame = frame_named(path, entry.filename().string())) earlier[*frame] = stamp_of(entry);
    }
    for (const auto& [frame, stamp] : earlier) {
      if (frame < count) claims.add_file(writer, path(frame), &path);
    }
  }
  for (auto& [writer, path, is_certain, earlier] : files_) {
    claims.add_file(writer, path);
    earlier = stamp_of(path);
  }
}

void FilePlan::check() {
  check_for_clashes();
  for (const auto& [writer, path, count, earlier] : sequences_) {
    if (count > 0) sim::require_writable(path(0));
    for (const auto& [frame, stamp] : earlier) {
      if (frame < count) sim::require_writable(path(frame));
    }
  }
  for (const File& file : files_) {
    if (file.is_certain) sim::require_writable(file.path);
  }
}

void FilePlan::check_command() {
  check();
  set_aftermath([plan = *this] { return plan.what_is_left(); });
}

// It looks at the disk, so that it is true whenever the work was stopped.
std::string FilePlan::what_is_left() const {
  std::vector<std::string> kept, lost;
  for (const auto& [writer, path, count, earlier] : sequences_) {
    const Stamp before = earlier.contains(0) ? earlier.at(0) : Stamp{};
    if (stamp_of(path(0)) != before && std::ranges::count(kept, folder_of(path).string()) == 0)
      kept.push_back(folder_of(path).string());
  }
  for (const auto& [writer, path, is_certain, earlier] : files_) {
    if (is_certain && !is_stream(path) && stamp_of(path) == earlier) lost.push_back(path.string());
  }
  std::string text;
  if (kept.size() > 3) kept = {kept.front() + " to " + kept.back()};
  if (!kept.empty()) text += fmt::format("; the finished frames are kept in {}", fmt::join(kept, " and "));
  if (!lost.empty())
    text += fmt::format("; {} {} not written", fmt::join(lost, " and "), lost.size() == 1 ? "was" : "were");
  return text;
}

std::vector<std::string> FilePlan::stale_frames() const {
  std::vector<std::string> warnings;
  for (const auto& [writer, path, count, earlier] : sequences_) {
    std::vector<std::string> names;
    for (const auto& [frame, stamp] : earlier) {
      if (stamp_of(path(frame)) == stamp) names.push_back(path(frame).filename().string());
    }
    if (names.empty()) continue;
    warnings.push_back(fmt::format(
        "{} still holds {} of an earlier run: {}; delete {}, or choose another folder",
        folder_of(path).string(),
        names.size() == 1 ? "a stale frame" : fmt::format("{} stale frames", names.size()),
        names.size() > 4 ? names.front() + " to " + names.back() : fmt::format("{}", fmt::join(names, ", ")),
        names.size() == 1 ? "it" : "them"));
  }
  return warnings;
}

}  // namespace kinelab::app
