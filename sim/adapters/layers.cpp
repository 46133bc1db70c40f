#include "sim/contact/layers.hpp"

#include <algorithm>

#include "sim/contact/contact_batches.hpp"
#include "sim/contact/push_apart.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

struct Layers::Workspace {
  Proxies proxies;  // empty until the batches are made
  ContactBatches batches;
  std::vector<Move> moves;
};

void Layers::start(std::span<const Contact> contacts, std::span<const Move> moves, std::size_t particles) {
  require(particles <= moves.size(), "there are {} particles, but only {} moves", particles, moves.size());
  require_vertices(contacts, moves.size());
  contacts_.assign(contacts.begin(), contacts.end());
  vertices_.clear();
  for (const Move& move : moves) vertices_.push_back({.position = {move.to, 0}});
  particles_ = particles;
  workspace_->proxies.reset(0);
}

void Layers::hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                        const Obstacles& obstacles, float duration) {
  if (contacts_.empty()) return;
  require_vertices(contacts_, is_free.size());
  require_valid(obstacles);
  require_positive("the duration", duration);
  auto& [proxies, batches, moves] = *workspace_;
  is_free = is_free.first(std::min(is_free.size(), vertices_.size()));
  if (proxies.list.empty() || proxies.list[0].friction != obstacles.friction ||
      !std::ranges::equal(is_free, proxies.inverse_mass)) {
    proxies.reset(is_free.size());
    proxies.add({.count = static_cast<std::int32_t>(is_free.size()), .friction = obstacles.friction});
    proxies.inverse_mass.assign(is_free.begin(), is_free.end());
    batches.start(proxies, contacts_, vertices_);
  }
  moves.clear();
  for (const PackedParticle& vertex : vertices_) moves.push_back({.from = vertex.position});
  pack(positions, velocities, particles_, vertices_);
  batches.hold_apart(vertices_, duration);
  for (const Contact& contact : contacts_) {
    for (const std::int32_t vertex : contact.vertex) {
      moves[vertex].to = vertices_[vertex].position;
      if (is_free[vertex] > 0) keep_out(obstacles, moves[vertex]);
      vertices_[vertex].position = {moves[vertex].to, 0};
    }
  }
  unpack(vertices_, particles_, positions, velocities);
}

}  // namespace kinelab::sim
