#include <fmt/format.h>
#include <rapidcheck.h>

#include "sim/io/image.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/obj.hpp"
#include "sim/io/output_file.hpp"
#include "sim/io/text.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

TEST(Numbers, ReadBackExactly) {
  EXPECT_TRUE(rc::check([](double value) { RC_ASSERT(parse_number(fmt::format("{}", value)) == value); }));
  for (const char* text : {"", "nan", "inf", "1e999", "1.2.3", "+-1", "3 m"})
    EXPECT_THROW(parse_number(text), InputError) << text;
}

TEST(Numbers, OneThatNoDoubleHoldsIsOutOfRange) {
  for (const char* text : {"1e999", "-1e999", "1e-999", "0.001e-999"})
    EXPECT_THAT(error_of([&] { parse_number(text); }), HasSubstr("out of the range")) << text;
  for (const char* text : {"0", "-0.0", "0e15"}) EXPECT_EQ(parse_number(text), 0) << text;
  EXPECT_THAT(error_of([] { parse_number("inf"); }), HasSubstr("is not a number"));
}

TEST(Png, ReadsBackToTheSamePixels) {
  Image image(37, 5, 4);
  Random random(1);
  for (std::uint8_t& byte : image.bytes) byte = static_cast<std::uint8_t>(random.bits());
  EXPECT_EQ(decode_image(encode_png(image), "a.png").bytes, image.bytes);
}

TEST(OutputFile, LeavesTheOldFileUntilItIsWhole) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.txt", "old");
  OutputFile(path).write("half");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_THAT(file_names(folder.path()), testing::ElementsAre("a.txt"));
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
}

TEST(Obj, JoinsSeamsDropsDegenerateFacesAndScales) {
  const std::string text =
      "v 0 0 0\nv 100 0 0\nv 100 0 100\nv 0 0 100\nv 100 0 0\nv 200 0 0\nv 100 0 100\nv 7 7 7\nvt 0 0\n"
      "f 1/1 2/1 3/1 4/1\nf -4 -3 -2\nf 1 2 6\nf 1 1 2\n";
  for (const std::string& saved : {text, as_saved_on_windows(text)}) {
    const TriangleMesh mesh = read_obj(saved, "a.obj");
    EXPECT_EQ(mesh.triangles.size(), 3);
    ASSERT_EQ(mesh.positions.size(), 5);
    EXPECT_TRUE(is_near(mesh.positions[0], {-0.5, 0, -0.25}));
  }
  EXPECT_THAT(error_of([&] { read_obj(text + "f 1 2 99\n", "a.obj"); }), StartsWith("a.obj:14: "));
  EXPECT_THAT(error_of([&] { read_obj("v 0,5 0 0\n" + text, "a.obj"); }),
              AllOf(StartsWith("a.obj:1: "), HasSubstr("comma")));
}

}  // namespace
}  // namespace kinelab::sim
