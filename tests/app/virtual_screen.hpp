#pragma once

#include <functional>
#include <optional>

#include "tests/app/x_client.hpp"
#include "tests/support/process.hpp"

namespace kinelab::test {

// Asks again and again, for a minute at most. False if it never held.
bool eventually(const std::function<bool()>& holds);

// kinelab's real window on an Xvfb of its own, with a configuration folder of its own.
class VirtualScreen {
 public:
  VirtualScreen();

  // Runs a program, such as setxkbmap, on this screen and gives its output.
  std::string run(const std::vector<std::string>& command) const;
  // Words for xdotool, split at spaces.
  std::string act(const std::string& words) const;
  // Starts `kinelab open`, and waits for its window.
  void open(const std::vector<std::string>& arguments);
  void click(int x, int y) const;
  void drop(const std::string& path) const { drop_file(display_, std::stoul(window_), path); }
  sim::Image picture() const { return picture_of(display_, std::stoul(window_)); }
  std::string title() const { return act("getwindowname " + window_); }
  std::string errors_so_far() const { return kinelab_->errors_so_far(); }
  // Presses Ctrl+Q.
  Outcome quit();
  // The same, and answers "Don't save" if the title says that there are changes.
  Outcome quit_without_saving();
  Outcome wait() { return kinelab_->wait(); }
  const std::string& window() const { return window_; }
  double resident_megabytes() const;

  TemporaryFolder folder;

 private:
  std::vector<std::string> on_screen(const std::vector<std::string>& command) const;

  Process server_;
  std::string display_, window_;
  std::optional<Process> kinelab_;
};

}  // namespace kinelab::test
