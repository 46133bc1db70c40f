#include "sim/retarget/joint_map.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

// One side of a pair: a joint, a role or nothing.
struct MapEnd {
  int joint = -1;
  std::optional<Role> role;
};

// The source's end, and the target's.
using MapPair = std::array<MapEnd, 2>;

std::vector<std::string_view> entries_of(std::string_view map) {
  std::vector<std::string_view> entries;
  for (const std::string_view part : split(map, ';')) {
    for (const std::string_view entry : split(part, ',')) {
      if (!entry.empty()) entries.push_back(entry);
    }
  }
  return entries;
}

MapEnd read_end(std::string_view word, const NamedArmature& rig) {
  if (word.empty()) return {};
  const std::vector<std::string>& names = rig.armature.names;
  auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    found = std::ranges::find_if(names, [&](std::string_view name) {
      return equal_ignoring_case(name, word) || equal_ignoring_case(name.substr(name.rfind(':') + 1), word);
    });
  }
  if (found != names.end()) return {static_cast<int>(found - names.begin())};
  require(word.starts_with('@'), "map: {} has no joint {}{}", rig.name, in_quotes(word),
          suggestion(word, names));
  if (const std::optional<Role> role = find_role(word.substr(1))) return {-1, role};
  std::vector<std::string> roles;
  for (const Role role : all_roles()) roles.push_back("@" + role.name());
  throw InputError(fmt::format("map: there is no role {}{}", in_quotes(word), suggestion(word, roles)));
}

std::vector<MapPair> read_map(std::string_view map, const NamedArmature& source,
                              const NamedArmature& target) {
  std::vector<MapPair> pairs;
  for (const std::string_view entry : entries_of(map)) {
    const std::size_t equals = entry.find('=');
    require(equals != std::string_view::npos, "map: write SOURCE=TARGET, not {}", in_quotes(entry));
    const MapPair pair{read_end(trimmed(entry.substr(0, equals)), source),
                       read_end(trimmed(entry.substr(equals + 1)), target)};
    require(pair[0].joint >= 0 || pair[1].joint >= 0, "map: {} names no joint", in_quotes(entry));
    pairs.push_back(pair);
  }
  return pairs;
}

std::optional<Humanoid> humanoid_if_any(const Armature& armature, const Cast& given) {
  try {
    return find_humanoid(armature, given);
  } catch (const InputError&) {  // which comes again, unless the map's other pairs put it right
    return {};
  }
}

Humanoid required_humanoid(const NamedArmature& rig, const Cast& given, bool is_source) {
  try {
    return find_humanoid(rig.armature, given);
  } catch (const NotHumanoid& error) {
    throw InputError(
        fmt::format("{} is not a humanoid: {}. To use it all the same, set map to pairs such as {} for its "
                    "upper_arm, forearm, "
                    "hand, thigh, shin and foot, left and right",
                    rig.name, error.what(), is_source ? "JOINT=@left_thigh" : "@left_thigh=JOINT"));
  }
}

// Gives one joint of a pair the role of the other. False if neither has a role to give.
bool share_role(const MapPair& pair, const std::array<std::optional<Humanoid>, 2>& guesses,
                std::array<Cast, 2>& given) {
  // The side whose names bear it out is the less likely to be wrong.
  const int trusted = guesses[1] && guesses[1]->is_named && !(guesses[0] && guesses[0]->is_named) ? 1 : 0;
  for (const int end : {trusted, 1 - trusted}) {
    const std::optional<Role> role =
        guesses[end] ? guesses[end]->cast.role_of(pair[end].joint) : std::nullopt;
    // Backs differ in their numbers of joints, so a pair there says nothing of where the arms start.
    if (!role || role->bone == Bone::chest) continue;
    given[1 - end][*role] = pair[1 - end].joint;
    return true;
  }
  return false;
}

void unmatch(Humanoid& body, int joint) {
  const std::optional<Role> role = body.cast.role_of(joint);
  if (!role) return;
  require(role->bone == Bone::head || role->bone == Bone::clavicle || role->bone >= Bone::toes,
          "map: {} is the {}, which cannot go unmatched", in_quotes(body.armature.names[joint]),
          role->name());
  body.cast[*role] = -1;
}

}  // namespace

JointMatch match_joints(const NamedArmature& source, const NamedArmature& target, std::string_view map) {
  const std::vector<MapPair> pairs = read_map(map, source, target);
  std::array<Cast, 2> given;
  for (const MapPair& pair : pairs) {
    for (const int end : {0, 1}) {
      if (pair[end].role) given[1 - end][*pair[end].role] = pair[1 - end].joint;
    }
  }
  std::vector<std::pair<int, int>> extras;
  if (!pairs.empty()) {
    const std::array guesses{humanoid_if_any(source.armature, given[0]),
                             humanoid_if_any(target.armature, given[1])};
    for (const MapPair& pair : pairs) {
      if (pair[0].joint >= 0 && pair[1].joint >= 0 && !share_role(pair, guesses, given))
        extras.emplace_back(pair[0].joint, pair[1].joint);
    }
  }
  JointMatch match{required_humanoid(source, given[0], true), required_humanoid(target, given[1], false),
                   extras};
  for (const auto& [from, to] : pairs) {
    if (to.joint < 0 && !to.role) unmatch(match.source, from.joint);
    if (from.joint >= 0 || from.role) continue;
    unmatch(match.target, to.joint);
    match.unmoved.push_back(to.joint);
  }
  return match;
}

std::string with_role_given(std::string_view map, Role role, std::string_view joint, bool is_of_source) {
  const std::string mark = is_of_source ? "=@" + role.name() : "@" + role.name() + "=";
  std::string result;
  for (const std::string_view entry : entries_of(map)) {
    if (!(is_of_source ? entry.ends_with(mark) : entry.starts_with(mark)))
      result += fmt::format("{},", entry);
  }
  return result + (is_of_source ? std::string(joint) + mark : mark + std::string(joint));
}

}  // namespace kinelab::sim
