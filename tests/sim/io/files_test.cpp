#include "tests/support/files.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using namespace std::string_literals;
using testing::ElementsAre;
namespace fs = std::filesystem;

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
}

}  // namespace
}  // namespace kinelab::sim
