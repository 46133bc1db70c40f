#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/script/language.hpp"

namespace kinelab::sim {

// What a script of any kind says about its output, in `pngs` or `txts` and in `fps`.
struct ScriptHeader {
  int width = 0;
  int height = 0;
  std::string base;  // relative to the output folder, and never outside it; it may name a subfolder
  std::int64_t frames = 0;
  double fps = 30;
  std::vector<std::string> warnings;  // each is "file:line: ..."

  // For base "walk-", frame 7 and ".png" this is "walk-007.png".
  std::string frame_name(std::int64_t frame, std::string_view extension) const;
};

// What the three script languages share. It matches keywords, counts arguments and reads the header, so
// that a language only has to say what its own commands mean:
//
//   ScriptReader reader(text, file_name, ScriptKind::fluid);
//   while (reader.next_command()) {
//     if (reader.keyword() == "diffuse") blur = reader.number_at(0);
//   }
//   header = reader.finish();
class ScriptReader : public LineReader {
 public:
  // `text` must outlive the reader. Throws InputError, naming the right mode, for a script of another kind.
  ScriptReader(std::string_view text, std::string file_name, ScriptKind kind);

  // Moves to the next command of the language, the header's included. An unknown keyword is skipped, with
  // one warning however often it comes.
  bool next_command();
  // Moves to the next line, whatever it holds. keyword() is empty unless it is a command of the language.
  bool next_command_or_text();

  // In lower case.
  std::string_view keyword() const { return command_ ? command_->keyword : ""; }
  // As many as the command takes, unless their number varies.
  std::span<const std::string_view> arguments() const { return words().subspan(words().empty() ? 0 : 1); }
  double number_at(std::size_t argument) const { return number(argument_at(argument)); }
  // A whole number from 1 to `most`. `what` is a plural for the message, such as "steps for each image".
  std::int64_t count_at(std::size_t argument, std::int64_t most, std::string_view what) const;

  // Fails with the cause and the command's usage.
  [[noreturn]] void fail_usage(std::string_view cause) const;
  void warn(std::string_view message);

  // Calls check(), such as one of sim::limits, and gives this line to an InputError that it throws.
  template <class Check>
  void at_this_line(const Check& check) const;

  // The header so far. Its `frames` is 0 until the `pngs` or `txts` line.
  const ScriptHeader& header() const { return header_; }
  // After the last line. Fails if there was no `pngs` or `txts`.
  ScriptHeader finish();

 private:
  std::string_view argument_at(std::size_t argument) const;
  void check_argument_count() const;
  void read_output();
  void warn_of_unknown_keyword();

  ScriptKind kind_;
  const Command* command_ = nullptr;
  ScriptHeader header_;
  std::vector<std::string> unknown_keywords_;
};

template <class Check>
void ScriptReader::at_this_line(const Check& check) const {
  try {
    check();
  } catch (const InputError& error) {
    fail(error.what());
  }
}

}  // namespace kinelab::sim
