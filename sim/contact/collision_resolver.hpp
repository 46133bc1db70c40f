#pragma once

#include "sim/contact/broad_phase.hpp"
#include "sim/contact/impact_zones.hpp"
#include "sim/contact/narrow_phase.hpp"
#include "sim/contact/push_apart.hpp"

namespace kinelab::sim {

// Changes the ends of the vertices' moves so that nothing passes through anything. It follows Bridson, Fedkiw
// and Anderson, "Robust Treatment of Collisions, Contact and Friction for Cloth Animation", 2002:
//
//   1. Pairs that would come too near on the way, the threats, are pushed apart a few times.
//   2. What is left is gathered into impact zones.
//   3. Pairs that end within reach, or soon will, are handed back as contacts. The caller holds them apart at
//      short intervals until the next search, so that things at rest never come to the first two stages.
//
// It holds only working memory.
class CollisionResolver {
 public:
  enum class Outcome {
    clear,
    pinched,  // fixed things that move differently closed on something, which may have passed into them
    tangled   // there were too many pairs to look at, so everything was moved as one zone
  };

  // Call it whenever the proxies have changed, other than in their masses and motions.
  void forget() { broad_phase_.forget(); }

  // Finds the contacts and threats of moves that start with no crossing. Both arguments must last until
  // resolve().
  void detect(const Proxies& proxies, std::span<Move> moves);
  Outcome resolve();

  // Calls visit(pair, contact, is_threat) for each pair that is a contact or a threat.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      if (verdicts_[i] >= Verdict::contact) visit(pairs_[i], contacts_[i], verdicts_[i] == Verdict::threat);
    }
  }
  // The vertices whose moves resolve() may have changed, each once.
  std::span<const std::int32_t> corrected() const { return corrected_; }

 private:
  struct Push {
    Contact contact;
    Parting parting;
  };

  bool search(std::span<const std::uint8_t> is_changed);
  bool search_displaced();
  void drop_outdated();
  void examine(std::span<const std::uint8_t> is_moved);
  void push_threats_apart();
  bool move_zones();

  const Proxies* proxies_ = nullptr;
  std::span<Move> moves_;
  std::span<const float> inverse_mass_;
  std::vector<float> with_yielding_;
  BroadPhase broad_phase_;
  ImpactZones zones_;
  bool is_search_complete_ = true;
  std::vector<Move> searched_;  // the moves that the pairs were found for
  std::vector<Pair> pairs_;
  std::vector<Verdict> verdicts_;  // for each pair
  std::vector<Contact> contacts_;  // for each pair that is a contact or a threat
  std::vector<Push> pushes_;
  std::vector<std::int32_t> moved_, corrected_;                    // by the last attempt, and by any
  std::vector<std::uint8_t> is_moved_, is_corrected_, is_marked_;  // for each vertex
};

}  // namespace kinelab::sim
