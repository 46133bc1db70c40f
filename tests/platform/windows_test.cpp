#include "platform/files.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
namespace fs = std::filesystem;

TEST(OutputFile, RefusesAReadOnlyFile) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a", "old");
  fs::permissions(path, fs::perms(0444));
  EXPECT_THAT(error_of<std::runtime_error>([&] { write_file(path, "new"); }), HasSubstr("read-only"));
  EXPECT_EQ(read_file(path), "old");
  fs::permissions(path, fs::perms(0666));
}

TEST(OutputFile, WritesToNulDirectly) {
  OutputFile file("NUL");
  EXPECT_EQ(file.working_path(), "NUL");
  file.write("text");
  file.commit();
}

TEST(OutputFile, RefusesADiskThatIsNotThere) {
  EXPECT_THAT(error_of<std::runtime_error>([] { write_file("B:/folder/a", ""); }),
              StartsWith("cannot write B:"));
}

TEST(Platform, NamesDifferNeitherByCaseNorBySlash) {
  const auto spelling = [](const char* name) { return platform::plain_spelling(Destination(name).path); };
  EXPECT_EQ(spelling("Été/a.csv"), spelling("éTÉ\\A.CSV"));
  EXPECT_NE(spelling("été"), spelling("ete"));
}

}  // namespace
}  // namespace kinelab::sim
