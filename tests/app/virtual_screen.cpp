#include "tests/app/virtual_screen.hpp"

#include <fmt/core.h>

#include <fstream>
#include <thread>

#include "sim/io/text.hpp"

namespace kinelab::test {

bool eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

namespace {

template <class Ask>
std::string wait_for_answer(const Ask& ask) {
  std::string answer;
  if (!eventually([&] { return (answer = ask()).ends_with('\n'); }))
    throw std::runtime_error("the screen or the window did not appear");
  return answer.substr(0, answer.find('\n'));
}

}  // namespace

VirtualScreen::VirtualScreen()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"}),
      display_(":" + wait_for_answer([&] { return server_.output_so_far(); })) {}

std::vector<std::string> VirtualScreen::on_screen(const std::vector<std::string>& command) const {
  std::vector<std::string> whole{"env",
                                 "-C",
                                 folder.path(),
                                 "-u",
                                 "WAYLAND_DISPLAY",
                                 "DISPLAY=" + display_,
                                 "XDG_CONFIG_HOME=" + folder.path(),
                                 "MESA_DEBUG=1"};
  whole.insert(whole.end(), command.begin(), command.end());
  return whole;
}

std::string VirtualScreen::run(const std::vector<std::string>& command) const {
  return Process(on_screen(command)).wait().output;
}

std::string VirtualScreen::act(const std::string& words) const {
  std::vector<std::string> command{"xdotool"};
  for (const std::string_view word : sim::split(words, ' ')) command.emplace_back(word);
  return run(command);
}

void VirtualScreen::open(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{kinelab_executable(), "open"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  kinelab_.emplace(on_screen(command));
  window_ = wait_for_answer([&] {
    if (kinelab_->has_ended()) throw std::runtime_error(wait().errors);
    return act("search --name kinelab.-");
  });
  act(fmt::format("windowmove {0} 0 0 windowfocus --sync {0} mousemove 1200 100 sleep 1", window_));
}

// The panels look at the mouse once a frame.
void VirtualScreen::click(int x, int y) const {
  act(fmt::format("mousemove {} {} sleep 0.5 mousedown 1 sleep 0.5 mouseup 1 sleep 0.5", x, y));
}

Outcome VirtualScreen::quit() {
  act("key ctrl+q");
  return wait();
}

Outcome VirtualScreen::quit_without_saving() {
  const bool has_changes = title().ends_with("*\n");
  act("key ctrl+q");
  eventually([&] {
    if (has_changes && !kinelab_->has_ended()) click(615, 385);
    return kinelab_->has_ended();
  });
  return wait();
}

double VirtualScreen::resident_megabytes() const {
  double size = 0, resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", kinelab_->id())) >> size >> resident;
  return resident * 4096 / 1e6;
}

}  // namespace kinelab::test
