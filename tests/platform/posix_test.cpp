#include <fcntl.h>
#include <unistd.h>

#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
namespace fs = std::filesystem;

TEST(OutputFile, KeepsPermissionsAndRefusesAReadOnlyFile) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a", "old");
  for (const auto mode : {fs::perms(0600), fs::perms(0764)}) {
    fs::permissions(path, mode);
    write_file(path, "new");
    EXPECT_EQ(fs::status(path).permissions(), mode);
  }
  fs::permissions(path, fs::perms(0444));
  EXPECT_THAT(error_of<std::runtime_error>([&] { write_file(path, "newer"); }), HasSubstr("read-only"));
  EXPECT_EQ(read_file(path), "new");
}

TEST(OutputFile, FollowsLinksToWhatIsNotThereYet) {
  const TemporaryFolder folder;
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("place/file", folder / "second");
  fs::create_symlink("real", folder / "place");
  write_file(folder / "first", "text");
  EXPECT_EQ(read_file(folder / "real/file"), "text");
  EXPECT_TRUE(fs::is_symlink(folder / "first"));

  fs::create_symlink("loop", folder / "loop");
  EXPECT_THROW(write_file(folder / "loop", ""), std::runtime_error);
}

TEST(OutputFile, AddsToAStreamThatIsOpen) {
  const TemporaryFolder folder;
  const int log = open(folder.write("log", "earlier ").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(log), "later");
  close(log);
  EXPECT_EQ(read_file(folder / "log"), "earlier later");
}

TEST(OutputFile, WhatWentToADeviceCannotBeGivenAName) {
  const TemporaryFolder folder;
  EXPECT_THROW(OutputFile("/dev/null").commit_as(folder / "c"), std::runtime_error);
  EXPECT_THAT(file_names(folder.path()), testing::IsEmpty());
}

TEST(InputFile, ReadsAFileWhoseSizeIsGivenAsZero) {
  if (!fs::exists("/proc")) GTEST_SKIP() << "only Linux has such files";
  EXPECT_THAT(read_file("/proc/version"), StartsWith("Linux"));
}

// On Windows it goes only as the process ends, which scripts/trials/use-windows-zip checks.
TEST(Platform, AnUnfinishedFileIsDiscardedWhileItIsOpen) {
  const TemporaryFolder folder;
  const OutputFile file(folder / "a");
  const auto lock = discard_unfinished_files();
  EXPECT_FALSE(std::filesystem::exists(file.working_path()));
}

}  // namespace
}  // namespace kinelab::sim
