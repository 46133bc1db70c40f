#include "sim/contact/round.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/core/contact_timer.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

void ContactRound::start(const Surface& surface, const PackedParticles& particles,
                         std::span<const float> is_free, std::optional<std::size_t> held,
                         std::span<const Touch> touches) {
  const ContactTimer timer;
  before_.resize(particles.size());
  parallel_chunks(particles.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    std::copy(particles.data() + begin, particles.data() + end, before_.data() + begin);
  });
  yields_.assign(is_free.begin(), is_free.end());
  yields_.resize(surface.rest.size());
  // The hand would keep up any speed that a touch gave it, and shake the cloth. But it must yield at the end,
  // or it could drag its particle through a layer.
  if (held) yields_[*held] = 0;
  if (!touches.empty()) layers_.start(touches, yields_, particles);
  if (held) yields_[*held] = 1;
}

void ContactRound::hold_layers_apart(PackedParticles& particles, const Obstacles& obstacles, float duration) {
  const ContactTimer timer;
  layers_.hold_apart(particles, obstacles, duration);
}

ContactRound::Result ContactRound::finish(const Surface& surface, PackedParticles& particles,
                                          const Obstacles& obstacles, float duration) {
  const ContactTimer timer;
  moves_.resize(yields_.size());
  parallel_chunks(moves_.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) moves_[i] = {before_[i].position, particles[i].position};
  });
  const bool was_orderly = self_contact_.resolve({{moves_, yields_, obstacles, duration}, surface}, found_);
  farthest_.resize((moves_.size() + particle_chunk - 1) / particle_chunk);
  parallel_chunks(moves_.size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    float farthest = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const glm::vec4 position(moves_[i].to, 0);
      const glm::vec4 correction = position - particles[i].position;
      if (correction == glm::vec4(0)) continue;
      particles[i] = {position, particles[i].velocity + correction * (1 / duration)};
      farthest = std::max(farthest, glm::length(correction));
    }
    farthest_[begin / particle_chunk] = farthest;
  });
  return {std::ranges::max(farthest_), was_orderly};
}

}  // namespace kinelab::sim
