#include <utility>

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"

namespace kinelab::sim {

namespace {

class Reader {
 public:
  Reader(std::string_view text, const std::string& file_name) : lines_(text, file_name) {}

  AcclaimSkeleton read() {
    std::string section;
    while (lines_.next_words()) {
      const std::string keyword = lower_case(lines_.words()[0]);
      if (keyword.starts_with(':')) {
        if (is_in_bone_) lines_.fail("the bone above has no `end`");
        section = keyword;
        has_root_ |= section == ":root";
      } else if (section == ":units" && keyword == "angle") {
        read_angle_unit();
      } else if (section == ":root") {
        read_property(keyword, bones_[0]);
      } else if (section == ":bonedata") {
        read_bone_line(keyword);
      } else if (section == ":hierarchy") {
        read_hierarchy_line(keyword);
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
    std::vector<int> children;
    bool has_parent = false, is_placed = false;
  };

  std::string_view word(std::size_t index) const {
    if (index >= lines_.words().size())
      lines_.fail(fmt::format("`{}` needs more after it", lines_.words()[0]));
    return lines_.words()[index];
  }
  double number(std::size_t index) const { return lines_.coordinate(word(index)); }
  glm::dvec3 vector() const { return {number(1), number(2), number(3)}; }

  void read_angle_unit() {
    const std::string unit = lower_case(word(1));
    if (!unit.starts_with("deg") && !unit.starts_with("rad"))
      lines_.fail(fmt::format("the angle unit is deg or rad, not {}", in_quotes(word(1))));
    if (unit.starts_with("rad")) result_.radians_per_unit = 1;
  }

  void read_freedoms(Bone& bone) const {
    const auto& kinds = MotionClip::Channel::names;
    bone.freedoms.kinds.clear();
    for (const std::string_view name : lines_.words().subspan(1)) {
      const auto* kind = std::ranges::find(kinds, lower_case(name));
      if (kind == std::end(kinds))
        lines_.fail(fmt::format("{} is not one of tx, ty, tz, rx, ry, rz and l", in_quotes(name)));
      bone.freedoms.kinds.push_back(static_cast<MotionClip::Channel::Kind>(kind - kinds));
    }
  }

  // Limits are skipped: real clips go beyond them, and must be played as they are.
  void read_property(const std::string& keyword, Bone& bone) const {
    const bool is_root = &bone == bones_.data();
    if (keyword == "dof" || keyword == "order") read_freedoms(bone);
    if (keyword == "direction") bone.direction = vector();
    if (keyword == "position") bone.position = vector();
    if (keyword == "length") bone.length = number(1);
    if (keyword == (is_root ? "orientation" : "axis")) bone.angles = vector();
    if (keyword != "axis" || (!is_root && lines_.words().size() < 5)) return;
    const std::optional<EulerOrder> order = parse_euler_order(word(is_root ? 1 : 4));
    if (!order) lines_.fail("the axis order must be three letters, such as XYZ");
    bone.freedoms.axis_order = *order;
  }

  void read_bone_line(const std::string& keyword) {
    if ((keyword == "begin") == is_in_bone_)
      lines_.fail(is_in_bone_ ? "the bone above has no `end`" : "expected `begin`");
    if (keyword == "begin") {
      if (std::ssize(bones_) == limits::joints)
        lines_.fail(fmt::format("there are more bones than the limit of {}", limits::joints));
      bones_.push_back({.line = lines_.line_number()});
      is_in_bone_ = true;
    } else if (keyword == "end") {
      if (bones_.back().name.empty()) lines_.fail("this bone has no name");
      is_in_bone_ = false;
    } else if (keyword == "name") {
      bones_.back().name = word(1);
      if (!index_of_.emplace(lower_case(word(1)), bones_.size() - 1).second)
        lines_.fail(fmt::format("there is already a bone named {}", in_quotes(word(1))));
    } else {
      read_property(keyword, bones_.back());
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
    Bone& parent = bones_[bone_named(keyword)];
    for (const std::string_view name : lines_.words().subspan(1)) {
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
  bool has_root_ = false, is_in_bone_ = false, is_in_hierarchy_ = false;
};

}  // namespace

AcclaimSkeleton read_asf(std::string_view text, const std::string& file_name) {
  return Reader(text, file_name).read();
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
