#pragma once

#include "sim/contact/proxy.hpp"
#include "sim/contact/screen.hpp"

namespace kinelab::sim {

enum class Verdict : std::uint8_t {
  outdated,  // a later search has looked at one of its vertices again
  apart,
  contact,  // it ends within reach, or soon will
  threat    // it comes so near on the way that it may cross
};

// Judges pairs of one kind between two proxies.
class NarrowPhase {
 public:
  // For pairs like this one.
  NarrowPhase(const Proxies& proxies, std::span<const Move> moves, const Pair& pair);

  // Fills in the contact, unless the pair is apart.
  Verdict examine(const Pair& pair, const Screened& screened, Contact& contact) const;

 private:
  // Nothing if the pair never collides.
  std::optional<Spacing> spacing_within_one(const Pair& pair) const;
  bool starts_attached(const Pair& pair) const;
  bool is_on_inner_edge(const Contact& contact) const;
  double distance_at_rest(const Pair& pair) const;

  const Proxies& proxies_;
  std::span<const Move> moves_;
  const Proxy &first_, &second_;
  Spacing spacing_;
};

}  // namespace kinelab::sim
