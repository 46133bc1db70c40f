// What must hold on every system, by other means on each.
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "sim/core/denormals.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
namespace fs = std::filesystem;

TEST(Platform, NamesAreUtf8AndBytesAreKept) {
  const TemporaryFolder folder;
  const std::string name = "Žofie's 布.txt", bytes = "a\nb\r\n\x1a.";
  folder.write("my files/" + name, "earlier");
  const std::string path = folder.write("my files/" + name, bytes);
  EXPECT_EQ(read_file(path), bytes);
  EXPECT_TRUE(fs::exists(fs::path(folder.path()) / u8"my files/Žofie's 布.txt"));
  EXPECT_THAT(file_names(folder / "my files"), testing::ElementsAre(name));
}

TEST(Platform, AFileHasOneNumberUnderEveryName) {
  const TemporaryFolder folder;
  const std::string a = folder.write("a", ""), b = folder.write("b", "");
  fs::create_hard_link(a, folder / "link");
  EXPECT_EQ(platform::facts_of(folder / "link").value().number, platform::facts_of(a).value().number);
  EXPECT_NE(platform::facts_of(b).value().number, platform::facts_of(a).value().number);
  EXPECT_FALSE(platform::facts_of(folder / "none"));
}

TEST(Platform, DenormalsAreFlushedOnlyWhileAskedFor) {
  const auto is_flushed = [] {
    volatile float small = 1e-30F;
    const volatile float product = small * 1e-10F;
    return product == 0;
  };
  {
    const FlushDenormals flush;
    EXPECT_TRUE(is_flushed());
  }
  EXPECT_FALSE(is_flushed());
}

TEST(Platform, KnowsItsMemory) { EXPECT_GT(platform::usable_memory(), 1e8); }

}  // namespace
}  // namespace kinelab::sim
