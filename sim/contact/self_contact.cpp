#include "sim/contact/self_contact.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "sim/contact/screen.hpp"
#include "sim/core/packed.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

// These are shares of the surface's thickness. Vertices hold layers apart, so edges, whose pairs are many
// more, can have less.
constexpr float edge_share = 0.5F;
constexpr float threat_share = 0.05F;
// A pair that the search left out keeps its plane until both its parts have moved this far.
constexpr float slack_share = (edge_share - threat_share) / 2;

constexpr float rest_share = 0.75F;  // of a pair's thickness; the rest keeps a resting pair within reach

// A pair is a touch already if this many more moves like its last would make it one. It is then stopped
// gently as it arrives, and not by a correction afterwards.
constexpr float foresight = 1;

constexpr int pushing_rounds = 5, passes = 4;
constexpr std::size_t most_pairs_per_vertex = 300;

bool has_any(const Pair& pair, const std::vector<std::uint8_t>& flags) {
  return (flags[pair.vertex[0]] | flags[pair.vertex[1]] | flags[pair.vertex[2]] | flags[pair.vertex[3]]) != 0;
}

// Whether the closest points are a vertex and a face or an edge, or the insides of two edges. Any other pair
// has neighbours that hold the same parts apart.
bool is_telling(PairKind kind, const glm::vec4& weights) {
  int zeros = 0;
  for (int i = 0; i < 4; ++i) zeros += std::abs(weights[i]) < 1e-5F ? 1 : 0;
  return zeros <= (kind == PairKind::vertex_triangle ? 1 : 0);
}

}  // namespace

bool SelfContact::resolve(const Problem& problem, std::vector<Touch>& touches) {
  const std::size_t count = problem.moves.size();
  zoned_.clear();
  is_moved_.assign(count, 1);
  zone_parent_.resize(count);
  std::iota(zone_parent_.begin(), zone_parent_.end(), 0);

  for (int round = 0; round == 0 ? search_all(problem) : search_strays(problem); ++round) {
    if (!examine_moved(problem)) {
      touches.clear();
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        if (verdicts_[i] == Verdict::touch) touches.push_back(touches_[i]);
      }
      return true;
    }
    if (round < pushing_rounds) {
      push_threats_apart(problem, touches);
    } else {
      join_zones(problem);
      move_zones(problem);
    }
  }
  touches.clear();
  zoned_.resize(count);
  std::iota(zoned_.begin(), zoned_.end(), 0);
  std::fill(zone_parent_.begin(), zone_parent_.end(), 0);
  move_zones(problem);
  return false;
}

bool SelfContact::search_all(const Problem& problem) {
  const std::span<const Move> moves = problem.moves;
  // A motion that all share brings no pair nearer, and would only lengthen the boxes. A sample tells it well
  // enough.
  constexpr std::size_t stride = 7;
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < moves.size(); i += stride) sum += moves[i].to - moves[i].from;
  drift_ = sum / std::ceil(static_cast<float>(moves.size()) / stride);
  searched_.resize(moves.size());
  parallel_chunks(moves.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) searched_[i] = {moves[i].from, moves[i].to - drift_};
  });
  is_marked_.assign(moves.size(), 1);
  pairs_.clear();
  verdicts_.clear();
  return search_marked(problem);
}

// Brings the pairs up to date for the vertices that have gone further than the last search allowed for.
bool SelfContact::search_strays(const Problem& problem) {
  const std::span<const Move> moves = problem.moves;
  const float slack = slack_share * problem.surface.thickness;
  is_marked_.assign(moves.size(), 0);
  bool has_strays = false;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (!is_moved_[i]) continue;
    const glm::vec3 strayed = moves[i].to - drift_ - searched_[i].to;
    if (dot(strayed, strayed) < slack * slack) continue;
    searched_[i].to = moves[i].to - drift_;
    is_marked_[i] = 1;
    has_strays = true;
  }
  if (!has_strays) return true;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (has_any(pairs_[i], is_marked_)) verdicts_[i] = Verdict::outdated;
  }
  // Zones can take many rounds, and the outdated pairs must not pile up.
  if (2 * std::ranges::count(verdicts_, Verdict::outdated) > std::ssize(verdicts_)) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      if (verdicts_[i] == Verdict::outdated) continue;
      pairs_[kept] = pairs_[i];
      touches_[kept] = touches_[i];
      verdicts_[kept++] = verdicts_[i];
    }
    pairs_.resize(kept);
    verdicts_.resize(kept);
  }
  return search_marked(problem);
}

