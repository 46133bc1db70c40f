// Editing TOML in place. toml++ is the judge of what a text means.
#include "app/scene_file/toml_text.hpp"

#include <gmock/gmock.h>
#include <toml++/toml.h>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"

namespace kinelab::app {
namespace {

std::string after_set(const std::string& text, const TomlPath& path, std::string_view value) {
  TomlText file(text);
  file.set(path, value);
  return file.text();
}

std::string after_remove(const std::string& text, const TomlPath& path) {
  TomlText file(text);
  file.remove(path);
  return file.text();
}

TEST(TomlText, ReplacesOnlyTheValue) {
  EXPECT_EQ(after_set("[ball.a]\n  mass\t=  2 # kg, é\n", {"ball", "a", "mass"}, "3.5"),
            "[ball.a]\n  mass\t=  3.5 # kg, é\n");
  EXPECT_EQ(after_set("a = [\n 1, # ]\n 2,\n] # two\nb = 1", {"a"}, "[]"), "a = [] # two\nb = 1");
  EXPECT_EQ(after_set("\"\\u0061\" . 'b.c' = 1979-05-27 07:32:00 #", {"a", "b.c"}, "1"),
            "\"\\u0061\" . 'b.c' = 1 #");
}

TEST(TomlText, AddsAKeyInTheStyleOfItsTable) {
  const TomlPath mass{"ball", "a", "mass"};
  EXPECT_EQ(after_set("[ball.a]\r\n\tx = 1 # m\r\n\r\n# next\r\n[b]", mass, "2"),
            "[ball.a]\r\n\tx = 1 # m\r\n\tmass = 2\r\n\r\n# next\r\n[b]");
  EXPECT_EQ(after_set("[ball]\na.x = 1\nb.x = 1", mass, "2"), "[ball]\na.x = 1\na.mass = 2\nb.x = 1");
  EXPECT_EQ(after_set("ball = { a = {x = 1} }", mass, "2"), "ball = { a = {x = 1, mass = 2} }");
  EXPECT_EQ(after_set("version = 1", mass, "2"), "version = 1\n\n[ball.a]\nmass = 2\n");
  EXPECT_EQ(after_set("\xEF\xBB\xBF[b]\n", {"title"}, "''"), "\xEF\xBB\xBFtitle = ''\n[b]\n");
}

TEST(TomlText, RemovesATableWithItsOwnCommentsOnly) {
  EXPECT_EQ(after_remove("v = 1\n\n# A\n[a] # is\nx = 1 # gone\n\n# B\n[b]\n", {"a"}), "v = 1\n\n# B\n[b]\n");
  EXPECT_EQ(after_remove("v = 1\n# about v\n[a]\n# about b\n[b]\n", {"a"}),
            "v = 1\n# about v\n# about b\n[b]\n");
  EXPECT_EQ(after_remove("# The file\n[a]\n", {"a"}), "# The file\n");
  EXPECT_EQ(after_remove("v = '''\n\n# text'''\n[a]\n", {"a"}), "v = '''\n\n# text'''\n");
}

TEST(TomlText, ARefusedEditChangesNothing) {
  TomlText file("ball = 1\n");
  EXPECT_THROW(file.set({"ball", "a", "mass"}, "2"), sim::InputError);
  EXPECT_THROW(file.set({"ball"}, "[2"), sim::InputError);
  EXPECT_EQ(file.text(), "ball = 1\n");
  EXPECT_THROW(TomlText("a = \"b"), sim::InputError);
}

// Writes scene-like files in every style that TOML has.
class Author {
 public:
  explicit Author(std::uint64_t seed) : random_(seed) {}

  template <class T>
  T one_of(std::initializer_list<T> all) {
    return all.begin()[random_.bits() % all.size()];
  }
  TomlPath path() {
    return {one_of({"ball", "pin", "rope"}), one_of({"a", "b", "é. #", "new"}), one_of({"x", "y", "keys"})};
  }
  std::string value() {
    return one_of({"1", "-2.5e3", "true", "\"a \\\" # ] }\\\\\"", "'c:\\'", "\"\"", "[1, [2], {x = 3}]",
                   "[\n  1, # ] '\n  2,\n]", "'''\n[ball.a]\n\nx = 1'''''", "\"\"\"a\\\n \\\"\"\"\"\""});
  }

