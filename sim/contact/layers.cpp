#include "sim/contact/layers.hpp"

#include <algorithm>

#include "sim/contact/touch_batches.hpp"

namespace kinelab::sim {

struct Layers::Workspace {
  TouchBatches batches;
  std::vector<float> is_free;  // as the batches have it; empty until they are made
};

void Layers::start(std::span<const Touch> touches, std::span<const Move> moves, std::size_t particles) {
  touches_.assign(touches.begin(), touches.end());
  vertices_.clear();
  for (const Move& move : moves) vertices_.push_back({.position = {move.to, 0}});
  particles_ = particles;
  workspace_->is_free.clear();
}

void Layers::hold_apart(Vec3Array& positions, Vec3Array& velocities, std::span<const float> is_free,
                        const Obstacles& obstacles, float duration) {
  if (touches_.empty()) return;
  TouchBatches& batches = workspace_->batches;
  if (!std::ranges::equal(is_free, workspace_->is_free)) {
    workspace_->is_free.assign(is_free.begin(), is_free.end());
    batches.start(touches_, is_free, vertices_);
  }
  pack(positions, velocities, particles_, vertices_);
  batches.hold_apart(vertices_, obstacles, duration);
  unpack(vertices_, particles_, positions, velocities);
}

}  // namespace kinelab::sim
