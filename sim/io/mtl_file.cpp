#include "sim/io/mtl_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

class MtlReader {
 public:
  MtlReader(std::string_view text, const std::string& file_name) : lines_(text, file_name) {}

  MtlFile read() {
    constexpr std::size_t most_warnings = 8;
    while (lines_.next_words()) {
      try {
        read_line();
      } catch (const InputError& error) {
        if (file_.warnings.size() < most_warnings)
          file_.warnings.push_back(fmt::format("{}; skipping this line", error.what()));
      }
    }
    return std::move(file_);
  }

 private:
  using Words = std::span<const std::string_view>;

  void read_line() {
    const std::string keyword = lower_case(lines_.words()[0]);
    const Words rest = lines_.words().subspan(1);
    if (keyword == "newmtl") {
      material_ = &(file_.materials[fmt::format("{}", fmt::join(rest, " "))] = {});
    } else if (keyword == "kd" || keyword == "map_kd") {
      if (material_ == nullptr) lines_.fail("a colour needs a `newmtl` before it");
      *material_ = keyword == "kd" ? with_color(*material_, rest) : with_image(*material_, rest);
    }
  }

  MtlFile::Material with_color(MtlFile::Material material, Words words) const {
    if (words.size() != 1 && words.size() != 3) lines_.fail("`Kd` takes red, green and blue, or one grey");
    glm::vec3& color = material.color.emplace();
    for (int i = 0; i < 3; ++i) {
      const double share = lines_.number(words[i % words.size()]);
      if (share < 0 || share > 1.001) lines_.fail(fmt::format("`Kd` runs from 0 to 1, so not to {}", share));
      color[i] = std::min(static_cast<float>(share), 1.0F);
    }
    return material;
  }

  // Takes up to three numbers off the front, but never the last word, which is the image's name.
  glm::vec2 take_numbers(Words& words, float unwritten) const {
    glm::vec3 numbers(unwritten);
    for (int i = 0; i < 3 && words.size() > 1; ++i, words = words.subspan(1)) {
      try {
        numbers[i] = static_cast<float>(lines_.coordinate(words[0]));
      } catch (const InputError&) {
        if (i == 0) throw;
        break;
      }
    }
    return numbers;
  }

  MtlFile::Material with_image(MtlFile::Material material, Words words) const {
    constexpr std::string_view of_one_word[] = {"-blendu", "-blendv", "-bm",      "-boost",  "-cc",
                                                "-clamp",  "-type",   "-imfchan", "-texres", "-colorspace"};
    while (words.size() > 1 && words[0].starts_with('-')) {
      const std::string option = lower_case(words[0]);
      words = words.subspan(1);
      if (option == "-s") {
        material.scale = take_numbers(words, 1);
      } else if (option == "-o") {
        material.offset = take_numbers(words, 0);
      } else if (option == "-t" || option == "-mm") {
        take_numbers(words, 0);
      } else if (std::ranges::count(of_one_word, option) > 0) {
        if (option == "-clamp") material.is_clamped = equal_ignoring_case(words[0], "on");
        words = words.subspan(1);
      } else {
        lines_.fail("`map_Kd` has no option " + in_quotes(option));
      }
    }
    if (words.empty()) lines_.fail("`map_Kd` needs the name of an image");
    // A name may have spaces in it, and some programs then put it in quotes.
    std::string_view name(words.front().data(), words.back().data() + words.back().size());
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    material.image = name;
    material.image_line = lines_.line_number();
    return material;
  }

  LineReader lines_;
  MtlFile file_;
  MtlFile::Material* material_ = nullptr;
};

}  // namespace

MtlFile read_mtl_file(std::string_view text, const std::string& file_name) {
  return MtlReader(text, file_name).read();
}

}  // namespace kinelab::sim