  std::string file() {
    std::string top = "version = 1" + line_end(), tables;
    for (const std::string kind : {"ball", "pin"}) {
      const int style = one_of({0, 1, 2, 3, 4, 5});
      if (style == 0)
        top += key(kind) + " = {" + thing("a", ", ") + ", " + thing("é. #", ",") + "}" + line_end();
      if (style == 1)
        top += entries(key(kind) + ".a.", line_end()) + line_end() + kind + ".b = {}" + line_end();
      if (style == 2 || style == 3)
        tables += "[" + key(kind) + "]" + line_end() + thing("a", line_end()) + line_end();
      if (style < 3) continue;
      for (const std::string name : {"b", "é. #"}) {
        const std::string table = key(kind) + "." + key(name);
        tables += "[" + table + "]" + line_end() + entries("", line_end()) + line_end();
        for (int i = one_of({0, 0, 2}); i > 0; --i) tables += "[[" + table + ".keys]]\ntime = 1" + line_end();
      }
    }
    std::string text = one_of({"", "\xEF\xBB\xBF"});
    const std::string line_break = one_of({"\n", "\r\n"});
    for (const char c : top + tables) text += c == '\n' ? line_break : std::string{c};
    return one_of({true, false}) ? text : text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  }

 private:
  std::string line_end() { return one_of({"\n", "\n\n", " # x = [\n", "\n\n# \"\n\t", "  \n  "}); }
  std::string key(const std::string& name) {
    const std::string quote = name.size() > 4 ? one_of({"'", "\""}) : one_of({"", "", "'", "\""});
    return quote + name + quote + one_of({"", "", " "});
  }
  std::string entries(const std::string& prefix, const std::string& between) {
    const std::string first = prefix + key("x") + one_of({"=", " = ", "\t=\t"}) + value();
    return one_of({true, false}) ? first : first + between + prefix + key("y") + "= " + value();
  }
  std::string thing(const std::string& name, const std::string& between) {
    return one_of({true, false}) ? entries(key(name) + ".", between)
                                 : key(name) + "= { " + entries("", ",") + " }";
  }

  sim::Random random_;
};

toml::table& table_at(toml::table& root, const TomlPath& path, std::size_t depth) {
  toml::table* table = &root;
  for (std::size_t i = 0; i < depth; ++i)
    table = table->emplace<toml::table>(path[i]).first->second.as_table();
  return *table;
}

// A kind with no things means the same as no such kind.
toml::table meaning(const std::string& text) {
  toml::table root = toml::parse(text);
  for (const char* kind : {"ball", "pin", "rope"}) root.emplace<toml::table>(kind);
  return root;
}

// Whether all of `before` is still there, in order, but for one run of this many bytes.
bool keeps_all_but(const std::string& before, const std::string& after, std::size_t bytes) {
  const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  return head + tail + bytes >= before.size();
}

TEST(TomlText, RandomEditsOfRandomFilesChangeJustWhatWasAsked) {
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    Author author(seed);
    TomlText file(author.file());
    const bool has_mark = file.text().starts_with("\xEF"),
               has_crlf = file.text().find('\r') != std::string::npos;
    for (int edit = 0; edit < 8; ++edit) {
      const std::string before = file.text();
      const TomlPath path = author.path(), thing{path[0], path[1]};
      toml::table expected = meaning(before);
      const char action = author.one_of({'s', 's', 'a', 'k', 't'});
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << ", " << action << " " << testing::PrintToString(path) << "\n"
                   << before);
      if (action == 's') {
        const std::optional<std::string> old = file.value(path);
        const bool was_headers = !old && file.has(path);
        file.set(path, "7");
        table_at(expected, path, 2).insert_or_assign(path[2], 7);
        EXPECT_TRUE(was_headers || keeps_all_but(before, file.text(), old.value_or("{}").size()))
            << file.text();
      } else if (action == 'a') {
        file.add_table(thing);
        table_at(expected, path, 2);
        EXPECT_TRUE(keeps_all_but(before, file.text(), 2)) << file.text();
      } else if (action == 'k') {
        if (file.has(thing)) table_at(expected, path, 2).erase(path[2]);
        file.remove(path);
      } else {
        file.remove(thing);
        table_at(expected, path, 1).erase(path[1]);
      }
      ASSERT_EQ(meaning(file.text()), expected) << file.text();
      EXPECT_EQ(file.text().starts_with("\xEF"), has_mark);
      EXPECT_EQ(std::ranges::count(file.text(), '\r'), has_crlf ? std::ranges::count(file.text(), '\n') : 0);
    }
  }
}

}  // namespace
}  // namespace kinelab::app
