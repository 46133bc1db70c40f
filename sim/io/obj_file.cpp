#include "sim/io/obj_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/core/error.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

constexpr std::size_t most_keywords_named = 8;
constexpr std::string_view label_keywords[] = {"o", "g", "s", "mtllib", "usemtl"};

class Reader {
 public:
  Reader(std::string_view text, const std::string& file_name) : lines_(text, file_name) {}

  ObjFile read() {
    while (next_statement()) {
      const std::string keyword = lower_case(words_[0]);
      if (keyword == "v") {
        read_vertex();
      } else if (keyword == "vt") {
        read_uv();
      } else if (keyword == "f" || keyword == "fo") {
        read_face();
      } else if (std::ranges::count(label_keywords, keyword) > 0) {
        const auto label = file_.labels.emplace(file_.faces.size(), keyword + words_from(1));
        file_.line_of_label.emplace(label->second, lines_.line_number());
      } else if (keyword != "vn") {
        lines_.refuse_no_break_space(words_[0]);
        skip(keyword);
      }
    }
    if (file_.faces.empty()) lines_.fail("the file ends with no face (`f`) of 3 or more vertices in it");
    if (!skipped_.empty()) {
      file_.warnings.push_back(
          fmt::format("{}only vertices and faces make cloth; skipping the lines that start with {}",
                      first_skipped_, fmt::join(skipped_, ", ")));
    }
    return std::move(file_);
  }

 private:
  // A line that ends with a backslash goes on in the next.
  bool next_statement() {
    words_.clear();
    while (lines_.next_words()) {
      words_.insert(words_.end(), lines_.words().begin(), lines_.words().end());
      if (!words_.back().ends_with('\\')) break;
      words_.back().remove_suffix(1);
      if (words_.back().empty()) words_.pop_back();
    }
    return !words_.empty();
  }

  std::string words_from(std::size_t first) const {
    std::string text;
    for (const std::string_view word : std::span(words_).subspan(first)) (text += ' ') += word;
    return text;
  }

  void warn_once(const std::string& message) {
    if (warned_.insert(message).second) file_.warnings.push_back(lines_.located(message));
  }

  void skip(const std::string& keyword) {
    if (skipped_.empty()) first_skipped_ = lines_.located("");
    if (skipped_.size() > most_keywords_named || std::ranges::count(skipped_, in_quotes(keyword)) > 0) return;
    skipped_.push_back(skipped_.size() < most_keywords_named ? in_quotes(keyword) : "and more");
  }

  void read_vertex() {
    glm::dvec3 position(0);
    for (int i = 0; i < 3; ++i) {
      if (i + 1 == std::ssize(words_)) lines_.fail("a vertex needs x, y and z");
      position[i] = lines_.number(words_[i + 1]);
    }
    // Two lines that have run together would shift every later vertex's number.
    for (const std::string_view extra : std::span(words_).subspan(4)) lines_.number(extra);
    if (words_.size() > 4) file_.vertex_extras[file_.vertices.size()] = words_from(4);
    file_.vertices.push_back(position);
  }

  // Exporters do write `nan` here, and the shape is none the worse.
  void read_uv() {
    glm::dvec3& uv = file_.uvs.emplace_back(0.0);
    try {
      for (int i = 0; i < 3 && i + 1 < std::ssize(words_); ++i) uv[i] = parse_number(words_[i + 1]);
    } catch (const InputError&) {
      warn_once("taking 0 for each texture coordinate that is not a number");
    }
  }

  // A negative index counts back from the last. The result is -1 if it is out of range.
  int index(std::string_view word, std::size_t count) const {
    const std::int64_t written = lines_.integer(word);
    const std::int64_t index = written < 0 ? static_cast<std::int64_t>(count) + written : written - 1;
    return index >= 0 && index < static_cast<std::int64_t>(count) ? static_cast<int>(index) : -1;
  }

  // VERTEX, VERTEX/UV, VERTEX//NORMAL or VERTEX/UV/NORMAL.
  ObjFile::Corner corner(std::string_view word) {
    const std::vector<std::string_view> parts = split(word, '/');
    const int vertex = index(parts.at(0), file_.vertices.size());
    if (vertex < 0) {
      lines_.fail(fmt::format("there is no vertex {}; they count from 1, and there are {} so far", parts[0],
                              file_.vertices.size()));
    }
    ObjFile::Corner result{static_cast<std::uint32_t>(vertex)};
    if (parts.size() > 1 && !parts[1].empty()) {
      result.uv = index(parts[1], file_.uvs.size());
      if (result.uv < 0) warn_once("leaving out the texture coordinates that faces name and the file lacks");
    }
    return result;
  }

  void read_face() {
    if (words_.size() - 1 > ObjFile::most_corners)
      lines_.fail(fmt::format("this face has more corners than the limit of {}", ObjFile::most_corners));
    std::vector<ObjFile::Corner> face;
    for (const std::string_view word : std::span(words_).subspan(1)) face.push_back(corner(word));
    if (face.size() < 3) return warn_once("dropping each face of fewer than 3 vertices");
    file_.faces.push_back(std::move(face));
  }

  LineReader lines_;
  std::vector<std::string_view> words_;  // of the whole statement
  std::set<std::string> warned_;
  std::vector<std::string> skipped_;  // keywords, in quotes
  std::string first_skipped_;         // "file:line: "
  ObjFile file_;
};

}  // namespace

ObjFile read_obj_file(std::string_view text, const std::string& file_name) {
  return Reader(text, file_name).read();
}

std::string write_obj_file(const ObjFile& file, std::size_t earlier_vertices, std::size_t earlier_uvs) {
  std::string text;
  const auto out = std::back_inserter(text);
  auto label = file.labels.begin();
  const auto write_labels = [&](std::size_t face) {
    for (; label != file.labels.end() && label->first <= face; ++label) (text += label->second) += '\n';
  };
  write_labels(0);
  for (std::size_t i = 0; const glm::dvec3& v : file.vertices) {
    const auto extra = file.vertex_extras.find(i++);
    fmt::format_to(out, "v {} {} {}{}\n", v.x, v.y, v.z,
                   extra == file.vertex_extras.end() ? "" : extra->second);
  }
  for (const glm::dvec3& uv : file.uvs)
    fmt::format_to(out, "vt {} {}{}\n", uv.x, uv.y, uv.z == 0 ? "" : fmt::format(" {}", uv.z));
  for (std::size_t i = 0; const std::vector<ObjFile::Corner>& face : file.faces) {
    write_labels(i++);
    // The format wants texture coordinates at all of a face's corners or at none.
    const bool has_uvs = std::ranges::count(face, -1, &ObjFile::Corner::uv) == 0;
    text += 'f';
    for (const ObjFile::Corner& corner : face) {
      fmt::format_to(out, " {}", earlier_vertices + corner.vertex + 1);
      if (has_uvs) fmt::format_to(out, "/{}", earlier_uvs + corner.uv + 1);
    }
    text += '\n';
  }
  return text;
}

}  // namespace kinelab::sim
