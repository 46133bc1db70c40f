#include <fcntl.h>
#include <unistd.h>

#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using namespace std::string_literals;
using testing::ElementsAre;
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

TEST(OutputFile, MisuseThrows) {
  const TemporaryFolder folder;
  for (const std::string& path : {""s, folder.path(), folder / "new/", folder / "a\0b"s})
    EXPECT_THROW(write_file(path, "text"), std::runtime_error) << path;
  EXPECT_THAT(file_names(folder.path()), testing::IsEmpty());

  OutputFile file(folder / "a");
  file.write("text");
  file.commit_as(folder / "other/b");
  EXPECT_THROW(file.write("more"), std::runtime_error);
  EXPECT_THROW(file.commit(), std::runtime_error);
  EXPECT_THROW(file.commit_as(folder / "c"), std::runtime_error);
  EXPECT_THROW(OutputFile("/dev/null").commit_as(folder / "c"), std::runtime_error);
  EXPECT_THAT(file_names(folder.path()), ElementsAre("other"));
  EXPECT_EQ(read_file(folder / "other/b"), "text");
}

TEST(InputFile, ReadsToTheEndAndOnlyTheFileThatWasNamed) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a", std::string(200'000, 'x'));
  const ReadLog log;
  EXPECT_EQ(read_file(path).size(), 200'000);
  EXPECT_THROW(read_file(path + "\0b"s), InputError);
  EXPECT_THROW(read_file(""), InputError);
  EXPECT_THROW(read_file(folder.path()), InputError);
  EXPECT_THAT(log.files(), ElementsAre(path));
  EXPECT_THAT(read_file("/proc/version"), StartsWith("Linux"));  // whose size is given as 0
}

}  // namespace
}  // namespace kinelab::sim
