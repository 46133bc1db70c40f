#include "sim/io/line_reader.hpp"

#include <gtest/gtest.h>

#include "sim/core/error.hpp"

namespace kinelab::sim {
namespace {

std::string words_with_lines(std::string_view text) {
  std::string result;
  for (LineReader reader(text, "a.txt"); reader.next_words();) {
    for (const auto word : reader.words())
      result += std::to_string(reader.line_number()) + std::string(word) + " ";
  }
  return result;
}

TEST(LineReader, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {"a b\n\nc\n",
                           "\xEF\xBB\xBF"
                           "a\tb\r\n\r\nc",
                           " a  b # note\r# more\rc\r"}) {
    EXPECT_EQ(words_with_lines(text), "1a 1b 3c ");
  }
}

TEST(LineReader, ErrorsNameTheFileTheLineAndTheCause) {
  LineReader reader("\n+2 -.5 1,5", "a.txt");
  ASSERT_TRUE(reader.next_words());
  EXPECT_EQ(reader.number(reader.words()[0]), 2);
  EXPECT_EQ(reader.number(reader.words()[1]), -0.5);
  try {
    reader.number(reader.words()[2]);
    FAIL() << "took a decimal comma";
  } catch (const InputError& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("a.txt:2: '1,5' is not a number: it has a comma"));
  }
}

}  // namespace
}  // namespace kinelab::sim
