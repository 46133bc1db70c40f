#include "sim/retarget/joint_names.hpp"

#include <map>
#include <string>
#include <vector>

#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

Meaning meaning_of_word(std::string_view word) {
  using enum Meaning;
  static const auto vocabulary = [] {
    const std::pair<Meaning, std::string_view> lists[] = {
        {hips, "hips pelvis"},
        {spine, "spine chest upperchest abdomen torso thorax lowerback upperback ribcage"},
        {neck, "neck lowerneck upperneck"},
        {head, "head skull"},
        {clavicle, "clavicle collar collarbone clav scapula"},
        {shoulder, "shoulder shldr"},
        {upper_arm, "upperarm uparm armupper humerus"},
        {arm, "arm"},
        {forearm, "forearm lowerarm loarm lowarm armlower elbow radius"},
        {hand, "hand wrist"},
        {hip, "hip"},
        {thigh, "thigh upleg upperleg legupper femur"},
        {leg, "leg"},
        {shin, "shin calf lowerleg loleg lowleg leglower knee tibia"},
        {foot, "foot ankle"},
        {toes, "toe toes toebase ball forefoot"},
        {thumb, "thumb"},
        {index, "index"},
        {middle, "middle mid"},
        {ring, "ring"},
        {little, "little pinky pinkie"},
        {finger, "finger fingers"},
        {twist, "twist roll"},
        {other,
         "ik pole target ctrl control mch org vis tweak helper share corrective assimp hipjoint "
         "end nub leaf tip site heel palm carpal metacarpal "
         "prop weapon sword shield gun socket attach "
         "sec skirt dress coat cape cloth sleeve hair tail wing breast bust eye jaw tongue ear"}};
    std::map<std::string_view, Meaning> words;
    for (const auto& [meaning, list] : lists) {
      for (const std::string_view known : split(list, ' ')) words.emplace(known, meaning);
    }
    return words;
  }();
  const auto found = vocabulary.find(word);
  return found == vocabulary.end() ? unknown : found->second;
}

// The runs of letters after any namespace, in lower case. A capital starts a word: LHipJoint has three.
std::vector<std::string> words_of(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  const auto is_upper = [&](std::size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
  const auto is_lower = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!is_upper(i) && !is_lower(i)) continue;
    const bool follows_letter = i > 0 && (is_upper(i - 1) || is_lower(i - 1));
    if (!follows_letter || (is_upper(i) && (is_lower(i - 1) || is_lower(i + 1)))) words.emplace_back();
    words.back() += static_cast<char>(name[i] | 32);
  }
  return words;
}

// Takes the side out of the words, also where it is joined to one, as in lfemur.
int take_side(std::vector<std::string>& words) {
  constexpr std::pair<std::string_view, int> marks[] = {{"left", 0}, {"right", 1}, {"lf", 0},
                                                        {"rt", 1},   {"l", 0},     {"r", 1}};
  for (const auto& [mark, side] : marks) {
    if (std::erase(words, mark) > 0) return side;
  }
  for (std::string& word : words) {
    for (const auto& [mark, side] : marks) {
      if (meaning_of_word(word) != Meaning::unknown || word.size() <= mark.size()) break;
      const std::string rest = word.starts_with(mark) ? word.substr(mark.size())
                               : word.ends_with(mark) ? word.substr(0, word.size() - mark.size())
                                                      : "";
      if (meaning_of_word(rest) == Meaning::unknown) continue;
      word = rest;
      return side;
    }
  }
  return -1;
}

}  // namespace

JointName read_joint_name(std::string_view name) {
  using enum Meaning;
  if (name.starts_with("__")) return {other};  // MakeHuman's links between bones that do not touch
  std::vector<std::string> words = words_of(name);
  const int side = take_side(words);
  // The meanings are in order from the general to the particular, so LeftHandIndex1 is a finger and
  // LeftHandIndex_end is not. Two words that make one, as "fore" and "arm" do, are read as that.
  Meaning meaning = unknown;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Meaning of_two = i + 1 < words.size() ? meaning_of_word(words[i] + words[i + 1]) : unknown;
    const Meaning found = of_two == unknown ? meaning_of_word(words[i]) : of_two;
    if (of_two != unknown) ++i;
    const bool names_a_finger = meaning >= thumb && meaning <= little;
    if ((found == finger && names_a_finger) || (found == middle && meaning == spine)) continue;
    meaning = meaning == finger && found >= thumb ? found : std::max(meaning, found);
  }
  if (meaning == hip && side < 0) return {hips};
  if (meaning == hips && side >= 0) return {other, side};
  return {meaning, side};
}

}  // namespace kinelab::sim
