#include <utility>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/number_list.hpp"

namespace kinelab::sim {

namespace {

// The format takes commas and round brackets for spaces.
void cut(std::string_view word, std::string_view separators, std::vector<std::string_view>& pieces) {
  while (!word.empty()) {
    const std::size_t end = std::min(word.find_first_of(separators), word.size());
    if (end > 0) pieces.push_back(word.substr(0, end));
    word.remove_prefix(std::max<std::size_t>(end, 1));
  }
}

class AsfReader {
 public:
  AsfReader(std::string_view text, const std::string& file_name) : lines_(text, file_name) {}

  AcclaimSkeleton read() {
    while (lines_.next_words()) {
      const std::string keyword = lower_case(lines_.words()[0]);
      if (keyword.starts_with(':')) {
        start_section(keyword);
      } else if (section_ == ":units") {
        read_unit(keyword);
      } else if (section_ == ":root") {
        read_root_line(keyword);
      } else if (section_ == ":bonedata") {
        read_bone_line(keyword);
      } else if (section_ == ":hierarchy") {
        read_hierarchy_line(keyword);
      } else if (section_ != ":documentation" && section_ != ":skin" &&
                 !std::exchange(awaits_value_, false)) {
        lines_.fail(fmt::format("expected a section of an ASF skeleton, such as :root, not {}",
                                in_quotes(lines_.words()[0])));
      }
    }
    if (!has_root_) lines_.fail("this is no ASF skeleton, or it is cut short: it has no :root section");
    if (is_in_bone_ || is_in_hierarchy_) lines_.fail("the file is cut short: it ends before `end`");
    add_joint(0, -1, 0);
    for (const Bone& bone : bones_) {
      if (!bone.is_placed)
        throw InputError(fmt::format("{}:{}: the :hierarchy does not join the bone {} to the root",
                                     lines_.file_name(), bone.line, in_quotes(bone.name)));
    }
    return std::move(result_);
  }

 private:
  struct Bone {
    std::string name;
    int line = 0;
    glm::dvec3 direction{0}, position{0}, angles{0};
    double length = 0;
    AcclaimSkeleton::Freedoms freedoms;
    std::set<std::string> given;  // the keywords so far
    std::vector<int> children;
    bool has_parent = false, is_placed = false;
  };

  std::string_view word(std::size_t index) const {
    if (index >= lines_.words().size())
      lines_.fail(fmt::format("`{}` needs more after it", lines_.words()[0]));
    return lines_.words()[index];
  }

  void require_end_after(std::size_t words) const {
    if (lines_.words().size() > words)
      lines_.fail(fmt::format("{} is too much for a `{}` line", in_quotes(word(words)), word(0)));
  }

  void require_one_of(const std::vector<std::string>& known, std::string_view what) const {
    if (std::ranges::count(known, lower_case(word(0))) == 0)
      lines_.fail(fmt::format("{} is no {}{}", in_quotes(word(0)), what, suggestion(word(0), known)));
  }

  NumberList numbers(std::span<const std::string_view> words, std::size_t count) const {
    std::vector<std::string_view> pieces;
    for (const std::string_view word : words) cut(word, "()", pieces);
    NumberList list(lines_, pieces);
    if (list.size() != count) {
      lines_.fail(fmt::format("`{}` takes {} number{}, not {}{}", word(0), count, count == 1 ? "" : "s",
                              list.size(), list.likely_cause()));
    }
    return list;
  }
  double number() const { return numbers(lines_.words().subspan(1), 1)[0]; }
  glm::dvec3 vector(std::span<const std::string_view> words) const {
    const NumberList list = numbers(words, 3);
    return {list[0], list[1], list[2]};
  }

  // The line's words from this one on, with commas and brackets taken for spaces.
  std::vector<std::string_view> pieces_from(std::size_t first) const {
    std::vector<std::string_view> pieces;
    for (const std::string_view word : lines_.words().subspan(first)) cut(word, "(),", pieces);
    return pieces;
  }

  void start_section(const std::string& keyword) {
    if (is_in_bone_) lines_.fail("the bone above has no `end`");
    require_one_of(
        {":version", ":name", ":units", ":documentation", ":root", ":bonedata", ":hierarchy", ":skin"},
        "section of an ASF skeleton");
    section_ = keyword;
    has_root_ |= keyword == ":root";
    const bool has_value = keyword == ":version" || keyword == ":name";
    awaits_value_ = has_value && lines_.words().size() == 1;
    if (!has_value && keyword != ":documentation" && keyword != ":skin") require_end_after(1);
  }

