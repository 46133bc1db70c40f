// Every three joints along a branch might be a limb. Each gets a score, as a logarithm of how likely it is;
// then pairs of them that mirror each other do, and then a pair of arms with a pair of legs.
#include "sim/retarget/limb_search.hpp"

#include <algorithm>

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

constexpr int most_joints_in_a_bone = 9;  // twist bones, and the helpers that some converters add
constexpr std::size_t limbs_kept = 24, branches_kept = 32, pairs_kept = 12;
constexpr double given_score = 100;

// A human limb. All but the first are shares of the whole limb's length.
struct Proportions {
  LimbBones bones;
  double upper_over_lower;
  double extremity;  // the length of the hand or the foot
  double width;      // between the left one's first joint and the right's
  double farthest_from_fork;
};
constexpr Proportions human_arm{arm_bones, 1.12, 0.28, 0.65, 0.8},
    human_leg{leg_bones, 1.0, 0.22, 0.22, 0.35};

// For a ratio that is usually within a factor of e^spread of what is expected. Cartoons go far beyond that,
// so the penalty soon stops growing as a square.
double fit(double value, double expected, double spread) {
  const double deviations = std::log(std::max(value, 1e-3) / expected) / spread;
  return -2 * std::log1p(deviations * deviations / 4);
}

struct ScoredLimb {
  LimbJoints joints;
  double upper, lower, score;

  double length() const { return upper + lower; }
};

struct ScoredPair {
  LimbPair limbs;
  int fork;
  double length, score;
};

template <class Scored>
void keep_best(std::vector<Scored>& items, std::size_t count) {
  std::ranges::stable_sort(items, std::greater(), &Scored::score);
  if (items.size() > count) items.resize(count);
}

class LimbSearch {
 public:
  LimbSearch(const Armature& armature, const Cast& given)
      : armature_(armature),
        tree_(armature.tree),
        given_(given),
        depths_(tree_.size()),
        tips_(tree_.size()),
        carries_flesh_(tree_.size()) {
    for (int root = 0; root < tree_.size(); ++root) {
      if (tree_.parent(root) >= 0) continue;
      for (const int joint : tree_.subtree(root)) {
        const int parent = tree_.parent(joint);
        depths_[joint] = parent < 0 ? 0 : depths_[parent] + armature.distance(parent, joint);
        tips_[joint] = joint;
        upward_.push_back(joint);
      }
    }
    std::ranges::reverse(upward_);
    for (const int joint : upward_) {
      carries_flesh_[joint] = armature.flesh.empty() || armature.has_flesh(joint);
      for (const int child : tree_.children(joint)) {
        if (depths_[tips_[child]] > depths_[tips_[joint]]) tips_[joint] = tips_[child];
        if (carries_flesh_[child]) carries_flesh_[joint] = true;
      }
    }
  }