bool SelfContact::search_marked(const Problem& problem) {
  const float thickness = problem.surface.thickness;
  const bool is_complete =
      search_.find({problem.surface, searched_, is_marked_, thickness, edge_share * thickness,
                    most_pairs_per_vertex * searched_.size(), foresight},
                   pairs_);
  verdicts_.resize(pairs_.size(), Verdict::apart);
  if (touches_.size() < pairs_.size()) touches_.resize(pairs_.size());
  return is_complete;
}

// A pair that is all fixed, or all in one zone, cannot cross.
bool SelfContact::is_exempt(const Problem& problem, const Pair& pair) const {
  const auto is_fixed = [&](std::int32_t vertex) { return problem.is_free[vertex] == 0; };
  const auto in_first_zone = [&](std::int32_t vertex) {
    return zone_parent_[vertex] == zone_parent_[pair.vertex[0]];
  };
  return std::ranges::all_of(pair.vertex, is_fixed) ||
         (!zoned_.empty() && std::ranges::all_of(pair.vertex, in_first_zone));
}

SelfContact::Verdict SelfContact::examine(const Problem& problem, const Pair& pair, const Screened& screened,
                                          Touch& touch) const {
  if (is_exempt(problem, pair)) return Verdict::apart;
  const auto corners = [&](const auto& position) {
    return Corners{position(pair.vertex[0]), position(pair.vertex[1]), position(pair.vertex[2]),
                   position(pair.vertex[3])};
  };
  float thickness = problem.surface.thickness * (pair.kind == PairKind::edge_edge ? edge_share : 1);
  if (problem.surface.has_tight_spots) {
    const Corners rest = corners([&](std::int32_t vertex) { return problem.surface.rest[vertex]; });
    thickness = std::min(thickness, 0.6F * static_cast<float>(closest(pair.kind, rest).distance));
  }
  const float too_near = std::min(threat_share * problem.surface.thickness, thickness / 4);
  const auto contact = [&](glm::vec4 weights, glm::vec3 normal, double distance, bool is_threat) {
    if (!is_threat && (distance >= thickness || !is_telling(pair.kind, weights))) return Verdict::apart;
    touch = {pair.vertex, weights, normal, rest_share * thickness};
    return is_threat ? Verdict::threat : Verdict::touch;
  };
  if (std::min(screened.gap_before, screened.gap_after) > too_near) {
    const float closing = std::max(screened.gap_before - screened.gap_after, 0.0F);
    return contact(screened.weights, screened.normal, screened.distance - foresight * closing, false);
  }

  const Corners from = corners([&](std::int32_t vertex) { return problem.moves[vertex].from; });
  const Corners to = corners([&](std::int32_t vertex) { return problem.moves[vertex].to; });
  // A pair that starts too near may stay so, but not come nearer. One that starts touching has no sides.
  const double limit = std::min<double>(too_near, 0.99 * closest(pair.kind, from).distance);
  if (limit < 1e-9) return Verdict::apart;
  const std::optional<Closest> approach = first_approach(pair.kind, from, to, limit);
  const Closest nearest = approach ? *approach : closest(pair.kind, to);
  return contact(nearest.weights, nearest.normal, nearest.distance, approach || nearest.distance < limit);
}