  // Lengths stay in the file's own units, and nothing has mass.
  void read_unit(const std::string& keyword) {
    require_one_of({"mass", "length", "angle"}, "unit");
    if (keyword != "angle") return static_cast<void>(number());
    const std::string unit = lower_case(word(1));
    if (!unit.starts_with("deg") && !unit.starts_with("rad"))
      lines_.fail(fmt::format("the angle unit is deg or rad, not {}", in_quotes(word(1))));
    require_end_after(2);
    if (unit.starts_with("rad")) result_.radians_per_unit = 1;
  }

  void read_freedoms(Bone& bone) const {
    const auto& kinds = MotionClip::Channel::names;
    bone.freedoms.kinds.clear();
    for (const std::string_view name : pieces_from(1)) {
      const auto* kind = std::ranges::find(kinds, lower_case(name));
      if (kind == std::end(kinds))
        lines_.fail(fmt::format("{} is not one of tx, ty, tz, rx, ry, rz and l", in_quotes(name)));
      bone.freedoms.kinds.push_back(static_cast<MotionClip::Channel::Kind>(kind - kinds));
    }
  }

  EulerOrder axis_order(std::string_view letters) const {
    const std::optional<EulerOrder> order = parse_euler_order(letters);
    if (!order) lines_.fail("the axis order must be three letters, such as XYZ, not " + in_quotes(letters));
    return *order;
  }

  // Three angles, and perhaps their order.
  void read_axis(Bone& bone) const {
    std::vector<std::string_view> words(lines_.words().begin() + 1, lines_.words().end());
    if (!words.empty() && std::isalpha(static_cast<unsigned char>(words.back().back())) != 0) {
      const std::string_view letters = words.back().substr(words.back().rfind(',') + 1);
      bone.freedoms.axis_order = axis_order(letters);
      words.back().remove_suffix(letters.size());
      if (words.back().empty()) words.pop_back();
    }
    bone.angles = vector(words);
  }

  // Limits are checked but not kept: real clips go beyond them, and must be played as they are.
  void read_limits(std::size_t first_word) {
    for (const std::string_view limit : pieces_from(first_word)) {
      const bool has_sign = limit.starts_with('-') || limit.starts_with('+');
      if (!equal_ignoring_case(limit.substr(has_sign ? 1 : 0), "inf")) lines_.number(limit);
    }
    is_in_limits_ = true;
  }

  void require_first_time(const std::string& keyword, Bone& bone) const {
    if (!bone.given.insert(keyword).second)
      lines_.fail(fmt::format("this is the second `{}` line of one bone", keyword));
  }

  void read_root_line(const std::string& keyword) {
    Bone& root = bones_[0];
    require_one_of({"order", "axis", "position", "orientation", "dof"}, "keyword of the root");
    require_first_time(keyword, root);
    if (keyword == "order" || keyword == "dof") read_freedoms(root);
    if (keyword == "position") root.position = vector(lines_.words().subspan(1));
    if (keyword == "orientation") root.angles = vector(lines_.words().subspan(1));
    if (keyword == "axis") {
      root.freedoms.axis_order = axis_order(word(1));
      require_end_after(2);
    }
  }

  void begin_bone() {
    require_end_after(1);
    if (std::ssize(bones_) == limits::joints)
      lines_.fail(fmt::format("there are more bones than the limit of {}", limits::joints));
    bones_.push_back({.line = lines_.line_number()});
    is_in_bone_ = true;
  }

  void end_bone(const Bone& bone) {
    require_end_after(1);
    if (bone.name.empty()) lines_.fail("this bone has no name");
    const bool has_length = bone.given.contains("length");
    if (!has_length || (bone.length != 0 && bone.direction == glm::dvec3(0))) {
      result_.warnings.push_back(
          lines_.located(fmt::format("the bone {} has no {}, so it ends where it starts",
                                     in_quotes(bone.name), has_length ? "direction" : "length")));
    }
    is_in_bone_ = false;
  }

  void read_bone_line(const std::string& keyword) {
    if ((keyword == "begin") == is_in_bone_)
      lines_.fail(is_in_bone_ ? "the bone above has no `end`"
                              : "expected `begin`, not " + in_quotes(word(0)));
    if (keyword == "begin") return begin_bone();
    if (std::exchange(is_in_limits_, false) &&
        (keyword.find_first_of("(+-.0123456789") == 0 || keyword == "inf"))
      return read_limits(0);
    require_one_of(
        {"id", "name", "direction", "length", "axis", "dof", "order", "limits", "bodymass", "cofmass", "end"},
        "keyword of a bone");
    Bone& bone = bones_.back();
    if (keyword == "limits") return read_limits(1);
    require_first_time(keyword, bone);
    if (keyword == "end") end_bone(bone);
    if (keyword == "dof" || keyword == "order") read_freedoms(bone);
    if (keyword == "direction") bone.direction = vector(lines_.words().subspan(1));
    if (keyword == "length") bone.length = number();
    if (keyword == "axis") read_axis(bone);
    if (keyword == "id" || keyword == "bodymass" || keyword == "cofmass")
      static_cast<void>(NumberList(lines_, lines_.words().subspan(1)));  // checked, but they move nothing
    if (keyword == "name") {
      bone.name = word(1);
      require_end_after(2);
      if (!index_of_.emplace(lower_case(bone.name), bones_.size() - 1).second)
        lines_.fail(fmt::format("there is already a bone named {}", in_quotes(bone.name)));
    }
  }

