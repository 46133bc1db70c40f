#pragma once

#include "sim/contact/collision_resolver.hpp"
#include "sim/contact/contact_batches.hpp"
#include "sim/contact/impulse_solver.hpp"
#include "sim/contact/persistence.hpp"

namespace kinelab::sim {

// What the last search found, to be held apart until the next.
struct Contacts {
  std::vector<Contact> of_cloth;
  std::vector<glm::vec3> offsets;       // of each of those from its anchor, or none
  std::vector<TrackedContact> tracked;  // sorted

  bool empty() const { return of_cloth.empty() && tracked.empty(); }
};

// One round of contact, from one search to the next. The caller moves the particles between start() and
// detect(), and holds the contacts apart now and then. It holds only working memory.
class ContactRound {
 public:
  void forget() { resolver_.forget(); }

  void start(const Proxies& proxies, const PackedParticles& particles, const Contacts& held);
  // For the motion of the `duration` seconds since the last call.
  void hold_cloth_apart(PackedParticles& particles, float duration);
  // After the last of those, if the contacts are to persist into the next round.
  void note_anchors(const PackedParticles& particles, const Contacts& held);

  // Searches the moves since start(). True if a tracked contact that was not held has struck, in which case
  // the round had better be taken again.
  bool detect(const Proxies& proxies, const PackedParticles& particles, const Contacts& held);
  // Corrects the particles so that nothing has crossed since start(), `duration` seconds ago.
  CollisionResolver::Outcome correct(const Proxies& proxies, PackedParticles& particles, float duration);
  // The farthest that that moved a particle of each proxy, in metres.
  std::span<const float> corrections() const { return corrections_; }
  // How far a sample of the bodies' particles went in the round, on average, in metres.
  float mean_move(const Proxies& proxies) const;

  // One of these ends the round. The first replaces the contacts with those that were found.
  void keep(const Proxies& proxies, Contacts& held);
  // The second puts the particles back, and adds the impacts that were found to the contacts.
  void take_back(const Proxies& proxies, PackedParticles& particles, Contacts& held);

 private:
  CollisionResolver resolver_;
  ContactBatches batches_;
  PackedParticles before_;
  std::vector<Move> moves_;
  std::vector<float> corrections_;
  std::vector<TrackedContact> tracked_;
  std::vector<Contact> found_;
  std::vector<glm::vec3> offsets_;
  Persistence persistence_;
};

}  // namespace kinelab::sim