  // The best pair that each two branches of a joint hold.
  std::vector<ScoredPair> pairs(const Proportions& human) const {
    std::vector<std::vector<ScoredLimb>> best_below = limbs_by_first_joint(human);
    std::vector<ScoredPair> found;
    for (const int fork : upward_) {
      std::vector<int> branches = tree_.children(fork);
      std::erase_if(branches, [&](int branch) { return best_below[branch].empty(); });
      std::ranges::stable_sort(branches, std::greater(),
                               [&](int branch) { return best_below[branch][0].score; });
      branches.resize(std::min(branches.size(), branches_kept));
      for (std::size_t i = 0; i < branches.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k) {
          if (const auto pair = best_pair(best_below[branches[k]], best_below[branches[i]], fork, human))
            found.push_back(*pair);
        }
        best_below[fork].insert(best_below[fork].end(), best_below[branches[i]].begin(),
                                best_below[branches[i]].end());
      }
      keep_best(best_below[fork], limbs_kept);
    }
    keep_best(found, pairs_kept);
    return found;
  }

 private:
  std::vector<std::vector<ScoredLimb>> limbs_by_first_joint(const Proportions& human) const {
    std::vector<std::vector<ScoredLimb>> limbs(tree_.size());
    for (int end = 0; end < tree_.size(); ++end) {
      int middle = tree_.parent(end);
      for (int i = 0; i < most_joints_in_a_bone && middle >= 0; ++i, middle = tree_.parent(middle)) {
        int first = tree_.parent(middle);
        for (int k = 0; k < most_joints_in_a_bone && first >= 0; ++k, first = tree_.parent(first)) {
          ScoredLimb limb{
              {first, middle, end}, armature_.distance(first, middle), armature_.distance(middle, end)};
          if (!(std::min(limb.upper, limb.lower) > 0.1 * limb.length())) continue;
          limb.score = shape_score(limb, human) + naming_score(limb.joints, human.bones);
          limbs[first].push_back(limb);
        }
      }
    }
    return limbs;
  }

  // Joints inside a bone must lie along it, in every pose.
  double straightness_score(int from, int to) const {
    if (tree_.parent(to) == from) return 0;
    double score = 0, detour = 0;
    for (int j = tree_.parent(to); j != from; j = tree_.parent(j)) {
      // Of several joints in one place, the last has all their turns.
      score -= armature_.distance(j, from) < 1e-6 * armature_.distance(from, to) ? 0.02
               : armature_.meaning(j) == Meaning::twist                          ? 0
                                                                                 : 0.25;
    }
    for (const std::vector<glm::dvec3>& places : armature_.poses) {
      double path = 0;
      for (int j = to; j != from; j = tree_.parent(j))
        path += glm::distance(places[j], places[tree_.parent(j)]);
      detour =
          std::max(detour, (path - glm::distance(places[from], places[to])) / armature_.distance(from, to));
    }
    return score - std::min(30 * detour, 5.0);
  }

  // Of the branch beyond the limb that is most like a hand or a foot. The others may be props.
  double extremity_score(const ScoredLimb& limb, const Proportions& human) const {
    const int end = limb.joints[2];
    const glm::dvec3 lower = armature_.place(end) - armature_.place(limb.joints[1]);
    const auto score_of = [&](glm::dvec3 extremity, double length) {
      if (length < 0.02 * limb.length()) return -1.0;
      const double as_a_foot = 1.5 * std::min(angle_between(lower, extremity) / glm::radians(45.0), 1.0);
      return fit(length / limb.length(), human.extremity, 0.5) + (human.bones == leg_bones ? as_a_foot : 0);
    };
    const std::vector<int>& children = tree_.children(end);
    const glm::dvec3 of_flesh = armature_.has_flesh(end)
                                    ? 2.0 * (armature_.flesh_centers[end] - armature_.place(end))
                                    : glm::dvec3(0);
    double best = children.empty() ? score_of(of_flesh, glm::length(of_flesh)) : -1e9;
    int fingers = 0;
    for (const int child : children) {
      best = std::max(best, score_of(armature_.place(tips_[child]) - armature_.place(end),
                                     depths_[tips_[child]] - depths_[end]));
      fingers += tree_.children(child).empty() ? 0 : 1;
    }
    return best + (human.bones == arm_bones && fingers >= 2 ? std::min(0.5 * fingers, 2.0) : 0);
  }

  double shape_score(const ScoredLimb& limb, const Proportions& human) const {
    const auto [first, middle, end] = limb.joints;
    return 1.5 * std::log(limb.length()) + fit(limb.upper / limb.lower, human.upper_over_lower, 0.2) +
           straightness_score(first, middle) + straightness_score(middle, end) +
           extremity_score(limb, human) - (carries_flesh_[middle] ? 0 : 8) -
           (armature_.names[end].empty() ? 1 : 0);
  }

  double naming_score(const LimbJoints& joints, const LimbBones& bones) const {
    double score = 0;
    for (int i = 0; i < 3; ++i) {
      score += name_score(armature_.meaning(joints[i]), bones[i]);
      if (given_(bones[i], 0) == joints[i] || given_(bones[i], 1) == joints[i]) score += given_score;
    }
    return score;
  }

  std::optional<ScoredPair> best_pair(std::span<const ScoredLimb> these, std::span<const ScoredLimb> those,
                                      int fork, const Proportions& human) const {
    std::optional<ScoredPair> best;
    for (const ScoredLimb& a : these) {
      for (const ScoredLimb& b : those) {
        const double length = (a.length() + b.length()) / 2;
        const auto from_fork = [&](const ScoredLimb& limb) {
          return (depths_[limb.joints[0]] - depths_[fork]) / length;
        };
        const double unlike = std::abs(std::log(a.upper / b.upper)) + std::abs(std::log(a.lower / b.lower)) +
                              std::abs(from_fork(a) - from_fork(b));
        const bool is_vouched_for =
            naming_score(a.joints, human.bones) >= 6 && naming_score(b.joints, human.bones) >= 6;
        if (unlike > 0.4 && !is_vouched_for) continue;
        const double score =
            a.score + b.score - 10 * std::min(unlike, 0.5) +
            2 * fit(armature_.distance(a.joints[0], b.joints[0]) / length, human.width, 0.35) -
            4 * std::max(from_fork(a) - human.farthest_from_fork, 0.0);
        if (!best || score > best->score) best = {{a.joints, b.joints}, fork, length, score};
      }
    }
    if (best)
      best->score += 3 * std::log(best->length);  // fingers and plaits come in pairs too, but are short
    return best;
  }

  const Armature& armature_;
  const JointTree& tree_;
  const Cast& given_;
  std::vector<int> upward_;     // children first
  std::vector<double> depths_;  // along the bones from the root
  std::vector<int> tips_;       // the deepest joint of each subtree
  std::vector<bool> carries_flesh_;
};