// True if any pair is a threat.
bool SelfContact::examine_moved(const Problem& problem) {
  parallel_chunks(pairs_.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::array<std::uint32_t, max_lanes> chosen{};
    std::array<Screened, max_lanes> screened;
    std::size_t count = 0;
    const auto examine_chosen = [&] {
      screen(problem.moves, pairs_, {chosen.data(), count}, screened.data());
      for (std::size_t i = 0; i < count; ++i) {
        verdicts_[chosen[i]] = examine(problem, pairs_[chosen[i]], screened[i], touches_[chosen[i]]);
      }
      count = 0;
    };
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      if (!has_any(pairs_[i], is_moved_) || verdicts_[i] == Verdict::outdated) continue;
      if (count == max_lanes || (count > 0 && pairs_[i].kind != pairs_[chosen[0]].kind)) examine_chosen();
      chosen[count++] = i;
    }
    examine_chosen();
  });
  std::fill(is_moved_.begin(), is_moved_.end(), 0);
  return std::ranges::find(verdicts_, Verdict::threat) != verdicts_.end();
}

// With the touches that share a vertex with them, which would otherwise become the next threats.
void SelfContact::push_threats_apart(const Problem& problem, std::vector<Touch>& touches) {
  is_marked_.assign(is_moved_.size(), 0);
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] != Verdict::threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) is_marked_[vertex] = 1;
  }
  touches.clear();
  pushed_.clear();
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (!has_any(pairs_[i], is_marked_) || verdicts_[i] < Verdict::touch) continue;
    touches.push_back(touches_[i]);
    for (const std::int32_t vertex : pairs_[i].vertex) {
      if (!std::exchange(is_moved_[vertex], 1) && problem.is_free[vertex] > 0) pushed_.push_back(vertex);
    }
  }
  for (int pass = 0; pass < passes; ++pass) {
    push_apart(touches, problem, 3 * threat_share * problem.surface.thickness);
    for (const std::int32_t vertex : pushed_) keep_out(problem.obstacles, problem.moves[vertex]);
  }
}

std::int32_t SelfContact::zone_of(std::int32_t vertex) {
  while (zone_parent_[vertex] != vertex) vertex = zone_parent_[vertex] = zone_parent_[zone_parent_[vertex]];
  return vertex;
}

void SelfContact::join_zones(const Problem& problem) {
  is_marked_.assign(problem.moves.size(), 0);
  for (const std::int32_t vertex : zoned_) is_marked_[vertex] = 1;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (verdicts_[i] != Verdict::threat) continue;
    for (const std::int32_t vertex : pairs_[i].vertex) {
      if (!std::exchange(is_marked_[vertex], 1)) zoned_.push_back(vertex);
      zone_parent_[zone_of(vertex)] = zone_of(pairs_[i].vertex[0]);
    }
  }
}

// Each zone makes the mean of its vertices' moves, which keeps its momentum.
void SelfContact::move_zones(const Problem& problem) {
  zones_.resize(problem.moves.size());
  for (const std::int32_t vertex : zoned_) {
    zone_parent_[vertex] = zone_of(vertex);
    zones_[vertex] = {glm::vec3(0), 0, problem.moves[vertex].from.y, false};
  }
  for (const std::int32_t vertex : zoned_) {
    const Move& move = problem.moves[vertex];
    Zone& zone = zones_[zone_parent_[vertex]];
    zone = {zone.sum + (move.to - move.from), zone.count + 1, std::min(zone.lowest, move.from.y),
            zone.is_fixed || problem.is_free[vertex] == 0};
  }
  for (const std::int32_t vertex : zoned_) {
    const Zone& zone = zones_[zone_parent_[vertex]];
    glm::vec3 shift = zone.sum / zone.count;
    if (problem.obstacles.ground) shift.y = std::max(shift.y, -zone.lowest);
    Move& move = problem.moves[vertex];
    move.to = zone.is_fixed ? move.from : move.from + shift;
    is_moved_[vertex] = 1;
  }
}

}  // namespace kinelab::sim
