#include <csignal>
#include <filesystem>
#include <thread>

#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::IsEmpty;

// Runs kinelab with no display, after a line of shell that spoils its surroundings.
Outcome run_after(const std::string& shell, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{
      "sh", "-c", "unset DISPLAY WAYLAND_DISPLAY; " + shell + R"(; exec "$0" "$@")", kinelab_executable()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command).wait();
}

void expect_failure(const Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.errors, HasSubstr(cause));
}

TEST(Failure, AFullDiskLeavesNoHalfFileAndKeepsTheOldOne) {
  expect_failure(run_kinelab({"run", "rope", "--csv", "/dev/full"}), 1, "No space left");
  const TemporaryFolder folder;
  expect_failure(run_after("ulimit -f 8", {"run", "rope", "--csv", folder.write("a.csv", "old")}), 1,
                 "too large");
  expect_failure(run_after("ulimit -f 8", {"run", "cloth", "--obj", folder.path()}), 1, "too large");
  EXPECT_THAT(file_names(folder.path()), testing::ElementsAre("a.csv"));
  EXPECT_EQ(sim::read_file(folder / "a.csv"), "old");
}

TEST(Failure, AFolderThatCannotBeWrittenIsNamed) {
  const TemporaryFolder folder;
  expect_failure(run_kinelab({"run", "rope", "--png", folder.write("file", "") + "/frames"}), 1,
                 "file/frames");
}

TEST(Failure, AnInterruptKeepsOnlyWholeFrames) {
  const TemporaryFolder folder;
  Process process({kinelab_executable(), "run", "pendulum", "--frames", "1000000", "--size", "64x36", "--png",
                   folder.path(), "--csv", folder / "a.csv", "--video", folder / "a.mp4"});
  while (!std::filesystem::exists(folder / "0005.png"))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.send_signal(SIGINT);
  expect_failure(process.wait(), 1,
                 "interrupted; the finished frames are kept in " + folder.path() + "; " + folder / "a.csv" +
                     " and " + folder / "a.mp4" + " were not written\n");
  for (const std::string& name : file_names(folder.path())) EXPECT_EQ(read_image(folder / name).width, 64);
}

// The step would take days, so only the watchdog can end it.
TEST(Failure, AnInterruptEndsOneLongStepAndLeavesNothingBehind) {
  const TemporaryFolder folder;
  Process process({kinelab_executable(), "run", "fluid", "--set", "substeps=1000000", "--size", "64x36",
                   "--csv", folder.write("a.csv", "old"), "--video", folder / "a.mp4", "--png",
                   folder / "frames"});
  const auto has_begun = [&] { return file_names(folder.path()).size() == 4; };
  while (!has_begun() && !process.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  std::this_thread::sleep_for(std::chrono::seconds(1));  // to be past the first frame
  process.send_signal(SIGINT);
  const Outcome outcome = process.wait();
  expect_failure(outcome, 1, "a.mp4 were not written");
  EXPECT_EQ(outcome.errors.find("kept") == std::string::npos, file_names(folder / "frames").empty());
  EXPECT_THAT(file_names(folder.path()), testing::ElementsAre("a.csv", "frames"));
  EXPECT_EQ(sim::read_file(folder / "a.csv"), "old");
}

TEST(Failure, AMissingOrDyingFfmpegIsExplained) {
  const TemporaryFolder programs, out;
  const std::vector<std::string> arguments{"run", "rope", "--size", "320x180", "--video", out / "a.mp4"};
  expect_failure(run_after("PATH=" + programs.path(), arguments), 1, "install ffmpeg");
  std::filesystem::permissions(programs.write("ffmpeg", "#!/bin/sh\necho no encoder >&2\nexit 3\n"),
                               std::filesystem::perms::owner_all);
  expect_failure(run_after("PATH=" + programs.path(), arguments), 1, "no encoder");
  EXPECT_THAT(file_names(out.path()), IsEmpty());
}

TEST(Failure, NoDisplayOrEglStopsOnlyWhatNeedsThem) {
  const TemporaryFolder folder;
  expect_failure(run_kinelab({}), 1, "no display");
  const std::string no_egl = "export __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent";
  expect_failure(run_after(no_egl, {"run", "rope", "--png", folder.path()}), 1, "EGL");
  EXPECT_THAT(file_names(folder.path()), IsEmpty());
  EXPECT_EQ(run_after(no_egl, {"run", "rope", "--csv", folder / "a.csv"}).status, 0);
  EXPECT_EQ(
      run_after(no_egl, {"fluid", folder.write("a.txt", "pngs 9 9 a 1"), "--out", folder.path()}).status, 0);
}

TEST(Failure, ADivergenceNamesItsFrame) {
  const TemporaryFolder folder;
  expect_failure(run_kinelab({"run", "rope", "--set", "integrator=rk4", "--set", "substeps=1", "--csv",
                              folder / "a.csv"}),
                 1, "at frame ");
  EXPECT_THAT(file_names(folder.path()), testing::ElementsAre("a.partial.csv"));
}

TEST(Failure, WhatWouldNotFitUnderAMemoryCapIsRefused) {
  if (is_sanitized) GTEST_SKIP() << "AddressSanitizer cannot start under a memory cap";
  const std::vector<std::string> cases[] = {
      {"run", "cloth", "--set", "columns=2000", "--set", "rows=2000"},
      {"sweep", "cloth", "--set", "columns=500", "--set", "rows=500", "--vary", "spring=1,2,3,4,5,6,7,8",
       "--vary", "drag=1,2,3,4,5,6,7,8"}};
  for (const auto& arguments : cases) expect_failure(run_after("ulimit -v 2000000", arguments), 2, "memory");
  const TemporaryFolder folder;
  expect_failure(run_after("ulimit -v 1000000", {"fluid", folder.write("a.txt", "pngs 4096 4096 a 1")}), 2,
                 "grid");
}

}  // namespace
}  // namespace kinelab::app
