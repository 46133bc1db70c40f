#include "sim/script/script_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

constexpr std::size_t most_warnings = 50;
constexpr std::size_t longest_base = 200;  // a file name has 255 bytes, with its number and extension

std::string_view output_keyword(ScriptKind kind) { return kind == ScriptKind::springs ? "txts" : "pngs"; }

bool leaves_folder(std::string_view base) {
  return base.starts_with('/') || base.starts_with("../") || base.find("/../") != std::string_view::npos;
}

// Fails at the first line that only the other language knows, if the text is a script in another.
void refuse_other_kind(std::string_view text, const std::string& file_name, ScriptKind expected) {
  const ScriptKind actual = detect_script_kind(text, file_name).value_or(expected);
  if (actual == expected) return;
  LineReader reader(text, file_name);
  while (reader.next_words()) {
    if (find_command(actual, reader.words()[0]) && !find_command(expected, reader.words()[0])) break;
  }
  reader.fail(fmt::format("this is a {0} script, not a {1} script; run it with `kinelab {0}`",
                          name_of(actual), name_of(expected)));
}

}  // namespace

std::string ScriptHeader::frame_name(std::int64_t frame, std::string_view extension) const {
  if (frame < 0) throw InputError(fmt::format("frames count from 0, so there is no frame {}", frame));
  return fmt::format("{}{:03}{}", base, frame, extension);
}

ScriptReader::ScriptReader(std::string_view text, std::string file_name, ScriptKind kind)
    : LineReader(text, std::move(file_name)), kind_(kind) {
  name_of(kind);  // refuses a value that is none of the three
  refuse_other_kind(text, this->file_name(), kind);
}

bool ScriptReader::next_command() {
  while (next_command_or_text()) {
    if (command_) return true;
    if (!words().empty()) warn_of_unknown_keyword();
  }
  return false;
}

bool ScriptReader::next_command_or_text() {
  command_ = nullptr;
  if (!next_line()) return false;
  if (!words().empty()) command_ = find_command(kind_, words()[0]);
  if (!command_) {
    // Passing over such a line would quietly drop a command that looks right in an editor.
    if (!words().empty()) refuse_no_break_space(words()[0]);
    return true;
  }

  check_argument_count();
  if (keyword() == output_keyword(kind_)) read_output();
  if (keyword() == "fps") {
    header_.fps = number_at(0);
    if (header_.fps < 1e-3 || header_.fps > 1e6) fail("the frame rate must be from 0.001 to 1000000");
  }
  return true;
}

std::string_view ScriptReader::argument_at(std::size_t argument) const {
  if (argument >= arguments().size())
    fail(fmt::format("this line has {} arguments, and none of index {}", arguments().size(), argument));
  return arguments()[argument];
}

std::int64_t ScriptReader::count_at(std::size_t argument, std::int64_t most, std::string_view what) const {
  const std::int64_t count = integer(argument_at(argument));
  if (count < 1) fail(fmt::format("the number of {} must be at least 1, not {}", what, count));
  at_this_line([&] { limits::require_within(static_cast<double>(count), most, what); });
  return count;
}

void ScriptReader::fail_usage(std::string_view cause) const {
  if (!command_) fail(cause);
  const std::string usage = fmt::format("{} {}", keyword(), command_->arguments);
  fail(fmt::format("{}; write `{}`", cause, trimmed(usage)));
}

void ScriptReader::warn(std::string_view message) {
  if (header_.warnings.size() <= most_warnings)
    header_.warnings.push_back(
        located(header_.warnings.size() < most_warnings ? message : "and so on; no more warnings are shown"));
}

ScriptHeader ScriptReader::finish() {
  if (header_.frames == 0) {
    throw InputError(fmt::format("{}:1: there is no `{} W H BASE N` line to give the output's size and name",
                                 file_name(), output_keyword(kind_)));
  }
  return std::move(header_);
}

void ScriptReader::check_argument_count() const {
  const std::string_view names = command_->arguments;
  if (names.find("...") != std::string_view::npos) return;
  const std::size_t wanted = names.empty() ? 0 : 1 + std::count(names.begin(), names.end(), ' ');
  if (arguments().size() == wanted) return;

  // Commas and lost spaces join arguments together, and are then the real cause.
  for (const std::string_view word : arguments()) {
    if (word.find(',') != std::string_view::npos) {
      fail(in_quotes(word) + " has a comma; split arguments with spaces, and write decimals with a point");
    }
    if (word.find_first_of("+-.0123456789") == 0 &&
        word.find_first_not_of("+-.0123456789") == std::string_view::npos)
      number(word);
  }
  fail_usage(fmt::format("`{}` takes {} argument{}, not {}", keyword(), wanted, wanted == 1 ? "" : "s",
                         arguments().size()));
}

void ScriptReader::read_output() {
  if (header_.frames > 0) fail(fmt::format("a script has only one `{}` line", keyword()));
  header_.width = static_cast<int>(count_at(0, limits::image_side, "pixels across"));
  header_.height = static_cast<int>(count_at(1, limits::image_side, "pixels down"));
  at_this_line([&] { limits::require_image_size(header_.width, header_.height); });
  header_.base = arguments()[2];
  if (leaves_folder(header_.base)) {
    fail(fmt::format("the base name {} would leave the output folder; choose that folder with --out",
                     in_quotes(header_.base)));
  }
  if (header_.base.size() > longest_base) fail(fmt::format("the base name is over {} bytes", longest_base));
  header_.frames = count_at(3, limits::frames, "frames");
}

void ScriptReader::warn_of_unknown_keyword() {
  const std::string_view word = words()[0];
  std::string unknown = lower_case(word);
  if (unknown_keywords_.size() > most_warnings) return;
  if (std::find(unknown_keywords_.begin(), unknown_keywords_.end(), unknown) != unknown_keywords_.end())
    return;
  unknown_keywords_.push_back(std::move(unknown));

  std::vector<std::string> known;
  for (const Command& command : commands_of(kind_)) known.emplace_back(command.keyword);
  warn(fmt::format("skipping the unknown keyword {}{}", in_quotes(word), suggestion(word, known)));
}

}  // namespace kinelab::sim
