#include "sim/contact/collision_resolver.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/aligned.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

bool has_any(const Pair& pair, std::span<const std::uint8_t> flags) {
  return (flags[pair.vertex[0]] | flags[pair.vertex[1]] | flags[pair.vertex[2]] | flags[pair.vertex[3]]) != 0;
}

}  // namespace

void CollisionResolver::detect(const Proxies& proxies, std::span<Move> moves) {
  proxies_ = &proxies;
  moves_ = moves;
  inverse_mass_ = proxies.inverse_mass;
  if (!proxies.yielding.empty()) {
    inverse_mass_ = with_yielding_ = proxies.inverse_mass;
    for (const auto& [vertex, inverse_mass] : proxies.yielding) with_yielding_[vertex] = inverse_mass;
  }
  zones_.reset(moves.size());
  pairs_.clear();
  verdicts_.clear();
  corrected_.clear();
  is_search_complete_ = search({});
  if (is_search_complete_) examine({});
}

CollisionResolver::Outcome CollisionResolver::resolve() {
  bool is_pinched = false;
  for (int attempt = 0; is_search_complete_; ++attempt) {
    if (std::ranges::find(verdicts_, Verdict::threat) == verdicts_.end())
      return is_pinched ? Outcome::pinched : Outcome::clear;
    if (attempt == 0) {
      searched_.assign(moves_.begin(), moves_.end());
      is_corrected_.assign(moves_.size(), 0);
    }
    moved_.clear();
    is_moved_.assign(moves_.size(), 0);
    if (attempt < tolerances.pushing_attempts) {
      push_threats_apart();
    } else {
      is_pinched = !move_zones();
    }
    for (const std::int32_t vertex : moved_) {
      if (!std::exchange(is_corrected_[vertex], 1)) corrected_.push_back(vertex);
    }
    is_search_complete_ = search_displaced();
    if (is_search_complete_) examine(is_moved_);
  }
  pairs_.clear();
  corrected_.clear();
  zones_.join_all();
  zones_.move(*proxies_, inverse_mass_, moves_, corrected_);
  return Outcome::tangled;
}

bool CollisionResolver::search(std::span<const std::uint8_t> is_changed) {
  const bool is_complete =
      broad_phase_.find(*proxies_, is_changed.empty() ? moves_ : searched_, is_changed, pairs_);
  verdicts_.resize(pairs_.size(), Verdict::apart);
  if (contacts_.size() < pairs_.size()) contacts_.resize(pairs_.size());
  return is_complete;
}

// Brings the pairs up to date for the vertices that have gone further than the last search allowed for.
bool CollisionResolver::search_displaced() {
  is_marked_.assign(moves_.size(), 0);
  bool has_displaced = false;
  for (const std::int32_t vertex : moved_) {
    if (glm::distance(moves_[vertex].to, searched_[vertex].to) <= proxies_->of(vertex).slack()) continue;
    searched_[vertex].to = moves_[vertex].to;
    is_marked_[vertex] = 1;
    has_displaced = true;
  }
  if (!has_displaced) return true;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (has_any(pairs_[i], is_marked_)) verdicts_[i] = Verdict::outdated;
  }
  // Zones can take many attempts, and the outdated pairs must not pile up.
  if (2 * std::ranges::count(verdicts_, Verdict::outdated) > std::ssize(verdicts_)) drop_outdated();
  return search(is_marked_);
}

void CollisionResolver::drop_outdated() {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] == Verdict::outdated) continue;
    pairs_[kept] = pairs_[i];
    contacts_[kept] = contacts_[i];
    verdicts_[kept++] = verdicts_[i];
  }
  pairs_.resize(kept);
  verdicts_.resize(kept);
}

// Judges the pairs that have a moved vertex or, with no flags, all of them.
void CollisionResolver::examine(std::span<const std::uint8_t> is_moved) {
  const Proxies& proxies = *proxies_;
  const auto are_alike = [&](const Pair& a, const Pair& b) {
    return a.kind == b.kind && proxies.owner[a.vertex[0]] == proxies.owner[b.vertex[0]] &&
           proxies.owner[a.vertex[3]] == proxies.owner[b.vertex[3]];
  };
  const auto is_fixed = [&](std::int32_t vertex) { return inverse_mass_[vertex] == 0; };
  parallel_chunks(pairs_.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::array<std::uint32_t, max_lanes> chosen{};
    std::array<Screened, max_lanes> screened;
    std::size_t count = 0;
    const auto examine_chosen = [&] {
      screen(moves_, pairs_, {chosen.data(), count}, screened.data());
      const NarrowPhase narrow_phase(proxies, moves_, pairs_[chosen[0]]);
      for (std::size_t i = 0; i < count; ++i)
        verdicts_[chosen[i]] = narrow_phase.examine(pairs_[chosen[i]], screened[i], contacts_[chosen[i]]);
      count = 0;
    };
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      const Pair& pair = pairs_[i];
      if (!is_moved.empty() && (!has_any(pair, is_moved) || verdicts_[i] == Verdict::outdated)) continue;
      // Nothing can be done for a pair that is all fixed, and nothing need be for one inside a zone.
      if (std::ranges::all_of(pair.vertex, is_fixed) || zones_.are_together(pair.vertex)) {
        verdicts_[i] = Verdict::apart;
        continue;
      }
      if (count == max_lanes || (count > 0 && !are_alike(pair, pairs_[chosen[0]]))) examine_chosen();
      chosen[count++] = i;
    }
    if (count > 0) examine_chosen();
  });
}

// With the contacts that share a vertex with them, which would otherwise become the next threats.
void CollisionResolver::push_threats_apart() {
  const Proxies& proxies = *proxies_;
  is_marked_.assign(moves_.size(), 0);
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] != Verdict::threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) is_marked_[vertex] = inverse_mass_[vertex] > 0;
  }
  pushes_.clear();
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] < Verdict::contact || !has_any(pairs_[i], is_marked_)) continue;
    const auto& vertices = pairs_[i].vertex;
    const Spacing spacing = spacing_of(proxies.of(vertices[0]), proxies.of(vertices[3]), pairs_[i].kind);
    float least_gap = spacing.core;
    if (least_gap > 0) {
      const Corners from{moves_[vertices[0]].from, moves_[vertices[1]].from, moves_[vertices[2]].from,
                         moves_[vertices[3]].from};
      least_gap = std::min(least_gap, static_cast<float>(closest(pairs_[i].kind, from).distance));
    }
    pushes_.push_back(
        {contacts_[i], {least_gap, 3 * (spacing.threat - spacing.core), proxies.friction_of(vertices)}});
    for (const std::int32_t vertex : vertices) {
      if (inverse_mass_[vertex] > 0 && !std::exchange(is_moved_[vertex], 1)) moved_.push_back(vertex);
    }
  }
  const Obstacles none;
  const Moving motion{moves_, inverse_mass_, none, 1};
  for (int pass = 0; pass < tolerances.pushing_passes; ++pass) {
    for (const Push& push : pushes_) push_apart(push.contact, motion, push.parting);
    for (const std::int32_t vertex : moved_) keep_out(proxies.of(vertex).obstacles, moves_[vertex]);
  }
}

bool CollisionResolver::move_zones() {
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] == Verdict::threat) zones_.join(pairs_[i].vertex);
  }
  const bool is_followed = zones_.move(*proxies_, inverse_mass_, moves_, moved_);
  for (const std::int32_t vertex : moved_) is_moved_[vertex] = 1;
  return is_followed;
}

}  // namespace kinelab::sim
