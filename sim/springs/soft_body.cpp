#include "sim/springs/soft_body.hpp"

#include <fmt/core.h>

#include <atomic>
#include <glm/geometric.hpp>
#include <utility>

#include "sim/contact/round.hpp"
#include "sim/contact/round_rate.hpp"
#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"
#include "sim/springs/packed_stepper.hpp"
#include "sim/springs/wind.hpp"

namespace kinelab::sim {

namespace {

// Layers that touch are held apart more often: at least this many times a second, and for each radian of one
// spring's vibration. Pushed any less often, stiff springs turn each push into more energy than it took out.
constexpr float least_pushes_per_second = 1200, pushes_per_radian = 1.1F;
// For the same reason, while layers touch `auto` raises the dampers to at least this times √(k·m).
constexpr float least_contact_damping = 0.3F;

constexpr double most_substeps = 1e7;

// A body falls asleep when no particle has gone this far in this long. Under weak gravity, or in a fine mesh,
// the distance is less.
constexpr float still_distance = 5e-3F;  // m
constexpr double still_time = 0.5;       // s

bool is_always_stable(const SoftBody::Constants& constants) {
  return constants.scheme.kind == Scheme::Kind::automatic && constants.substeps == 0;
}

}  // namespace

struct SoftBody::Workspace {
  Stepper stepper;
  PackedStepper packed_stepper;
  Particles unpacked;
  BallContact ball_contact;
  ContactRound round;
  std::vector<Ball> balls_before;  // the round
  Vec3Array outside_force;
};

SoftBody::SoftBody(Shape shape, const Shape& fixture)
    : shape_(std::make_shared<Shape>(std::move(shape))),
      fixture_(std::make_shared<Shape>(fixture)),
      network_(std::make_shared<Network>(*shape_, constants_.scales)),
      round_rate_(round_rate::least) {
  // There is room for the reach of any network of these springs. One vector more keeps x, y and z from
  // competing for the same sets of the cache.
  std::size_t reach = 0;
  for (const Spring& spring : shape_->springs) reach = std::max<std::size_t>(reach, spring.b - spring.a);
  stride_ = padded_to_lanes(size()) + padded_to_lanes(reach) + max_lanes;
  particles_.resize(padded_to_lanes(size() + fixture.positions.size()));
  for (std::size_t i = 0; i < size(); ++i) particles_[i].position = {shape_->positions[i], 0};
  for (std::size_t i = 0; i < fixture.positions.size(); ++i)
    particles_[size() + i].position = {fixture.positions[i], 0};
  pin({});
}

void SoftBody::configure(const Constants& constants) {
  if (constants == constants_) return;
  constants_ = constants;
  if (constants.scales != network_->scales) network_ = std::make_shared<Network>(*shape_, constants.scales);
  if (!constants.self_collision) touches_.clear();
  if (constants.self_collision && !surface_) {
    auto surface = std::make_shared<Surface>();
    surface->add(shape_->positions, shape_->triangles);
    surface->add(fixture_->positions, fixture_->triangles);
    surface_ = std::move(surface);
  }
  still_for_ = 0;
}

void SoftBody::pin(std::span<const std::size_t> pinned) {
  is_free_.assign(padded_to_lanes(size()), 0);
  std::fill_n(is_free_.begin(), size(), 1);
  for (const std::size_t particle : pinned) {
    is_free_.at(particle) = 0;
    particles_[particle].velocity = glm::vec4(0);
  }
  still_for_ = 0;
}

void SoftBody::push(std::size_t particle, glm::vec3 force, int steps) {
  push_ = {particle, force, steps};
  round_rate_ = std::max(round_rate_, round_rate::after_a_push);
  still_for_ = 0;
}

void SoftBody::hold(std::size_t particle, glm::vec3 target) {
  hand_ = {particle, target};
  still_for_ = 0;
}

void SoftBody::let_go() { hand_.reset(); }

void SoftBody::set_motion(std::size_t particle, glm::vec3 position, glm::vec3 velocity) {
  particles_[particle] = {{position, 0}, {velocity, 0}};
  touches_.clear();
  still_for_ = 0;
}

void SoftBody::add_ball(const Ball& ball) {
  balls_.push_back(ball);
  still_for_ = 0;
}

bool SoftBody::is_asleep() const { return still_for_ >= still_time; }

Dynamics SoftBody::dynamics() const {
  const Constants& c = constants_;
  const float particle_mass = c.mass / static_cast<float>(size());
  const float least_damper = is_rubbing_ ? least_contact_damping * std::sqrt(c.spring * particle_mass) : 0;
  return {*network_, c.spring,   std::max(c.damper, least_damper), particle_mass, c.gravity, c.drag, is_free_,
          nullptr,   c.obstacles};
}

// A copy of the particles, as the textbook integrators, the wind and the balls take them.
Particles& SoftBody::unpacked() {
  Particles& copy = workspace_->unpacked;
  copy.position.resize(stride_);
  copy.velocity.resize(stride_);
  unpack(particles_, size(), copy.position, copy.velocity);
  return copy;
}

int SoftBody::choose_substeps(double dt) {
  double substeps = constants_.substeps;
  if (substeps == 0) substeps = default_substeps(dynamics(), constants_.scheme, dt);
  if (!balls_.empty()) {
    substeps = std::max(substeps, std::ceil(dt / BallContact::safe_step(balls_, dynamics(), unpacked(), dt)));
  }
  if (!(substeps <= most_substeps)) {
    throw Diverged(
        fmt::format("a stable step would take {:.2g} substeps, over the limit of {:.0f}; lower spring, "
                    "damper or dt, raise mass, or use implicit-euler",
                    substeps, most_substeps));
  }
  return static_cast<int>(substeps);
}

void SoftBody::step(double dt) {
  is_rubbing_ = !touches_.empty() && is_always_stable(constants_);
  substeps_taken_ = is_asleep() ? 0 : choose_substeps(dt);
  if (is_asleep()) return;
  // Contact, wind and the hand act between rounds of substeps.
  const bool needs_rounds = constants_.self_collision || constants_.wind != 0 || hand_;
  const auto h = static_cast<float>(dt / substeps_taken_);
  for (int left = substeps_taken_; left > 0;) {
    const double wanted_rounds =
        needs_rounds ? std::ceil(h * static_cast<double>(left) * round_rate_ - 0.3) : 1;
    const int taken = left / static_cast<int>(std::clamp<double>(wanted_rounds, 1, left));
    if (try_round(h, taken)) left -= taken;
  }
  if (constants_.may_sleep) watch_for_rest(dt);
  if (push_.steps > 0) --push_.steps;
}

// False if the round was taken back, to be tried at a higher rate.
bool SoftBody::try_round(float h, int substeps) {
  Workspace& work = *workspace_;
  const bool can_retake = constants_.self_collision && substeps > 1 && round_rate_ < round_rate::most;
  if (can_retake) work.balls_before = balls_;
  const float jolt = take_round(h, substeps) * std::sqrt(constants_.spring / constants_.mass);
  const double excess = round_rate::excess_of(jolt, round_rate_, size());
  round_rate_ = round_rate::next(round_rate_, excess);
  if (can_retake && round_rate::is_too_violent(excess)) {
    work.round.take_back(particles_);
    balls_ = work.balls_before;
    return false;
  }
  if (constants_.self_collision) work.round.keep(touches_);
  time_ += h * static_cast<float>(substeps);
  return true;
}

// Gives the farthest that contact had to move a particle at the end.
float SoftBody::take_round(float h, int substeps) {
  Workspace& work = *workspace_;
  const float duration = h * static_cast<float>(substeps);
  Dynamics forces = dynamics();
  if (push_.steps > 0 || constants_.wind != 0) {
    work.outside_force.resize(stride_);
    std::ranges::fill(work.outside_force.flat(), 0.0F);
    if (push_.steps > 0) work.outside_force.set(push_.particle, push_.force);
    if (constants_.wind != 0) {
      add_wind(constants_.wind, time_, duration, shape_->triangles, unpacked(), forces.mass,
               work.outside_force);
    }
    forces.outside_force = &work.outside_force;
  }
  if (constants_.self_collision) {
    work.round.start(*surface_, particles_, is_free_, hand_ ? std::optional(hand_->particle) : std::nullopt,
                     touches_);
  }
  // The held particle keeps the velocity that the hand gives it, as a pinned one keeps none.
  const float held_was_free = hand_ ? std::exchange(is_free_[hand_->particle], 0.0F) : 0;
  if (hand_) lead_by_hand(duration);

  int left = substeps;
  const float pushes = duration * std::max(least_pushes_per_second,
                                           pushes_per_radian * std::sqrt(forces.spring / forces.mass));
  const int parts =
      touches_.empty() ? 1 : static_cast<int>(std::clamp<double>(std::ceil(pushes), 1, substeps));
  for (int part = parts; part > 0; --part) {
    const int taken = left / part;
    advance(forces, h, taken);
    if (!touches_.empty())
      work.round.hold_layers_apart(particles_, constants_.obstacles, h * static_cast<float>(taken));
    left -= taken;
  }

  check_finite(h);
  ContactRound::Result contact;
  if (constants_.self_collision)
    contact = work.round.finish(*surface_, particles_, constants_.obstacles, duration);
  if (!contact.was_orderly && constants_.scheme.kind != Scheme::Kind::automatic)
    diverge("the cloth shook itself into a tangle", h);
  if (hand_) is_free_[hand_->particle] = held_was_free;
  if (hand_ && held_was_free == 0) particles_[hand_->particle].velocity = glm::vec4(0);
  return contact.farthest_correction;
}

void SoftBody::advance(const Dynamics& forces, float h, int substeps) {
  Workspace& work = *workspace_;
  if (balls_.empty() && constants_.scheme.kind == Scheme::Kind::automatic && PackedStepper::suits(*network_))
    return work.packed_stepper.advance(forces, particles_, h, substeps);
  Particles& particles = unpacked();
  if (balls_.empty()) {
    work.stepper.advance(forces, constants_.scheme, particles, h, substeps);
  } else {
    work.ball_contact.forget();
    for (int i = 0; i < substeps; ++i) {
      work.stepper.advance(forces, constants_.scheme, particles, h, 1);
      work.ball_contact.substep(balls_, shape_->triangles, forces, particles, h);
    }
  }
  pack(particles.position, particles.velocity, size(), particles_);
}

// The hand slows as the springs behind it stretch, and gives way to one that is half as long again and also
// carries half the body's weight.
void SoftBody::lead_by_hand(float duration) {
  constexpr float catch_up_rate = 30;  // 1/s
  constexpr float top_speed = 4;       // m/s
  const float stretch_by_weight = constants_.mass * 9.81F / std::max(constants_.spring, 1e-9F);
  const glm::vec3 at = position(hand_->particle);
  glm::vec3 target = hand_->target;
  if (constants_.obstacles.ground) target.y = std::max(target.y, 0.0F);
  const float distance = glm::distance(target, at) + 1e-12F;
  const glm::vec3 heading = (target - at) / distance;
  float resistance = 0;
  for (const Spring& spring : springs()) {
    if (spring.a != hand_->particle && spring.b != hand_->particle) continue;
    const glm::vec3 other = position(spring.a + spring.b - hand_->particle);
    const float longest_stretch = 0.5F * std::max(spring.rest, stretch_by_weight);
    if (dot(other - at, heading) < 0)
      resistance = std::max(resistance, strain(spring) * spring.rest / longest_stretch);
  }
  const float speed = std::min(distance * std::min(catch_up_rate, 1 / duration), top_speed);
  particles_[hand_->particle].velocity = {speed * std::max(0.0F, 1 - resistance) * heading, 0};
}

void SoftBody::check_finite(double h) const {
  constexpr float farthest = 1e15F;  // squares of anything larger overflow
  std::atomic<bool> is_finite = true;
  parallel_chunks(size(), particle_chunk, [&](std::size_t begin, std::size_t end) {
    const auto is_near = [&](const PackedParticle& particle) {
      return dot(particle.position, particle.position) < farthest * farthest;
    };
    if (!std::all_of(particles_.data() + begin, particles_.data() + end, is_near)) is_finite = false;
  });
  if (!is_finite) diverge("a position is no longer finite", h);
  if (is_always_stable(constants_)) return;
  for (const Spring& spring : springs()) {
    if (!(strain(spring) < 999)) diverge("a spring is a thousand times its length", h);
  }
}

void SoftBody::diverge(std::string_view symptom, double h) const {
  std::string advice = "the forces are too large; lower them";
  const std::optional<double> stable = stable_step(dynamics(), constants_.scheme);
  if (stable == 0.0) {
    advice = "with no damping it gains energy at any step; add damper or drag, or choose another integrator";
  } else if (stable && *stable < h) {
    advice = fmt::format(
        "its largest stable step here is {:.3g} s; raise substeps, lower dt or choose another "
        "integrator",
        *stable);
  }
  throw Diverged(fmt::format("{} diverged at a step of {:.3g} s ({}): {}", constants_.scheme.name(), h,
                             symptom, advice));
}

void SoftBody::watch_for_rest(double dt) {
  bool is_still = still_for_ > 0 && push_.steps == 0 && !hand_ && constants_.wind == 0 && balls_.empty();
  const float allowed = std::min(
      {still_distance, still_distance * constants_.gravity / 9.81F, shape_->springs.front().rest / 2});
  for (std::size_t i = 0; is_still && i < size(); ++i) {
    const glm::vec3 moved = position(i) - still_at_[i];
    is_still = dot(moved, moved) < allowed * allowed;
  }
  if (!is_still) copy_positions(still_at_);
  still_for_ = is_still ? still_for_ + dt : std::min(dt, still_time / 2);
  if (!is_asleep()) return;
  for (PackedParticle& particle : particles_) particle.velocity = glm::vec4(0);
}

void SoftBody::copy_positions(std::vector<glm::vec3>& positions) const {
  positions.resize(size());
  for (std::size_t i = 0; i < size(); ++i) positions[i] = position(i);
}

float SoftBody::strain(const Spring& spring) const {
  return glm::distance(position(spring.a), position(spring.b)) / spring.rest - 1;
}

SoftBody::Measures SoftBody::measure() const {
  Measures result;
  const auto add_mass = [&](double mass, glm::dvec3 at, glm::dvec3 speed) {
    result.kinetic_energy += mass * dot(speed, speed) / 2;
    result.potential_energy += mass * constants_.gravity * at.y;
  };
  for (std::size_t i = 0; i < size(); ++i)
    add_mass(constants_.mass / static_cast<double>(size()), position(i), velocity(i));
  for (const Ball& ball : balls_) add_mass(ball.mass, ball.position, ball.velocity);
  double structural = 0;
  for (const Spring& spring : springs()) {
    const double stretch =
        glm::distance(glm::dvec3(position(spring.a)), glm::dvec3(position(spring.b))) - spring.rest;
    result.spring_energy += constants_.spring * network_->scale_of(spring) * stretch * stretch / 2;
    if (spring.kind != SpringKind::structural) continue;
    ++structural;
    result.mean_strain += std::abs(stretch) / spring.rest;
    result.max_strain = std::max(result.max_strain, std::abs(stretch) / spring.rest);
  }
  result.mean_strain /= std::max(structural, 1.0);
  return result;
}

}  // namespace kinelab::sim