  int bone_named(std::string_view name) const {
    const auto found = index_of_.find(lower_case(name));
    if (found == index_of_.end())
      lines_.fail(fmt::format("there is no bone {} in :bonedata", in_quotes(name)));
    return found->second;
  }

  void read_hierarchy_line(const std::string& keyword) {
    if (lines_.words().size() == 1 && (keyword == "begin" || keyword == "end")) {
      is_in_hierarchy_ = keyword == "begin";
      return;
    }
    std::vector<std::string_view> names;
    for (const std::string_view word : lines_.words())
      cut(word, index_of_.contains(lower_case(word)) ? "" : ",", names);
    if (names.empty()) return;
    Bone& parent = bones_[bone_named(names[0])];
    for (const std::string_view name : std::span(names).subspan(1)) {
      const int child = bone_named(name);
      if (child == 0 || std::exchange(bones_[child].has_parent, true))
        lines_.fail(fmt::format("the bone {} cannot be given another parent", in_quotes(name)));
      parent.children.push_back(child);
    }
  }

  void add_joint(int index, int parent, int depth) {
    Bone& bone = bones_[index];
    if (depth == limits::nesting_depth)
      throw InputError(fmt::format("{}:{}: bones are nested deeper than the limit of {}", lines_.file_name(),
                                   bone.line, depth));
    bone.is_placed = true;
    // The angles are about x, y and z, whatever the order in which they are applied.
    const EulerOrder& order = bone.freedoms.axis_order;
    const glm::dquat turn = euler_rotation(
        order, result_.radians_per_unit *
                   glm::dvec3(bone.angles[order[0]], bone.angles[order[1]], bone.angles[order[2]]));
    const double norm = glm::length(bone.direction);
    const glm::dvec3 span = norm > 1e-100 ? bone.length / norm * bone.direction : glm::dvec3(0);
    if (parent >= 0) bone.freedoms.axes = turn;
    const int joint = result_.skeleton.add(
        bone.name, parent,
        parent < 0 ? Transform{bone.position, turn} : Transform{.translation = span, .origin = -span});
    result_.freedoms.push_back(bone.freedoms);
    for (const int child : bone.children) add_joint(child, joint, depth + 1);
  }

  LineReader lines_;
  AcclaimSkeleton result_;
  std::vector<Bone> bones_{Bone{"root"}};
  std::map<std::string, int> index_of_{{"root", 0}};  // in lower case
  std::string section_;
  bool awaits_value_ = false;  // :name or :version stood alone on its line
  bool is_in_limits_ = false;
  bool has_root_ = false, is_in_bone_ = false, is_in_hierarchy_ = false;
};

}  // namespace

AcclaimSkeleton read_asf(std::string_view text, const std::string& file_name) {
  return AsfReader(text, file_name).read();
}

std::filesystem::path find_asf(const std::filesystem::path& amc) {
  const std::string name = lower_case(amc.stem().string());
  std::vector<std::filesystem::path> all;
  std::filesystem::path best;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(amc.has_parent_path() ? amc.parent_path() : ".", unreadable)) {
    const std::filesystem::path& path = entry.path();
    if (!equal_ignoring_case(path.extension().string(), ".asf") || path.filename().string().starts_with('.'))
      continue;
    all.push_back(path);
    const std::string stem = lower_case(path.stem().string());
    // 1.asf is not the skeleton of 12_01.amc.
    const bool begins_name =
        name.starts_with(stem) && (std::isdigit(static_cast<unsigned char>(name[stem.size()])) == 0 ||
                                   std::isdigit(static_cast<unsigned char>(stem.back())) == 0);
    if (begins_name && stem.size() > best.stem().string().size()) best = path;
  }
  if (!best.empty() || all.size() == 1) return best.empty() ? all[0] : best;
  throw InputError(fmt::format("{}: {}; name it with --set skeleton=FILE.asf", amc.string(),
                               all.empty() ? "there is no .asf skeleton beside it"
                                           : "it is not clear which .asf beside it is its skeleton"));
}

}  // namespace kinelab::sim