bool are_apart(const JointTree& tree, const ScoredPair& arms, const ScoredPair& legs) {
  for (const LimbJoints& arm : arms.limbs) {
    for (const LimbJoints& leg : legs.limbs) {
      if (tree.is_in_subtree(arm[0], leg[0]) || tree.is_in_subtree(leg[0], arm[0])) return false;
    }
  }
  return tree.fork_of(arms.fork, legs.fork) >= 0;
}

double body_score(const Armature& armature, const ScoredPair& arms, const ScoredPair& legs) {
  double in_line = -1;  // the legs with the trunk, in the pose that has them most so
  for (const std::vector<glm::dvec3>& places : armature.poses) {
    const glm::dvec3 hips = middle_of(legs.limbs, 0, places);
    in_line = std::max(in_line, glm::dot(direction_of(middle_of(arms.limbs, 0, places) - hips),
                                         direction_of(hips - middle_of(legs.limbs, 2, places))));
  }
  const double trunk = glm::distance(middle_of(arms.limbs, 0, armature.poses.back()),
                                     middle_of(legs.limbs, 0, armature.poses.back()));
  return arms.score + legs.score + 4 * in_line + 2 * fit(trunk / legs.length, 0.56, 0.35) +
         fit(arms.length / legs.length, 0.65, 0.3) -
         (armature.tree.is_in_subtree(legs.fork, arms.fork) ? 5 : 0);
}

}  // namespace

double name_score(Meaning meaning, Bone bone) {
  using enum Meaning;
  const auto score = [meaning](Meaning sure, std::initializer_list<Meaning> possible) {
    return meaning == unknown ? 0 : meaning == sure ? 4 : std::ranges::count(possible, meaning) > 0 ? 3 : -4;
  };
  if (bone == Bone::upper_arm) return score(upper_arm, {arm, shoulder});
  if (bone == Bone::forearm) return score(forearm, {arm});
  if (bone == Bone::hand) return meaning == arm ? 0 : score(hand, {});
  if (bone == Bone::thigh) return score(thigh, {leg, hip});
  if (bone == Bone::shin) return score(shin, {leg});
  return meaning == leg ? 0 : score(foot, {});
}

std::optional<FourLimbs> find_limbs(const Armature& armature, const Cast& given) {
  const LimbSearch search(armature, given);
  const std::vector<ScoredPair> leg_pairs = search.pairs(human_leg);
  std::optional<FourLimbs> best;
  double best_score = -1e300;
  for (const ScoredPair& arms : search.pairs(human_arm)) {
    for (const ScoredPair& legs : leg_pairs) {
      const double score = body_score(armature, arms, legs);
      if (score <= best_score || !are_apart(armature.tree, arms, legs)) continue;
      best_score = score;
      best = {arms.limbs, legs.limbs};
    }
  }
  return best;
}

}  // namespace kinelab::sim
